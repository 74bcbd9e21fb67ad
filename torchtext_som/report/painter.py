"""Has `pictures.py` draw in another process.

Importing matplotlib and drawing take a fifth of a short run. There, they overlap with other work.
"""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from torchtext_som.support.worker import Worker

_worker, _in_turn = Worker(), ThreadPoolExecutor(1)


def paint(picture: str, *arguments: Any) -> Future[Any]:
    return _in_turn.submit(_worker.call, f"{__package__}.pictures:{picture}", *arguments)
