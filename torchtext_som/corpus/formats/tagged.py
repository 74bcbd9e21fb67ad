"""Bibliographies with a tag before each field: RIS, PubMed's MEDLINE and Web of Science's.

One reader serves all three. rispy knows only two, and drops a repeated field, such as the second
paragraph of an abstract, and a last record that lacks its end tag.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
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
        re.compile(r"\n([A-Z][A-Z0-9]) {1,2}-(?= |\n)"),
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
        re.compile(r"\n([A-Z][A-Z0-9])(?= |\n)"),
        _names(
            title="TI", abstract="AB", authors="AU", year="PY", source="SO", keywords="DE",
            keywords_plus="ID", doi="DI", type="DT", language="LA", id="UT",
        ),
    ),
}  # fmt: skip
_LINE_BY_LINE = {"AU", "AF", "A1", "KW", "CR", "C1", "DB"}  # a further line is a further item
_PROSE = {"title", "abstract"}


def read_tagged(blocks: Iterable[bytes], dialect: Dialect, name: str) -> Iterator[Chunk]:
    """`blocks` are UTF-8, and end where lines do."""
    tags, values = [""], [""]  # of the last record, which may go on in the next block
    for block in chain(blocks, [None]):
        text = (block or b"\n").decode().replace("\r\n", "\n").replace("\r", "\n")
        head, *pieces = dialect.tag.split("\n" + text.replace("\ufeff", ""))  # of joined files
        values[-1] += head[1:]
        tags, values = tags + pieces[::2], values + pieces[1::2]
        starts = [at for at, tag in enumerate(tags) if tag == dialect.first]
        starts += [len(tags)] * (block is None)
        records = [_record(tags[a:b], values[a:b], dialect) for a, b in pairwise(starts)]
        yield as_chunk(records, "title", "abstract")
        last = starts[-1] if starts else -1
        tags, values = tags[last:], values[last:]
        limits.check_document(sum(map(len, values)), f"a record of {name}")


def _record(tags: list[str], values: list[str], dialect: Dialect) -> Record:
    record: Record = {}
    for tag, value in zip(tags, values, strict=True):
        if tag == "ER":
            break
        key, value = dialect.names.get(tag, tag), value.strip()
        if "\n" in value:
            value = ("; " if tag in _LINE_BY_LINE else " ").join(map(str.strip, value.split("\n")))
        if not (earlier := record.get(key)):
            record[key] = value
        elif value != earlier:  # some programs write the abstract under both of its tags
            record[key] = earlier + ("\n" if key in _PROSE else "; ") + value
    if year := re.search(r"\d{4}", record.get("year", "")):
        record["year"] = year[0]
    return record
