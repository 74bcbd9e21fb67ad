"""Reading a million documents into Python strings, and writing a million results."""

import csv
import json
import tempfile
from collections.abc import Iterator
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
            yield Case(
                f"Reading {suffix}",
                size,
                partial(_read, path),
                {name: partial(peer, path) for name, peer in peers.items()},
                target=2,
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
    return Files(path).read()


def _lists(frame: pd.DataFrame) -> object:
    return [frame[name].tolist() for name in frame]


_READERS = {
    "csv": {
        "pandas": lambda path: _lists(pd.read_csv(path)),
        "pyarrow": lambda path: pyarrow.csv.read_csv(path).to_pydict(),
    },
    "jsonl": {
        "pandas": lambda path: _lists(pd.read_json(path, lines=True)),
        "pyarrow": lambda path: pyarrow.json.read_json(path).to_pydict(),
    },
    "parquet": {
        "pandas": lambda path: _lists(pd.read_parquet(path)),
        "pyarrow": lambda path: pyarrow.parquet.read_table(path).to_pydict(),
    },
}
