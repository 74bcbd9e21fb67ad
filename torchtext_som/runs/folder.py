"""The files of a run's folder, and of a sweep's."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from torchtext_som.support.outputs import OutputFolder

METRICS = "metrics.json"
_RUN_FILES = (
    *("config.yaml", "model/weights.safetensors", "model/model.json", "events.out.tfevents.*"),
    *("projector/nodes.tsv", "projector/codebook.tsv", "projector_config.pbtxt"),
    *("assignments.csv", "topics.csv", "map.html", "map.svg", "predictions.csv", "classes.csv"),
    "documents.parquet",
    METRICS,  # last, so that a folder that has it is complete
)
_SWEEP_FILES = ("summary.csv", "summary.md", "summary.svg", "summary_*.svg")


def run_folder(path: Path, option: str = "hydra.run.dir") -> OutputFolder:
    return OutputFolder(path, _RUN_FILES, option)


def sweep_folder(path: Path) -> OutputFolder:
    return OutputFolder(path, _SWEEP_FILES, "hydra.sweep.dir")


def finished(folder: Path) -> dict[str, Any] | None:
    """The metrics of the run in `folder`, if it completed."""
    with suppress(OSError, ValueError):
        return json.loads((folder / METRICS).read_bytes())
    return None


def discard_if_empty(folder: Path) -> None:
    with suppress(OSError):
        if folder.resolve() != Path.cwd():
            folder.rmdir()
