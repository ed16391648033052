"""Internal. The `calboost` command. Heavy imports wait until a subcommand needs them."""

import argparse
import os
import shutil
import sys
from pathlib import Path

from calboost import __version__
from calboost.cli import compare, flags, predict
from calboost.cli.launch import snakemake
from calboost.errors import InputError
from calboost.files import PROJECT


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    try:
        if words[:1] == ["run"] and words[1:] not in (["-h"], ["--help"]):
            return snakemake(words[1:])
        args = _parser().parse_args(words)
        if args.command == "init":
            return _init(args.folder)
        return (compare if args.command == "compare" else predict).run(args)
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        print(flags.as_flags(f"Error: {error}"), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="calboost", description="Compare cost-sensitive and calibrated AdaBoost."
    )
    parser.add_argument("--version", action="version", version=f"calboost {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    init = commands.add_parser("init", help="make a folder with a config.yaml to edit")
    init.add_argument("folder", type=Path, metavar="DIR")
    commands.add_parser(
        "run",
        help="run the workflow on ./config.yaml",
        usage="calboost run [check] [--cores N] [--config study=NAME] [Snakemake's arguments]",
        description="Run the workflow on ./config.yaml. All arguments go to Snakemake; see "
        "`snakemake --help`. --verbose shows all of its output.",
    )
    compare.add_arguments(
        commands.add_parser("compare", help="find the cheapest method for a table, and save it")
    )
    predict.add_arguments(
        commands.add_parser("predict", help="decide on new rows with a saved model")
    )
    return parser


def _init(folder: Path) -> int:
    if (folder / "config.yaml").exists():
        raise InputError(f"{folder / 'config.yaml'} already exists. Choose another folder.")
    for name in ("config.yaml", "workflow/profiles/slurm/config.yaml"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if not (folder / name).exists():
            shutil.copyfile(PROJECT / name, folder / name)
    print(f"Wrote {folder / 'config.yaml'}. Edit it, then run `calboost run` in that folder.")
    return 0
