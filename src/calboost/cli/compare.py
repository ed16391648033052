"""calboost compare: the workflow on one file, ending in a method to use and a model."""

import argparse
import re
import shlex
import shutil
import sys
import time
from pathlib import Path

from calboost.cli import flags
from calboost.cli.folder import Folder
from calboost.cli.launch import snakemake
from calboost.config.wording import flag_for
from calboost.core.errors import InputError, without_passwords
from calboost.core.plain import Plain
from calboost.data.info import Info
from calboost.data.remote import Remote, is_url
from calboost.workflow.hooks import failed_since, where_the_model_is
from calboost.workflow.layout import Layout, wildcard
from calboost.workflow.messages import COMMAND, FLAGS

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
    saves = any(method.can_be_saved for method in validate(keys, Config).methods)
    out: Path = args.out or Path(f"calboost-{name}")
    folder = Folder(out)
    folder.check_replaceable(None if args.out else path)

    started = time.time()
    is_new = not out.exists()
    out.mkdir(parents=True, exist_ok=True)
    try:
        # Unlike Snakemake's lock this one dies with its process, so a killed run just starts again.
        with FileLock(out / LOCK, blocking=False):
            status = _compare(folder, keys, path, args.cores, _command(args, path, out))
    except Timeout:
        raise InputError(f"Another comparison is running in {out}.") from None
    if status == 0:
        _print_results(folder.layout, name, started, saves)
    elif is_new and not folder.config.exists():
        shutil.rmtree(out)
    return status


def _compare(folder: Folder, keys: Plain, path: str, cores: str, command: str) -> int:
    """A comparison that is refused is undone. One that is interrupted stays, to be resumed."""
    is_another = folder.begin(keys, path)
    words = ["--directory", str(folder.root), "--cores", cores, "--nolock"]
    started = time.time()
    status = snakemake(words, quiet=True, variables={FLAGS: " ".join(KEYS), COMMAND: command})
    if status == 0:
        folder.finish()
    elif is_another and failed_since(started, folder.layout):
        folder.undo()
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
    from calboost.config.each import stem_of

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
        keys |= {"split": {"folds": args.folds or FOLDS}, "repeats": "auto"}
    return keys | {
        "balance": "none",
        **flags.given(args, *PROTOCOL_KEYS),
        "gaps": "keep",
        "limits": flags.limits(args),
        "class_balancing": False,
        "save": args.save or "best",
    }


def _print_results(layout: Layout, name: str, started: float, saves: bool) -> None:
    from calboost.evaluation.table_files import read_table
    from calboost.report.comparison.terminal import results_text

    info_file = layout.store / "prepared" / wildcard(name) / "info.json"
    info = Info.load(info_file)
    ranking = read_table(layout.results / "ranking.csv")
    comparisons = read_table(layout.results / "comparisons.csv")
    print(layout.verdict.read_text("utf-8"))
    [intervals] = read_table(layout.results / "splits.csv")["intervals"]
    print(results_text(ranking, comparisons, intervals, priced=bool(info.prices)))
    job_has_shown_it = info_file.stat().st_mtime > started and sys.stdout.isatty()
    if not job_has_shown_it:
        print(f"\n{info.reading_text()}")
    print(f"\nFigures: {layout.figures}\nReport:  {layout.report}")
    if saves:
        print(where_the_model_is(layout))
