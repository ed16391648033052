"""The flags that compare and predict share. Each sets the config's key of the same name."""

import argparse
import math
import os
from collections.abc import Iterable
from typing import TypedDict

from calboost.config.wording import flag_for
from calboost.core.errors import InputError
from calboost.support.files import Plain
from calboost.support.remote import is_url


class Count(TypedDict, total=False):
    nargs: str
    action: str


FILE = "path or URL of a CSV, TSV, ARFF, LIBSVM, xlsx or Parquet table"
MANY: Count = {"nargs": "+", "action": "extend"}
MONEY = "miss_cost", "alarm_cost", "action_cost", "success_rate"
LISTS = "drop", "keep", "categorical", "missing"
READER_FLAGS = {
    "drop": "columns to leave out",
    "keep": "columns of numbers to use though they look like ids",
    "categorical": "columns to read as categories",
    "missing": "values that mean missing: 999 in every column, or age=999 in one",
    "gaps": "keep (default) or drop the rows that have one",
    "duplicates": "keep (default) or drop the rows that repeat another",
    "group": "a column, such as a customer's id, whose rows stay on one side of a split",
    "time": "a column of dates, to test on later rows than those learned from",
    "categories": "indicators (default) or codes",
    "sep": "one character, tab or space",
    "decimal": ". or ,",
    "date_order": "dmy, mdy or ymd",
    "encoding": "such as cp1250",
    "header": "true or false",
    "skiprows": "lines above the table",
    "sheet": "the sheet of an xlsx file",
    "member": "the file in a zip",
}


def add_costs(parser: argparse.ArgumentParser) -> None:
    for flag, mistake in (("--miss-cost", "a missed positive"), ("--alarm-cost", "a false alarm")):
        parser.add_argument(flag, metavar="X", help=f"what {mistake} costs: a number or a column")
    add = parser.add_argument
    add("--action-cost", metavar="X", help="what acting on any row costs: a number or a column")
    add("--success-rate", metavar="R", help="how often acting averts the miss, such as 0.3")
    add("--prior", metavar="P", help="the share of positives where the model is used, such as 0.02")


def add_reading(parser: argparse.ArgumentParser, names: Iterable[str]) -> None:
    add = parser.add_argument_group("the file (the config keys of the same names)").add_argument
    for name in names:
        count = MANY if name in LISTS else Count()
        add(flag_for(name), metavar="X", help=READER_FLAGS[name], **count)
    add("--limits", metavar="KEY=N", help="such as features=20000", **MANY)


def check_costs(args: argparse.Namespace) -> None:
    if args.cost and (in_money := given(args, *MONEY)):
        other = flag_for(next(iter(in_money)))
        raise InputError(f"Give either --cost, or costs in money such as {other}, but not both.")


def is_positive(text: str) -> bool:
    try:
        return 0 < float(text) < math.inf
    except ValueError:
        return False


def given(args: argparse.Namespace, *keys: str) -> Plain:
    return {key: value for key in keys if (value := getattr(args, key)) is not None}


def limits(args: argparse.Namespace) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in args.limits or [])
    return {key: value for key, _, value in pairs}


def source(file: str) -> str:
    """A URL as it is, or the full path of a file that exists."""
    if is_url(file):
        return file
    path = os.path.abspath(os.path.expanduser(file))
    if not os.path.isfile(path):
        raise InputError(f"There is no such file: {file}")
    return path
