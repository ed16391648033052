"""Running calboost as its users do."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import entry_points

from helpers.tables import ROOT

[COMMAND] = entry_points(group="console_scripts", name="calboost")
main = COMMAND.load()  # from a list of words to the exit status, in this process


def broken_links(path):
    """What a page would load from elsewhere, and its links that lead nowhere if sent alone."""
    page = path.read_text()
    ids = {f"#{name}" for name in re.findall(r' id="([^"]*)', page)}
    links = re.findall(r'href="(?!data:|https://doi.org/)([^"]*)', page)
    lost = [link for link in links if link not in ids]
    return lost + re.findall(r'src="(?!data:)([^"]*)', page)


class Project:
    """A working folder with a config, in which the command runs as a process of its own."""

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


def calboost_in(folder, *words):
    command = [sys.executable, "-X", "importtime", "-m", "calboost", *words]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=240)
    lines = done.stderr.splitlines()
    done.imports = {line.split("|")[-1].strip() for line in lines if line.startswith("import time")}
    done.errors = [line for line in lines if not line.startswith("import time")]
    return done
