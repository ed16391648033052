"""Showing the wait: a bar in a terminal, and elsewhere a plain line now and then."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import TracebackType
from typing import TYPE_CHECKING, Self, TextIO

from calboost import progress
from calboost.progress import Status

if TYPE_CHECKING:
    from tqdm import tqdm

TICK = 0.25  # seconds between two looks
SILENCE = 7  # seconds, after which a plain line comes
BAR_AFTER = 1.5  # seconds, so that short work shows none
WITH_A_BAR = "{percentage:3.0f}% |{bar:20}| {desc}"
LONGEST_IN_SECONDS = 100


class Display:
    """It keeps its own time, so it speaks even while the work cannot."""

    def __init__(self, doing: str, bar: bool = True) -> None:
        self._has_a_bar = bar and sys.stderr.isatty()
        self._began = self._spoke = time.monotonic()
        self._latest = Status(doing), self._began
        self._bar: tqdm | None = None
        self._lock = threading.Lock()
        self._ended = threading.Event()
        self._clock = threading.Thread(target=self._keep_time, daemon=True)

    def __enter__(self) -> Self:
        self._clock.start()
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.end()

    @contextmanager
    def of_this_process(self) -> Iterator[None]:
        """Show its own progress and log, where the work is no job's."""
        log = logging.getLogger("calboost")
        handler = progress.Messages(self.write)
        log.setLevel(logging.INFO)
        log.addHandler(handler)
        progress.display = self.update
        try:
            yield
        finally:
            progress.display = None
            log.removeHandler(handler)

    def end(self) -> None:
        self._ended.set()
        self._clock.join()
        if self._bar is not None:
            self._bar.close()

    def update(self, status: Status) -> None:
        self._latest = status, time.monotonic()

    def write(self, text: str, file: TextIO | None = None) -> None:
        """Above the bar, and on standard error unless a file is given."""
        with self._lock:
            if self._bar is not None:
                self._bar.clear()
            with suppress(BrokenPipeError):  # as under `| head`, which must not stop the work
                print(text, file=file or sys.stderr, flush=True)
            if file is None:
                self._spoke = time.monotonic()

    def _keep_time(self) -> None:
        while not self._ended.wait(TICK):
            now = time.monotonic()
            status, since = self._latest
            done, text = as_of(status, now - since)
            if self._has_a_bar and now - self._began > BAR_AFTER:
                self._draw(done, text)
            elif now - self._spoke > SILENCE:
                self.write(text)

    def _draw(self, done: float | None, text: str) -> None:
        from tqdm import tqdm

        with self._lock:
            if self._bar is None:
                self._bar = tqdm(total=1, leave=False, dynamic_ncols=True, bar_format="{desc}")
            self._bar.bar_format = "{desc}" if done is None else WITH_A_BAR
            self._bar.n = done or 0
            self._bar.set_description_str(text)


def as_of(status: Status, later: float) -> tuple[float | None, str]:
    """The share that is done, if it is known, and the words, so many seconds after a status."""
    seconds = status.seconds + later
    if status.left is None or status.left <= later:
        return None, f"{status.doing}, {_duration(seconds)} so far"
    left = status.left - later
    return seconds / (seconds + left), f"{status.doing}, about {_duration(left)} left"


def _duration(seconds: float) -> str:
    if seconds < LONGEST_IN_SECONDS:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min"
