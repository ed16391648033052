"""Write the HTML report, and the effective config beside it."""

import json

import yaml

from calboost.files import write_text
from calboost.report.page import render
from calboost.report.provenance import commit, versions
from calboost.steps import Job
from calboost.tables import read_table


def run(job: Job) -> None:
    config = yaml.safe_dump(job.spec["config"], sort_keys=False, allow_unicode=True)
    page = render(
        tables={path.stem: read_table(path) for path in job.inputs if path.suffix == ".csv"},
        images={path.stem: path.read_bytes() for path in job.inputs if path.suffix == ".png"},
        config=job.spec["config"],
        provenance={
            "config": config,
            "datasets": [json.loads(p.read_bytes()) for p in job.inputs if p.name == "info.json"],
            "versions": versions(),
            "commit": commit(),
        },
    )
    write_text(job.output("config.yaml"), config)
    write_text(job.output("report.html"), page)
