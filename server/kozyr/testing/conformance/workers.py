"""Shares independent pieces of a check among processes."""

import multiprocessing
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from kozyr.bots.workers import follow_parent

T = TypeVar("T")

# Workers are forked and inherit the work, since rules may hold what cannot be pickled.
CAN_FORK = "fork" in multiprocessing.get_all_start_methods()

_work: Callable[[int], Any]


@contextmanager
def in_workers(work: Callable[[int], T], count: int, jobs: int) -> Iterator[Iterator[T]]:
    """`work(0)`, `work(1)` and so on, in order. Leaving drops what has not begun."""
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(min(jobs, count), context, _start, (work,))
    try:
        yield pool.map(_do, range(count))
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[int], Any]) -> None:
    global _work
    _work = work
    follow_parent()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C need not wait for the work in hand


def _do(number: int) -> Any:
    return _work(number)
