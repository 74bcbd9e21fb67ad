"""How much input is read. Each limit is far above real use, and passing it is an error."""

from torchtext_som.errors import LimitError

DOCUMENT = 50_000_000  # one document, line or row, in bytes or characters
IN_MEMORY = 1_000_000_000  # what must be parsed whole, unpacked: JSON, a workbook
COMPRESSION = 200  # unpacked size over packed, where the unpacked size passes IN_MEMORY
COLUMNS = 16_384  # Excel's own limit
CELLS = 50_000_000  # in the rectangle that a sheet or a batch of JSON records spans


def check_document(size: int, place: str) -> None:
    if size > DOCUMENT:
        raise LimitError(
            f"{place} is over {DOCUMENT / 1e6:,.0f} MB, the limit for one document: split it up"
        )


def check_in_memory(size: int, place: str) -> None:
    if size > IN_MEMORY:
        raise LimitError(
            f"{place} needs at least {size / 1e6:,.0f} MB at once, over the limit of "
            f"{IN_MEMORY / 1e6:,.0f} MB: split it up, or if it is a table, save it as CSV or "
            "JSON Lines"
        )


def check_compression(ratio: float, packed: int, place: str) -> None:
    if ratio > COMPRESSION and ratio * packed > IN_MEMORY:
        raise LimitError(
            f"{place} would unpack to about {ratio * packed / 1e9:,.1f} GB, over {COMPRESSION} "
            "times its size: if that is right, unpack it first"
        )


def check_table(rows: int, columns: int, place: str) -> None:
    if columns > COLUMNS or rows * columns > CELLS:
        raise LimitError(
            f"{place} spans {rows:,} rows by {columns:,} columns, over the limit of {COLUMNS:,} "
            f"columns or {CELLS:,} cells: keep only the columns that you need"
        )
