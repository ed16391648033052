"""calboost predict: a saved model's decisions on a new table. It starts no workflow."""

import argparse
import atexit
import gc
import logging
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from calboost.cli import flags
from calboost.errors import InputError

READING = ["missing", "sep", "decimal", "encoding", "header", "skiprows", "sheet", "member"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="the model.json that compare wrote")
    add("file", metavar="FILE", help=flags.FILE)
    add("--out", type=Path, metavar="FILE", help="the CSV to write (default: standard output)")
    add("--top", type=int, metavar="N", help="flag at most N rows: those that save the most")
    add("--cost", metavar="C", help="a miss's cost in false alarms (default: the model's costs)")
    flags.add_costs(parser)
    flags.add_reading(parser, READING)


def run(args: argparse.Namespace) -> int:
    from calboost.config.datasets import Dataset, Limits, Remote, is_url
    from calboost.config.load import validate
    from calboost.data.write import csv_blocks
    from calboost.digest import file_digest
    from calboost.saved.apply import apply, reading_keys
    from calboost.saved.file import load

    atexit.register(gc.freeze)  # or a fifth of a short run would go on a last collection
    logging.basicConfig(format="%(message)s")
    logging.getLogger("calboost").setLevel(logging.INFO)
    model = args.model / "model.json" if args.model.is_dir() else args.model
    path = Path(flags.source(args.file))
    _check(args, model, path)
    saved = load(model)
    keys = flags.given(args, *READING, "miss_cost", "alarm_cost")
    keys |= {"miss_cost": args.cost, "alarm_cost": 1} if args.cost else {}
    keys["missing"] = [*saved.schema.missing, *keys.get("missing", [])]
    spec = validate({"path": args.file, **reading_keys(saved), **keys}, Dataset)
    limits = validate(flags.limits(args), Limits)
    with TemporaryDirectory() as folder:
        if is_url(args.file):
            from calboost.data.download import keep

            keep(Remote(urls=[args.file]), path := Path(folder, "table"), [], limits)
        found = apply(saved, path, spec, limits, args.top, Path(args.file).name)
        if file_digest(path) in saved.trained_on:
            found.warnings.append("The model learned from this very file, so it looks too good.")
    _write(csv_blocks(found.names, found.cells), args.out)
    lines = [*(f"Warning: {warning}" for warning in found.warnings), *found.notes]
    print(flags.as_flags("\n".join(lines)), file=sys.stderr)
    return 0


def _check(args: argparse.Namespace, *inputs: Path) -> None:
    flags.check_costs(args)
    if args.cost and not flags.is_positive(args.cost):
        raise InputError(f"--cost must be a number above 0, not {args.cost!r}.")
    if args.top is not None and args.top < 0:
        raise InputError("--top must be 0 or more.")
    if args.out and args.out.is_dir():
        raise InputError(f"--out {args.out} is a folder. Name a file.")
    if args.out and args.out.suffix.lower() in (".xlsx", ".parquet", ".gz", ".zip", ".json"):
        raise InputError(f"--out is written as CSV, so it cannot end in {args.out.suffix}.")
    target = (
        args.out.stat() if args.out and args.out.exists() else None if args.out else os.fstat(1)
    )
    for path in filter(Path.exists, inputs):
        if target and os.path.samestat(target, path.stat()):
            raise InputError(f"That would write over {path}. Name another file with --out.")


def _write(blocks: Iterable[bytes], out: Path | None) -> None:
    from calboost.files import atomic

    if out is None:
        sys.stdout.buffer.writelines(blocks)
        sys.stdout.buffer.flush()
    elif out.exists() and not out.is_file():  # a pipe or a device, which cannot be replaced
        with out.open("wb") as file:
            file.writelines(blocks)
    else:
        with atomic(out.resolve()) as scratch, scratch.open("wb") as file:
            file.writelines(blocks)
