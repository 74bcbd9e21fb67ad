"""CSV and its kin.

Arrow parses the blocks that are regular; the `csv` module, in strict mode and several times slower,
parses the rest. Left to themselves, both let a stray quote swallow the rows after it.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from torchtext_som.corpus import limits
from torchtext_som.corpus.formats.regular import parse_regular
from torchtext_som.corpus.header import SAMPLE_ROWS, CellGrid, layout
from torchtext_som.corpus.reading import Chunk, Reading
from torchtext_som.corpus.streams import SAMPLE_BYTES
from torchtext_som.errors import UserError

DELIMITERS = "\t;,|"  # in a tie, the one that is least likely to be punctuation
_DELIMITER_SAMPLE = 32_000  # characters: a few hundred rows
_TELLING_LINES = 19  # so many of one width in a row are a table, not prose
_FENCE, _LAST_LINES = "```", 1000  # around a table that was copied from a chat; in bytes
_LONE_CELL = 1e-3  # the score of a line without the delimiter: enough to break a tie


def find_delimiter(sample: bytes) -> str:
    # What is between quotes says nothing of the delimiter, and in long documents it misleads.
    text = re.sub(r'"[^"]*"', "", sample.decode(errors="ignore"))
    if len(text) >= _DELIMITER_SAMPLE:
        text = text[:_DELIMITER_SAMPLE].rsplit("\n", 1)[0]
    lines = re.split(r"[\r\n]+", text.rstrip("\r\n"))
    return max(DELIMITERS, key=lambda delimiter: _evenness(lines, delimiter))


def _evenness(lines: list[str], delimiter: str) -> float:
    """High if lines have many cells and few different widths, like CleverCSV's pattern score."""
    widths = Counter(len(line.split(delimiter)) if line else 0 for line in lines)
    scores = (n * (max(width - 1, _LONE_CELL) / max(width, 1)) for width, n in widths.items())
    return sum(scores) / len(widths)


def first_rows(sample: bytes, delimiter: str) -> CellGrid:
    lines = [line.decode(errors="ignore") for line in sample.splitlines(keepends=True)]
    return [cells for _, _, cells, _ in _records(lines, delimiter, True, SAMPLE_ROWS)]


def read_delimited(
    blocks: Iterable[bytes], delimiter: str, name: str, reading: Reading
) -> Iterator[Chunk]:
    """The table in `blocks`, which are UTF-8 and end where lines do."""
    table = _Table(delimiter, name, reading)
    rest = b""
    for block in chain(blocks, [None]):
        still_open = table.names and b'"' in rest and block and b'"' not in block
        rest += block or b""
        if len(rest) > limits.DOCUMENT:
            table.check_open_quote(rest)
        elif still_open:  # so parsing again would only get as far as before
            continue
        chunks, used = table.parse(rest, last=block is None)
        yield from chunks
        rest = rest[used:]


Record = tuple[int, int, list[str], bool]  # first line, end line, cells, has stray quotes


def _records(lines: list[str], delimiter: str, last: bool, most: int | None = None) -> list[Record]:
    limit = csv.field_size_limit(2**31 - 1)
    try:
        return list(islice(_each_record(lines, delimiter, last), most))
    finally:
        csv.field_size_limit(limit)


def _each_record(lines: list[str], delimiter: str, last: bool) -> Iterator[Record]:
    """The records in `lines`, short of one that may go on in the next block."""
    at = 0
    while (start := at) < len(lines):
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, strict=True)
        try:
            for cells in reader:
                yield at, (at := start + reader.line_num), cells, False
        except csv.Error:
            open_ended = start + reader.line_num == len(lines) and not last
            if open_ended and sum(map(len, lines[at:])) <= limits.DOCUMENT:
                return
            yield at, (at := at + 1), _split_loosely(lines[at - 1], delimiter), True


def _split_loosely(line: str, delimiter: str) -> list[str]:
    """One line's cells. A cell loses its quotes only if they enclose it; others are its text."""
    d = re.escape(delimiter)
    cell = rf'(?:^|{d})(?: *"((?:\\"(?!{d}|$)|""|[^"])*+)" *(?={d}|$)|([^{d}]*))'
    found = re.findall(cell, " " + line.rstrip("\r\n"))  # the space keeps an empty first cell
    cells = [re.sub(r'[\\"]"', '"', quoted) or bare for quoted, bare in found]
    return [cells[0][1:] if found[0][1] else cells[0], *cells[1:]]


