"""The user's own documents, in whatever form they were saved."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from torchtext_som.corpus.assembling import Assembler
from torchtext_som.corpus.base import Corpus, Documents
from torchtext_som.corpus.columns import NO_COLUMN, OTHER_ROLES, choose, lookup, text_names
from torchtext_som.corpus.header import SAMPLE_ROWS
from torchtext_som.corpus.parts import read_sources
from torchtext_som.corpus.reading import Reading
from torchtext_som.corpus.sources import find_sources
from torchtext_som.corpus.streams import STDIN, name_of
from torchtext_som.corpus.where import WHERE, RowFilter, conditions
from torchtext_som.errors import UserError
from torchtext_som.support.decoding import is_encoding
from torchtext_som.support.options import has_options, option
from torchtext_som.support.outputs import Place
from torchtext_som.support.rules import AUTO, FLAG, NONE, PATH, Rule, whole

Column = str | int | None

_COLUMN = Rule("a column's name or number", lambda v: type(v) in (str, int))
_COLUMNS = Rule(
    "a list of them",
    lambda v: isinstance(v, Sequence) and len(v) > 0 and all(map(_COLUMN.accepts, v)),
)
_ENCODING = Rule("a name such as utf-8 or cp1256", is_encoding)


@has_options
class Files(Corpus):
    """A file, a folder, a pattern, or "-" for standard input. docs/data.md lists the forms.

    Columns are given by name or by number, from 1. "auto" takes the obvious one, and None takes
    none. `prefer` is the `columns` of an earlier reading: "auto" takes those if they are there.
    `where` keeps the rows with given values. `day_first` is for the other columns' dates.
    """

    path: str | os.PathLike[str] | None = option(None, PATH)
    text: Column | Sequence[str | int] = option("auto", _COLUMN | _COLUMNS | NONE)
    label: Column = option("auto", _COLUMN | NONE)
    id: Column = option("auto", _COLUMN | NONE)
    split: Column = option("auto", _COLUMN | NONE)
    header: bool | int | str | None = option("auto", AUTO | FLAG | whole(1, SAMPLE_ROWS) | NONE)
    encoding: str | None = option("auto", AUTO | _ENCODING | NONE)
    sheet: str | None = option(None, Rule("a sheet's name", _COLUMN.accepts) | NONE)
    prefer: Mapping[str, Any] | None = None
    where: Mapping[str, Any] | str | None = option(None, WHERE | NONE)
    day_first: bool | str = option("auto", AUTO | FLAG)

    def check_options(self, prefix: str = "") -> None:
        if self.path in (None, ""):
            raise UserError(f"set {prefix}path to the file or folder that holds your documents")
        super().check_options(prefix)

    def inputs(self) -> list[Place]:
        sources = find_sources(self.path or "", Reading())
        return [*super().inputs(), *(0 if s.path == STDIN else s.path for s in sources)]

    def _content(self) -> object:
        from torchtext_som.support.cache import files_digest

        sources = find_sources(self.path or "", Reading())
        if not all(source.path != STDIN and source.path.is_file() for source in sources):
            return None
        try:
            return [sources, files_digest(source.path for source in sources)]
        except OSError as error:
            raise UserError(f"cannot read {error.filename}: {error.strerror}") from None

    def _batches(self) -> Iterator[Documents]:
        reading, wanted = self._reading(), conditions(self.where)
        sources = find_sources(self.path or "", reading)
        name = name_of(sources[0].path) if len(sources) == 1 else str(self.path)
        options = {role: getattr(self, role) for role in ("text", *OTHER_ROLES)}
        assembler, kept = None, RowFilter(wanted, reading) if wanted else None
        for part in read_sources(sources, name, reading):
            if assembler is None:
                self.columns = choose(part, options, self.prefer or {}, reading)
                label = lookup(self.columns["label"], wanted, numbers=False)
                if self.label == "auto" and label and len(wanted[label]) == 1:
                    options["label"] = self.columns["label"] = None  # one class is left of it
                assembler = Assembler(self.columns, options, part, reading, self.prefer is not None)
            yield from assembler.documents(part, kept(part) if kept else None).pieces()
        if assembler is None:
            raise UserError(f"{name} holds no documents: check corpus.path")
        assembler.finish_file()
        if kept:
            kept.finish()

    def _reading(self) -> Reading:
        named = [part for name in text_names(self.text) for part in (name, *name.split(","))]
        named += [str(v) for v in (self.label, self.id, self.split) if v not in ("auto", None)]
        named = [name for name in named if name.lower() not in NO_COLUMN]
        trained = [name for value in (self.prefer or {}).values() for name in text_names(value)]
        encoding = None if self.encoding == "auto" else self.encoding
        return Reading(encoding, self.header, self.sheet, named, named + trained, self.notes)
