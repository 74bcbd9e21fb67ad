"""Times our side and its peers in turn, and reports time, peak memory and quality."""

import ctypes
import gc
import os
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow


@dataclass(frozen=True)
class Case:
    """One piece of work. Inputs are prepared before it is made; only the callables are timed."""

    work: str  # such as "Batch SOM, sparse"
    input: str  # such as "R8 words, 7 × 7"
    ours: Callable[[], Any]
    peers: Mapping[str, Callable[[], Any]]
    target: float | None = None  # the fastest peer's time over ours
    # From a side's result to a short figure, such as "F1 0.862". It is not timed.
    quality: Callable[[Any], str] | None = None


@dataclass(frozen=True)
class Measurement:
    seconds: float  # the best run
    megabytes: float  # the most resident memory that the work added, child processes included
    quality: str


def measure(case: Case, budget: float = 3.0, repeats: int = 5) -> dict[str, Measurement]:
    """Every side runs once, and again while it has used under `budget` seconds."""
    results = {}
    for name, work in {"ours": case.ours, **case.peers}.items():
        gc.collect()
        with _PeakMemory() as memory:
            seconds, result = _timed(work)
        times = [seconds]
        while len(times) < repeats and sum(times) < budget:
            times.append(_timed(work)[0])
        quality = case.quality(result) if case.quality else ""
        results[name] = Measurement(min(times), memory.added / 1e6, quality)
    return results


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


class _PeakMemory:
    """The most resident memory that a piece of work adds, in this process or in one it starts.

    Linux with glibc only. A child's peak is read every 50 ms, so its last moments can be missed.
    """

    def __enter__(self) -> "_PeakMemory":
        # Otherwise the work would reuse, unseen, what earlier work has freed.
        pyarrow.default_memory_pool().release_unused()
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak
        self.base, self.added, self.done = _peak("self"), 0, threading.Event()
        self.sampler = threading.Thread(target=self._watch_children)
        self.sampler.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.done.set()
        self.sampler.join()
        self.added = max(self.added, _peak("self") - self.base)

    def _watch_children(self) -> None:
        while not self.done.wait(0.05):
            with suppress(OSError, IndexError):  # the child has just ended
                self.added = max([self.added, *map(_peak, _descendants(str(os.getpid())))])


def _descendants(process: str) -> list[str]:
    children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    return [found for child in children for found in (child, *_descendants(child))]


def _peak(process: str) -> int:
    return 1024 * int(Path(f"/proc/{process}/status").read_text().split("VmHWM:")[1].split()[0])
