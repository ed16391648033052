"""Python's garbage collector, in a process that is calboost's own."""

import atexit
import gc

COLLECT_AFTER = 50_000  # new objects, where Python would look after 700


def collect_rarely() -> None:
    """A short job would spend a fifth of its time in searching its imports for garbage."""
    gc.set_threshold(COLLECT_AFTER)
    atexit.register(gc.freeze)
