import functools
import io
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from calboost.cli import main
from calboost.config import model as config_model
from calboost.config.experiment import experiment_of
from calboost.core.fit import Sample
from calboost.core.member import ALL, NONE, Part, Rows
from calboost.core.notice import BY_NAME
from calboost.data import prepare as preparing
from calboost.data.prices import Prices
from calboost.data.splitting import Splitting
from calboost.deciding import model_file
from calboost.deciding.drift import Spread
from calboost.deciding.last_fit import LastFit
from calboost.deciding.saved_model import SavedModel
from calboost.evaluation.cache import Cache
from calboost.evaluation.experiment import Design, Experiment, Protocol
from calboost.evaluation.fitting import Fits
from calboost.evaluation.results import Results
from calboost.evaluation.scoring import Tested, make_tables
from calboost.keys.table import Dataset, Limits
from calboost.members.encoding import learn_encoding
from calboost.methods.method import Boosting, Method
from calboost.report.contents import ONE_TABLE, STUDY

ROOT = Path(__file__).parents[1]
TABLES = {make.__name__: make for make in ONE_TABLE.tables}
DRAWINGS = {drawing.name: drawing for drawing in ONE_TABLE.figures}
LONGEST = "test_workflow", "test_estimators", "test_stale", "test_traps", "test_faults"


def pytest_collection_modifyitems(items):
    """The longest files start first, so that no core is left to finish one alone."""
    items.sort(key=lambda item: item.path.stem not in LONGEST)


def blobs(n=120, d=4, seed=0, rate=0.5):
    """Overlapping classes, with a binary and a three-valued feature among the continuous ones."""
    rng = np.random.RandomState(seed)
    y = rng.permutation(n) < rate * n
    X = rng.randn(n, d) + y[:, None] * rng.uniform(0.4, 1.2, d)
    X[:, 0], X[:, 1] = X[:, 0] > 0.3, np.digitize(X[:, 1], [0, 1])
    return X, y


def write_blobs(path, **options):
    X, y = blobs(**options)
    table = pd.DataFrame(X.round(4)).add_prefix("x").assign(y=np.where(y, "yes", "no"))
    table.to_csv(path, index=False)
    return {"path": path.name, "label": "y", "positive": "yes"}


def train(member, X, y, weight=None, seed=0):
    """One member, fitted to all the rows."""
    rows = Rows(X, y, np.ones(len(y)) if weight is None else weight)
    return Sample(rows, seed).train(member, [Part(ALL, NONE)]).candidates[0].fitted


def fit_to_all(recipe, data, seed, threads=1):
    return LastFit(recipe, data, seed).model(threads)


def booster(variant, c=1.0, **options):
    [member] = Method("m", variant, **options).recipe(c).members
    return member


def protocol(**changes):
    splitting = {"seed": 0, "repeats": 8, "validation": 0.25, "test": 0.25, "balance": "none"}
    return Protocol(Splitting(**splitting | changes), Boosting())


def experiment(methods=(), datasets=(), costs=(1, 5)):
    designs = dict.fromkeys(datasets, Design())
    return Experiment(designs, list(map(Method.of, methods)), list(costs), protocol())


def config_of(**keys):
    return config_model.config_of(keys)


def results_of(about=None, **given):
    """Results in which these tables are given, and the others are made from them."""

    def get(name):
        return given[name] if name in given else TABLES[name](results)

    runs = given.get("runs", {"method": [], "dataset": []})
    splits = {"variation": "base", "split": "random", "overlap": 1 / 3, "freedom": np.inf}
    splits |= {"intervals": "splits", "splits": 8, "validation": 1 / 3}
    given.setdefault(
        "splits", pd.DataFrame({"dataset": sorted({*runs["dataset"]})}).assign(**splits)
    )
    results = Results(about or experiment(dict.fromkeys(runs["method"])), [], list(given), get)
    return results


