"""Write what people read: the page, the LaTeX files and the terminal's verdict."""

import os
from pathlib import Path

from calboost.config.wording import ForThePage
from calboost.core.notice import Notice
from calboost.data.info import Info
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.results import Results
from calboost.files import write_text
from calboost.report import answer
from calboost.report import latex as tex
from calboost.report.comparison.cautions import cautions
from calboost.report.comparison.protocol import protocol
from calboost.report.comparison.views import VIEWS
from calboost.report.deciding import distrust, segments
from calboost.report.page import render
from calboost.report.provenance import Provenance, versions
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
    warnings = [f"Warning: {wording()(notice)}" for notice in notices]
    warnings += _warnings(results, datasets)
    lines = [*answer.in_brief(results), *warnings]
    if "segments" in results:
        lines += ["", segments.errors(results).as_text(), "", segments.gains(results).as_text()]
    write_text(verdict, "\n".join(lines))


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


def _warnings(results: Results, datasets: list[Info]) -> list[str]:
    """All those about a table of the user's own. Otherwise, only the reasons for doubt."""
    worded = wording()
    if results.experiment.own_table:
        [info] = datasets
        warnings = [f"Warning: {worded(notice)}" for notice in distrust.warnings(results, info)]
        return warnings + [f"Note: {worded(notice)}" for notice in info.harmless]
    return [
        f"Warning about {info.dataset}: {worded(notice)}"
        for info in datasets
        for notice in info.doubts
    ]
