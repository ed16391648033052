"""Spreading work over threads or processes. With one of them, it runs in the caller's."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], threads: int
) -> Iterator[Result]:
    """The results in order, for work that releases the GIL. An error cancels what is waiting."""
    if min(threads, len(items)) <= 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, items)


def run_in_threads(work: Callable[[Item], None], items: Sequence[Item], threads: int) -> None:
    """The same, for work that returns nothing."""
    for _ in in_threads(work, items, threads):
        pass


def in_processes(
    work: Callable[[Item], Result], items: Sequence[Item], processes: int
) -> Iterator[Result]:
    """The results in order, for work that holds the GIL."""
    processes = min(processes, len(items))
    if processes <= 1:
        yield from map(work, items)
        return
    with ProcessPoolExecutor(processes) as pool:
        yield from pool.map(work, items)
