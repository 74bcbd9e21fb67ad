"""Any file as chunks of a table. The content decides the format where it can, else the name."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import groupby
from pathlib import Path
from typing import IO

from torchtext_som.corpus import limits, streams
from torchtext_som.corpus.base import in_batches
from torchtext_som.corpus.formats.delimited import find_delimiter, first_rows, read_delimited
from torchtext_som.corpus.formats.records import is_lines, read_json, read_json_lines
from torchtext_som.corpus.formats.sheets import read_parquet, read_workbook
from torchtext_som.corpus.formats.tags import without_tags
from torchtext_som.corpus.header import find_header
from torchtext_som.corpus.names import ALL_USUAL, folded
from torchtext_som.corpus.reading import Chunk, Part, Reading
from torchtext_som.corpus.sources import DELIMITED, HTML, JSON, Source, suffix_of

_PARQUET = b"PAR1\x15"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_START = re.compile(rb'\s*(\[\s*)?\{\s*"(\\.|[^"\\])*"\s*:|\s*\[\s*"(\\.|[^"\\])*"\s*[],]')
# The share of rows as wide as the header that makes a table: familiar names are evidence too.
_FIT_FAMILIAR, _FIT_UNFAMILIAR = 0.5, 0.9
_SPLIT = re.compile(r"(?<![a-z])(train(?:ing)?|test)(?![a-z])")


def read_sources(sources: list[Source], name: str, reading: Reading) -> Iterator[Part]:
    splits = {source.parts[0]: _split(source) for source in sources}
    if not {"train", "test"} <= set(splits.values()):
        splits = {}
    for whole, group in groupby(sources, lambda source: source.whole):
        if whole:
            for batch in in_batches(_document(source, splits, reading) for source in group):
                given = {"id": batch.ids, "label": batch.labels, "split": batch.splits}
                yield Part(name, 0, {"text": batch.texts}, given)
            continue
        for source in group:
            done = 0
            for chunk in read_table(source.path, reading):
                if size := len(next(iter(chunk.values()), ())):
                    given = {"split": [splits.get(source.parts[0], "")] * size}
                    if len(sources) > 1:
                        shard = "/".join(source.parts)
                        given["id"] = [f"{shard}:{n + 1}" for n in range(done, done + size)]
                    yield Part(streams.name_of(source.path), done, chunk, given)
                    done += size


def _split(source: Source) -> str:
    """The split named by a table's file or by the top folder: test.csv, 20news-bydate-train/."""
    found = _SPLIT.findall(source.parts[0].lower())
    named = len(found) == 1 and not (source.whole and len(source.parts) == 1)
    return found[0].removesuffix("ing") if named else ""


def _document(
    source: Source, splits: dict[str, str], reading: Reading
) -> tuple[str, str, tuple[str, ...], str]:
    name, data = str(source.path), b""
    for block in streams.decoded(streams.byte_blocks(source.path), name, reading):
        data += block
        limits.check_document(len(data), name)
    text = data.decode()
    if (suffix := suffix_of(source.path)) in HTML or suffix == ".xml":
        text = without_tags(text, xml=suffix == ".xml")
    split = splits.get(source.parts[0], "")
    folders = source.parts[bool(split) : -1]
    return "/".join(source.parts), text, folders[:1], split


def read_table(path: Path, reading: Reading) -> Iterator[Chunk]:
    name, suffix = streams.name_of(path), suffix_of(path)
    start, blocks = streams.peek(streams.byte_blocks(path))
    if start.startswith((_PARQUET, *_WORKBOOKS)):
        with _seekable(path, start, blocks) as file:
            parquet = start.startswith(_PARQUET)
            yield from read_parquet(file, name) if parquet else read_workbook(file, name, reading)
        return
    sample, blocks = streams.peek(streams.decoded(blocks, name, reading))
    lines = streams.whole_lines(blocks, name)
    if suffix in JSON or (suffix not in DELIMITED and _JSON_START.match(sample)):
        one_a_line = suffix in JSON - {".json"} and not re.match(rb"\s*(\[|\{\s*\n)", sample)
        if one_a_line or is_lines(sample):
            yield from read_json_lines(lines, name)
        else:
            yield from read_json(streams.in_memory(blocks, name).decode(), name, reading)
        return
    delimiter = "\t" if suffix == ".tsv" and b"\t" in sample else find_delimiter(sample)
    if suffix in DELIMITED or _is_table(sample, delimiter, path, reading):
        yield from read_delimited(lines, delimiter, name, reading)
    else:
        reading.tally("One document a line", name)
        yield from _read_lines(lines)


def _seekable(
    path: Path, start: bytes, blocks: Iterable[bytes]
) -> AbstractContextManager[IO[bytes]]:
    if path != streams.STDIN and path.is_file():
        file = path.open("rb")
        if file.peek(4)[:4] == start[:4]:  # not gzip
            return file
        file.close()
    return io.BytesIO(streams.in_memory(blocks, streams.name_of(path)))


def _is_table(sample: bytes, delimiter: str, path: Path, reading: Reading) -> bool:
    """Whether text whose name says nothing is a table, as Excel's .txt is, or a list of lines."""
    if reading.header not in ("auto", False, None) or set(reading.named) - {"text"}:
        return True
    rows = first_rows(sample, delimiter)
    if not (filled := [row for row in rows if "".join(row).strip()]):
        return False
    if delimiter == "\t" and all(len(row) > 1 for row in filled):
        return True
    if reading.header != "auto" or (index := find_header(rows, reading.expected)) is None:
        return False
    names = {folded(cell) for cell in rows[index]}
    familiar = bool(names & (ALL_USUAL | {*map(folded, reading.expected)}))
    if len(rows[index]) == 1:
        return familiar and index == 0 and suffix_of(path) == ""
    fits = [len(row) == len(rows[index]) for row in rows[index + 1 :] if row]
    return sum(fits) >= len(fits) * (_FIT_FAMILIAR if familiar else _FIT_UNFAMILIAR)


def _read_lines(blocks: Iterable[bytes]) -> Iterator[Chunk]:
    """An empty line is an empty document, so that ids are line numbers, except at the end."""
    waiting = 0
    for block in blocks:
        lines = list(map(bytes.decode, block.splitlines()))
        count = len(lines)
        while lines and not lines[-1].strip(" \t\x1a"):
            lines.pop()
        if lines:
            yield {"text": [""] * waiting + lines}
            waiting = 0
        waiting += count - len(lines)
