"""One run, from its settings to a folder of results."""

import json
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import yaml

from torchtext_som import __version__
from torchtext_som.errors import ConvergenceWarning, UserError
from torchtext_som.matrix import sharding
from torchtext_som.report.painter import paint
from torchtext_som.runs.dataset import Dataset, load_dataset
from torchtext_som.runs.folder import METRICS, run_folder
from torchtext_som.runs.hparams import hparams_row
from torchtext_som.runs.settings import Settings, inputs_of
from torchtext_som.support.atomic import write_text
from torchtext_som.support.cache import digest
from torchtext_som.support.monitor import Monitor

_ON_BOARD = (
    *("quantization_error", "topographic_error", "neighbours_kept", "accuracy", "micro_f1"),
    *("macro_f1", "f_measure", "entropy", "nmi", "ari", "purity"),
    *("node_f_measure", "node_entropy", "node_nmi"),
)
_ADJACENCY = ("topology", "toroidal")
_DIGITS = 12


def train(
    settings: Settings,
    folder: Path,
    monitor: Monitor | None = None,
    worker: int = 0,
    option: str = "hydra.run.dir",
) -> dict[str, Any] | None:
    """Fill `folder` and return the metrics. Of torchrun's processes only the first does either.

    `worker` numbers the runs that share this machine's GPUs, and `option` chose the folder.
    """
    _check_shareable(settings)
    if sharding.leads():
        paint("get_ready")
    from torchtext_som.matrix.devices import take_device  # torch, now that the options are checked
    from torchtext_som.pipeline.storage import save
    from torchtext_som.report.board import Board
    from torchtext_som.runs.classifying import run_classifier
    from torchtext_som.runs.mapping import run_map

    monitor = monitor if monitor and sharding.leads() else Monitor()
    device = take_device(settings.recipe.device or "auto", worker)
    for note in settings.notes:
        monitor.note(note)
    with sharding.joined(device), _claimed(folder, option, settings) as draft:
        data = load_dataset(settings.corpus, settings.fingerprint, settings.recipe, monitor)
        pipeline: Any = settings.recipe.assemble(device)
        pipeline.columns = data.columns
        run = run_map if settings.recipe.is_map else run_classifier
        with (
            Board(draft, monitor.note) if draft else nullcontext() as board,
            _warnings_as_notes(monitor),
        ):
            metrics = {"documents": len(data), **run(data, pipeline, settings, board, monitor)}
            if not (board and draft):
                return None
            with monitor.stage("saving"):
                save(pipeline, draft / "model")
            score = metrics["score"] = _score_name(settings.options.score, metrics, monitor)
            board.results({k: v for k, v in metrics.items() if k in _ON_BOARD or k == score})
            board.hparams(hparams_row(settings), score, metrics[score])
        seconds = monitor.seconds | {"total": sum(monitor.seconds.values())}
        metrics |= {
            "seconds": {stage: round(spent, 4) for stage, spent in seconds.items()},
            "notes": monitor.notes,
            "device": str(device),
            "processes": sharding.size(),
            "version": __version__,
            "settings": settings.digest,
            "measured_on": _measured_on(data, settings),
        }
        config = yaml.safe_dump(settings.config, allow_unicode=True, sort_keys=False)
        write_text(draft / "config.yaml", config)
        write_text(draft / METRICS, json.dumps(metrics, indent=2, ensure_ascii=False) + "\n")
    return metrics


def _check_shareable(settings: Settings) -> None:
    unshareable = {
        "the online rule; use model.update=batch": settings.recipe.model.get("update") == "online",
        "one GPU; use device=cuda": ":" in str(settings.recipe.device),
        "a pipe; set corpus.path to a file": settings.fingerprint is None,
    }
    for what, applies in unshareable.items():
        if applies and sharding.launched():
            raise UserError(f"processes cannot share {what}")


@contextmanager
def _claimed(folder: Path, option: str, settings: Settings) -> Iterator[Path | None]:
    """The first process gets the folder's draft, and all stop together if it cannot."""
    with ExitStack() as stack:
        draft = refusal = None
        try:
            if sharding.leads():
                draft = stack.enter_context(
                    run_folder(folder, option).claim(inputs_of(settings.config))
                )
                if (folder / METRICS).exists() and not settings.options.overwrite:
                    raise UserError(
                        f"{folder} holds a finished run; set another {option}, or overwrite=true"
                    )
        except (UserError, OSError) as error:
            refusal = error
        if refusal := sharding.gather(refusal)[0]:
            raise refusal
        yield draft


@contextmanager
def _warnings_as_notes(monitor: Monitor) -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("always", ConvergenceWarning)
        warnings.showwarning = lambda message, *rest, **more: monitor.note(f"Warning: {message}")
        yield


def _score_name(wanted: str, metrics: dict[str, Any], monitor: Monitor) -> str:
    if type(metrics.get(wanted)) in (int, float):
        return wanted
    usual = next(name for name in ("macro_f1", "nmi", "neighbours_kept") if name in metrics)
    if wanted != "auto":
        monitor.note(f"This run has no {wanted}, so its score is {usual}.")
    return usual


def _measured_on(data: Dataset, settings: Settings) -> dict[str, str]:
    """Digests by which a sweep tells whether two runs' figures can be compared."""
    protocol = not settings.recipe.is_map and settings.evaluation.get_params()
    return {
        "labels": digest([data.labels_digest, protocol])[:_DIGITS],
        "words": digest([data.words_digest, settings.recipe.language])[:_DIGITS],
        "space": settings.space[:_DIGITS],
        "grid": digest([settings.space, *map(settings.recipe.model.get, _ADJACENCY)])[:_DIGITS],
    }
