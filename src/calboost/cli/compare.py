"""calboost compare: the workflow on one file, ending in a method to use and a model."""

import argparse
import re
import shlex
import shutil
import sys
import time
from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING

from calboost.cli import flags
from calboost.cli.folder import Folder
from calboost.cli.launch import follow
from calboost.config.wording import ByFlag, flag_for
from calboost.core.errors import InputError, without_passwords
from calboost.display import Display
from calboost.support.files import Plain
from calboost.support.remote import Remote, is_url
from calboost.workflow.hooks import failed_since, where_the_model_is
from calboost.workflow.messages import COMMAND, FLAGS

if TYPE_CHECKING:
    from calboost.config.model import Config

METHODS = [
    "calibrated_blend",
    "calibrated_trees",
    "calibrated_cv",
    "calibrated",
    "adamec",
    "cgada",
    "csb2",
    "adac2",
    "adaboost",
    "logistic_regression",
    "constant",
]
DATASET_KEYS = "label", "positive", *flags.MONEY, "prior", "scores", "by", *flags.READER_FLAGS
PROTOCOL_KEYS = "balance", "learner", "repeats"
KEYS = *DATASET_KEYS, *PROTOCOL_KEYS, "limits"  # of the config, that its flags set
OTHER_FLAGS = "cost", "methods", "folds", "save"  # that bear on the results
FOLDS = 5
BINS = 256  # without which the paper's learner is nearly all of the wait on a long table
LONGEST_NAME = 60
LOCK = ".lock"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    many = flags.MANY
    add("file", metavar="FILE", help=flags.FILE)
    add("--label", metavar="COLUMN", help="the column to predict; an ARFF file may say it itself")
    add("--positive", required=True, metavar="VALUE", help="the class that is dear to miss", **many)
    add(
        "--cost",
        metavar="C",
        help="false alarms per miss, or skew (default: 1 to 10)",
        **many,
    )
    flags.add_costs(parser)
    add("--scores", metavar="COLUMN", help="the model in use: its scores, or decisions as 0 and 1")
    add("--by", metavar="COLUMN", help="give results for each of its values, or bands of them")
    add("--out", type=Path, metavar="DIR", help="default: calboost-NAME, after the file")
    add("--methods", metavar="NAME", help=f"default: {' '.join(METHODS)}", **many)
    add("--balance", choices=["none", "undersample"], help="default: none")
    add("--learner", choices=["logistic", "stump", "tree"], help="default: logistic")
    add("--folds", metavar="K", help=f"to cross-validate on (default: {FOLDS})")
    add("--repeats", metavar="N", help="random splits in place of folds, or repeats of --folds")
    add("--cores", default="all", metavar="N", help="default: all")
    add("--save", metavar="METHOD", help="for DIR/model.json (default: the best that can be saved)")
    add("--verbose", action="store_true", help="show Snakemake's own log too")
    flags.add_reading(parser, flags.READER_FLAGS)


def run(args: argparse.Namespace) -> int:
    from filelock import FileLock, Timeout

    from calboost.config.model import Config
    from calboost.config.validate import validate

    flags.check_costs(args)
    prices_acting = args.alarm_cost is not None or args.action_cost is not None
    if flags.given(args, *flags.MONEY) and not (prices_acting and args.miss_cost is not None):
        raise InputError("Give both --miss-cost and --alarm-cost or --action-cost, in one unit.")
    if not re.fullmatch(r"all|[1-9]\d*", args.cores):
        raise InputError(f"--cores must be all or a whole number above 0, not {args.cores!r}.")
    path = flags.source(args.file)
    name = _name_for(path)
    keys = _config(args, name, path)
    config = validate(keys, Config)
    out: Path = args.out or Path(f"calboost-{name}")
    folder = Folder(out)
    folder.check_replaceable(None if args.out else path)

    is_new = not out.exists()
    out.mkdir(parents=True, exist_ok=True)
    try:
        # Unlike Snakemake's lock this one dies with its process, so a killed run just starts again.
        with FileLock(out / LOCK, blocking=False), Display("Starting") as display:
            is_another = folder.begin(keys, path)
            started = time.time()
            status = _compare(config, folder, _command(args, path, out), args, display)
            # A comparison that is refused is undone. One that is interrupted stays, to be resumed.
            if status == 0:
                folder.finish()
            elif is_another and failed_since(started, folder.layout):
                folder.undo()
    except Timeout:
        raise InputError(f"Another comparison is running in {out}.") from None
    if status == 0:
        print(f"\nFigures: {folder.layout.figures}\nReport:  {folder.layout.report}")
        if any(method.can_be_saved for method in config.methods):
            print(where_the_model_is(folder.layout))
    elif is_new and not folder.config.exists():
        shutil.rmtree(out)
    return status


def _compare(
    config: "Config", folder: Folder, command: str, args: argparse.Namespace, display: Display
) -> int:
    """Run the workflow, and print the answer as soon as its tables are there."""
    started = time.time()
    is_answered = False

    def on_finish(step: str) -> None:
        nonlocal is_answered
        if step == "score" and not is_answered:
            from calboost.cli.answer import answer

            with chdir(folder.root):
                display.write(answer(config, ByFlag(KEYS), started), sys.stdout)
            is_answered = True

    words = ["--directory", str(folder.root), "--cores", args.cores, "--nolock"]
    variables = {FLAGS: " ".join(KEYS), COMMAND: command}
    status = follow(words, variables, display, on_finish, args.verbose)
    if status == 0:
        on_finish("score")  # which an earlier run may have done
    return status


def _command(args: argparse.Namespace, path: str, out: Path) -> str:
    """The same comparison, written so that it can be run from any folder."""
    words = ["calboost", "compare", without_passwords(path)]
    for key, given in flags.given(args, *KEYS, *OTHER_FLAGS).items():
        values = given if isinstance(given, list) else [given]
        if any(value.startswith("-") for value in values):
            words += [f"{flag_for(key)}={value}" for value in values]
        else:
            words += [flag_for(key), *values]
    return shlex.join([*words, "--out", str(out.absolute())])


def _name_for(path: str) -> str:
    from calboost.config.load import stem_of

    file = Remote([path]).filename if is_url(path) else Path(path).name
    name = re.sub(r"\W+", "_", stem_of(file)).strip("_")
    return name[:LONGEST_NAME] or "data"


def _config(args: argparse.Namespace, name: str, path: str) -> Plain:
    methods = args.methods or METHODS
    if args.save not in (None, "best", *methods):
        methods = [*methods, args.save]
    keys: Plain = {
        "datasets": {name: {"path": path} | flags.given(args, *DATASET_KEYS)},
        "methods": methods,
    }
    if args.cost:
        keys["costs"] = args.cost
    if args.folds or not args.repeats:
        keys |= {"split": {"folds": args.folds or FOLDS}, "repeats": "auto", "max_bins": BINS}
    return keys | {
        "balance": "none",
        **flags.given(args, *PROTOCOL_KEYS),
        "gaps": "keep",
        "limits": flags.limits(args),
        "class_balancing": False,
        "save": args.save or "best",
    }
