"""Spreading a job's work over its cores, and saying how far it has got."""

import logging
import signal
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

QUIET_SECONDS = 5

Item = TypeVar("Item")
Result = TypeVar("Result")
log = logging.getLogger(__name__)


def set_up_process() -> None:
    """Print messages, and end at once on Ctrl-C: a file is either whole or not there."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("calboost").setLevel(logging.INFO)


class Progress:
    """Speaks now and then, so a short job says nothing."""

    def __init__(self, doing: str, total: int, unit: str) -> None:
        self.doing, self.total, self.unit = doing, total, unit
        self.done, self.spoke = 0, time.monotonic()

    def advance(self, count: int = 1) -> None:
        self.done += count
        if time.monotonic() - self.spoke > QUIET_SECONDS:
            log.info("%s: %d of %d %s done", self.doing, self.done, self.total, self.unit)
            self.spoke = time.monotonic()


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
