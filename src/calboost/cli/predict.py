"""calboost predict: a saved model's `decide`, from a file to a file."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from calboost.core.errors import InputError, worded
from calboost.core.notice import ByFlag
from calboost.deciding.targets import check_target
from calboost.support.files import atomic

NOT_CSV = ".xlsx", ".parquet", ".gz", ".zip", ".json"
ALARM = 3  # the exit status under --strict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    from calboost.cli.flags import FILE, add_flags
    from calboost.keys.commands import Acting, Bounded, Watching
    from calboost.keys.table import Format, Money

    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="The model.json that compare wrote.")
    add("file", metavar="FILE", help=FILE)
    add("--out", type=Path, metavar="FILE", help="The CSV to write. By default standard output.")
    add_flags(parser, Acting, Watching, Money, Format, Bounded)


def run(model: Path, file: str, out: Path | None, **options: Any) -> int:
    import pandas as pd

    from calboost.deciding.decisions import decide, output_names
    from calboost.deciding.model_file import load
    from calboost.deciding.summary import as_json, summary_of
    from calboost.keys.base import validate_options
    from calboost.keys.commands import DecideKeys
    from calboost.reading.write import csv_blocks
    from calboost.report.deciding.account import account
    from calboost.support import progress

    model = model_in(model)
    wording = ByFlag([*DecideKeys.model_fields, "out"])
    with worded(wording), progress.shown(as_a_bar=sys.stderr.isatty()):
        keys = validate_options(options, DecideKeys)
        if out and out.suffix.lower() in NOT_CSV:
            raise InputError(f"--out is written as CSV, so it cannot end in {out.suffix}.")
        check_target(out, "out", inputs=[model, file])
        if keys.summary:
            check_target(keys.summary, "summary", inputs=[model, file, *filter(None, [out])])
        decided = decide(load(model), file, keys)
    cells = pd.concat([decided.table.cells, decided.added], axis=1)
    _write(csv_blocks(output_names(decided), cells), out)
    summary = summary_of(decided, wording)
    if keys.summary:
        _write([as_json(summary)], keys.summary)
    print(account(decided, summary, wording), file=sys.stderr)
    return ALARM if keys.strict and summary["alarm"] else 0


def model_in(path: Path) -> Path:
    """A comparison's folder stands for its model."""
    return path / "model.json" if path.is_dir() else path


def _write(blocks: Iterable[bytes], out: Path | None) -> None:
    if out is None:
        for block in blocks:
            while block:  # with PYTHONUNBUFFERED, a write may take only a part and not fail
                block = block[sys.stdout.buffer.write(block) :]
        sys.stdout.buffer.flush()
    elif out.exists() and not out.is_file():  # a pipe or a device, which cannot be replaced
        with out.open("wb") as file:
            file.writelines(blocks)
    else:
        with atomic(out.resolve()) as scratch, scratch.open("wb") as file:
            file.writelines(blocks)
