"""calboost compare: the workflow on one file, ending in a method to use and a model."""

import argparse
import filecmp
import json
import os
import re
import sys
import time
from pathlib import Path

from calboost.cli import flags
from calboost.cli.launch import snakemake
from calboost.errors import InputError

METHODS = [
    *["calibrated_blend", "calibrated_trees", "calibrated_cv", "calibrated", "adamec", "cgada"],
    *["csb2", "adac2", "adaboost", "logistic_regression", "constant"],
]
STAMP = "# Written by `calboost compare`, which replaces this file at each run.\n"
ENDING = r"(?i)\.[a-z]+(\.(gz|zip))?$"  # but not the .2024 of sales.2024.csv


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    many = flags.MANY
    add("file", metavar="FILE", help=flags.FILE)
    add("--label", required=True, metavar="COLUMN", help="the column to predict")
    add("--positive", required=True, metavar="VALUE", help="the class that is dear to miss", **many)
    add("--cost", metavar="C", help="a miss's cost in false alarms (default: 1 to 10)", **many)
    flags.add_costs(parser)
    add("--out", type=Path, metavar="DIR", help="default: calboost-NAME, after the file")
    add("--methods", metavar="NAME", help=f"default: {' '.join(METHODS)}", **many)
    add("--balance", choices=["none", "undersample"], default="none", help="default: none")
    add("--learner", choices=["logistic", "stump", "tree"], help="default: logistic")
    add("--repeats", metavar="N", help="default: 30; at most 1000")
    add("--cores", default="all", metavar="N", help="default: all")
    add("--save", metavar="METHOD", help="for DIR/model.json (default: the best that can be saved)")
    flags.add_reading(parser, flags.READER_FLAGS)


def run(args: argparse.Namespace) -> int:
    from filelock import FileLock, Timeout

    from calboost.config.datasets import Remote, is_url
    from calboost.config.load import validate
    from calboost.files import write_text

    flags.check_costs(args)
    path = flags.source(args.file)
    file = Remote(urls=[path]).filename if is_url(path) else Path(path).name
    name = re.sub(r"\W+", "_", re.sub(ENDING, "", file)).strip("_")[:60] or "data"
    out: Path = args.out or Path(f"calboost-{name}")
    keys = "label", "positive", "miss_cost", "alarm_cost", *flags.READER_FLAGS
    methods = args.methods or METHODS
    raw = {
        "datasets": {name: {"path": path, **flags.given(args, *keys)}},
        "methods": [*methods, *{args.save} - {None, "best", *methods}],
        **({"costs": args.cost} if args.cost else {}),
        **flags.given(args, "balance", "learner", "repeats"),
        "gaps": "keep",
        "limits": flags.limits(args),
        "class_balancing": False,
        "save": args.save or "best",
    }
    saves = any(method.can_be_saved for method in validate(raw).methods)

    config = out / "config.yaml"
    if config.exists():
        _check_replaceable(config, None if args.out else path)
    elif (out / "model.json").exists():
        raise InputError(f"{out} has a model.json of its own. Choose a folder with --out.")
    started = time.time()
    out.mkdir(parents=True, exist_ok=True)
    try:
        # Unlike Snakemake's lock this one dies with its process, so a killed run just starts again.
        with FileLock(out / ".lock", blocking=False):
            if not saves:  # or an earlier comparison's would pass for this one's
                (out / "model.json").unlink(missing_ok=True)
            write_text(config, STAMP + json.dumps(raw, indent=2, ensure_ascii=False) + "\n")
            words = ["--directory", str(out), "--cores", args.cores, "--nolock"]
            if status := snakemake(words, quiet=True, reword=flags.as_flags):
                return status
    except Timeout:
        raise InputError(f"Another comparison is running in {out}.") from None
    _print_results(out, name, started, saves)
    return 0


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


def _print_results(out: Path, name: str, started: float, saves: bool) -> None:
    from calboost.data.prepare import reading_text
    from calboost.report.terminal import results_text
    from calboost.tables import read_table
    from calboost.workflow.layout import Layout

    layout = Layout(root=out)
    dataset = layout.dataset(name)
    info = dataset.info()
    print(flags.as_flags(layout.verdict.read_text("utf-8")))
    ranking, pairs = (read_table(layout.results / f"{t}.csv") for t in ("ranking", "comparisons"))
    print(results_text(ranking, pairs, priced=bool(info["costs"])))
    on_screen = dataset.info_file.stat().st_mtime > started and sys.stdout.isatty()
    if not on_screen:  # the job prints it too
        print("", reading_text(info | {"warnings": []}), sep="\n")
    print(f"\nFigures: {layout.figures}\nReport:  {layout.report}")
    if saves:
        print(f"Model:   {layout.model}")
