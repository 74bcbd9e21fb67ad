"""From the chosen columns of each chunk to documents."""

from collections.abc import Mapping
from typing import Any

from torchtext_som.corpus import cells, limits
from torchtext_som.corpus.base import Documents
from torchtext_som.corpus.columns import OTHER_ROLES, lookup, missing, text_names
from torchtext_som.corpus.reading import Part, Reading, listing
from torchtext_som.errors import UserError


class Assembler:
    def __init__(
        self, columns: Mapping[str, Any], options: Mapping[str, Any], first: Part, reading: Reading
    ) -> None:
        self.columns, self.reading = columns, reading
        self.automatic = {role for role in OTHER_ROLES if options[role] == "auto"}
        self.absent = {
            role: _absence(role, columns[role], first)
            for role in OTHER_ROLES
            if columns[role] and columns[role] not in first.chunk
        }
        if list(first.chunk) != ["text"]:
            taken = (f"{role} from {listing(text_names(c))}" for role, c in columns.items() if c)
            reading.note(f"Columns: {'; '.join(taken)}")

    def check_columns(self) -> None:
        """Fail if a column that was asked for has not turned up."""
        for error in self.absent.values():
            raise error

    def documents(self, part: Part) -> Documents:
        texts = self._texts(part)
        return Documents(
            self._ids(part, len(texts)),
            texts,
            self._labels(part) or [()] * len(texts),
            self._splits(part) or [""] * len(texts),
        )

    def _column(self, role: str, part: Part) -> Any:
        name = self.columns[role]
        # Later records and shards may have labels where the first had none.
        if not name and role == "label" and role in self.automatic:
            name = None if lookup(role, self.columns["text"]) else role
        if key := name and lookup(name, part.chunk, numbers=False):
            self.absent.pop(role, None)
            return part.chunk[key]
        return None

    def _texts(self, part: Part) -> list[str]:
        keys = [lookup(name, part.chunk, numbers=False) for name in self.columns["text"]]
        if not any(keys) and not part.before:
            raise missing("text", self.columns["text"][0], part.chunk, part.name)
        fields = [cells.strings(part.chunk[key]) for key in keys if key]
        if not fields:  # JSON records that lack the key
            return [""] * len(next(iter(part.chunk.values())))
        texts = fields[0]
        if len(fields) > 1:
            texts = ["\n".join(filter(None, row)) for row in zip(*fields, strict=True)]
        if (longest := max(map(len, texts))) > limits.DOCUMENT:
            number = part.before + list(map(len, texts)).index(longest) + 1
            limits.check_document(longest, f"document {number:,} of {part.name}")
        return texts

    def _ids(self, part: Part, size: int) -> list[str]:
        column = self._column("id", part)
        if column is not None and all(ids := cells.strings(column)):
            return ids
        numbers = range(part.before + 1, part.before + size + 1)
        places = part.given.get("id") or list(map(str, numbers))
        if column is None:
            return places
        self.reading.tally("Empty ids filled with the document's number", part.name, ids.count(""))
        return [own or place for own, place in zip(ids, places, strict=True)]

    def _labels(self, part: Part) -> list[tuple[str, ...]] | None:
        if (column := self._column("label", part)) is not None:
            return cells.labels(column, self.reading)
        if "label" in self.automatic and any(part.given.get("label", ())):
            self.reading.note("Labels are the names of subfolders (corpus.label=null overrides)")
            return part.given["label"]
        return None

    def _splits(self, part: Part) -> list[str] | None:
        if (column := self._column("split", part)) is not None:
            return cells.splits(column, part.name, part.before, self.reading)
        if "split" in self.automatic and any(part.given["split"]):
            self.reading.note("Train and test are taken from paths (corpus.split=null overrides)")
            return part.given["split"]
        return None


def _absence(role: str, column: str, part: Part) -> UserError:
    if "label" in part.given:
        return UserError(f"{part.name} has a document a file, not columns: drop corpus.{role}")
    return missing(role, column, part.chunk, part.name)
