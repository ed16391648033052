"""Draw the figures, each as PDF and PNG."""

import logging
from functools import partial
from pathlib import Path

import matplotlib.figure  # noqa: F401  # once, and not in each process

from calboost.core.errors import listing
from calboost.evaluation.experiment import Experiment
from calboost.progress import Progress
from calboost.report import panels, style
from calboost.report.drawing import drawings
from calboost.support.parallel import in_processes
from calboost.workflow import checksums as sums
from calboost.workflow.settings import Settings
from calboost.workflow.tables import read_results

log = logging.getLogger(__name__)


def run(settings: Settings, tables: Path, pdfs: list[Path], checksums: Path, threads: int) -> None:
    experiment = Experiment.from_plain(settings.keys["experiment"])
    read_results(experiment, tables)  # which fails on a table that was edited
    _warn_of_boxes(experiment)
    folder = pdfs[0].parent
    for name in drawings():  # with those that no longer apply, and any further pages
        for path in panels.files_of(folder / name):
            path.unlink()

    stems = [pdf.with_suffix("") for pdf in reversed(pdfs)]
    progress = Progress("Drawing", len(stems), "figures")
    drawn = []
    for files in in_processes(partial(_draw, experiment, tables), stems, threads):
        drawn += files
        progress.advance()
    sums.write(checksums, drawn)


def _draw(experiment: Experiment, tables: Path, stem: Path) -> list[Path]:
    with style.journal_style():
        pages = drawings()[stem.name].draw(read_results(experiment, tables))
        return panels.save(pages, stem)


def _warn_of_boxes(experiment: Experiment) -> None:
    methods = [method.name for method in experiment.methods]
    if boxed := style.illegible([*experiment.datasets, *methods, *experiment.variations]):
        log.warning(
            "Warning: the figures' font lacks letters of %s, and shows boxes for them. The tables "
            "are not affected. To mend the figures, choose another name.",
            listing(boxed),
        )
