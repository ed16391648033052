"""The fixtures that every folder shares."""

import functools
import io
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest

from calboost.data.prices import Prices
from calboost.deciding.drift import Spread
from calboost.deciding.saved_model import SavedModel
from calboost.keys.table import Dataset
from calboost.methods.method import Boosting, Method
from helpers.commands import main
from helpers.steps import (
    as_a_learner_sees_it,
    fit_to_all,
    prepared,
    save,
)
from helpers.tables import ROOT, as_bytes

LONGEST = "test_workflow", "test_stale", "test_estimators", "test_traps", "test_new_rows"


def pytest_collection_modifyitems(items):
    """The longest files start first, so that no core is left to finish one alone."""
    items.sort(key=lambda item: item.path.stem not in LONGEST)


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


@pytest.fixture
def model_of(read, tmp_path):
    """A model.json as `compare` would save it. A smooth model shows any change in a row."""

    def model_of(content, method=None, **keys):
        data = read(as_bytes(content), **{"label": "paid", "gaps": "keep"} | keys)
        method = Method.of(method or {"name": "m", "basis": "linear", "calibration": "platt"})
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
