"""Fail if the summary differs from the study's reference."""

import json
import logging
from pathlib import Path

from calboost.analysis.reference import check
from calboost.errors import InputError
from calboost.tables import read_table
from calboost.workflow.job import Job

log = logging.getLogger(__name__)

UPDATE = "`snakemake --cores N update_reference` makes these results the reference."


def run(job: Job, results: Path, references: list[Path]) -> list[Path]:
    folder = next((f for f in references if (f / "protocol.json").exists()), None)
    if folder is None:
        raise InputError(f"There is no reference in {references[0]}. {UPDATE}")
    passed, lines = check(
        read_table(results / "summary.csv"),
        json.loads((results / "protocol.json").read_bytes()),
        read_table(folder / "summary.csv"),
        json.loads((folder / "protocol.json").read_bytes()),
    )
    if not passed:
        raise InputError("\n".join([*lines, f"If the change is meant, {UPDATE}"]))
    log.info("\n".join(lines))
    return []
