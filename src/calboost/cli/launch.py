"""Running the packaged workflow, with Snakemake's output cut down to progress and causes."""

import os
import re
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from calboost.files import PROJECT

CORES = re.compile(r"-[a-z]*[cj]|--(cores|jobs|profile|workflow-profile)")
# A block goes on while its lines are indented.
BLOCK = re.compile(r"((local)?rule \w+:|Error in rule \w+:|SNAKEMAKE|=+)$")
NOISE = re.compile(
    r"\s*$|\[\w{3} \w{3} .*\d{4}\]$|\w+ +(\d+|count)$|-+ +-+$|Assuming unrestricted|host: "
    r"|Building DAG|Using shell|Provided cores|Rules claiming|Job stats|Select jobs"
    r"|Execute \d+ jobs|Conda environments: ignored"
    r"|Finished jobid|Elapsed time|Complete log|Shutting down|Exiting because|Removing output files"
    r"|RuleException:|CalledProcessError in file|Command 'set -euo|WorkflowError:$|At least one job"
)


def snakemake(arguments: list[str], quiet: bool = False, reword: Callable[[str], str] = str) -> int:
    """Run Snakemake and return its exit status. Its whole output stays in .snakemake/log/.

    `quiet` drops the closing verdict, for a caller that has its own.
    """
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(PROJECT / "Snakefile")]
    command += [] if any(map(CORES.match, arguments)) else ["--cores", "all"]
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
            env=_with_cache(spare),
        ) as child,
    ):
        signal.signal(signal.SIGTERM, lambda *_: child.send_signal(signal.SIGINT))
        lines: Iterable[str] = child.stderr or []
        for line in lines if "--verbose" in arguments else essentials(lines):
            print(reword(line), end="", file=sys.stderr, flush=True)
    return child.returncode


def _with_cache(spare: str) -> dict[str, str]:
    """Snakemake will not start without a cache that it can write, which a read-only home lacks."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")).absolute()
    nearest = next(filter(os.path.exists, (cache, *cache.parents)))
    writable = nearest.is_dir() and os.access(nearest, os.W_OK)
    return os.environ | ({} if writable else {"XDG_CACHE_HOME": spare})


def essentials(lines: Iterable[str]) -> Iterator[str]:
    """Drop the chatter, and an error that the workflow repeats while it is still in sight."""
    in_block = failed = False
    recent: deque[str] = deque(maxlen=20)
    for line in lines:
        in_block = bool(BLOCK.match(line)) or (in_block and line.startswith("  "))
        failed = failed or line.startswith("Exiting because")
        if not (in_block or NOISE.match(line) or (failed and line in recent)):
            recent.append(line)
            yield line
