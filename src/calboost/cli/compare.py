"""calboost compare: the workflow on one file, ending in a ranking on the terminal."""

import argparse
import json
import os
import re
import sys
import time
from pathlib import Path
from typing import Any

from calboost.cli.launch import snakemake
from calboost.errors import InputError

METHODS = [
    *["calibrated_cv", "calibrated", "adamec", "cgada", "csb2", "adac2", "adaboost"],
    *["logistic_regression", "constant"],
]
STAMP = "# Written by `calboost compare`, which replaces this file at each run.\n"
READER_FLAGS: dict[str, tuple[str, str]] = {
    "drop": ("+", "columns to leave out"),
    "keep": ("+", "columns of numbers to use though they look like ids"),
    "categorical": ("+", "columns to read as categories"),
    "missing": ("+", "all the values that mean missing (default: '' ? NA)"),
    "categories": ("", "indicators (default) or codes"),
    "sep": ("", "one character, tab or space"),
    "decimal": ("", ". or ,"),
    "encoding": ("", "such as cp1250"),
    "header": ("", "true or false"),
    "skiprows": ("", "lines above the table"),
    "sheet": ("", "the sheet of an xlsx file"),
    "member": ("", "the file in a zip"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    many: dict[str, Any] = {"nargs": "+", "action": "extend"}
    add("file", metavar="FILE", help="path or URL of a CSV, TSV, ARFF, xlsx or Parquet table")
    add("--label", required=True, metavar="COLUMN", help="the column to predict")
    add("--positive", required=True, metavar="VALUE", help="the class that is dear to miss", **many)
    add("--cost", metavar="C", help="a miss's cost in false alarms (default: 1 to 10)", **many)
    add("--out", type=Path, metavar="DIR", help="default: calboost-NAME, after the file")
    add("--methods", metavar="NAME", help=f"default: {' '.join(METHODS)}", **many)
    add("--balance", choices=["none", "undersample"], default="none", help="default: none")
    add("--learner", choices=["logistic", "stump"], help="default: logistic")
    add("--repeats", metavar="N", help="default: 30")
    add("--cores", default="all", metavar="N", help="default: all")
    reading = parser.add_argument_group("reading the file (the config keys of the same names)")
    for name, (count, text) in READER_FLAGS.items():
        reading.add_argument(f"--{name}", metavar="X", help=text, **(many if count else {}))
    reading.add_argument("--limits", metavar="KEY=N", help="such as features=20000", **many)


def run(args: argparse.Namespace) -> int:
    import fcntl

    from calboost.config.datasets import is_url
    from calboost.config.load import validate
    from calboost.files import write_text

    name = re.sub(r"\W+", "_", Path(args.file).name.split(".")[0]).strip("_")[:60] or "data"
    out: Path = args.out or Path(f"calboost-{name}")
    path = args.file if is_url(args.file) else os.path.abspath(os.path.expanduser(args.file))
    if not is_url(path) and not os.path.isfile(path):
        raise InputError(f"There is no such file: {args.file}")
    dataset = {key: getattr(args, key) for key in ("label", "positive", *READER_FLAGS)}
    raw = _given(
        datasets={name: _given(path=path, **dataset)},
        methods=args.methods or METHODS,
        costs=args.cost,
        balance=args.balance,
        learner=args.learner,
        repeats=args.repeats,
        limits=dict(pair.partition("=")[::2] for pair in args.limits or []),
        class_balancing=False,
    )
    validate(raw)

    config = out / "config.yaml"
    if config.exists() and not config.read_bytes().startswith(STAMP.encode()):
        raise InputError(f"{out} has a config.yaml of its own. Choose another folder with --out.")
    started = time.time()
    out.mkdir(parents=True, exist_ok=True)
    # Unlike Snakemake's lock this one dies with its process, so a killed run just starts again.
    with (out / ".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Another comparison is running in {out}.") from None
        write_text(config, STAMP + json.dumps(raw, indent=2, ensure_ascii=False) + "\n")
        if status := snakemake(["--directory", str(out), "--cores", args.cores, "--nolock"]):
            return status
    _print_results(out, name, started)
    return 0


def _given(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _print_results(out: Path, name: str, started: float) -> None:
    from calboost.report.terminal import reading_text, results_text
    from calboost.tables import read_table

    for path in out.glob("results/_work/*/info.json"):
        on_screen = path.stat().st_mtime > started and sys.stdout.isatty()  # the job printed it
        if (info := json.loads(path.read_bytes()))["dataset"] == name and not on_screen:
            print(reading_text(info))
    print(results_text(*(read_table(out / f"results/{t}.csv") for t in ("ranking", "comparisons"))))
    print(f"\nFigures: {out / 'figures'}\nReport:  {out / 'results/report.html'}")
