"""Make the current results the study's reference."""

import logging
from pathlib import Path

from calboost.support.files import write_text
from calboost.workflow import checksums

log = logging.getLogger(__name__)


def run(summary: Path, protocol: Path, tables: Path, reference: Path) -> None:
    checksums.verified(tables)
    for path in (summary, protocol):
        write_text(reference / path.name, path.read_text("utf-8"))
    log.info("Wrote the reference in %s.", reference)
