"""JSON Lines, and the shapes in which JSON holds a table."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.json

from torchtext_som.corpus import limits
from torchtext_som.corpus.base import BATCH_DOCUMENTS
from torchtext_som.corpus.cells import as_text
from torchtext_som.corpus.formats.sheets import read_rows
from torchtext_som.corpus.names import is_usual
from torchtext_som.corpus.reading import Chunk, Reading, as_chunk, excerpt, listing
from torchtext_som.errors import UserError
from torchtext_som.support.threads import cores

_LF = ord("\n")
_GAP = re.compile(r"[\s\ufeff\x1a]*")
_MAX_KEYS = 200  # more keys than this are data, such as counts by word, and not columns
_TYPED_BY = 1000  # records, whose types the next block is expected to have
_ARROW_TYPES: dict[frozenset[type], pa.DataType] = {
    frozenset(): pa.large_string(),
    frozenset([str]): pa.large_string(),
    frozenset([int]): pa.int64(),
    frozenset([bool]): pa.bool_(),
    frozenset([float]): pa.float64(),
    frozenset([int, float]): pa.float64(),
}
_MAX_DEPTH = 4  # of the nested objects that become columns such as user.name


def is_lines(sample: bytes) -> bool:
    """Whether JSON that starts so has a whole value on its first line, and more lines."""
    lines = sample.strip().splitlines()
    try:
        return len(lines) > 1 and not isinstance(json.loads(lines[0]), list)
    except (ValueError, RecursionError):
        return False


def read_json_lines(blocks: Iterable[bytes], name: str) -> Iterator[Chunk]:
    """Arrow reads the blocks whose records are flat, and like those before them."""
    line, schema = 0, None
    for block in blocks:
        first = block[: block.find(b"\n") + 1]
        if chunk := _as_arrow(block, schema or (schema := _schema(_records(first, name, line)))):
            yield chunk
        else:
            yield from _chunks(records := _records(block, name, line), name)
            schema = _schema(records[-_TYPED_BY:])
        # bytes.count would add an eighth to the time of reading.
        line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == _LF)) or block.count(b"\r")


def _records(block: bytes, name: str, before: int) -> list[Any]:
    with suppress(ValueError, RecursionError):
        return msgspec.json.Decoder().decode_lines(block)
    # The slower json module takes NaN and half emoji too, and says where it stopped.
    lines = enumerate(block.splitlines(), before + 1)
    return [value for number, text in lines for value in _values(text.decode(), name, number)]


def _schema(records: list[Any]) -> pa.Schema | None:
    """Stated, since Arrow would guess that some text is a time, and round long numbers."""
    if set(map(type, records)) != {dict}:
        return None
    kinds: dict[str, set[type]] = {}
    for key, value in chain.from_iterable(map(dict.items, records)):
        kinds.setdefault(key, set()).update([type(value)] * (value is not None))
    types = [_ARROW_TYPES.get(frozenset(found)) for found in kinds.values()]
    flat = len(kinds) <= _MAX_KEYS and None not in types and all(map(str.isprintable, kinds))
    return pa.schema(zip(kinds, types, strict=True)) if flat else None


def _as_arrow(block: bytes, schema: pa.Schema | None) -> Chunk | None:
    if not schema or block.lstrip()[:1] != b"{" or b"\nnull" in block:
        return None
    try:
        table = pyarrow.json.read_json(
            pa.py_buffer(block),
            pyarrow.json.ReadOptions(block_size=len(block) // cores() + 1),
            pyarrow.json.ParseOptions(schema, unexpected_field_behavior="error"),
        )
    except pa.ArrowException:
        return None
    return dict(zip(table.column_names, table.columns, strict=True))


def read_json(text: str, name: str, reading: Reading) -> Iterator[Chunk]:
    values = list(_values(text, name, 1))
    table = _table(values[0], name, reading) if len(values) == 1 else values
    if table and all(isinstance(row, list) for row in table):
        return read_rows([list(map(as_text, row)) for row in table], name, reading)
    return _chunks(table, name)


def _values(text: str, name: str, line: int) -> Iterator[Any]:
    decoder = json.JSONDecoder(strict=False)
    at = 0
    try:
        while (at := _GAP.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            value, at = decoder.raw_decode(text, at)
            yield value
    except json.JSONDecodeError as error:
        place = f"line {line + error.lineno - 1}, column {error.colno}"
        raise UserError(f"{name} {place} is not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise UserError(f"{name} line {line} nests too deeply or has too long a number") from None


def _table(value: Any, name: str, reading: Reading) -> list[Any]:
    """The records of a file that is one JSON value."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]]  # pandas' "split"
    keys = [key for key in value if key in reading.expected or is_usual(key, "text")]
    texts = [value[key] for key in keys]
    own = [key for key in keys if isinstance(value[key], str)]
    # Beside a list of records, a description or a status message is about that list.
    about_them = {"description"} if "id" in value else {"description", "message", "response"}
    if own and not (_record_lists(value) and set(own) <= about_them - set(reading.expected)):
        return [value]
    if lists := _record_lists(value):
        if len(lists) > 1 and not set(lists) <= {"train", "test", "dev", "validation"}:
            raise UserError(f"{name} holds several lists, {listing(lists)}: save one by itself")
        if len(lists) > 1:
            return [{"split": key} | record for key in lists for record in value[key]]
        reading.tally("Records taken from", f"{excerpt(lists[0])} in {name}")
        return value[lists[0]]
    kinds = set(map(type, value.values()))
    if kinds == {list} and len(set(map(len, value.values()))) == 1 and (texts or len(value) == 1):
        return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
    if kinds == {list}:
        reading.tally("Keys taken as labels", name)
        return [{"text": text, "label": key} for key, texts in value.items() for text in texts]
    if kinds == {dict}:
        rows = list(dict.fromkeys(chain.from_iterable(value.values())))
        if texts or all(map(str.isdecimal, rows)):  # pandas' default: by column, then by row
            limits.check_table(len(rows), len(value), name)
            return [{key: column.get(row) for key, column in value.items()} for row in rows]
        return [{"id": key} | record for key, record in value.items()]
    if kinds == {str} and not any(is_usual(key, "label") or key == "id" for key in value):
        return [{"id": key, "text": text} for key, text in value.items()]
    return [value] if value else []


def _record_lists(value: dict[str, Any]) -> list[str]:
    return [
        key
        for key, items in value.items()
        if isinstance(items, list) and set(map(type, items)) == {dict}
    ]


def _chunks(records: list[Any], name: str) -> Iterator[Chunk]:
    for start in range(0, len(records), BATCH_DOCUMENTS):
        some = records[start : start + BATCH_DOCUMENTS]
        if (kinds := set(map(type, some))) != {dict}:
            if list in kinds:
                raise UserError(f"{name} has a list where a record belongs: use one object a line")
            some = [record if isinstance(record, dict) else {"text": record} for record in some]
        yield _columns(some, name, _MAX_DEPTH) or {"text": [None] * len(some)}


def _columns(records: list[dict[str, Any]], name: str, depth: int) -> Chunk:
    return _flattened(as_chunk(records), name, depth)


def _flattened(chunk: Chunk, name: str, depth: int) -> Chunk:
    for key, column in list(chunk.items()) if depth else ():
        if isinstance(next(filter(None, column), None), dict):
            inner = [value if isinstance(value, dict) else {} for value in column]
            if len(set().union(*inner)) <= _MAX_KEYS:
                chunk |= {f"{key}.{k}": v for k, v in _columns(inner, name, depth - 1).items()}
    return chunk
