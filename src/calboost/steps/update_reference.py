"""Make the current results the study's reference."""

import logging
from pathlib import Path

from calboost.files import write_text
from calboost.steps import Job

log = logging.getLogger(__name__)


def run(job: Job) -> None:
    folder = Path(job.spec["references"][0])
    for path in job.inputs:
        write_text(folder / path.name, path.read_text("utf-8"))
    log.info("Wrote the reference in %s.", folder)