def studied(folder, cache=None, **keys):
    """A study of the config's datasets, or of two small ones, made in this process."""
    if "datasets" not in keys:
        keys["datasets"] = {
            "a": write_blobs(folder / "a.csv", n=200),
            "b": write_blobs(folder / "b.csv", n=80, seed=1),
        }
    small = {"repeats": 3, "rounds": 10, "costs": [2, 5], "class_balancing": False}
    config = config_of(**small | keys)
    about = experiment_of(config)
    datasets = []
    for name, dataset in config.datasets.items():
        paths = [folder / path for path in dataset.sources]
        data = prepared(config.dataset(name), paths)
        said = Fits(about, name, data.arrays, cache or Cache(), 1).predictions()
        datasets.append(Tested(data.info(name, paths), data.arrays, said))
    tables = make_tables(about, STUDY.tables_of(about), datasets, STUDY.rows_if_able)
    results = Results.of(about, [dataset.info for dataset in datasets], tables)
    results.tested = datasets
    return results


def broken_links(path):
    """What a page would load from elsewhere, and its links that lead nowhere if sent alone."""
    page = path.read_text()
    ids = {f"#{name}" for name in re.findall(r' id="([^"]*)', page)}
    links = re.findall(r'href="(?!data:|https://doi.org/)([^"]*)', page)
    lost = [link for link in links if link not in ids]
    return lost + re.findall(r'src="(?!data:)([^"]*)', page)


class Project:
    """A working folder with a config, in which the command runs."""

    def __init__(self, folder, **config):
        self.folder, self.env = folder, dict(os.environ)
        small = {"repeats": 3, "rounds": 15, "costs": [1, 5], "class_balancing": False}
        self.config = small | config
        folder.mkdir(exist_ok=True)

    def command(self, *words):
        (self.folder / "config.yaml").write_text(json.dumps(self.config))
        return [sys.executable, "-m", "calboost", "run", *words]

    def run(self, *words, ok=True):
        options = {"cwd": self.folder, "env": self.env, "capture_output": True, "text": True}
        done = subprocess.run(self.command(*words), timeout=240, **options)
        assert (done.returncode == 0) == ok, done.stderr
        return done.stderr + done.stdout

    def planned(self, *words):
        """The logs of the jobs that a run would start, such as `fit/a`."""
        lines = self.run("--dry-run", *words).splitlines()
        return {line.split("_logs/")[1][:-4] for line in lines if line.startswith("    log:")}

    def fits(self):
        """Each cached fit, and when it was written."""
        cached = self.folder.glob("results/_store/cache/fit/*/*/*")
        return {path: path.stat().st_mtime_ns for path in cached}

    def tables(self):
        """Those that are the same on every run."""
        paths = self.folder.glob("results/*.csv")
        return {path.name: path.read_bytes() for path in paths if path.stem != "timings"}

    def copy(self, folder):
        shutil.copytree(self.folder, folder)
        return Project(folder, **self.config)

    def edit_code(self, file, old, new):
        """From now on, run a copy of calboost with one edit."""
        code = self.folder.parent / "code"
        for part in ("src", "workflow", "data/reference", "data/published"):
            shutil.copytree(ROOT / part, code / part)
        shutil.copy(ROOT / "Snakefile", code)
        path = code / "src/calboost" / file
        text = path.read_text() if path.exists() else ""
        assert old in text
        path.write_text(text.replace(old, new, 1))
        self.env["PYTHONPATH"] = str(code / "src")


def prepared(dataset, paths, **limits):
    table = preparing.read(dataset, Limits(**limits), paths)
    return preparing.prepare(table, dataset, Limits(**limits))


def save(saved, path):
    path.write_bytes(model_file.content_of(saved))


def as_a_learner_sees_it(data):
    """With its notices as sentences."""
    seen = {
        "X": learn_encoding(data.arrays.unweighted())(data.arrays.X),
        "doubts": list(map(BY_NAME, data.doubts)),
        "warnings": list(map(BY_NAME, data.remarks)),
    }
    return SimpleNamespace(**data.arrays._asdict() | vars(data) | seen)


