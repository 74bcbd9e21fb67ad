"""What the command line says."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TextIO

from torchtext_som.errors import explain
from torchtext_som.report.text import printable
from torchtext_som.support.monitor import Monitor

_FULL_ERROR = os.environ.get("HYDRA_FULL_ERROR") == "1"  # read before `train` sets it for Hydra


def _wants_traceback() -> bool:
    """Hydra's messages advise its own variable, so that one works too."""
    return bool(os.environ.get("TORCHTEXT_SOM_TRACEBACK")) or _FULL_ERROR


@contextmanager
def exit_on_user_error() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(1) from None
    except Exception as error:
        if (cause := explain(error)) is None or _wants_traceback():
            raise
        raise SystemExit(f"error: {printable(cause)}") from None


def say(line: str = "", file: TextIO | None = None) -> None:
    """Print a line that may hold users' text, whatever the terminal's encoding."""
    encoding = (file or sys.stdout).encoding or "utf-8"
    print(
        printable(line).encode(encoding, "backslashreplace").decode(encoding), file=file, flush=True
    )


def say_table(rows: Sequence[Sequence[Any]]) -> None:
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(map(str.ljust, row, widths)).rstrip())


class Console(Monitor):
    """Shows a run's notes and progress as it goes."""

    def note(self, line: str) -> None:
        super().note(line)
        say(line)

    @contextmanager
    def progress(self, unit: str, total: int | None = None) -> Iterator[Any]:
        from tqdm import tqdm

        with tqdm(total=total, unit=f" {unit}", leave=False, disable=None) as bar:
            yield bar.update
