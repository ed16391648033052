"""Running the packaged workflow, with Snakemake's output cut down to progress and causes."""

import os
import re
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from calboost.workflow import SNAKEFILE

IN_SIGHT = 20  # lines of a terminal
CORES = re.compile(r"-[a-z]*[cj]|--(cores|jobs|profile|workflow-profile)")
# A block goes on while its lines are indented.
BLOCK = re.compile(r"((local)?rule \w+:|Error in rule \w+:|SNAKEMAKE|=+)$")
NOISE = re.compile(
    r"\s*$|\[\w{3} \w{3} .*\d{4}\]$|\w+ +(\d+|count)$|-+ +-+$|Assuming unrestricted|host: "
    r"|Building DAG|Using shell|Provided cores|Rules claiming|Job stats|Select jobs"
    r"|Execute \d+ jobs"
    r"|Finished jobid|Elapsed time|Complete log|Shutting down|Exiting because|Removing output files"
    r"|RuleException:|CalledProcessError in file|Command 'set -euo|WorkflowError:$|At least one job"
)


def snakemake(
    arguments: list[str], quiet: bool = False, variables: dict[str, str] | None = None
) -> int:
    """Run Snakemake and return its exit status. Its whole output stays in .snakemake/log/.

    `quiet` drops the closing verdict, for a caller that has its own. Its jobs see `variables`.
    """
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(SNAKEFILE)]
    if not any(map(CORES.match, arguments)):
        command += ["--cores", "all"]
    command += ["--rerun-incomplete", *arguments]
    # Ctrl-C reaches Snakemake too, which then needs time to clean up.
    signal.signal(signal.SIGINT, lambda *_: None)
    out = subprocess.DEVNULL if quiet else None
    with (
        TemporaryDirectory() as spare,
        subprocess.Popen(
            command,
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            env=os.environ | _writable_cache(spare) | (variables or {}),
        ) as child,
    ):
        signal.signal(signal.SIGTERM, lambda *_: child.send_signal(signal.SIGINT))
        lines: Iterable[str] = child.stderr or []
        if "--verbose" not in arguments:
            lines = essentials(lines)
        for line in lines:
            print(line, end="", file=sys.stderr, flush=True)
    return child.returncode


def _writable_cache(spare: str) -> dict[str, str]:
    """Snakemake will not start without a cache that it can write, which a read-only home lacks."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")).absolute()
    nearest = next(filter(os.path.exists, (cache, *cache.parents)))
    writable = nearest.is_dir() and os.access(nearest, os.W_OK)
    return {} if writable else {"XDG_CACHE_HOME": spare}


def essentials(lines: Iterable[str]) -> Iterator[str]:
    """Drop the chatter, and an error that the workflow repeats while it is still in sight."""
    in_block = failed = False
    recent: deque[str] = deque(maxlen=IN_SIGHT)
    for line in lines:
        in_block = bool(BLOCK.match(line)) or (in_block and line.startswith("  "))
        failed = failed or line.startswith("Exiting because")
        if not (in_block or NOISE.match(line) or (failed and line in recent)):
            recent.append(line)
            yield line
