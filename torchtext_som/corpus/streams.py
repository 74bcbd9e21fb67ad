"""A file or standard input as a stream of blocks: unpacked, decoded and cut at line ends."""

import gzip
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import IO, Any

from torchtext_som.corpus import limits
from torchtext_som.corpus.reading import Reading
from torchtext_som.errors import UserError
from torchtext_som.support.decoding import utf8_blocks

BLOCK_BYTES = 4_000_000  # little memory, yet the cost of each block is negligible
SAMPLE_BYTES = 200_000  # what a format is judged by: some hundred rows
STDIN = Path("-")


def name_of(path: Path) -> str:
    return "standard input" if path == STDIN else str(path)


class _Counted:
    """A stream that knows how much was read from it, and whose start can be looked at first."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.start = file.read(2)
        self.count = 0

    def read(self, size: int) -> bytes:
        data, self.start = self.start[:size], self.start[size:]
        data += self.file.read(size - len(data))
        self.count += len(data)
        return data


def byte_blocks(path: Path) -> Iterator[bytes]:
    """The bytes of `path`, unpacked if they are gzip, whatever its name."""
    name = name_of(path)
    try:
        with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as file:
            size = 0 if path == STDIN else path.stat().st_size
            packed: Any = _Counted(file)
            source = gzip.GzipFile(fileobj=packed) if packed.start == b"\x1f\x8b" else packed
            unpacked = 0
            while block := source.read(BLOCK_BYTES):
                unpacked += len(block)
                limits.check_compression(unpacked / packed.count, max(size, packed.count), name)
                yield block
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UserError(f"{name} is a damaged or incomplete gzip file ({error})") from None
    except OSError as error:
        raise UserError(f"cannot read {name}: {error.strerror}") from None


def decoded(blocks: Iterable[bytes], name: str, reading: Reading) -> Iterator[bytes]:
    def found(encoding: str) -> None:
        reading.tally(f"Decoded as {encoding} (corpus.encoding overrides)", name)

    return utf8_blocks(blocks, name, reading.encoding, found)


def peek(blocks: Iterator[bytes], size: int = SAMPLE_BYTES) -> tuple[bytes, Iterator[bytes]]:
    """The first `size` bytes, and the stream with nothing taken from it."""
    head = b""
    while len(head) < size and (block := next(blocks, None)) is not None:
        head += block
    return head[:size], chain([head], blocks)


def whole_lines(blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """The same bytes, in blocks that end where lines do."""
    rest = b""
    for block in blocks:
        # A carriage return at the very end may be the first half of a Windows line end.
        if end := block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1:
            yield rest + memoryview(block)[:end]  # one copy, not two
            rest = b""
        rest += block[end:]
        limits.check_document(len(rest), f"a line of {name}")
    if rest:
        yield rest


def in_memory(blocks: Iterable[bytes], name: str) -> bytearray:
    data = bytearray()
    for block in blocks:
        data += block
        limits.check_in_memory(len(data), name)
    return data
