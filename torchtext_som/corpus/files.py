"""The user's own documents, in whatever form they were saved."""

import os
import uuid
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from torchtext_som.corpus import cells, limits
from torchtext_som.corpus.base import Corpus, Documents
from torchtext_som.corpus.columns import OTHER_ROLES, choose, lookup, missing, text_names
from torchtext_som.corpus.header import SAMPLE_ROWS
from torchtext_som.corpus.reading import Chunk, Reading, listing
from torchtext_som.corpus.sources import Source, find_sources
from torchtext_som.corpus.streams import STDIN, name_of
from torchtext_som.decoding import is_encoding
from torchtext_som.errors import UserError
from torchtext_som.options import AUTO, FLAG, NONE, PATH, Rule, whole

Column = str | int | None

_COLUMN = Rule("a column's name or number", lambda v: type(v) in (str, int))
_COLUMNS = Rule(
    "a list of them",
    lambda v: isinstance(v, Sequence) and len(v) > 0 and all(map(_COLUMN.accepts, v)),
)


class Files(Corpus):
    """A file, a folder, a pattern, or "-" for standard input. docs/data.md lists the forms.

    Columns are given by name or by number, from 1. "auto" takes the obvious one, and None takes
    none. `prefer` is the `columns` of an earlier reading: "auto" takes those if they are there.
    """

    rules = {  # noqa: RUF012
        "path": PATH,
        "text": _COLUMN | _COLUMNS | NONE,
        **dict.fromkeys(OTHER_ROLES, _COLUMN | NONE),
        "header": AUTO | FLAG | whole(1, SAMPLE_ROWS) | NONE,
        "encoding": AUTO | Rule("a name such as utf-8 or cp1256", is_encoding) | NONE,
        "sheet": Rule("a sheet's name", _COLUMN.accepts) | NONE,
    }

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        text: Column | Sequence[str | int] = "auto",
        label: Column = "auto",
        id: Column = "auto",
        split: Column = "auto",
        header: bool | int | str | None = "auto",
        encoding: str | None = "auto",
        sheet: str | None = None,
        prefer: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__()
        self.path = path
        self.text = text
        self.label = label
        self.id = id
        self.split = split
        self.header = header
        self.encoding = encoding
        self.sheet = sheet
        self.prefer = prefer

    def check_options(self, prefix: str = "") -> None:
        if self.path in (None, ""):
            raise UserError(f"set {prefix}path to the file or folder that holds your documents")
        super().check_options(prefix)

    def _content(self) -> object:
        from torchtext_som.cache import files_digest

        sources = find_sources(self.path or "", reading := Reading())
        if not all(source.path != STDIN and source.path.is_file() for source in sources):
            return uuid.uuid4().hex  # a pipe can be read only once
        try:
            return [sources, reading.notes, files_digest(source.path for source in sources)]
        except OSError as error:
            raise UserError(f"cannot read {error.filename}: {error.strerror}") from None

    def _batches(self) -> Iterator[Documents]:
        from torchtext_som.corpus.formats import read_sources

        reading = self._reading()
        sources = find_sources(self.path or "", reading)
        options = {role: getattr(self, role) for role in ("text", *OTHER_ROLES)}
        absent: dict[str, UserError] = {}
        total = in_source = 0
        previous: Source | None = None
        for source, chunk, given in read_sources(sources, reading):
            name = name_of(source.path) if len(sources) == 1 or not source.whole else str(self.path)
            if source is not previous:
                previous, in_source = source, 0
            if not self.columns:
                self.columns = choose(chunk, options, self.prefer or {}, name, reading)
                absent = self._absent(chunk, name)
                if absent and (len(sources) == 1 or source.whole):
                    raise next(iter(absent.values()))
                self._note_columns(chunk, reading)
            absent = {role: e for role, e in absent.items() if not self._find(role, chunk)}
            documents = self._documents(chunk, given, name, in_source, reading)
            total, in_source = total + len(documents), in_source + len(documents)
            yield from documents.pieces()
        if absent:  # one shard may lack a column, as test files lack labels, but not all
            raise next(iter(absent.values()))
        if not total:
            raise UserError(
                f"{name_of(sources[0].path) if len(sources) == 1 else self.path} holds no documents: check corpus.path"
            )

    def _reading(self) -> Reading:
        named = [part for name in text_names(self.text) for part in (name, *name.split(","))]
        named += [str(v) for v in (self.label, self.id, self.split) if v not in ("auto", None)]
        named = [name for name in named if name.lower() not in ("none", "null", "")]
        trained = [name for value in (self.prefer or {}).values() for name in text_names(value)]
        encoding = None if self.encoding == "auto" else self.encoding
        return Reading(encoding, self.header, self.sheet, named, named + trained, self.notes)

    def _absent(self, chunk: Chunk, name: str) -> dict[str, UserError]:
        return {
            role: missing(role, column, chunk, name)
            for role in OTHER_ROLES
            if (column := self.columns[role]) and column not in chunk
        }

    def _note_columns(self, chunk: Chunk, reading: Reading) -> None:
        if list(chunk) != ["text"]:
            taken = [(r, text_names(names)) for r, names in self.columns.items() if names]
            reading.note(
                f"Columns: {'; '.join(f'{r} from {listing(names)}' for r, names in taken)}"
            )

    def _find(self, role: str, chunk: Chunk) -> str | None:
        """A role's column in `chunk`. Later records and shards may have one that the first lacked."""
        name = self.columns[role] or (role if getattr(self, role) == "auto" else None)
        if name is None or name in self.columns["text"] and not self.columns[role]:
            return None
        return lookup(name, chunk, numbers=False)

    def _documents(
        self, chunk: Chunk, given: Chunk, name: str, before: int, reading: Reading
    ) -> Documents:
        texts = self._texts(chunk, name, before)
        size = len(texts)
        if (longest := max(map(len, texts))) > limits.DOCUMENT:
            number = before + list(map(len, texts)).index(longest) + 1
            limits.check_document(longest, f"document {number:,} of {name}")
        given = {
            role: v for role, v in given.items() if role == "id" or getattr(self, role) == "auto"
        }
        ids = cells.strings(chunk[key]) if (key := self._find("id", chunk)) else [""] * size
        if not all(ids):
            numbers = given.get("id") or list(map(str, range(before + 1, before + size + 1)))
            ids = [a or b for a, b in zip(ids, numbers, strict=True)] if key else numbers
        labels = given.get("label", [()] * size)
        if key := self._find("label", chunk):
            labels = cells.labels(chunk[key], reading)
        splits = given.get("split", [""] * size)
        if key := self.columns["split"] and self._find("split", chunk):
            splits = cells.splits(chunk[key], name, before, reading)
        elif any(splits):
            reading.note("Train and test are taken from the paths (corpus.split=null overrides)")
        return Documents(ids, texts, labels, splits)

    def _texts(self, chunk: Chunk, name: str, before: int) -> list[str]:
        keys = [lookup(wanted, chunk, numbers=False) for wanted in self.columns["text"]]
        if not any(keys):
            if before:  # JSON records that lack the key
                return [""] * len(next(iter(chunk.values())))
            raise missing("text", self.columns["text"][0], chunk, name)
        parts = [cells.strings(chunk[key]) for key in keys if key]
        if len(parts) == 1:
            return parts[0]
        return ["\n".join(filter(None, row)) for row in zip(*parts, strict=True)]
