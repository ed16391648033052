"""Draw the figures, each as PDF and PNG."""

import logging
from functools import partial
from pathlib import Path

import matplotlib.figure  # noqa: F401  # once, and not in each process

from calboost import report
from calboost.analysis import Results
from calboost.config.model import Config
from calboost.errors import listing
from calboost.report import pages, style
from calboost.tables import read_table
from calboost.workflow.effort import Progress, in_processes
from calboost.workflow.job import Job

log = logging.getLogger(__name__)


def run(job: Job, config: Config, results: Path) -> list[Path]:
    names = [*config.datasets, *(method.name for method in config.methods), *config.variations]
    if boxed := style.illegible(names):
        log.warning(
            "Warning: the figures' font lacks letters of %s, and shows boxes for them. The tables "
            "are not affected. To mend the figures, choose another name.",
            listing(boxed),
        )
    stems = list(dict.fromkeys(path.with_suffix("") for path in job.outputs))[::-1]
    progress = Progress("Drawing", len(stems), "figures")
    drawn = in_processes(partial(draw, config, results), stems, job.threads, progress)
    return [path for paths in drawn for path in paths]


def draw(config: Config, folder: Path, stem: Path) -> list[Path]:
    results = Results(config, lambda name: read_table(folder / f"{name}.csv"))
    with style.journal_style():
        return pages.save(report.figures()[stem.name].draw(results), stem)
