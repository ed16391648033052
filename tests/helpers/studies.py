"""`calboost run` with no new process. Snakemake plans the jobs, and they run here in turn."""

import html
import io
import json
import logging
import os
import re
import runpy
import shlex
import signal
import sys
import warnings
from contextlib import ExitStack, chdir, redirect_stderr, redirect_stdout
from itertools import combinations
from unittest import mock

import matplotlib
import pandas as pd
import yaml
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from threadpoolctl import threadpool_limits

from helpers.commands import main
from helpers.tables import ROOT, read_table, write_blobs

SMALL = {"repeats": 3, "rounds": 10, "costs": [2, 5], "class_balancing": False}

UNREAD = {"path": "d.csv", "label": "y", "positive": "yes"}  # for a study that is only planned

_LISTED = re.search("These are built in: .*", (ROOT / "docs/reference/keys.md").read_text("utf-8"))

BUILT_IN = re.findall(r"`(\w+)`", _LISTED[0])

VARIANTS = BUILT_IN[: BUILT_IN.index("calibrated")]

SHOWING = "figures", "report"


class Failed(Exception):
    """With all that the command said."""


class Study:
    """A folder with a config. Without `datasets` it gets two small ones, a and b."""

    def __init__(self, folder, text=None, **config):
        self.folder = folder
        self.said = ""
        self._text = text
        self._pages = []
        folder.mkdir(exist_ok=True)
        if text is None and "datasets" not in config:
            config["datasets"] = {
                "a": write_blobs(folder / "a.csv", n=200),
                "b": write_blobs(folder / "b.csv", n=80, seed=1),
            }
        self.config = SMALL | config

    def plan(self, *words):
        """Each job that a run would start, as its words after `python -m`."""
        text = yaml.safe_dump(self.config, sort_keys=False) if self._text is None else self._text
        (self.folder / "config.yaml").write_text(text, "utf-8")
        self._call(main, ["run", *words, "--dry-run", "--printshellcmds", "--cores", "1"])
        return list(map(shlex.split, re.findall(r" -m (calboost\..*)", self.said)))

    def planned(self, *words):
        """Their logs, such as `fit/a`."""
        return {_log_of(job).split("_logs/")[1].removesuffix(".log") for job in self.plan(*words)}

    def run(self, *words, without=()):
        said = ""
        for job in self.plan(*words):
            if job[1] not in without:
                self.start(job)
                said += self.said
        self.said = said
        return self

    def scored(self, *words):
        """As far as the tables."""
        return self.run(*words, without=SHOWING)

    def start(self, job):
        (self.folder / _log_of(job)).parent.mkdir(parents=True, exist_ok=True)
        with (
            mock.patch.object(sys, "argv", job),
            mock.patch.object(Figure, "savefig", autospec=True, side_effect=self._keep),
            threadpool_limits(1),
        ):
            self._call(runpy.run_module, job[0], run_name="__main__")

    def _call(self, function, *arguments, **options):
        said = io.StringIO()
        status = 0
        with _as_if_in_a_process(self.folder), redirect_stdout(said), redirect_stderr(said):
            try:
                status = function(*arguments, **options)
            except SystemExit as end:
                status = end.code
        self.said = said.getvalue()
        assert "Traceback" not in self.said, self.said
        if status:
            raise Failed(self.said)

    def _keep(self, page, file, format, **options):
        """Rendering is most of a study's time, so a PNG only holds its page's place in a list."""
        if format == "png":
            file.write(b"%d" % len(self._pages))
            self._pages.append((page, matplotlib.rcParams.copy()))

    def __getitem__(self, name):
        return read_table(self.folder / f"results/{name}.csv")

    def text(self, path):
        return (self.folder / path).read_text("utf-8")

    def predictions(self):
        self.run("predictions", without=SHOWING)
        return pd.read_parquet(self.folder / "results/predictions.parquet")

    @property
    def words(self):
        """Those of the page."""
        plain = re.sub(r"<[^>]*>", "", self.text("results/report.html"))
        return " ".join(html.unescape(plain).split())

    def cells(self, name):
        """The rows below the head of each part of a LaTeX table."""
        text = self.text(f"results/latex/{name}.tex")
        parts = re.findall(r"(?s)\\midrule\n(.*?)\\bottomrule", text)
        lines = re.sub(r" (\\\\|\\tabularnewline)\n", "\n", "".join(parts)).splitlines()
        return [line.split(" & ") for line in lines]

    def pages(self, name):
        """Those of a figure, once they are known to be fit to print."""
        paths = self.folder.glob("figures/*.png")
        own = [path for path in paths if re.fullmatch(rf"{name}(_p\d+)?", path.stem)]
        kept = [self._pages[k] for k in sorted(int(path.read_bytes()) for path in own)]
        for page, style in kept:
            with matplotlib.rc_context(style), warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Glyph .* missing")
                _assert_it_can_be_printed(page)
        return [page for page, _ in kept]

    def panels(self, name):
        return [ax for page in self.pages(name) for ax in page.axes]


def _log_of(job):
    return job[job.index("--log") + 1]


def _as_if_in_a_process(folder):
    """What a command changes in its process is put back afterwards."""
    log = logging.getLogger("calboost")
    stack = ExitStack()
    stack.enter_context(chdir(folder))
    stack.enter_context(mock.patch.dict(os.environ))
    stack.enter_context(mock.patch.object(sys, "path", list(sys.path)))
    stack.enter_context(mock.patch.object(log, "handlers", []))
    stack.callback(lambda: [handler.close() for handler in log.handlers])
    stack.callback(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
    return stack


def _assert_it_can_be_printed(page):
    FigureCanvasAgg(page).draw()
    assert (page.get_size_inches() <= (6.5, 9)).all()
    assert min(text.get_fontsize() for text in page.findobj(Text)) >= 7
    boxes = [artist.get_tightbbox() for artist in [*page.axes, *page.legends]]
    assert all(page.bbox.contains(*at) for box in boxes for at in (box.p0, box.p1))
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def dataset(folder, name, X, y, **columns):
    """Writes the file, and gives its keys. Each of `columns` is named for the key that takes it."""
    table = pd.DataFrame(X).add_prefix("x").assign(y=pd.Series(y).astype(int), **columns)
    table.to_csv(folder / f"{name}.csv", index=False)
    return {"path": f"{name}.csv", "label": "y", "positive": 1} | {key: key for key in columns}


def here(project):
    """The same folder and config as a study, where it takes no new process to show something."""
    return Study(project.folder, json.dumps(project.config))
