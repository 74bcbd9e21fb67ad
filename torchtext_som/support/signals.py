"""Every polite request to stop is treated as Ctrl-C is, so that the same clean-up follows."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

_STOPS = [stop for stop in signal.Signals if stop.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class Stopped(KeyboardInterrupt):
    """Its argument is the signal's number."""


@contextmanager
def _handled_by(handler: Callable[[int, Any], object]) -> Iterator[None]:
    # Only the main thread gets signals. One that is ignored, as under nohup, stays so.
    in_main = threading.current_thread() is threading.main_thread()
    stops = [stop for stop in _STOPS if in_main and signal.getsignal(stop) != signal.SIG_IGN]
    before = {stop: signal.signal(stop, handler) for stop in stops}
    try:
        yield
    finally:
        for stop, earlier in before.items():
            signal.signal(stop, earlier)


def stoppable() -> AbstractContextManager[None]:
    def stop(number: int, frame: object) -> None:
        raise Stopped(number)

    return _handled_by(stop)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A signal that arrives inside takes effect at the end."""
    received: list[int] = []
    try:
        with _handled_by(lambda number, frame: received.append(number)):
            yield
    finally:
        if received:
            signal.raise_signal(received[0])
