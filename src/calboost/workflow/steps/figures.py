"""Draw the figures, each as PNG and PDF."""

from functools import partial
from pathlib import Path

import matplotlib.figure  # noqa: F401  # once, and not in each process

from calboost import report
from calboost.analysis import Results
from calboost.config.model import Config
from calboost.files import atomic
from calboost.report.style import journal_style, save
from calboost.tables import read_table
from calboost.workflow.effort import Progress, in_processes
from calboost.workflow.job import Job


def run(job: Job, config: Config, results: Path) -> list[Path]:
    stems = list(dict.fromkeys(path.with_suffix("") for path in job.outputs))[::-1]
    progress = Progress("Drawing", len(stems), "figures")
    in_processes(partial(draw, config, results), stems, job.threads, progress)
    return []


def draw(config: Config, folder: Path, stem: Path) -> None:
    results = Results(config, lambda name: read_table(folder / f"{name}.csv"))
    with journal_style():
        figure = report.figures()[stem.name].draw(results)
        for suffix in (".png", ".pdf"):
            with atomic(stem.with_suffix(suffix)) as scratch:
                save(figure, scratch)
