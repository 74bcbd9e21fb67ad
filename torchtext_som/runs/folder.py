"""A run's folder. `metrics.json` is written last, so a folder that has it is complete."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from torchtext_som.corpus.sources import OUTPUT_MARK
from torchtext_som.errors import UserError
from torchtext_som.support.atomic import write_text

METRICS = "metrics.json"
_EARLIER = ".earlier-run"  # where the run being replaced waits until the new one is whole
# In the order in which they are set aside.
_OUTPUTS = (
    *(METRICS, "config.yaml", "model", "events.out.tfevents.*", ".*.partial", "projector"),
    *("projector_config.pbtxt", "assignments.csv", "topics.csv", "map.html", "map.svg"),
    *("predictions.csv", "classes.csv", OUTPUT_MARK),
)


def finished(folder: Path) -> dict[str, Any] | None:
    """The metrics of the run in `folder`, if it completed."""
    with suppress(FileNotFoundError, ValueError):
        return json.loads((folder / METRICS).read_text(encoding="utf-8"))
    return None


@contextmanager
def claim(folder: Path, overwrite: bool, config: str) -> Iterator[None]:
    """Have `folder` to oneself. If the run fails, the folder is left as it was found."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(f"another run is writing to {folder}; set another hydra.run.dir") from None
    try:
        _settle(folder)
        _check_free(folder, overwrite)
        try:
            (folder / _EARLIER).mkdir()
            for path in _outputs(folder):
                path.rename(folder / _EARLIER / path.name)
            write_text(folder / OUTPUT_MARK, "")
            write_text(folder / "config.yaml", config)
            yield
        finally:
            _settle(folder)
    finally:
        with suppress(OSError):  # Windows cannot delete a file that is open
            Path(lock.lock_file).unlink()
        lock.release()


def _settle(folder: Path) -> None:
    """End the last run, even a killed one: keep it if it finished, else what was there before."""
    if not (earlier := folder / _EARLIER).is_dir():
        return
    if not (folder / METRICS).exists():
        # The mark is set aside last; until it has been, what is left in the folder is old.
        moved = _outputs(earlier)
        for path in _outputs(folder) if not moved or moved[-1].name == OUTPUT_MARK else ():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        for path in reversed(moved):
            path.rename(folder / path.name)
    shutil.rmtree(earlier)


def _check_free(folder: Path, overwrite: bool) -> None:
    mark = folder / OUTPUT_MARK
    ours = {OUTPUT_MARK, *(mark.read_text(encoding="utf-8").splitlines() if mark.exists() else ())}
    if foreign := [path for path in _outputs(folder) if path.name not in ours]:
        raise UserError(
            f"{foreign[0]} exists, and no run wrote it; move it, or set another hydra.run.dir"
        )
    if (folder / METRICS).exists() and not overwrite:
        raise UserError(
            f"{folder} holds a finished run; set another hydra.run.dir, or overwrite=true"
        )


def finish(folder: Path, metrics: dict[str, Any]) -> None:
    # The list lets a later run tell these files from the user's own of such names.
    write_text(
        folder / OUTPUT_MARK, "\n".join([METRICS, *(path.name for path in _outputs(folder))])
    )
    write_text(folder / METRICS, json.dumps(metrics, indent=2, ensure_ascii=False) + "\n")


def discard_if_empty(folder: Path) -> None:
    with suppress(OSError):
        if folder != Path.cwd():
            folder.rmdir()


def _outputs(folder: Path) -> list[Path]:
    return [path for pattern in _OUTPUTS for path in folder.glob(pattern)]
