"""How a run reports while it works."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Monitor:
    """Keeps a run's notes and the time of its stages. It shows nothing; a subclass may."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        self.seconds: dict[str, float] = {}
        self._inner = 0.0

    def note(self, line: str) -> None:
        self.notes.append(line)

    @contextmanager
    def progress(self, unit: str, total: int | None = None) -> Iterator[Callable[[int], object]]:
        """Yields a function to call with the number of units just finished."""
        yield lambda done: None

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Add the time spent inside, less that of nested stages, to `seconds[name]`."""
        outer, self._inner, start = self._inner, 0.0, time.perf_counter()
        try:
            yield
        finally:
            spent = time.perf_counter() - start
            self.seconds[name] = self.seconds.get(name, 0) + spent - self._inner
            self._inner = outer + spent
