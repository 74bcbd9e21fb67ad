"""A bounded cache on disk, safe to share between processes."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
import safetensors.numpy

from torchtext_som.support.atomic import atomic

Entry = dict[str, Any]  # NumPy arrays, and anything that JSON holds
_JSON = "__json__"


def folder() -> Path:
    named = os.environ.get("TORCHTEXT_SOM_CACHE")
    return Path(named).expanduser() if named else platformdirs.user_cache_path("torchtext-som")


def size_limit() -> float:
    return float(os.environ.get("TORCHTEXT_SOM_CACHE_GB", 5)) * 1e9


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


def files_digest(paths: Iterable[Path]) -> str:
    digests = []
    for path in paths:
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digest(digests)


@cache
def code_digest(*patterns: str) -> str:
    """A digest of this package's files that match `patterns`: a key that changes with the code."""
    found = {path for pattern in patterns for path in Path(__file__).parents[1].glob(pattern)}
    return files_digest(sorted(path for path in found if path.is_file()))


def cached(name: str, key: object, build: Callable[[], Entry]) -> Entry:
    """What `build` returns, computed once for each `key`, which must hold all that it depends on.

    A cache that cannot be read or written costs time, and is never an error.
    """
    path = folder() / "entries" / f"{name}-{digest(key)[:32]}.safetensors"
    if not size_limit():
        return build()
    if (entry := _read(path)) is not None:
        return entry
    from filelock import FileLock

    lock = FileLock(path.with_suffix(".lock"))
    with suppress(OSError):
        # Entries hold parts of the user's documents, so only the user may read them.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    try:
        if (entry := _read(path)) is None:
            entry = build()
            with suppress(OSError, safetensors.SafetensorError):
                _write(path, entry)
        return entry
    finally:
        lock.release()


def _read(path: Path) -> Entry | None:
    try:
        arrays = safetensors.numpy.load_file(path)
        entry = json.loads(arrays.pop(_JSON).tobytes()) | arrays
    except (OSError, KeyError, ValueError, safetensors.SafetensorError):
        return None
    with suppress(OSError):
        os.utime(path)  # eviction goes by last use
    return entry


def _write(path: Path, entry: Entry) -> None:
    arrays = {k: np.ascontiguousarray(v) for k, v in entry.items() if isinstance(v, np.ndarray)}
    rest = json.dumps({k: v for k, v in entry.items() if k not in arrays})
    arrays[_JSON] = np.frombuffer(rest.encode(), np.uint8)
    size = sum(array.nbytes for array in arrays.values())
    if size <= size_limit():
        _evict(path.parent, keep=size_limit() - size)
        with atomic(path) as draft:
            safetensors.numpy.save_file(arrays, draft)


def _evict(entries: Path, keep: float) -> None:
    """Delete the least recently used entries, and drafts of killed runs, down to `keep` bytes."""
    found = [(path.stat(), path) for path in entries.iterdir() if path.suffix != ".lock"]
    for stat, path in sorted(found, key=lambda item: -item[0].st_mtime):
        keep -= stat.st_size
        if keep < 0:
            path.unlink(missing_ok=True)
            path.with_suffix(".lock").unlink(missing_ok=True)
