"""What the command line says."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from torchtext_som.errors import UserError
from torchtext_som.report.tables import printable
from torchtext_som.support.monitor import Monitor


def explain(error: BaseException) -> str | None:
    """One line for a failure that the user can mend; None for a fault of ours."""
    if isinstance(error, UserError):
        return printable(str(error))
    if isinstance(error, OSError):
        place = f": {error.filename}" if error.filename else ""
        return printable(f"{error.strerror or error}{place}")
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
        return "out of memory; lower vocabulary.max_features, model.rows or model.cols"
    return None


@contextmanager
def exit_on_user_error() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(1) from None
    except Exception as error:
        if (cause := explain(error)) is None or os.environ.get("TORCHTEXT_SOM_TRACEBACK"):
            raise
        raise SystemExit(f"error: {cause}") from None


def say(line: str = "") -> None:
    """Print a line that may hold users' text, whatever the terminal's encoding."""
    encoding = sys.stdout.encoding or "utf-8"
    print(printable(line).encode(encoding, "backslashreplace").decode(encoding), flush=True)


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
