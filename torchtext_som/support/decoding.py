"""Bytes to text, in the encoding that the user names or that chardet finds."""

import codecs
import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from torchtext_som.errors import UserError

# Checked with benchmarks/quality/encodings.py. Mac Roman, cp850 and ISO 8859-15 are left out: with
# them chardet misreads English that has a few signs, such as £.
ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1252", "cp1250", "iso8859-2", "cp1254", "cp1257", "cp1251", "koi8-r", "koi8-u", "cp866",
    "cp1253", "cp1255", "cp1256", "cp874", "cp932", "euc-jp", "cp949", "gb18030", "big5",
)  # fmt: skip
MAX_SMALL_FILE_BYTES = 100_000_000
_SAMPLE_BYTES = 200_000
_NOT_ASCII = re.compile(rb"[\x00\x80-\xff]")  # zero bytes give away UTF-16


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    """The whole of a small text file, such as a word list."""
    try:
        with expanded(path).open("rb") as file:
            data = file.read(MAX_SMALL_FILE_BYTES + 1)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_SMALL_FILE_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_SMALL_FILE_BYTES // 10**6} MB")
    return b"".join(utf8_blocks([data], str(path), encoding, advice="save it as UTF-8")).decode()


def expanded(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on a name like ~old)


def is_encoding(name: object) -> bool:
    try:
        b"\0\0\0\0".decode(name)  # type: ignore[arg-type]
    except (LookupError, TypeError, ValueError):
        return False
    return True


def utf8_blocks(
    blocks: Iterable[bytes],
    name: str,
    encoding: str | None = None,
    found: Callable[[str], None] = lambda encoding: None,
    advice: str = "set corpus.encoding",
) -> Iterator[bytes]:
    """`blocks` in UTF-8, without a byte order mark. `found` is told any other encoding detected."""
    blocks = iter(blocks)
    for block in blocks if encoding is None else ():
        # ASCII says nothing of the encoding, and a large file may begin with megabytes of it.
        if block.isascii() and b"\0" not in block:
            yield block
            continue
        block += next(blocks, b"")
        encoding = _detect(block, name)
        if not encoding.startswith("utf-8"):
            found(encoding)
        blocks = chain([block], blocks)
        break
    if encoding is None:
        return
    decoder = codecs.getincrementaldecoder(encoding)()
    mark = codecs.BOM_UTF8
    try:
        for block in blocks:
            if decoded := decoder.decode(block).encode():
                yield decoded.removeprefix(mark)
                mark = b""
        yield decoder.decode(b"", final=True).encode()
    except UnicodeError as error:
        raise UserError(f"{name} is not valid {encoding}{_place(error)}: {advice}") from None


def _detect(data: bytes, name: str) -> str:
    import chardet

    first = next(_NOT_ASCII.finditer(data)).start()
    sample = data[max(first - 1024, 0) :][:_SAMPLE_BYTES]
    result = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)
    if result["encoding"] is None:
        raise UserError(f"{name} is a binary file ({result['mime_type']}), not text")
    encoding = codecs.lookup(result["encoding"]).name
    # One damaged byte must end in an error, not turn every other letter of UTF-8 into two.
    text = sample.decode(errors="replace")
    damaged = text.count("\ufffd")
    intact = len(text) - len(text.encode("ascii", "ignore")) - damaged
    return "utf-8" if intact > 3 * damaged > 0 and not encoding.startswith("utf") else encoding


def _place(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return ""
    before = error.object[max(error.start - 40, 0) : error.start].decode(error.encoding, "ignore")
    return f" (byte {error.object[error.start]:#04x} after {before!r})"
