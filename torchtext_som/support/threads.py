"""Threads for NumPy, SciPy and Arrow kernels, which release the interpreter lock."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice, pairwise
from typing import TypeVar

import numpy as np

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    """The cores that this process may use; launchers narrow it through OMP_NUM_THREADS."""
    if (given := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return max(int(given), 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_map(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map` on all cores, in order, reading only a few items ahead so that a stream stays one."""
    items = iter(items)
    head = list(islice(items, 2))
    if len(head) < 2 or cores() == 1:
        yield from map(function, chain(head, items))
        return
    with ThreadPoolExecutor(cores()) as pool:
        running: deque[Future[R]] = deque()
        for item in chain(head, items):
            running.append(pool.submit(function, item))
            if len(running) > 2 * cores():
                yield running.popleft().result()
        yield from (future.result() for future in running)


def spans(offsets: np.ndarray, size: int) -> list[tuple[int, int]]:
    """Cut the rows that `offsets` delimit into one or more runs of about `size` elements."""
    rows = len(offsets) - 1
    if offsets[-1] <= size:
        return [(0, rows)]
    cuts = np.searchsorted(offsets, np.arange(size, offsets[-1], size))
    return list(pairwise(sorted({0, *cuts.tolist(), rows})))
