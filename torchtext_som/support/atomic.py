"""Writing that either completes or leaves nothing behind under the final name."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a path to make a file or folder at, and rename that to `target` on success."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield draft
        draft.replace(target)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)


def write_text(target: Path, text: str) -> None:
    with atomic(target) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")