@pytest.fixture
def read(tmp_path):
    def read(*contents, limits=None, **keys):
        paths = [tmp_path / f"{i}.csv" for i in range(len(contents))]
        for path, content in zip(paths, contents):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        own = paths[:-1] if "test" in keys else paths
        dataset = Dataset(
            **{"path": list(map(str, own)), "label": "churn", "positive": "yes"} | keys
        )
        return as_a_learner_sees_it(prepared(dataset, paths, **limits or {}))

    return read


def saved_as(write, **options):
    write(buffer := io.BytesIO(), **options)
    return buffer.getvalue()


def as_bytes(content):
    content = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content
    return content.encode() if isinstance(content, str) else content


@pytest.fixture
def model_of(read, tmp_path):
    """A model.json as `compare` would save it. A smooth model shows any change in a row."""

    def model_of(content, method=None, **keys):
        data = read(as_bytes(content), **{"label": "paid", "gaps": "keep"} | keys)
        method = method or Method("m", basis="linear", calibration="platt")
        recipe = method.recipe(2, Boosting(rounds=10))
        saved = SavedModel(
            method=method.name,
            model=fit_to_all(recipe, data.arrays, 0),
            gives_probabilities=recipe.gives == "probabilities",
            schema=data.schema,
            negative=tuple(data.negative_values),
            positive=tuple(data.positive_values),
            prices=data.prices or Prices(2.0, 1.0),
            spreads=tuple(map(Spread.of, data.arrays.X.T, data.schema.features)),
            cautions=(),
            trained_on=(),
        )
        save(saved, tmp_path / "model.json")
        return tmp_path / "model.json"

    return model_of


@pytest.fixture
def predict(tmp_path, capfd, monkeypatch):
    """The rows that the command writes, and what it says."""
    monkeypatch.chdir(tmp_path)

    def predict(content, *words, model=ROOT / "tests/models/format1/model.json", status=0):
        (tmp_path / "new.csv").write_bytes(as_bytes(content))
        found = main(["predict", str(model), "new.csv", *words])
        out, said = capfd.readouterr()
        assert status in (found, None), said
        if not out:
            return None, said
        rows = pd.read_csv(io.StringIO(out), dtype=str, keep_default_na=False)
        for name in ("probability", "decision", "expected_saving"):
            rows[name] = rows[name].replace("", np.nan).astype(float)
        return rows, said

    return predict


@pytest.fixture(scope="session")
def mirror():
    for folder in (ROOT / "data/mirror", ROOT.parent / "shared/datasets"):
        if (folder / "haberman.data").exists():
            return folder
    pytest.skip("the UCI files are in neither data/mirror nor ../shared/datasets")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        """Play the next of this path's scripted answers; the last one repeats."""
        self.server.requests.append(self.path)
        script = self.server.routes.get(self.path, [404])
        answer = script.pop(0) if len(script) > 1 else script[0]
        if isinstance(answer, int):
            return self.send_error(answer)
        fault, body = answer if isinstance(answer, tuple) else (None, answer)
        if isinstance(fault, int):  # with a Retry-After
            self.send_response(fault)
            self.send_header("Retry-After", body)
            return self.end_headers()
        if fault not in ("silent", "drop"):
            self.send_response(200)
            if fault == "gzip":
                self.send_header("Content-Encoding", "gzip")
            if fault != "no length":
                self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if fault in ("cut", "stall") else body)
        if fault in ("stall", "silent"):
            self.server.closing.wait(20)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.routes, httpd.requests, httpd.closing = {}, [], threading.Event()
        httpd.url = f"http://127.0.0.1:{httpd.server_port}"
        threading.Thread(target=functools.partial(httpd.serve_forever, 0.01)).start()
        yield httpd
        httpd.closing.set()
        httpd.shutdown()
