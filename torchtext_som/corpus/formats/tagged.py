"""Bibliographies with a tag before each field: RIS, PubMed's MEDLINE and Web of Science's.

One reader serves all three. rispy knows only two, and drops a repeated field, such as the second
paragraph of an abstract, and a last record that lacks its end tag.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from torchtext_som.corpus import limits
from torchtext_som.corpus.reading import Chunk, Record, as_chunk


class Dialect(NamedTuple):
    sign: re.Pattern[bytes]  # near the start of such a file
    first: str  # the tag that opens a record
    tag: re.Pattern[str]  # with the line break before it
    names: dict[str, str]  # other tags stay as they are


def _names(**tags: str) -> dict[str, str]:
    return {tag: name for name, listed in tags.items() for tag in listed.split()}


DIALECTS = {
    "RIS": Dialect(
        re.compile(rb"(?>[^\r\n]*[\r\n]+){0,20}?TY +- *\w+\s+[A-Z][A-Z0-9] +-"),
        "TY",
        re.compile(r"\n([A-Z][A-Z0-9]) {1,2}-(?![^ \n])"),
        _names(
            title="TI T1", abstract="AB N2", authors="AU A1", year="PY Y1", source="T2 JF",
            keywords="KW", doi="DO", type="TY", language="LA", id="ID",
        ),
    ),
    "MEDLINE": Dialect(
        re.compile(rb"\s*+PMID- *\d+\s+[A-Z]{2,4} *- "),
        "PMID",
        re.compile(r"\n(?=[A-Z ]{4}-)([A-Z]{2,4}) *-"),
        _names(
            title="TI", abstract="AB", authors="AU", year="DP", source="JT", keywords="OT",
            mesh="MH", type="PT", language="LA", id="PMID",
        ),
    ),
    "Web of Science": Dialect(
        re.compile(rb"\s*+(?>(FN|VR) [^\r\n]*\s+){0,2}PT [A-Z]+ *[\r\n]+[A-Z][A-Z0-9] "),
        "PT",
        re.compile(r"\n([A-Z][A-Z0-9])(?![^ \n])"),
        _names(
            title="TI", abstract="AB", authors="AU", year="PY", source="SO", keywords="DE",
            keywords_plus="ID", doi="DI", type="DT", language="LA", id="UT",
        ),
    ),
}  # fmt: skip
_LINE_BY_LINE = {"AU", "AF", "A1", "KW", "CR", "C1", "DB"}  # a further line is a further item
# What stands in for the prose where a record, such as a book's, has none under the usual tag.
_PROSE = {"title": ("CT", "BT", "BTI", "TT"), "abstract": ("OAB",)}
_OF_THE_FILE = {"FN", "VR", "EF"}
_Fields = dict[str, list[str]]


def read_tagged(blocks: Iterable[bytes], dialect: Dialect, name: str) -> Iterator[Chunk]:
    """`blocks` are UTF-8, and end where lines do."""
    fields: _Fields = {}  # of the record in hand, by tag
    for pairs in _tags_and_values(blocks, dialect, name):
        records = []
        for tag, value in pairs:
            if tag == "ER" or (tag == dialect.first and tag in fields):
                records += [_record(fields, dialect)] if fields else []
                fields = {}
            if tag in fields:
                fields[tag].append(value)
            elif tag != "ER" and tag not in _OF_THE_FILE:
                fields[tag] = [value]
        limits.check_document(sum(map(len, chain(*fields.values()))), f"a record of {name}")
        yield as_chunk(records, "title", "abstract")


def _tags_and_values(
    blocks: Iterable[bytes], dialect: Dialect, name: str
) -> Iterator[Iterable[tuple[str, str]]]:
    last = ["ER", ""]  # a value may go on in the next block
    for block in blocks:
        text = block.decode().replace("\r\n", "\n").replace("\r", "\n")
        # Where files were joined end to end.
        text = text.replace("\ufeff", "").replace("ER  - TY  -", "ER  -\nTY  -")
        head, *pieces = dialect.tag.split("\n" + text)
        *pieces, last[0], last[1] = last[0], last[1] + head[1:], *pieces
        limits.check_document(len(last[1]), f"a record of {name}")
        yield zip(pieces[::2], pieces[1::2], strict=True)
    yield [(last[0], last[1]), ("ER", "")]


def _record(fields: _Fields, dialect: Dialect) -> Record:
    record: Record = {}
    for tag, values in fields.items():
        key = dialect.names.get(tag, tag)
        between = "\n" if key in _PROSE else "; "
        if len(values) > 1 or "\n" in (value := values[0].strip()):
            wrap = "; " if tag in _LINE_BY_LINE else " "
            items = (wrap.join(map(str.strip, item.strip().split("\n"))) for item in values)
            value = between.join(filter(None, items))
        if not (earlier := record.get(key)):
            record[key] = value
        elif value and value != earlier:  # some programs write the abstract under both of its tags
            record[key] = earlier + between + value
    for key, others in _PROSE.items():
        if not record.get(key):
            record[key] = next(filter(None, map(record.get, others)), "")
    if year := re.search(r"\d{4}", record.get("year", "")):
        record["year"] = year[0]
    return record
