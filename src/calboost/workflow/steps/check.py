"""Fail if the summary differs from the study's reference."""

import json
import logging
from pathlib import Path

from calboost.config.model import ProtocolKeys
from calboost.core.errors import InputError
from calboost.evaluation.reference import Summary, check
from calboost.evaluation.results import read_table
from calboost.support.files import Plain
from calboost.workflow import checksums
from calboost.workflow.layout import PROJECT

log = logging.getLogger(__name__)

UPDATE = "`snakemake --cores N update_reference` makes these results the reference."


def run(summary: Path, tables: Path, reference: Path) -> None:
    """A reference in the working folder comes before the one that ships with calboost."""
    checksums.verified(tables)
    folders = [f for f in (reference, PROJECT / reference) if (f / "protocol.json").exists()]
    if not folders:
        raise InputError(f"There is no reference in {reference}. {UPDATE}")
    passed, lines = check(_read(summary.parent), _read(folders[0]), _with_defaults)
    if not passed:
        raise InputError("\n".join([*lines, f"If the change is meant, {UPDATE}"]))
    log.info("\n".join(lines))


def _read(folder: Path) -> Summary:
    source = json.loads((folder / "protocol.json").read_bytes())
    return Summary(read_table(folder / "summary.csv"), source)


def _with_defaults(protocol: Plain) -> Plain:
    return ProtocolKeys(**protocol).model_dump()
