"""calboost predict: a saved model's `decide`, from a file to a file."""

import argparse
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from calboost.core.errors import InputError, worded
from calboost.core.notice import ByFlag
from calboost.support.files import atomic

NOT_CSV = ".xlsx", ".parquet", ".gz", ".zip", ".json"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    from calboost.cli.flags import FILE, add_flags
    from calboost.keys.commands import Acting, Bounded
    from calboost.keys.table import Format, Money

    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="The model.json that compare wrote.")
    add("file", metavar="FILE", help=FILE)
    add("--out", type=Path, metavar="FILE", help="The CSV to write. By default standard output.")
    add_flags(parser, Acting, Money, Format, Bounded)


def run(model: Path, file: str, out: Path | None, **options: Any) -> None:
    import pandas as pd

    from calboost.deciding.decisions import decide, output_names
    from calboost.deciding.model_file import load
    from calboost.keys.base import validate_options
    from calboost.keys.commands import DecideKeys
    from calboost.reading.write import csv_blocks
    from calboost.report.deciding.account import account
    from calboost.support import progress

    if model.is_dir():
        model = model / "model.json"
    wording = ByFlag(DecideKeys.model_fields)
    with worded(wording), progress.shown(as_a_bar=sys.stderr.isatty()):
        keys = validate_options(options, DecideKeys)
        _check_out(out, inputs=[model, Path(os.path.expanduser(file))])
        saved = load(model)
        decided = decide(saved, file, keys)
    cells = pd.concat([decided.table.cells, decided.added], axis=1)
    _write(csv_blocks(output_names(decided), cells), out)
    print(account(saved, decided, keys.top is not None, wording), file=sys.stderr)


def _check_out(out: Path | None, inputs: list[Path]) -> None:
    """Standard output, too, may have been sent to one of the inputs."""
    if out is None:
        target = os.fstat(1)
    elif out.is_dir():
        raise InputError(f"--out {out} is a folder. Name a file.")
    elif out.suffix.lower() in NOT_CSV:
        raise InputError(f"--out is written as CSV, so it cannot end in {out.suffix}.")
    elif out.exists():
        target = out.stat()
    else:
        return
    for path in filter(os.path.exists, inputs):
        if os.path.samestat(target, path.stat()):
            raise InputError(f"That would write over {path}. Name another file with --out.")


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
