"""A run's folder. `metrics.json` is written last, so a folder that has it is complete."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from torchtext_som.atomic import write_text
from torchtext_som.errors import UserError

METRICS = "metrics.json"
# Lets a later run tell the remains of an earlier one from the user's own files of the same names.
_MARK = ".torchtext-som"
_OUTPUTS = (
    *(METRICS, "config.yaml", "model", "events.out.tfevents.*", ".*.partial"),
    *(
        "assignments.csv",
        "topics.csv",
        "map.html",
        "map.svg",
        "projector",
        "projector_config.pbtxt",
    ),
    *("predictions.csv", "classes.csv"),
)


def finished(folder: Path) -> dict[str, Any] | None:
    """The metrics of the run in `folder`, if it completed."""
    with suppress(FileNotFoundError, ValueError):
        return json.loads((folder / METRICS).read_text(encoding="utf-8"))
    return None


@contextmanager
def claim(folder: Path, overwrite: bool) -> Iterator[None]:
    """Keep other runs out of `folder`, having checked that writing there loses nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", timeout=0)
    try:
        with lock:
            _check_free(folder, overwrite)
            yield
    except Timeout:
        raise UserError(f"another run is writing to {folder}; set another hydra.run.dir") from None


def _check_free(folder: Path, overwrite: bool) -> None:
    if (present := _outputs(folder)) and not (folder / _MARK).exists():
        raise UserError(
            f"{present[0]} exists, and no run of ours wrote it; set hydra.run.dir to another folder"
        )
    if (folder / METRICS).exists() and not overwrite:
        raise UserError(
            f"{folder} holds a finished run; set another hydra.run.dir, or overwrite=true"
        )


def begin(folder: Path, config: str) -> None:
    """Clear what an earlier run left, `metrics.json` first, and record the configuration."""
    for path in _outputs(folder):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    (folder / _MARK).touch()
    write_text(folder / "config.yaml", config)


def finish(folder: Path, metrics: dict[str, Any]) -> None:
    write_text(folder / METRICS, json.dumps(metrics, indent=2, ensure_ascii=False) + "\n")


def discard_if_unused(folder: Path) -> None:
    with suppress(OSError):
        if {path.name for path in folder.iterdir()} <= {".lock"}:
            (folder / ".lock").unlink(missing_ok=True)
            folder.rmdir()


def _outputs(folder: Path) -> list[Path]:
    return [path for pattern in _OUTPUTS for path in folder.glob(pattern)]
