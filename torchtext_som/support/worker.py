"""A second process that calls functions for this one, and whose death this one survives.

`multiprocessing` would import the main script again, and cannot start inside joblib's workers.
"""

import os
import pickle
import pkgutil
import signal
import subprocess
import sys
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any

from torchtext_som.errors import UserError
from torchtext_som.support.signals import Stopped, stoppable, uninterrupted


class Worker:
    """The process starts at the first call, and again after it has died. It ends with this one."""

    def __init__(self, **environment: str) -> None:
        self._environment = environment
        self._process: Any = None

    def call(self, function: str, *arguments: Any) -> Any:
        """The result of `function`, named as "module:name" so that only the worker imports it.
        If that raises, or the process dies, a `UserError` gives the cause."""
        if self._process is None or self._process.poll() is not None:
            command = [sys.executable, "-P", "-m", __name__]
            paths = os.pathsep.join(map(str, sys.path))
            environment = os.environ | self._environment | {"PYTHONPATH": paths}
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment)
        try:
            self._process.stdin.write(pickle.dumps((function, arguments)))
            self._process.stdin.flush()
            result = pickle.load(self._process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise UserError(_cause_of_death(self.close())) from None
        except KeyboardInterrupt:
            self.close()
            raise
        if isinstance(result, UserError):
            raise result
        return result

    def close(self) -> int:
        """Stop what the process is doing, wait until it has cleaned up, and return its status."""
        process, self._process = self._process, None
        if process is None:
            return 0
        with uninterrupted():
            process.communicate()
        return process.returncode


def _cause_of_death(status: int) -> str:
    if status >= 0:
        return f"a worker process stopped early, with status {status}"
    name = signal.Signals(-status).name
    return f"a worker process was killed by {name}" + ", perhaps for lack of memory" * (
        -status == 9
    )


def _serve() -> None:
    requests, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a function prints must not mix with its result
    calls: SimpleQueue[tuple[str, tuple[Any, ...]]] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                calls.put(pickle.load(requests))
        os.kill(os.getpid(), signal.SIGTERM)  # the caller has gone, or wants us to stop

    # `listen` needs this signal, even if the caller ignores it.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    with stoppable():
        try:
            Thread(target=listen, daemon=True).start()
            while True:
                results.write(pickle.dumps(_outcome(*calls.get())))
                results.flush()
        except Stopped as stop:  # die of the signal, so that the caller can name it
            signal.signal(stop.args[0], signal.SIG_DFL)
            signal.raise_signal(stop.args[0])
        finally:
            os._exit(1)  # the usual exit would spend a while on torch's objects


def _outcome(function: str, arguments: tuple[Any, ...]) -> Any:
    try:
        return pkgutil.resolve_name(function)(*arguments)
    except (Exception, SystemExit) as error:
        return UserError(repr(error))


if __name__ == "__main__":
    _serve()
