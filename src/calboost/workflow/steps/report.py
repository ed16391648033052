"""Write what people read: the page, the LaTeX files and the terminal's verdict."""

import os
from pathlib import Path

from calboost.config.wording import ForThePage
from calboost.core.notice import Notice
from calboost.data.info import Info
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.results import Results
from calboost.report import latex as tex
from calboost.report.comparison.cautions import cautions
from calboost.report.comparison.protocol import protocol
from calboost.report.comparison.views import VIEWS
from calboost.report.page import render
from calboost.report.provenance import Provenance, versions
from calboost.report.verdict import verdict_of
from calboost.support.files import write_text
from calboost.workflow import checksums
from calboost.workflow.imports import origin
from calboost.workflow.messages import COMMAND, wording
from calboost.workflow.settings import Settings
from calboost.workflow.tables import read_results


def run(
    settings: Settings,
    infos: list[Path],
    tables: Path,
    figures: Path,
    page: Path,
    latex: list[Path],
    config: Path,
    verdict: Path,
) -> None:
    keys = settings.keys
    results = read_results(Experiment.from_plain(keys["experiment"]), tables)
    datasets = [Info.load(path) for path in infos]
    provenance = Provenance(
        study=keys["study"],
        config=keys["standalone_config"],
        datasets=datasets,
        commit=keys["commit"],
        versions=versions(),
        origins={path: origin(path) for path in keys["classifiers"]},
        as_shipped=keys["as_shipped"],
        addresses=keys["addresses"],
        seconds=results["timings"]["seconds"].sum(),
        command=os.environ.get(COMMAND),
        model=keys["model"],
    )
    notices = [*map(Notice.from_plain, keys["cautions"]), *cautions(results)]
    write_text(page, render(results, _drawn(figures), provenance, notices, ForThePage()))
    for path in latex:
        write_text(path, _latex(path.stem, results))
    write_text(config, keys["effective_config"])
    write_text(verdict, verdict_of(results, datasets, notices, wording()))


def _drawn(figures: Path) -> dict[str, list[Path]]:
    """Each figure's files, from a list in which its PDF comes before its PNGs."""
    drawn: dict[str, list[Path]] = {}
    for path in checksums.verified(figures):
        if path.suffix == ".pdf":
            files = drawn[path.stem] = []
        files.append(path)
    return dict(sorted(drawn.items()))


def _latex(name: str, results: Results) -> str:
    if name == "protocol":
        return tex.paragraph(protocol(results))
    return tex.table(name, VIEWS[name](results))
