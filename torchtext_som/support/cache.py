"""A bounded cache on disk, safe to share between processes."""

import hashlib
import json
import os
import sys
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
import safetensors.numpy

from torchtext_som.errors import UserError
from torchtext_som.support.atomic import atomic
from torchtext_som.support.threads import thread_map

Entry = dict[str, Any]  # NumPy arrays, and anything that JSON holds
_JSON, _CHECKSUM = "__json__", "__checksum__"
_PIECE = 1 << 22  # bytes that one thread checks at a time
# Those that read or split text, and so could make other entries after an upgrade.
_LIBRARIES = (
    *("bibtexparser", "chardet", "msgspec", "nltk", "pyarrow", "pypdfium2", "python-calamine"),
    *("python-docx", "stop-words"),
)


def folder() -> Path:
    named = os.environ.get("TORCHTEXT_SOM_CACHE")
    return Path(named).expanduser() if named else platformdirs.user_cache_path("torchtext-som")


def size_limit() -> float:
    given = os.environ.get("TORCHTEXT_SOM_CACHE_GB", "5")
    with suppress(ValueError):
        if (gigabytes := float(given)) >= 0:
            return gigabytes * 1e9
    raise UserError(f"TORCHTEXT_SOM_CACHE_GB must be a number such as 5 or 0, not {given!r}")


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


def files_digest(paths: Iterable[Path]) -> str:
    digests = []
    for path in paths:
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digest(digests)


@cache
def code_digest() -> str:
    """Changes with this package, the libraries that it reads text with, and Python."""
    package = Path(__file__).parents[1]
    files = sorted([*package.rglob("*.py"), *package.glob("*/*.npz")])
    return digest([files_digest(files), [*map(_version, _LIBRARIES)], sys.version])


def _version(library: str) -> str | None:
    with suppress(PackageNotFoundError):  # an extra
        return version(library)
    return None


def cached(name: str, key: object, build: Callable[[], Entry]) -> Entry:
    """What `build` returns, computed once for each `key`: all that it depends on, code aside.

    A cache that cannot be read or written costs time, and is never an error.
    """
    path = folder() / "entries" / f"{name}-{digest([key, code_digest()])[:32]}.safetensors"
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
        if arrays.pop(_CHECKSUM).tobytes() != _checksum(path, arrays):
            return None
        entry = json.loads(arrays.pop(_JSON).tobytes()) | arrays
    except (OSError, KeyError, TypeError, ValueError, safetensors.SafetensorError):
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
        arrays[_CHECKSUM] = np.frombuffer(_checksum(path, arrays), np.uint8)
        _evict(path.parent, keep=size_limit() - size)
        with atomic(path) as draft:
            safetensors.numpy.save_file(arrays, draft)


def _checksum(path: Path, arrays: dict[str, np.ndarray]) -> bytes:
    """Against damage, not malice: a CRC is several times faster than a cryptographic hash."""
    layout = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    data = (arrays[name].reshape(-1).view(np.uint8) for name in sorted(arrays))
    pieces = (each[at : at + _PIECE].data for each in data for at in range(0, len(each), _PIECE))
    return digest([path.name, layout, list(thread_map(zlib.crc32, pieces))]).encode()


def _evict(entries: Path, keep: float) -> None:
    """Delete the least recently used entries, and drafts of killed runs, down to `keep` bytes."""
    found = [(path.stat(), path) for path in entries.iterdir() if path.suffix != ".lock"]
    for stat, path in sorted(found, key=lambda item: -item[0].st_mtime):
        keep -= stat.st_size
        if keep < 0:
            path.unlink(missing_ok=True)
            path.with_suffix(".lock").unlink(missing_ok=True)
