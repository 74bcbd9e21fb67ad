"""Any file as chunks of a table, or as one document. Its content decides the format where it can,
and else its name."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import IO, Literal

from torchtext_som.corpus import limits, streams
from torchtext_som.corpus.formats import bibtex, lines, mail
from torchtext_som.corpus.formats.delimited import find_delimiter, first_rows, read_delimited
from torchtext_som.corpus.formats.jsons import is_lines, read_json, read_json_lines
from torchtext_som.corpus.formats.office import PDF_SIGN, read_office
from torchtext_som.corpus.formats.sheets import read_parquet, read_workbook
from torchtext_som.corpus.formats.suffixes import (
    DELIMITED,
    HTML,
    JSON,
    OFFICE,
    PAGES,
    PLAIN,
    suffix_of,
)
from torchtext_som.corpus.formats.tagged import DIALECTS, read_tagged
from torchtext_som.corpus.formats.tags import without_tags
from torchtext_som.corpus.header import find_header
from torchtext_som.corpus.names import ALL_USUAL, folded
from torchtext_som.corpus.reading import Chunk, Reading, Record, as_chunk
from torchtext_som.errors import UserError

_PARQUET = b"PAR1\x15"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_START = re.compile(rb'\s*(\[\s*)?\{\s*"(\\.|[^"\\])*"\s*:|\s*\[\s*"(\\.|[^"\\])*"\s*[],]')
_SIGNS = {
    **{kind: dialect.sign for kind, dialect in DIALECTS.items()},
    "BibTeX": bibtex.SIGN,
    "fastText": lines.FASTTEXT_SIGN,
}
_TABBED_RECORDS = re.compile(rb"PT\t([A-Z][A-Z0-9]\t){3}")  # Web of Science's other form
_SIGN_BYTES = 20_000  # a format shows within these, after any preamble
# The share of rows as wide as the header that makes a table: familiar names are evidence too.
_FIT_FAMILIAR, _FIT_UNFAMILIAR = 0.5, 0.9


def read_document(path: Path, reading: Reading) -> Record:
    """The text of a file that is one document, or the fields of one that is a message."""
    return _document(*streams.peek(streams.byte_blocks(path)), path, reading)


def _document(start: bytes, blocks: Iterator[bytes], path: Path, reading: Reading) -> Record:
    name, suffix = streams.name_of(path), suffix_of(path)
    if suffix in OFFICE or start.startswith(PDF_SIGN):
        return {"text": read_office(bytes(streams.in_memory(blocks, name)), name)}
    as_written = suffix in PAGES or "text" in reading.expected
    is_mail = suffix == ".eml" or (not as_written and mail.is_message(start))
    data = b""
    for block in blocks if is_mail else streams.decoded(blocks, name, reading):
        data += block
        limits.check_document(len(data), name)
    if is_mail:
        return mail.read_message(data, name, reading)
    if suffix in PLAIN and _record_format(data):
        reading.tally("Read as one document, but looks like records; if so, give it alone", name)
    is_tagged = suffix in HTML or suffix == ".xml"
    return {"text": without_tags(data.decode(), suffix == ".xml") if is_tagged else data.decode()}


def content_of(path: Path) -> Literal["records", "message", None]:
    """What a file whose name says nothing holds, if more than plain text."""
    with suppress(UserError):
        start, blocks = streams.peek(streams.byte_blocks(path), streams.BLOCK_BYTES)
        if mail.is_mailbox(start):
            return "records"
        if mail.is_message(start):
            return "message"
        sample, _ = streams.peek(streams.decoded(blocks, str(path), Reading()))
        if _record_format(sample) or _TABBED_RECORDS.match(sample):
            return "records"
    return None


def _record_format(sample: bytes) -> str | None:
    return next((kind for kind, sign in _SIGNS.items() if sign.match(sample[:_SIGN_BYTES])), None)


def read_table(path: Path, reading: Reading) -> Iterator[Chunk]:
    name, suffix = streams.name_of(path), suffix_of(path)
    start, blocks = streams.peek(streams.byte_blocks(path))
    if suffix == ".doc" and start.startswith(_WORKBOOKS):
        raise UserError(f"{name} is in Word's old format: save it as .docx")
    if start.startswith((_PARQUET, *_WORKBOOKS)):
        with _seekable(path, start, blocks) as file:
            parquet = start.startswith(_PARQUET)
            yield from read_parquet(file, name) if parquet else read_workbook(file, name, reading)
    elif mail.SIGN.match(start) or suffix == ".mbox":
        yield from mail.read_mailbox(blocks, name, reading)
    elif start.startswith(PDF_SIGN) or mail.is_message(start):
        yield as_chunk([_document(start, blocks, path, reading)])
    else:
        yield from _read_text(streams.decoded(blocks, name, reading), path, reading)


def _read_text(blocks: Iterator[bytes], path: Path, reading: Reading) -> Iterator[Chunk]:
    name, suffix = streams.name_of(path), suffix_of(path)
    sample, blocks = streams.peek(blocks)
    whole_lines = streams.whole_lines(blocks, name)
    if suffix in JSON or (suffix not in DELIMITED and _JSON_START.match(sample)):
        one_a_line = suffix in JSON - {".json"} and not re.match(rb"\s*(\[|\{\s*\n)", sample)
        if one_a_line or is_lines(sample):
            return read_json_lines(whole_lines, name)
        return read_json(streams.in_memory(blocks, name).decode(), name, reading)
    by_name = {".bib": "BibTeX", ".bibtex": "BibTeX", ".ris": "RIS"}.get(suffix)
    numbered = any(map(str.isdecimal, reading.named))  # the user takes it for a table
    if kind := not (suffix in DELIMITED or numbered) and (_record_format(sample) or by_name):
        reading.tally(f"Read as {kind}", name)
        if kind == "BibTeX":
            return bibtex.read_bibtex(streams.in_memory(blocks, name).decode(), name, reading)
        if kind == "fastText":
            return lines.read_fasttext(whole_lines)
        return read_tagged(whole_lines, DIALECTS[kind], name)
    if _TABBED_RECORDS.match(sample):  # it quotes nothing, so a title's quotes are its own
        return lines.read_tabbed(whole_lines)
    delimiter = "\t" if suffix == ".tsv" and b"\t" in sample else find_delimiter(sample)
    if suffix in DELIMITED or _is_table(sample, delimiter, path, reading):
        return read_delimited(whole_lines, delimiter, name, reading)
    reading.tally("One document a line", name)
    if lines.look_like_fields(sample):
        what = "These lines look like a log or the fields of records; if so, save them as CSV"
        reading.tally(what, name)
    return lines.read_lines(whole_lines)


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
