import functools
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

from calboost import analysis
from calboost.boosting.encoding import learn_encoding
from calboost.config.datasets import Dataset, Limits
from calboost.data.prepare import prepare

ROOT = Path(__file__).parents[1]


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


def results_of(config=None, **given):
    """Results in which these tables are given, and the others are made from them."""

    def get(name):
        return given[name] if name in given else analysis.tables()[name].make(results)

    runs = given.get("runs", {"method": [], "dataset": []})
    names = [SimpleNamespace(name=name) for name in dict.fromkeys(runs["method"])]
    splits = {"variation": "base", "split": "random", "overlap": 1 / 3, "freedom": np.inf}
    given.setdefault(
        "splits", pd.DataFrame({"dataset": sorted({*runs["dataset"]})}).assign(**splits)
    )
    results = analysis.Results(config or SimpleNamespace(methods=names, protocols=["base"]), get)
    return results


def broken_links(path):
    """What a page would load from elsewhere, and its links that lead nowhere."""
    page = path.read_text()
    ids = {f"#{name}" for name in re.findall(r' id="([^"]*)', page)}
    links = re.findall(r'href="(?!data:|https://doi.org/)([^"]*)', page)
    lost = [link for link in links if link not in ids and not (path.parent / link).is_file()]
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

    def tables(self):
        return {path.name: path.read_bytes() for path in self.folder.glob("results/*.csv")}

    def copy(self, folder):
        shutil.copytree(self.folder, folder)
        return Project(folder, **self.config)

    def edit_code(self, file, old, new):
        """From now on, run a copy of calboost with one edit."""
        code = self.folder.parent / "code"
        for part in ("src", "workflow", "data/reference", "data/published"):
            shutil.copytree(ROOT / part, code / part)
        for name in ("Snakefile", "environment.yml"):
            shutil.copy(ROOT / name, code)
        path = code / "src/calboost" / file
        text = path.read_text() if path.exists() else ""
        assert old in text
        path.write_text(text.replace(old, new, 1))
        self.env["PYTHONPATH"] = str(code / "src")


def as_a_learner_sees_it(read):
    X, y, _, levels, *_ = read.arrays
    X = learn_encoding(X, y, np.ones(len(y)), levels)(X)
    return SimpleNamespace(**read.arrays._asdict() | vars(read) | {"X": X})


@pytest.fixture
def read(tmp_path):
    def read(*contents, limits=None, **keys):
        paths = [tmp_path / f"{i}.csv" for i in range(len(contents))]
        for path, content in zip(paths, contents):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        spec = Dataset(**{"path": "x", "label": "churn", "positive": "yes"} | keys)
        return as_a_learner_sees_it(prepare(spec, paths, Limits(**limits or {})))

    return read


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
