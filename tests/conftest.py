import functools
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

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
        return done.stdout + done.stderr

    def planned(self, *words):
        """The logs of the jobs that a run would start, such as `fit/a.base`."""
        lines = self.run("--dry-run", *words).splitlines()
        return {line.split("_logs/")[1][:-4] for line in lines if line.startswith("    log:")}

    def tables(self):
        return {path.name: path.read_bytes() for path in self.folder.glob("results/*.csv")}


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
        if fault != "silent":
            self.send_response(200)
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
