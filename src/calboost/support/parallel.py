"""Spreading work over threads or processes. With one of them, it runs in the caller's."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], threads: int
) -> Iterator[Result]:
    """The results in order, for work that releases the GIL. An error cancels what is waiting."""
    if min(threads, len(items)) <= 1:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C must not wait for a long fit


def with_a_core_each(
    work: Callable[[Item], Result], items: Sequence[Item], threads: int
) -> Iterator[Result]:
    """The same, where the libraries that have been loaded would start threads of their own."""
    if len(items) == 1:  # finding the libraries takes longer than deciding on one row
        yield work(items[0])
        return
    libraries = ThreadpoolController()

    def alone(item: Item) -> Result:
        with libraries.limit(limits=1):  # OpenMP keeps a limit for each thread
            return work(item)

    with libraries.limit(limits=1):
        yield from in_threads(alone, items, threads)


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
