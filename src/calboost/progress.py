"""Saying how far long work has got: to a display or, where Python calls it, to the log."""

import logging
import time
from collections.abc import Callable
from typing import NamedTuple

QUIET_SECONDS = 5

log = logging.getLogger(__name__)


class Status(NamedTuple):
    doing: str
    seconds: float = 0.0  # that it has taken so far
    left: float | None = None  # that it will take yet, if that is known


display: Callable[[Status], None] | None = None  # which a command or a job sets


def show(status: Status) -> None:
    if display:
        display(status)


class Messages(logging.Handler):
    """Hands the log's lines on, so that they can stand above a display."""

    def __init__(self, write: Callable[[str], None]) -> None:
        super().__init__()
        self.write = write

    def emit(self, record: logging.LogRecord) -> None:
        self.write(record.getMessage().rstrip())


class Progress:
    """Short work says nothing in the log, and work that runs side by side takes turns there."""

    spoke = 0.0

    def __init__(self, doing: str, total: int, unit: str, is_a_part: bool = False) -> None:
        """Work that `is_a_part` of something larger stays off the display."""
        self.doing = doing
        self.total = total
        self.unit = unit
        self.is_a_part = is_a_part
        self.done = 0
        self.began = time.monotonic()

    def advance(self, count: int = 1, left: float | None = None) -> None:
        """Unless the seconds that are `left` are given, all the units are taken to be alike."""
        self.done += count
        now = time.monotonic()
        seconds = now - self.began
        if left is None and count:
            left = seconds * (self.total - self.done) / self.done
        if not self.is_a_part:
            show(Status(self.doing, seconds, left))
        if display is None and now - max(self.began, Progress.spoke) > QUIET_SECONDS:
            Progress.spoke = now
            log.info("%s: %d of %d %s done", self.doing, self.done, self.total, self.unit)
