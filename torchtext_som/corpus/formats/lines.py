"""One document a line: plain, after fastText's labels, or in fields between tabs."""

import re
from collections.abc import Iterable, Iterator

from torchtext_som.corpus.reading import Chunk, as_chunk

_PREFIX = "__label__"
_LABEL = re.compile(rf"{_PREFIX}(?<!\S{_PREFIX})(\S+)\s*")  # a literal start is found far sooner
FASTTEXT_SIGN = re.compile(rb"\s*+([^\r\n]*\s)?__label__\S")
# How the lines of records and logs start: with a tag, a key, markup, a time or an address.
_FIELD = re.compile(
    rb"%\w |[A-Z][A-Z0-9]{1,3}  ?-|[\w-]{2,24}(;[^:]*)?(:[ \S]|=| {3,})(?!/)|\s*<[/\w]"
    rb"|\[?\d+[-/.:]\d+[-/.:]\d|\[?(\w{3} )?[A-Z][a-z]{2} +\d+ \d\d:|\[?(INFO|DEBUG|WARN|ERROR)"
)
_PLAINLY = 0.6  # of the lines, since a field may go on over several


def look_like_fields(sample: bytes) -> bool:
    lines = [line for line in sample.splitlines() if line.strip() and line[:2] != b"  "]
    fields = sum(map(bool, map(_FIELD.match, lines)))
    return fields > _PLAINLY * len(lines) > 1 or sample.count(b"\nPMID: ") > 1  # PubMed's summaries


def read_lines(blocks: Iterable[bytes]) -> Iterator[Chunk]:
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


def read_fasttext(blocks: Iterable[bytes]) -> Iterator[Chunk]:
    for chunk in read_lines(blocks):
        pieces = list(map(_LABEL.split, chunk["text"]))
        texts = ["".join(line[::2]).strip() for line in pieces]
        yield {"text": texts, "label": [line[1::2] for line in pieces]}


def read_tabbed(blocks: Iterable[bytes]) -> Iterator[Chunk]:
    """Web of Science's table, never quoted. Its header may recur, where files were joined."""
    header: list[str] = []
    for chunk in read_lines(blocks):
        records = []
        for row in (line.lstrip("\ufeff").split("\t") for line in chunk["text"] if line.strip()):
            if row[0] == "PT":
                header = row
            else:
                records.append(dict(zip(header, row, strict=False)))
        table = as_chunk(records)
        yield {"id": table["UT"], **table} if "UT" in table else table  # its ID holds keywords
