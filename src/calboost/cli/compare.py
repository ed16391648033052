"""calboost compare: the workflow on one file, ending in a ranking on the terminal."""

import argparse
import filecmp
import json
import os
import re
import sys
import time
from pathlib import Path
from typing import Any

from calboost.cli.launch import snakemake
from calboost.errors import KEY, InputError, flag_for

METHODS = [
    *["calibrated_blend", "calibrated_trees", "calibrated_cv", "calibrated", "adamec", "cgada"],
    *["csb2", "adac2", "adaboost", "logistic_regression", "constant"],
]
STAMP = "# Written by `calboost compare`, which replaces this file at each run.\n"
ENDING = r"(?i)\.[a-z]+(\.(gz|zip))?$"  # but not the .2024 of sales.2024.csv
READER_FLAGS: dict[str, tuple[str, str]] = {
    "drop": ("+", "columns to leave out"),
    "keep": ("+", "columns of numbers to use though they look like ids"),
    "categorical": ("+", "columns to read as categories"),
    "missing": ("+", "all the values that mean missing (default: '' ? NA)"),
    "gaps": ("", "keep (default) or drop the rows that have one"),
    "duplicates": ("", "keep (default) or drop the rows that repeat another"),
    "group": ("", "a column, such as a customer's id, whose rows stay on one side of a split"),
    "time": ("", "a column of dates, to test on later rows than those learned from"),
    "categories": ("", "indicators (default) or codes"),
    "sep": ("", "one character, tab or space"),
    "decimal": ("", ". or ,"),
    "date_order": ("", "dmy, mdy or ymd"),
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
    add("--learner", choices=["logistic", "stump", "tree"], help="default: logistic")
    add("--repeats", metavar="N", help="default: 30; at most 1000")
    add("--cores", default="all", metavar="N", help="default: all")
    reading = parser.add_argument_group(
        "reading and splitting the file (the config keys of the same names)"
    )
    for name, (count, text) in READER_FLAGS.items():
        reading.add_argument(flag_for(name), metavar="X", help=text, **(many if count else {}))
    reading.add_argument("--limits", metavar="KEY=N", help="such as features=20000", **many)


def run(args: argparse.Namespace) -> int:
    from filelock import FileLock, Timeout

    from calboost.config.datasets import Remote, is_url
    from calboost.config.load import validate
    from calboost.files import write_text

    path = args.file if is_url(args.file) else os.path.abspath(os.path.expanduser(args.file))
    if not is_url(path) and not os.path.isfile(path):
        raise InputError(f"There is no such file: {args.file}")
    file = Remote(urls=[path]).filename if is_url(path) else Path(path).name
    name = re.sub(r"\W+", "_", re.sub(ENDING, "", file)).strip("_")[:60] or "data"
    out: Path = args.out or Path(f"calboost-{name}")
    dataset = {key: getattr(args, key) for key in ("label", "positive", *READER_FLAGS)}
    raw = _given(
        datasets={name: _given(path=path, **dataset)},
        methods=args.methods or METHODS,
        costs=args.cost,
        gaps="keep",
        balance=args.balance,
        learner=args.learner,
        repeats=args.repeats,
        limits=dict(pair.partition("=")[::2] for pair in args.limits or []),
        class_balancing=False,
    )
    validate(raw)

    config = out / "config.yaml"
    if config.exists():
        _check_replaceable(config, None if args.out else path)
    started = time.time()
    out.mkdir(parents=True, exist_ok=True)
    try:
        # Unlike Snakemake's lock this one dies with its process, so a killed run just starts again.
        with FileLock(out / ".lock", blocking=False):
            write_text(config, STAMP + json.dumps(raw, indent=2, ensure_ascii=False) + "\n")
            words = ["--directory", str(out), "--cores", args.cores, "--nolock"]
            if status := snakemake(words, quiet=True, reword=_as_flags):
                return status
    except Timeout:
        raise InputError(f"Another comparison is running in {out}.") from None
    _print_results(out, name, started)
    return 0


def _as_flags(text: str) -> str:
    """A message with flags in place of the config's keys, which this user has not seen."""
    flags = {*READER_FLAGS, "label", "positive", "limits"}
    return KEY.sub(lambda m: flag_for(m[1]) if m[1].partition(".")[0] in flags else m[0], text)


def _given(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _check_replaceable(config: Path, path: str | None) -> None:
    """Keep a user's own config and, unless they chose the folder, another file's results."""
    text, advice = config.read_text("utf-8", "replace"), "Choose a folder with --out."
    if not text.startswith(STAMP):
        raise InputError(f"{config.parent} has a config.yaml of its own. {advice}")
    if path and (found := re.search(r'"path": (".*")', text)):
        earlier = json.loads(found[1])
        if os.path.isfile(earlier) and os.path.isfile(path):
            another = not filecmp.cmp(earlier, path, shallow=False)
        else:
            another = earlier != path and ("://" in earlier or os.path.isfile(earlier))
        if another:
            raise InputError(f"{config.parent} holds the results for {earlier}. {advice}")


def _print_results(out: Path, name: str, started: float) -> None:
    from calboost.data.prepare import reading_text
    from calboost.report.terminal import results_text
    from calboost.tables import read_table
    from calboost.workflow.layout import Layout

    layout = Layout(root=out)
    dataset = layout.dataset(name)
    info = dataset.info()
    on_screen = dataset.info_file.stat().st_mtime > started and sys.stdout.isatty()
    if not on_screen:  # the job prints it too
        print(_as_flags(reading_text(info)))
    print(
        results_text(*(read_table(layout.results / f"{t}.csv") for t in ("ranking", "comparisons")))
    )
    for warning in info["doubts"]:  # again, lest they have scrolled away
        print(_as_flags(f"Warning: {warning}"))
    print(f"\nFigures: {layout.figures}\nReport:  {layout.report}")
