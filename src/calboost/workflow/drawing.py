"""Draw the figures, each as PDF and PNG."""

import logging
from functools import partial
from pathlib import Path

import matplotlib.figure  # noqa: F401  # once, and not in each process

from calboost import report
from calboost.analysis import Results
from calboost.config.model import Config
from calboost.errors import listing
from calboost.progress import Progress
from calboost.report import pages, style
from calboost.tables import read_table
from calboost.workflow.effort import in_processes

log = logging.getLogger(__name__)


def draw_all(
    config: Config, tables: dict[str, Path], folder: Path, cores: int
) -> dict[str, list[Path]]:
    """Each figure's files: its PDF, then a PNG of each page."""
    names = [*config.datasets, *(method.name for method in config.methods), *config.variations]
    if boxed := style.illegible(names):
        log.warning(
            "Warning: the figures' font lacks letters of %s, and shows boxes for them. The tables "
            "are not affected. To mend the figures, choose another name.",
            listing(boxed),
        )
    stems = [folder / name for name, figure in report.figures().items() if figure.when(config)][
        ::-1
    ]
    progress = Progress("Drawing", len(stems), "figures")
    drawn = in_processes(partial(_draw, config, tables), stems, cores, progress)
    return dict(sorted(zip((stem.name for stem in stems), drawn)))


def _draw(config: Config, tables: dict[str, Path], stem: Path) -> list[Path]:
    results = Results(config, lambda name: read_table(tables[name]))
    with style.journal_style():
        return pages.save(report.figures()[stem.name].draw(results), stem)
