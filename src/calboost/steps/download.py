"""Fetch one file, and record its checksum so that later damage shows."""

from calboost.config.datasets import Limits, Remote
from calboost.data.download import fetch
from calboost.digest import file_digest
from calboost.files import atomic, write_text
from calboost.steps import Job


def run(job: Job) -> None:
    data, checksum = job.outputs
    with atomic(data) as scratch:
        fetch(
            Remote(**job.spec["remote"]), job.spec["mirrors"], Limits(**job.spec["limits"]), scratch
        )
        write_text(checksum, file_digest(scratch))
