"""The flags that compare and predict share. Each sets the config's key of the same name."""

import argparse
import math
import os
from collections.abc import Iterable
from typing import Any

from calboost.errors import KEY, InputError, flag_for

FILE = "path or URL of a CSV, TSV, ARFF, xlsx or Parquet table"
MANY: dict[str, Any] = {"nargs": "+", "action": "extend"}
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


def add_costs(parser: argparse.ArgumentParser) -> None:
    for flag, mistake in (("--miss-cost", "a missed positive"), ("--alarm-cost", "a false alarm")):
        parser.add_argument(flag, metavar="X", help=f"what {mistake} costs: a number or a column")


def add_reading(parser: argparse.ArgumentParser, names: Iterable[str]) -> None:
    add = parser.add_argument_group("the file (the config keys of the same names)").add_argument
    for name in names:
        count, text = READER_FLAGS[name]
        add(flag_for(name), metavar="X", help=text, **(MANY if count else {}))
    add("--limits", metavar="KEY=N", help="such as features=20000", **MANY)


def check_costs(args: argparse.Namespace) -> None:
    if args.cost and given(args, "miss_cost", "alarm_cost"):
        raise InputError("Give either --cost, or --miss-cost and --alarm-cost, but not both.")


def is_positive(text: str) -> bool:
    try:
        return 0 < float(text) < math.inf
    except ValueError:
        return False


def given(args: argparse.Namespace, *keys: str) -> dict[str, Any]:
    return {key: value for key in keys if (value := getattr(args, key)) is not None}


def limits(args: argparse.Namespace) -> dict[str, str]:
    return dict(pair.partition("=")[::2] for pair in args.limits or [])


def source(file: str) -> str:
    """A URL as it is, or the full path of a file that exists."""
    if file.lower().startswith(("http://", "https://")):
        return file
    if not os.path.isfile(path := os.path.abspath(os.path.expanduser(file))):
        raise InputError(f"There is no such file: {file}")
    return path


def as_flags(text: str) -> str:
    """A message with flags in place of the config's keys, which this user has not seen."""
    flags = {*READER_FLAGS, "label", "positive", "limits", "miss_cost", "alarm_cost"}
    return KEY.sub(lambda m: flag_for(m[1]) if m[1].partition(".")[0] in flags else m[0], text)
