"""Spreading a job's work over its cores."""

import logging
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

from calboost.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")


def set_up_process() -> None:
    """Print messages, and end at once on Ctrl-C: a file is either whole or not there."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("calboost").setLevel(logging.INFO)


def in_processes(
    work: Callable[[Item], Result], items: Sequence[Item], cores: int, progress: Progress
) -> list[Result]:
    """For work that holds the GIL."""
    cores, results = min(cores, len(items)), []
    with ProcessPoolExecutor(cores, initializer=set_up_process) as pool:
        for result in (pool.map if cores > 1 else map)(work, items):
            results.append(result)
            progress.advance()
    return results
