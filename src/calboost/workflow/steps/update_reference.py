"""Make the current results the study's reference."""

import logging
from pathlib import Path

from calboost.files import write_text
from calboost.workflow.job import Job

log = logging.getLogger(__name__)


def run(job: Job, results: Path, references: list[Path]) -> list[Path]:
    for name in ("summary.csv", "protocol.json"):
        write_text(references[0] / name, (results / name).read_text("utf-8"))
    log.info("Wrote the reference in %s.", references[0])
    return []
