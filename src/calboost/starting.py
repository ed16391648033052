"""What a process of calboost's does around its slow imports."""

import gc
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

COLLECT_AFTER = 50_000  # allocations


@contextmanager
def importing(one_thread: Iterable[str]) -> Iterator[None]:
    """calboost spends the threads itself, so these libraries get one each.

    A short run would also spend a fifth of its time looking for garbage among its imports.
    """
    os.environ.update({f"{library}_NUM_THREADS": "1" for library in one_thread})
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(COLLECT_AFTER)  # since more imports may follow
        gc.enable()
