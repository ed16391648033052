"""Saying how far long work has got."""

import logging
import time

QUIET_SECONDS = 5

log = logging.getLogger(__name__)


class Progress:
    """Speaks now and then, so short work says nothing. Work that runs side by side takes turns."""

    spoke = 0.0

    def __init__(self, doing: str, total: int, unit: str) -> None:
        self.doing, self.total, self.unit = doing, total, unit
        self.done, self.began = 0, time.monotonic()

    def advance(self, count: int = 1) -> None:
        self.done += count
        if time.monotonic() - max(self.began, Progress.spoke) > QUIET_SECONDS:
            Progress.spoke = time.monotonic()
            log.info("%s: %d of %d %s done", self.doing, self.done, self.total, self.unit)
