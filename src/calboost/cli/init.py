"""calboost init: a folder in which to run the workflow."""

import argparse
from pathlib import Path

from calboost.core.errors import InputError
from calboost.support.files import write_text
from calboost.workflow.layout import PROJECT

KEYS = ()  # of the config, that its flags set
COPIED = "config.yaml", "workflow/profiles/slurm/config.yaml"
SNAKEFILE = """\
# The workflow of whichever calboost is installed. Edit config.yaml, not this file.

from calboost.workflow import SNAKEFILE


include: SNAKEFILE


# An included file cannot set the default target.
rule everything:
    default_target: True
    input:
        rules.all.input,
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")


def run(args: argparse.Namespace) -> int:
    folder: Path = args.folder
    config = folder / "config.yaml"
    if config.exists():
        raise InputError(f"{config} already exists. Choose another folder.")
    files = {name: (PROJECT / name).read_text("utf-8") for name in COPIED}
    for name, text in (files | {"Snakefile": SNAKEFILE}).items():
        if not (folder / name).exists():
            write_text(folder / name, text)
    print(f"Wrote {config}. Edit it, then run `snakemake --cores N` or `calboost run` beside it.")
    return 0
