"""Saying how far long work has got."""

import logging
import time

QUIET_SECONDS = 5

log = logging.getLogger(__name__)


class Progress:
    """Speaks now and then, so short work says nothing."""

    def __init__(self, doing: str, total: int, unit: str) -> None:
        self.doing, self.total, self.unit = doing, total, unit
        self.done, self.spoke = 0, time.monotonic()

    def advance(self, count: int = 1) -> None:
        self.done += count
        if time.monotonic() - self.spoke > QUIET_SECONDS:
            log.info("%s: %d of %d %s done", self.doing, self.done, self.total, self.unit)
            self.spoke = time.monotonic()
