"""calboost init, which makes a folder for the workflow, and calboost run, which starts it."""

import argparse
import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from calboost.core.errors import InputError
from calboost.support.files import PROJECT, write_text
from calboost.workflow import INCLUDES_THE_SNAKEFILE

CORES = re.compile(r"-[a-z]*[cj]|--(cores|jobs|profile|workflow-profile)")
OUTPUT = re.compile(r"-[a-z]*[nqp]|--(dry|quiet|verbose|print)")  # that ask for more or less
COPIED = "config.yaml", "workflow/profiles/slurm/config.yaml"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")


def init(folder: Path) -> None:
    config = folder / "config.yaml"
    if config.exists():
        raise InputError(f"{config} already exists. Choose another folder.")
    files = {name: (PROJECT / name).read_text("utf-8") for name in COPIED}
    for name, text in (files | {"Snakefile": INCLUDES_THE_SNAKEFILE}).items():
        if not (folder / name).exists():
            write_text(folder / name, text)
    print(f"Wrote {config}. Edit it, then run `snakemake --cores N` or `calboost run` beside it.")


def run(arguments: list[str]) -> int:
    """Snakemake ends the process itself, with its own status."""
    from snakemake.cli import main

    words = [*arguments, "--snakefile", str(PROJECT / "Snakefile"), "--rerun-incomplete"]
    if not any(map(CORES.match, arguments)):
        words += ["--cores", "all"]
    if not any(map(OUTPUT.match, arguments)):
        words += ["--quiet", "rules", "host"]
    with TemporaryDirectory() as spare:
        if not _has_a_cache():
            os.environ["XDG_CACHE_HOME"] = spare
        main(words)
    return 0


def _has_a_cache() -> bool:
    """Snakemake will not start without one that it can write, which a read-only home lacks."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")).absolute()
    nearest = next(filter(os.path.exists, (cache, *cache.parents)))
    return nearest.is_dir() and os.access(nearest, os.W_OK)