class _Table:
    def __init__(self, delimiter: str, name: str, reading: Reading) -> None:
        self.delimiter, self.name, self.reading = delimiter, name, reading
        self.names: list[str] = []
        self.header: list[str] = []
        self.line = 0  # lines before the block in hand
        self.strays = False

    @property
    def suspect(self) -> int:
        """From how many lines on a quoted cell may really be rows between two stray quotes."""
        return 2 if self.strays else 3

    def parse(self, data: bytes, last: bool) -> tuple[list[Chunk], int]:
        """The whole records at the start of `data`, and how many bytes they take."""
        start = 0
        if not self.names:
            if (found := self._read_header(data, last)) is None:
                return [], 0
            data, start = data[found:], found
        fenced = _FENCE.encode() in data[-_LAST_LINES:]
        if not (last or fenced) and (
            regular := parse_regular(data, self.delimiter, self.names, self.header, self.suspect)
        ):
            self.line += regular.lines
            return [regular.chunk], start + regular.size
        raw = data.splitlines(keepends=True)
        lines = list(map(bytes.decode, raw))
        records = _records(lines, self.delimiter, last)
        rows = [row for record in records for row in self._rows(record, lines)]
        end = records[-1][1] if records else 0
        self.line += end
        columns = map(list, zip(*rows, strict=True))
        chunks = [dict(zip(self.names, columns, strict=True))] if rows else []
        return chunks, start + sum(map(len, raw[:end]))

    def check_open_quote(self, data: bytes) -> None:
        """A quote still open at the limit is stray if rows follow it; else the cell is too long."""
        lines = data[:SAMPLE_BYTES].splitlines()[-_TELLING_LINES - 1 : -1]
        counts = {line.count(self.delimiter.encode()) for line in lines}
        if len(counts) != 1 or 0 in counts or (self.names and counts != {len(self.names) - 1}):
            place = f"line {self.line + 1}" if self.names else "one of the first rows"
            limits.check_document(len(data), f"{place} of {self.name}")

    def _read_header(self, data: bytes, last: bool) -> int | None:
        raw = data.splitlines(keepends=True)
        records = _records(list(map(bytes.decode, raw)), self.delimiter, last, SAMPLE_ROWS)
        rows = [cells for _, _, cells, _ in records]
        enough = last or len(rows) == SAMPLE_ROWS or len(data) > limits.DOCUMENT
        if not enough:
            return None
        if not any(cell.strip() for row in rows for cell in row):
            if len(rows) < SAMPLE_ROWS:
                return None
            raise UserError(f"{self.name} starts with {SAMPLE_ROWS} empty rows: delete them")
        first, self.names = layout(rows, self.name, self.reading)
        if first:
            _, self.line, self.header, _ = records[first - 1]
        return sum(map(len, raw[: self.line]))

    def _rows(self, record: Record, lines: list[str]) -> Iterator[list[str]]:
        first, end, cells, stray = record
        width = len(self.names)
        if stray:
            self.strays = True
            self._tally("Stray quotes kept as text", first)
        elif end - first >= self.suspect and width > 1 and self._look_like_rows(lines[first:end]):
            if self.strays:  # so these two are more of the same, and happen to make a pair
                for at in range(first, end):
                    cells = _split_loosely(lines[at], self.delimiter)
                    yield from self._rows((at, at + 1, cells, '"' in lines[at]), lines)
                return
            self._tally("Quoted cells that hold what look like rows; check their quotes", first)
        if not lines[first].strip(" \t\r\n\x1a") or (width > 1 and not "".join(cells).strip()):
            self._tally("Empty rows skipped", first)
        elif lines[first].strip() == _FENCE:
            self._tally("Markdown fences skipped", first)
        elif cells == self.header and width > 1:
            self._tally("Repeated headers skipped", first)
        else:
            yield cells if len(cells) == width else self._fitted(cells, first, lines[first:end])

    def _look_like_rows(self, lines: list[str]) -> bool:
        return all(line.count(self.delimiter) == len(self.names) - 1 for line in lines)

    def _fitted(self, cells: list[str], at: int, lines: list[str]) -> list[str]:
        width = len(self.names)
        if width == 1:  # with one column, the delimiter is just punctuation
            return [self.delimiter.join(cells)]
        if len(cells) < width:
            self._tally("Short rows filled up with empty cells", at)
            return cells + [""] * (width - len(cells))
        if any(cells[width:]):
            cells = _split_loosely("".join(lines), self.delimiter)  # a space before the quote?
        if len(cells) < width or any(cells[width:]):
            raise UserError(
                f"{self.name} line {self.line + at + 1} has {len(cells)} cells in a table of "
                f"{width} columns: put text that holds {self.delimiter!r} in double quotes, "
                "or name the file .txt for one document a line"
            )
        return cells[:width]

    def _tally(self, what: str, at: int) -> None:
        self.reading.tally(what, f"{self.name} line {self.line + at + 1}")
