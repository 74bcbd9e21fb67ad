"""Bytes to text."""

import os
from pathlib import Path

from torchtext_som.errors import UserError


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    import chardet

    try:
        data = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None
    encoding = encoding or chardet.detect(data, prefer_superset=True)["encoding"]
    if encoding is None:
        raise UserError(f"{path} is not a text file")
    return data.decode(encoding)
