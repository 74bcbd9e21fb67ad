"""Times our side and its peers in turn, and reports time, peak memory and quality."""

import gc
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import psutil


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
    """Samples resident memory every 10 ms, so a briefer peak can be missed."""

    def __enter__(self) -> "_PeakMemory":
        self.process, self.done = psutil.Process(), threading.Event()
        self.children: list[psutil.Process] = []
        self.base, self.added = self._resident(), 0
        self.sampler = threading.Thread(target=self._watch)
        self.sampler.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.done.set()
        self.sampler.join()
        self.added = max(self.added, self._resident() - self.base)

    def _watch(self) -> None:
        samples = 0
        while not self.done.wait(0.01):
            if (samples := samples + 1) % 25 == 0:  # finding them takes time from the work
                self.children = self.process.children(recursive=True)
            self.added = max(self.added, self._resident() - self.base)

    def _resident(self) -> int:
        try:
            return sum(p.memory_info().rss for p in [self.process, *self.children])
        except psutil.NoSuchProcess:
            return 0
