"""Reading a million documents, as Arrow arrays and as lists, and writing a million results."""

import csv
import json
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet

from benchmarks.harness import Case
from torchtext_som.corpus import Files
from torchtext_som.report.tables import write_csv

ROWS = 1_000_000
WORDS = 20


def cases() -> Iterator[Case]:
    with tempfile.TemporaryDirectory() as folder:
        table = _table(ROWS, WORDS)
        size = f"{ROWS:,} documents of {WORDS} words"
        for suffix, peers in _READERS.items():
            path = Path(folder, f"documents.{suffix}")
            _save(table, path)
            pandas, arrow = (partial(peer, path) for peer in peers)
            yield Case(
                f"Reading {suffix}, as a run does",
                size,
                lambda path=path: list(Files(path).batches()),
                {"pandas": pandas, "pyarrow": arrow},
                target=1 / 1.5,
            )
            yield Case(
                f"Reading {suffix} into lists",
                size,
                partial(_read, path),
                {"pandas": partial(_lists, pandas), "pyarrow": lambda f=arrow: f().to_pydict()},
                target=1 / 1.5,
            )
        results, path = _results(table), Path(folder, "assignments.csv")
        yield Case(
            "Writing csv",
            f"{ROWS:,} assignments",
            partial(write_csv, path, results | {"label": [(x,) for x in table["label"]]}),
            {
                "pandas": lambda: pd.DataFrame(results).to_csv(path, index=False),
                "pyarrow": lambda: pyarrow.csv.write_csv(pa.table(results), path),
            },
            target=2,
        )


def _table(rows: int, words: int) -> dict[str, list[str]]:
    rng = np.random.default_rng(0)
    letters = list("abcdefghijklmnopqrstuvwxyz")
    vocabulary = ["".join(rng.choice(letters, rng.integers(2, 10))) for _ in range(5_000)]
    vocabulary[:200] = [f"{word}," for word in vocabulary[:200]]  # so that half need quotes
    drawn = np.array(vocabulary, object)[rng.integers(0, len(vocabulary), (rows, words))]
    return {
        "id": [f"d{number}" for number in range(rows)],
        "text": list(map(" ".join, drawn.tolist())),
        "label": [f"topic{number}" for number in rng.integers(0, 20, rows)],
    }


def _results(table: dict[str, list[str]]) -> dict[str, object]:
    rng = np.random.default_rng(0)
    node = rng.integers(0, 144, ROWS)
    places = {"node": node, "row": node // 12, "col": node % 12, "topic": node % 8}
    distance = rng.random(ROWS, np.float32)
    return {"id": table["id"], "label": table["label"], **places, "distance": distance}


def _save(table: dict[str, list[str]], path: Path) -> None:
    if path.suffix == ".parquet":
        pyarrow.parquet.write_table(pa.table(table), path)
        return
    rows = zip(*table.values(), strict=True)
    with path.open("w", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows([table, *rows])
        else:
            file.writelines(json.dumps(dict(zip(table, row, strict=True))) + "\n" for row in rows)


def _read(path: Path) -> object:
    documents = Files(path).read()
    return documents.ids, documents.texts, documents.labels


def _lists(read: Callable[[], pd.DataFrame]) -> object:
    return [column.tolist() for _, column in read().items()]


_READERS = {
    "csv": (pd.read_csv, pyarrow.csv.read_csv),
    "jsonl": (partial(pd.read_json, lines=True), pyarrow.json.read_json),
    "parquet": (pd.read_parquet, pyarrow.parquet.read_table),
}
