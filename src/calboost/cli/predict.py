"""calboost predict: a saved model's decisions on a new table. It starts no workflow."""

from __future__ import annotations

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from calboost.cli import flags
from calboost.config.wording import ByFlag
from calboost.core.errors import InputError
from calboost.display import Display
from calboost.progress import Status
from calboost.starting import importing
from calboost.support.files import Plain, atomic
from calboost.support.remote import Remote, is_url

if TYPE_CHECKING:
    from calboost.deciding.predict import Decided
    from calboost.deciding.saved_model import SavedModel

READING = "missing", "sep", "decimal", "encoding", "header", "skiprows", "sheet", "member"
KEYS = *READING, *flags.MONEY, "prior", "limits", "top"  # that its flags set
MOST_REASONS = 50
NOT_CSV = ".xlsx", ".parquet", ".gz", ".zip", ".json"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="the model.json that compare wrote")
    add("file", metavar="FILE", help=flags.FILE)
    add("--out", type=Path, metavar="FILE", help="the CSV to write (default: standard output)")
    add("--top", type=int, metavar="N", help="flag at most N rows: those that save the most")
    add("--reasons", type=int, metavar="N", help="name N columns that raise each flagged row most")
    add("--cost", metavar="C", help="a miss's cost in false alarms (default: the model's costs)")
    flags.add_costs(parser)
    flags.add_reading(parser, READING)


def run(args: argparse.Namespace) -> int:
    with importing(one_thread=["OPENBLAS", "MKL"]):  # pyarrow counts the cores by OMP's
        from calboost.reading.write import csv_blocks
        from calboost.report.deciding.terminal import account

    atexit.register(gc.freeze)  # or a fifth of a short run would go on a last collection
    model = args.model / "model.json" if args.model.is_dir() else args.model
    path = Path(flags.source(args.file))
    _check_flags(args)
    _check_out(args.out, inputs=[model, path])
    with Display("Reading") as display, display.of_this_process():
        saved, decided = _decide(args, model, path)
        display.update(Status("Writing"))
        if args.out is None and sys.stdout.isatty():
            display.end()  # the rows themselves show that it is at work
        _write(csv_blocks(decided.names, decided.cells), args.out)
    print(account(saved, decided, args.top is not None, ByFlag(KEYS)), file=sys.stderr)
    return 0


def _decide(args: argparse.Namespace, model: Path, path: Path) -> tuple[SavedModel, Decided]:
    from calboost.config.datasets import Dataset, Limits
    from calboost.config.validate import validate
    from calboost.data.download import download
    from calboost.deciding.model_file import load
    from calboost.deciding.predict import Request, predict

    saved = load(model)
    limits = validate(flags.limits(args), Limits)
    spec = validate(_dataset_keys(args, saved), Dataset).spec(limits)
    with TemporaryDirectory() as folder:
        if is_url(args.file):
            path = Path(folder, "table")
            download(Remote([args.file]), path, [], limits.of_downloads)
        request = Request(args.top, args.reasons or 0)
        return saved, predict(saved, path, spec, request, Path(args.file).name)


def _dataset_keys(args: argparse.Namespace, saved: SavedModel) -> Plain:
    keys = {"path": args.file, "label": saved.schema.label.name, "positive": saved.positive}
    keys |= flags.given(args, *READING, *flags.MONEY, "prior")
    if args.cost:
        keys |= {"miss_cost": args.cost, "alarm_cost": 1, "action_cost": 0, "success_rate": 1}
    return keys


def _check_flags(args: argparse.Namespace) -> None:
    flags.check_costs(args)
    if args.cost and not flags.is_positive(args.cost):
        raise InputError(f"--cost must be a number above 0, not {args.cost!r}.")
    if args.top is not None and args.top < 0:
        raise InputError("--top must be 0 or more.")
    if args.reasons is not None and not 0 <= args.reasons <= MOST_REASONS:
        raise InputError(f"--reasons must be from 0 to {MOST_REASONS}.")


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
    for path in filter(Path.exists, inputs):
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
