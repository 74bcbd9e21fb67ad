"""Fetching one file with a progress bar, and keeping it only if it is the expected one."""

import hashlib
from pathlib import Path

from torchtext_som.support.atomic import atomic

TIMEOUT_SECONDS = 20
MAX_BYTES = 100_000_000


def download(url: str, target: Path, sha256: str) -> None:
    """Make sure that `target` exists. Any failure is an OSError, and leaves no file."""
    from filelock import FileLock

    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):  # the jobs of a sweep all ask at once
        if not target.exists():
            with atomic(target) as draft:
                if _fetch(url, draft) != sha256:
                    raise OSError("what arrived has the wrong checksum")


def _fetch(url: str, path: Path) -> str:
    from http.client import HTTPException
    from urllib.request import urlopen

    from tqdm import tqdm

    digest = hashlib.sha256()
    try:
        with (
            urlopen(url, timeout=TIMEOUT_SECONDS) as response,
            path.open("wb") as file,
            tqdm(desc="Downloading", total=response.length, unit="B", unit_scale=True) as bar,
        ):
            while file.tell() < MAX_BYTES and (block := response.read(1 << 16)):
                digest.update(block)
                bar.update(file.write(block))
    except HTTPException as error:
        raise OSError("the connection broke") from error
    return digest.hexdigest()
