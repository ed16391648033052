"""The `calboost` command. Heavy imports wait until a subcommand needs them."""

import argparse
import os
import sys

from calboost.cli import compare, init, launch, predict
from calboost.config.wording import ByFlag
from calboost.core.errors import InputError
from calboost.core.notice import BY_NAME
from calboost.version import __version__

BROKEN_PIPE = 141  # exit statuses, as a shell reports these signals
INTERRUPTED = 130
COMMANDS = {
    "init": (init, "make a folder with a config.yaml to edit"),
    "compare": (compare, "find the cheapest method for a table, and save it"),
    "predict": (predict, "decide on new rows with a saved model"),
}


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    wording = BY_NAME
    try:
        if words[:1] == ["run"] and words[1:] not in (["-h"], ["--help"]):
            return launch.run(words[1:])
        args = _parser().parse_args(words)
        wording = ByFlag(args.module.KEYS)
        return args.module.run(args)
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except InputError as error:
        print(f"Error: {error.worded(wording)}", file=sys.stderr)
        return 1
    except OSError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="calboost", description="Compare cost-sensitive and calibrated AdaBoost."
    )
    parser.add_argument("--version", action="version", version=f"calboost {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "run",
        help="run the workflow on ./config.yaml",
        usage="calboost run [check] [--cores N] [--config study=NAME] [Snakemake's arguments]",
        description="Run the workflow on ./config.yaml. All arguments go to Snakemake; see "
        "`snakemake --help`. --verbose shows all of its output.",
    )
    for name, (module, purpose) in COMMANDS.items():
        command = commands.add_parser(name, help=purpose)
        command.set_defaults(module=module)
        module.add_arguments(command)
    return parser
