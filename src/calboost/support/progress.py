"""Saying how far long work has got: in a bar for a terminal, and otherwise in the log."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

BAR = "{desc}: {n:,} of {total:,} {unit} |{bar:20}| {elapsed}"
LINE = "{desc}: {n:,} of {total:,} {unit} done"
BAR_AFTER = 1.5  # seconds, so that short work shows none
QUIET_SECONDS = 5  # between two lines
log = logging.getLogger(__name__)
# A long fit counts its rounds here. The commands count whole fits, and leave this out.
rounds_log = logging.getLogger("calboost.rounds")


class Progress(tqdm):
    monitor_interval = 0  # no thread of its own, which a fork would not survive
    as_a_bar = False

    def __init__(self, doing: str, total: int, unit: str) -> None:
        how = {"bar_format": BAR, "delay": BAR_AFTER}
        if not self.as_a_bar:
            how = {"bar_format": LINE, "delay": QUIET_SECONDS, "mininterval": QUIET_SECONDS}
            how["file"] = _ToTheLog()
        super().__init__(desc=doing, total=total, unit=unit, leave=False, miniters=0, **how)


class _ToTheLog:
    def write(self, text: str) -> None:
        if line := text.strip().removesuffix("\x1b[A"):  # less the moves of a cursor
            log.info(line)


class _AboveTheBar(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        Progress.write(record.getMessage(), sys.stderr)


@contextmanager
def shown(as_a_bar: bool) -> Iterator[None]:
    """For a command or a job: calboost's log and progress go to standard error."""
    whole = logging.getLogger("calboost")
    handler = _AboveTheBar()
    whole.addHandler(handler)
    whole.setLevel(logging.INFO)
    rounds_log.setLevel(logging.WARNING)
    Progress.as_a_bar = as_a_bar
    try:
        yield
    finally:
        Progress.as_a_bar = False
        rounds_log.setLevel(logging.NOTSET)
        whole.setLevel(logging.NOTSET)
        whole.removeHandler(handler)
