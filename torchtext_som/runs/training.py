"""One run, from its settings to a folder of results."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import yaml

from torchtext_som import __version__
from torchtext_som.errors import ConvergenceWarning, UserError
from torchtext_som.matrix import sharding
from torchtext_som.runs import folder as run_folder
from torchtext_som.runs.dataset import load_dataset
from torchtext_som.runs.settings import Settings
from torchtext_som.support.monitor import Monitor


def train(
    settings: Settings, folder: Path, monitor: Monitor | None = None, worker: int = 0
) -> dict[str, Any] | None:
    """Fill `folder` and return the metrics. Of torchrun's processes only the first does either.

    `worker` numbers the runs that share this machine's GPUs.
    """
    _check_shareable(settings)
    from torchtext_som.matrix.devices import take_device  # torch, now that the options are checked
    from torchtext_som.pipeline.storage import save
    from torchtext_som.report.board import Board
    from torchtext_som.runs.classifying import run_classifier
    from torchtext_som.runs.mapping import run_map

    monitor = monitor if monitor and sharding.leads() else Monitor()
    device = take_device(settings.recipe.device, worker)
    for note in settings.notes:
        monitor.note(note)
    with sharding.joined(device), _claimed(folder, settings), ExitStack() as stack:
        data = load_dataset(settings.corpus, settings.fingerprint, settings.recipe, monitor)
        pipeline: Any = settings.recipe.assemble(device)
        pipeline.columns = data.columns
        board = stack.enter_context(Board(folder)) if sharding.leads() else None
        run = run_map if settings.recipe.kind == "som" else run_classifier
        with _warnings_as_notes(monitor):
            metrics = {"documents": len(data), **run(data, pipeline, settings, board, monitor)}
        if not board:
            return None
        with monitor.stage("saving"):
            save(pipeline, folder / "model")
        metrics["score"] = _score_name(settings.options.score, metrics, monitor)
        board.hparams(settings.flat(), _for_board(metrics))
        seconds = monitor.seconds | {"total": sum(monitor.seconds.values())}
        metrics |= {
            "seconds": {stage: round(spent, 4) for stage, spent in seconds.items()},
            "notes": monitor.notes,
            "device": str(device),
            "processes": sharding.size(),
            "version": __version__,
            "settings": settings.digest,
        }
        run_folder.finish(folder, metrics)
    return metrics


def _check_shareable(settings: Settings) -> None:
    unshareable = {
        "the online rule; use model.update=batch": settings.recipe.model.get("update") == "online",
        "one GPU; use device=cuda": ":" in settings.recipe.device,
        "a pipe; set corpus.path to a file": settings.fingerprint is None,
    }
    for what, applies in unshareable.items():
        if applies and sharding.launched():
            raise UserError(f"processes cannot share {what}")


@contextmanager
def _claimed(folder: Path, settings: Settings) -> Iterator[None]:
    """The first process claims the folder, and all stop together if it cannot."""
    with ExitStack() as stack:
        refusal = None
        if sharding.leads():
            written = yaml.safe_dump(settings.config, allow_unicode=True, sort_keys=False)
            try:
                stack.enter_context(run_folder.claim(folder, settings.options.overwrite, written))
            except (UserError, OSError) as error:
                refusal = error
        if refusal := sharding.gather(refusal)[0]:
            raise refusal
        yield


@contextmanager
def _warnings_as_notes(monitor: Monitor) -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("always", ConvergenceWarning)
        warnings.showwarning = lambda message, *rest, **more: monitor.note(f"Warning: {message}")
        yield


def _score_name(wanted: str, metrics: dict[str, Any], monitor: Monitor) -> str:
    if isinstance(metrics.get(wanted), int | float):
        return wanted
    usual = next(name for name in ("macro_f1", "nmi", "quantization_error") if name in metrics)
    if wanted != "auto":
        monitor.note(f"This run has no {wanted}, so its score is {usual}.")
    return usual


_ON_BOARD = (
    *((name, name) for name in ("quantization_error", "topographic_error", "nmi", "node_nmi")),
    *((name, name) for name in ("ari", "purity", "accuracy", "micro_f1", "macro_f1")),
    *((name, f"node_{name}") for name in ("f_measure", "entropy")),
    *((f"topic_{name}", name) for name in ("f_measure", "entropy")),
    ("f_measure", "macro_f1"),
)


def _for_board(metrics: dict[str, Any]) -> dict[str, Any]:
    return {name: metrics[key] for name, key in _ON_BOARD if key in metrics}
