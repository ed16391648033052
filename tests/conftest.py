"""The fixtures that every folder shares."""

import functools
import io
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest

from helpers.commands import main
from helpers.steps import as_a_learner_sees_it, prepared, save_a_model
from helpers.studies import UNREAD, Failed, Study
from helpers.tables import ROOT, as_bytes

LONGEST = "test_workflow", "test_stale", "test_figures", "test_in_use", "test_cases", "test_rivals"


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
        usual = {"path": list(map(str, own)), "label": "churn", "positive": "yes"}
        return as_a_learner_sees_it(prepared(usual | keys, paths, **limits or {}))

    return read


@pytest.fixture
def model_of(read, tmp_path):
    """A model.json as `compare` would save it. A smooth model shows any change in a row."""

    def model_of(content, method=None, **keys):
        data = read(as_bytes(content), **{"label": "paid", "gaps": "keep"} | keys)
        smooth = {"name": "m", "basis": "linear", "calibration": "platt"}
        save_a_model(method or smooth, data, tmp_path / "model.json")
        return tmp_path / "model.json"

    return model_of


@pytest.fixture
def study(tmp_path):
    return functools.partial(Study, tmp_path)


@pytest.fixture
def refusal(study):
    """What `calboost run` says of a config that it will not start on."""

    def refusal(text=None, **config):
        with pytest.raises(Failed) as caught:
            study(text, **{"datasets": {"d": UNREAD}} | config).plan()
        assert str(caught.value).startswith("WorkflowError")  # and no crash
        return str(caught.value)

    return refusal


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
