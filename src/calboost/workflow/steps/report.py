"""Write what people read: the figures, the page, the LaTeX files and the terminal's verdict."""

import textwrap
from pathlib import Path
from typing import Any

import yaml

from calboost.analysis import Results
from calboost.config.model import Config
from calboost.config.papers import published_datasets
from calboost.errors import without_passwords
from calboost.files import write_text
from calboost.report import latex
from calboost.report.decisions import advice
from calboost.report.findings import all_positive, findings
from calboost.report.page import render
from calboost.report.provenance import versions
from calboost.report.views import views
from calboost.report.words import protocol
from calboost.tables import read_table
from calboost.workflow.drawing import draw_all
from calboost.workflow.job import Job
from calboost.workflow.store import Stored


def run(
    job: Job,
    config: Config,
    datasets: list[Stored],
    figures: Path,
    verdict: Path,
    commit: str,
    origins: dict[str, str],
    sources: dict[str, Path],
) -> list[Path]:
    drawn = draw_all(config, sources, figures, job.threads)
    results = Results(config, lambda name: read_table(sources[name]))
    tables, answer, warnings = views(results), findings(results), all_positive(results)
    infos = [dataset.info() for dataset in datasets]
    provenance = {
        "config": _yaml(_standalone(config)),
        "datasets": infos,
        "versions": versions(),
        "origins": origins,
        "commit": commit,
        "files": [name for name in sources if name in results or name == "drivers"],
    }
    page, effective, paragraph, *floats = (p for p in job.outputs if p.parent != figures)
    write_text(page, render(results, answer, warnings, tables, drawn, provenance))
    write_text(effective, _yaml(config.effective()))
    lines = textwrap.wrap(
        latex.text(protocol(results)), 100, break_long_words=False, break_on_hyphens=False
    )
    write_text(paragraph, "\n".join(lines) + "\n")
    for path in floats:
        write_text(path, latex.table(path.stem, tables[path.stem]))
    if "savings" in results:
        lines = [*advice(results), *(f"Warning: {warning}" for warning in infos[0]["warnings"])]
    else:
        doubts = [f"Warning about {i['dataset']}: {doubt}" for i in infos for doubt in i["doubts"]]
        lines = [*[*answer, *warnings][:2], *doubts]
    write_text(verdict, "\n".join(lines))
    return [verdict, *(path for paths in drawn.values() for path in paths)]


def _standalone(config: Config) -> dict[str, Any]:
    """The config as a user would write it, with no study to lay over it."""
    keys = config.effective()
    keys["datasets"] |= dict.fromkeys(published_datasets(config), "built-in")
    return {key: value for key, value in keys.items() if key != "study"}


def _yaml(keys: dict[str, Any]) -> str:
    text = yaml.safe_dump(keys, sort_keys=False, allow_unicode=True, default_flow_style=None)
    return without_passwords(text)
