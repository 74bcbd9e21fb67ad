"""The user's own documents."""

import csv
import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from torchtext_som.corpus.base import Corpus, Documents, in_batches


class Files(Corpus):
    def __init__(
        self,
        path: Any = None,
        text: Any = "auto",
        label: Any = "auto",
        id: Any = "auto",
        split: Any = "auto",
        header: Any = "auto",
        encoding: Any = "auto",
        prefer: Any = None,
    ) -> None:
        super().__init__()
        self.path, self.text, self.label, self.id, self.split = path, text, label, id, split
        self.header, self.encoding, self.prefer = header, encoding, prefer

    def _batches(self) -> Iterator[Documents]:
        path = Path(self.path).expanduser()
        roles = ("text", "label", "id", "split")
        text, label, id, split = (
            r if getattr(self, r) == "auto" else getattr(self, r) for r in roles
        )
        self.columns = {"text": [text], "label": label, "id": id}
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
            rows: Any = csv.DictReader(file) if ".csv" in path.suffixes else map(json.loads, file)
            yield from in_batches(
                (
                    str(row.get(id, number)),
                    row[text],
                    tuple(found)
                    if isinstance(found := row.get(label, []), list)
                    else (str(found),),
                    row.get(split, ""),
                )
                for number, row in enumerate(rows, 1)
            )

    def _content(self) -> object:
        from torchtext_som.cache import files_digest

        return files_digest([Path(self.path).expanduser()])
