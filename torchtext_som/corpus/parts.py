"""From files to parts: runs of rows, each with what the files' paths say of them."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from torchtext_som.corpus import streams
from torchtext_som.corpus.base import batched
from torchtext_som.corpus.formats.detect import read_document, read_table
from torchtext_som.corpus.reading import Part, Reading, Record, as_chunk
from torchtext_som.corpus.sources import Source
from torchtext_som.corpus.targets import SPLITS
from torchtext_som.errors import LimitError, UserError

_NAMED = 10  # unreadable files that a note names


def read_sources(sources: list[Source], name: str, reading: Reading) -> Iterator[Part]:
    splits = {source.parts[0]: _split(source) for source in sources}
    if "train" not in splits.values() or not {"test", "dev"} & {*splits.values()}:
        splits = {}
    for whole, group in groupby(sources, lambda source: source.whole):
        if whole:
            yield from _documents(group, splits, name, reading)
            continue
        for source in group:
            done, shard = 0, "/".join(source.parts) * (len(sources) > 1)
            for chunk in read_table(source.path, reading):
                if size := len(next(iter(chunk.values()), ())):
                    split = splits.get(source.parts[0])
                    given = {"split": [split] * size} if split else {}
                    yield Part(streams.name_of(source.path), done, chunk, given, shard)
                    done += size


def _split(source: Source) -> str:
    """The split named by a table's file or by the top folder: test.csv, 20news-bydate-train/."""
    found = [
        SPLITS[word] for word in re.findall("[a-z]+", source.parts[0].lower()) if word in SPLITS
    ]
    return found[0] if len(found) == 1 and not (source.whole and len(source.parts) == 1) else ""


def _documents(
    sources: Iterable[Source], splits: dict[str, str], name: str, reading: Reading
) -> Iterator[Part]:
    def size(item: tuple[Source, Record]) -> int:
        return sum(map(len, item[1].values()))

    for batch in batched(_readable(sources, reading), size):
        paths, records = [source.parts for source, _ in batch], [record for _, record in batch]
        if any("body" in record for record in records):  # mail, among which other text is a body
            records = [{"body": r["text"]} if "text" in r else r for r in records]
        own = [splits.get(path[0], "") for path in paths]
        labels = [path[bool(split) : -1][:1] for path, split in zip(paths, own, strict=True)]
        given = {"id": list(map("/".join, paths)), "label": labels, "split": own}
        yield Part(name, 0, as_chunk(records), given)


def _readable(sources: Iterable[Source], reading: Reading) -> Iterator[tuple[Source, Record]]:
    """One damaged file among many does not stop the reading. If all are, the first one does."""
    failure, read = None, False
    for source in sources:
        try:
            record = read_document(source.path, reading)
        except LimitError:
            raise
        except UserError as error:
            failure = failure or error
            reading.tally("Unreadable files skipped", str(error), named=_NAMED)
            continue
        if not any(map(str.strip, record.values())):
            what = "Files without text, such as scans that need OCR"
            reading.tally(what, str(source.path), named=_NAMED)
        read = True
        yield source, record
    if failure and not read:
        raise failure
