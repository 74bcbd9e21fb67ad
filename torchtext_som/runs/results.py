"""The tables that have a row for each document."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from torchtext_som.report.tables import defused_note, write_csv, write_parquet
from torchtext_som.runs.dataset import Dataset
from torchtext_som.support.arrays import as_mask
from torchtext_som.support.monitor import Monitor

_DOCUMENTS = "documents.parquet"


def write_results(
    file: Path,
    data: Dataset,
    results: Mapping[str, np.ndarray],
    monitor: Monitor,
    chosen: np.ndarray | None = None,
) -> None:
    """The CSV `file` gets the `chosen` documents, or all. Beside it, a Parquet file gets all, with
    the input's other columns."""
    columns: dict[str, Any] = {"id": data.ids.array, "label": data.labels, **results}
    listed, defused = columns, set[str]()
    if chosen is not None:
        listed = {"id": data.ids.array.filter(as_mask(chosen))} | {
            name: np.fromiter(columns[name], object)[chosen] for name in ("label", *results)
        }
    write_csv(file, listed, defused)
    if defused:
        monitor.note(defused_note(defused, file.name, _DOCUMENTS))
    for name, values in zip(data.others.column_names, data.others.columns, strict=True):
        while name in columns:
            name += "_input"
        columns[name] = values
    write_parquet(file.with_name(_DOCUMENTS), [columns])
