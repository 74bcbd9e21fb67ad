"""From files to parts: runs of rows, each with what the files' paths say of them."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import compress, groupby
from typing import NamedTuple

from torchtext_som.corpus import streams
from torchtext_som.corpus.base import batched
from torchtext_som.corpus.formats.detect import read_document, read_table
from torchtext_som.corpus.reading import Part, Reading, Record, as_chunk
from torchtext_som.corpus.sources import Source
from torchtext_som.corpus.targets import SPLITS
from torchtext_som.errors import LimitError, UserError

_NAMED = 10  # unreadable files that a note names


class _Place(NamedTuple):
    """What a file's path says of it."""

    split: str
    label: tuple[str, ...]


def read_sources(sources: list[Source], name: str, reading: Reading) -> Iterator[Part]:
    places = _places(sources)
    for whole, group in groupby(sources, lambda source: source.whole):
        if whole:
            yield from _documents(group, places, name, reading)
            continue
        for source in group:
            done, shard = 0, "/".join(source.parts) * (len(sources) > 1)
            for chunk in read_table(source.path, reading):
                if size := len(next(iter(chunk.values()), ())):
                    split = places[source].split
                    given = {"split": [split] * size} if split else {}
                    yield Part(streams.name_of(source.path), done, chunk, given, shard)
                    done += size


def _places(sources: list[Source]) -> dict[Source, _Place]:
    """The split is named at one depth of the paths: test.csv, data/train/pos/, pos/train/."""
    paths = [source.parts[: -1 if source.whole else None] for source in sources]
    for depth in range(max(map(len, paths))):
        splits = [_split(path[depth]) if depth < len(path) else "" for path in paths]
        if {"train"} < {*splits} - {""} and (not depth or 2 * splits.count("") < len(splits)):
            shared = len({path[:depth] for path in compress(paths, splits)}) == 1
            rests = (path[depth + 1 :] if shared else path for path in paths)
            return {
                source: _Place(split, (rest if split else path)[:1])
                for source, split, path, rest in zip(sources, splits, paths, rests, strict=True)
            }
    return {source: _Place("", path[:1]) for source, path in zip(sources, paths, strict=True)}


@lru_cache
def _split(name: str) -> str:
    found = [SPLITS[word] for word in re.findall("[a-z]+", name.lower()) if word in SPLITS]
    return found[0] if len(found) == 1 else ""


def _documents(
    sources: Iterable[Source], places: dict[Source, _Place], name: str, reading: Reading
) -> Iterator[Part]:
    def size(item: tuple[Source, Record]) -> int:
        return sum(map(len, item[1].values()))

    for batch in batched(_readable(sources, reading), size):
        paths, records = [source.parts for source, _ in batch], [record for _, record in batch]
        if any("body" in record for record in records):  # mail, among which other text is a body
            records = [{"body": r["text"]} if "text" in r else r for r in records]
        splits, labels = map(list, zip(*(places[source] for source, _ in batch), strict=True))
        given = {"id": list(map("/".join, paths)), "label": labels, "split": splits}
        yield Part(name, 0, as_chunk(records), given)


def _readable(sources: Iterable[Source], reading: Reading) -> Iterator[tuple[Source, Record]]:
    """One damaged file among many does not stop the reading. If most are, the first one does."""
    failure, lead = None, 0  # files read, less those that were not
    for source in sources:
        try:
            record = read_document(source.path, reading)
        except LimitError:
            raise
        except UserError as error:
            failure, lead = failure or error, lead - 1
            reading.tally("Unreadable files skipped", str(error), named=_NAMED)
            continue
        if not any(map(str.strip, record.values())):
            what = "Files without text, such as scans that need OCR"
            reading.tally(what, str(source.path), named=_NAMED)
        lead += 1
        yield source, record
    if failure and lead < 0:
        raise failure
