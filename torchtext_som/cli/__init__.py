"""The `torchtext-som` command, the only part of the package that knows Hydra."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from torchtext_som import __version__
from torchtext_som.cli.console import exit_on_user_error
from torchtext_som.support.signals import Stopped, stoppable

_USAGE = """\
usage: torchtext-som train [-m] [KEY=VALUE ...]      train a map or a classifier
       torchtext-som predict RUN_DIR [INPUT] [-o OUT.csv]   apply a saved run to new documents
       torchtext-som --version

Add --help after either command for its options."""


def program(*first: str) -> NoReturn:
    """`main` as a whole process, on `first` and then the process's own arguments."""
    # Searching torch's objects for garbage, while importing and at exit, costs a fifth of a second.
    gc.set_threshold(100_000)
    # Torch's idle threads spin for milliseconds, which on a busy machine slows a run twentyfold.
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    status = main([*first, *sys.argv[1:]])
    gc.freeze()
    sys.exit(status)


def main(argv: Sequence[str]) -> int:
    command, *arguments = argv or [""]
    if "--version" in (command, *arguments):
        print(f"torchtext-som {__version__}")
        return 0
    if command not in ("train", "predict"):
        asked = command in ("-h", "--help")
        print(_USAGE, file=sys.stdout if asked else sys.stderr)
        return 0 if asked else 2
    try:
        with stoppable(), exit_on_user_error():
            return import_module(f"{__name__}.{command}").run(arguments)
    except KeyboardInterrupt as stop:
        print("interrupted", file=sys.stderr)
        return 128 + (stop.args[0] if isinstance(stop, Stopped) else signal.SIGINT)
    except SystemExit as stop:
        if not isinstance(stop.code, str):
            return stop.code or 0
        print(stop.code, file=sys.stderr)
        return 1
