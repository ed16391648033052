"""Running the packaged workflow, with Snakemake's output cut down to progress and causes."""

import os
import re
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from calboost.display import Display
from calboost.progress import Status
from calboost.workflow import SNAKEFILE, events

# glibc would give each thread a heap of its own, and keep a quarter more memory on a long table.
ONE_HEAP = {"MALLOC_ARENA_MAX": "1"}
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


def run(arguments: list[str]) -> int:
    """`calboost run`. Its jobs work side by side, so they speak in lines, and there is no bar."""
    with Display("Running", bar=False) as display, _snakemake(arguments) as child:
        lines: Iterable[str] = child.stderr or []
        if "--verbose" not in arguments:
            lines = essentials(lines)
        for line in lines:
            display.write(line.removesuffix("\n"))
    return child.returncode


def follow(
    arguments: list[str],
    variables: dict[str, str],
    display: Display,
    on_finish: Callable[[str], None],
    verbose: bool,
) -> int:
    """Show what the jobs say. Snakemake's own log comes on request, or if nothing else explains.

    `on_finish` is given the name of each step that ends well.
    """
    own_lines = []
    said = set()
    variables = variables | {events.LISTENING: "1"}
    with _snakemake(arguments, variables, out=subprocess.DEVNULL) as child:
        for line in child.stderr or []:
            match events.read(line):
                case {"status": status}:
                    display.update(Status(*status))
                case {"finished": step}:
                    on_finish(step)
                case {"message": message}:
                    if message not in said:
                        display.write(message)
                    said.add(message)
                case _ if verbose:
                    display.write(line.rstrip())
                case _:
                    own_lines.append(line)
    if child.returncode and not any(message.startswith("Error:") for message in said):
        display.write("".join(essentials(own_lines)).rstrip())
    return child.returncode


@contextmanager
def _snakemake(
    arguments: list[str], variables: dict[str, str] | None = None, out: int | None = None
) -> Iterator[subprocess.Popen[str]]:
    """Its whole output stays in .snakemake/log/. Its jobs see `variables`."""
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(SNAKEFILE)]
    if not any(map(CORES.match, arguments)):
        command += ["--cores", "all"]
    command += ["--rerun-incomplete", *arguments]
    # Ctrl-C reaches Snakemake too, which then needs time to clean up.
    signal.signal(signal.SIGINT, lambda *_: None)
    with (
        TemporaryDirectory() as spare,
        subprocess.Popen(
            command,
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            env=ONE_HEAP | os.environ | _writable_cache(spare) | (variables or {}),
        ) as child,
    ):
        signal.signal(signal.SIGTERM, lambda *_: child.send_signal(signal.SIGINT))
        yield child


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
