"""The `calboost` command. Heavy imports wait until a subcommand needs them."""

import argparse
import io
import os
import sys

from calboost import __version__
from calboost.cli import compare, predict, project, recalibrate
from calboost.core.errors import InputError
from calboost.support.garbage import collect_rarely

BROKEN_PIPE = 141  # exit statuses, as a shell reports these signals
INTERRUPTED = 130
COMMANDS = {
    "init": (project.init, project.add_arguments, "make a folder with a config.yaml to edit"),
    "compare": (compare.run, compare.add_arguments, "find and save a table's cheapest method"),
    "predict": (predict.run, predict.add_arguments, "decide on new rows with a saved model"),
    "recalibrate": (
        recalibrate.run,
        recalibrate.add_arguments,
        "fit a saved model's calibrator again, on newer rows",
    ),
}


def main(argv: list[str] | None = None) -> int:
    collect_rarely()
    words = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack a letter of a column's name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if words[:1] == ["run"] and words[1:] not in (["-h"], ["--help"]):
            return project.run(words[1:])
        options = vars(_parser(words[:1]).parse_args(words))
        return options.pop("function")(**options) or 0
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        os._exit(INTERRUPTED)  # Python would first wait for the fits that are under way


def _parser(chosen: list[str]) -> argparse.ArgumentParser:
    """Only the chosen command gets its flags, which are made from its keys."""
    parser = argparse.ArgumentParser(
        prog="calboost", description="Compare cost-sensitive and calibrated AdaBoost."
    )
    parser.add_argument("--version", action="version", version=f"calboost {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    commands.add_parser(
        "run",
        help="run the workflow on ./config.yaml",
        usage="calboost run [check] [--cores N] [--config study=NAME] [Snakemake's arguments]",
        description="Start Snakemake on calboost's workflow and ./config.yaml. All arguments go to "
        "it; see `snakemake --help`.",
    )
    for name, (function, add_arguments, purpose) in COMMANDS.items():
        command = commands.add_parser(name, help=purpose)
        command.set_defaults(function=function)
        if name in chosen:
            add_arguments(command)
    return parser
