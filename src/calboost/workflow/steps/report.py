"""Write the HTML report, the effective config beside it, and the verdict for the terminal."""

from pathlib import Path

import yaml

from calboost.config.model import Config
from calboost.errors import without_passwords
from calboost.files import write_text
from calboost.report import findings
from calboost.report.page import render
from calboost.report.provenance import versions
from calboost.tables import read_table
from calboost.workflow.job import Job
from calboost.workflow.store import Stored


def run(
    job: Job, files: list[Path], datasets: list[Stored], config: Config, commit: str, verdict: Path
) -> list[Path]:
    effective = yaml.safe_dump(config.effective(), sort_keys=False, allow_unicode=True)
    tables = {p.stem: read_table(p) for p in files if p.suffix == ".csv" and p.stem != "runs"}
    page = render(
        tables=tables,
        images={path.stem: path.read_bytes() for path in files if path.suffix == ".png"},
        config=config.effective(),
        provenance={
            "config": without_passwords(effective),
            "datasets": [dataset.info() for dataset in datasets],
            "versions": versions(),
            "commit": commit,
        },
    )
    for path, text in zip(job.outputs, (page, without_passwords(effective))):
        write_text(path, text)
    write_text(verdict, "\n".join(findings.verdict(tables)))
    return [verdict]
