"""Has `pictures.py` draw in another process.

Importing matplotlib and drawing take a fifth of a short run. There, they overlap with other work.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from torchtext_som.errors import UserError
from torchtext_som.support.worker import Worker

# Matplotlib cannot be imported under a backend that it lacks, such as a notebook's.
_worker, _in_turn = Worker(MPLBACKEND="agg", OMP_NUM_THREADS="1"), ThreadPoolExecutor(1)


def paint(picture: str, *arguments: Any) -> Future[Any]:
    return _in_turn.submit(_worker.call, f"{__package__}.pictures:{picture}", *arguments)


def painted(picture: Future[Any], name: str, note: Callable[[str], object]) -> Any:
    """The picture, or None and a note: no result is worth losing for it."""
    try:
        return picture.result()
    except (UserError, OSError) as error:
        note(f"Could not draw {name}: {error}")
        return None
