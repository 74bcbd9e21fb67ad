"""Tables whose cells come already parsed: workbooks and Parquet."""

import re
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from torchtext_som.corpus import limits
from torchtext_som.corpus.base import BATCH_CHARACTERS, BATCH_DOCUMENTS
from torchtext_som.corpus.cells import as_text
from torchtext_som.corpus.header import SAMPLE_ROWS, layout
from torchtext_som.corpus.names import folded
from torchtext_som.corpus.reading import Chunk, Reading, excerpt, listing
from torchtext_som.errors import UserError

_SHEET_START = 4096  # bytes: the dimension is declared before any cell
_DIMENSION = re.compile(rb'dimension ref="[A-Z0-9]+:([A-Z]{1,3})([0-9]{1,7})"')
_FILLED = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,7})"[^/>]*><[^/]')


def read_rows(rows: list[list[str]], name: str, reading: Reading) -> Iterator[Chunk]:
    width = max(map(len, rows), default=0)
    limits.check_table(len(rows), width, name)
    rows = [row + [""] * (width - len(row)) for row in rows]
    if (top := next((i for i, row in enumerate(rows) if "".join(row).strip()), None)) is None:
        return
    first, names = layout(rows[: top + SAMPLE_ROWS], name, reading)
    header = rows[first - 1] if first and width > 1 else None
    kept = []
    for number, row in enumerate(rows[first:], first + 1):
        if any(row) and row != header:
            kept.append(row)
        else:
            what = "Repeated headers skipped" if any(row) else "Empty rows skipped"
            reading.tally(what, f"{name} row {number}")
    if kept:
        yield dict(zip(names, map(list, zip(*kept, strict=True)), strict=True))


def read_workbook(file: IO[bytes], name: str, reading: Reading) -> Iterator[Chunk]:
    from python_calamine import CalamineWorkbook

    try:
        _check_size(file, name)
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        sheet = _sheet(book, name, reading)
        rows = sheet.to_python(skip_empty_area=False) if sheet else []
    except UserError:
        raise
    except Exception as error:  # a damaged archive raises a dozen kinds
        raise UserError(
            f"{name} cannot be read as a workbook ({excerpt(error, 100)}): "
            "if it is an archive, unpack it"
        ) from None
    return read_rows([list(map(as_text, row)) for row in rows], name, reading)


def _check_size(file: IO[bytes], name: str) -> None:
    if not zipfile.is_zipfile(file):
        return
    with zipfile.ZipFile(file) as archive:
        limits.check_in_memory(sum(member.file_size for member in archive.infolist()), name)
        for part in archive.namelist():
            # One stray cell far away is enough, since the reader fills the whole rectangle. The
            # declared rectangle only hints at that: it takes in cells that are merely formatted.
            with archive.open(part) as sheet:
                rows, columns = _span(_DIMENSION.findall(sheet.read(_SHEET_START)))
            if rows * columns > limits.CELLS:
                limits.check_table(*_span(_FILLED.findall(archive.read(part))), name)


def _span(places: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    """The rows and columns that it takes to reach cells such as (b"AB", b"12")."""
    letters = max((place[0] for place in places), key=lambda c: (len(c), c), default=b"")
    columns = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
    return max((int(place[1]) for place in places), default=0), columns


def _sheet(book: Any, name: str, reading: Reading) -> Any:
    from python_calamine import SheetTypeEnum

    titles = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    if reading.sheet is not None:
        for title in titles:
            if folded(title) == folded(str(reading.sheet)):
                return load(title)
        raise UserError(
            f"{name} has no sheet {excerpt(reading.sheet)}: "
            f"set corpus.sheet to one of {listing(titles)}"
        )
    sheets = [sheet for sheet in map(load, titles) if sheet.height]
    longest = max(sheets, key=lambda sheet: sheet.height, default=None)
    if longest and len(sheets) > 1:
        others = listing([sheet.name for sheet in sheets if sheet is not longest])
        what = "Only the longest sheet is read (corpus.sheet overrides)"
        reading.tally(what, f"{excerpt(longest.name)}, not {others}, in {name}")
    return longest


def read_parquet(file: IO[bytes], name: str) -> Iterator[Chunk]:
    import pyarrow as pa
    import pyarrow.parquet

    try:
        parquet = pyarrow.parquet.ParquetFile(file, pre_buffer=False, buffer_size=1 << 20)
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        size = sum(group.total_byte_size for group in groups)
        packed = file.seek(0, 2)
        limits.check_compression(size / packed, packed, name)
        rows = min(BATCH_CHARACTERS * parquet.metadata.num_rows // (size + 1) + 1, BATCH_DOCUMENTS)
        for batch in parquet.iter_batches(rows):
            table = pa.Table.from_batches([batch]).flatten()
            table.validate(full=True)
            # Python's own times cannot hold all that Parquet's can.
            columns = (
                c.cast(pa.string()) if pa.types.is_timestamp(c.type) else c for c in table.columns
            )
            yield dict(zip(table.column_names, columns, strict=True))
    except (pa.ArrowException, OSError, UnicodeError) as error:
        cause = excerpt(error, 100)
        raise UserError(f"{name} is a damaged or incomplete Parquet file ({cause})") from None
