"""The task that Hydra runs: one configuration, alone or as a job of a sweep."""

import math
import traceback
import warnings
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import yaml
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from torchtext_som import __version__
from torchtext_som.cli import summary, sweep
from torchtext_som.cli.console import Console, exit_on_user_error, explain, say
from torchtext_som.cli.placement import choose_device
from torchtext_som.cli.settings import Settings
from torchtext_som.errors import ConvergenceWarning, UserError
from torchtext_som.matrix import sharding
from torchtext_som.runs import folder as run_folder
from torchtext_som.support.monitor import Monitor


def task(config: DictConfig) -> float:
    """Returns the run's score, for Hydra's sweepers to optimise; NaN for a failed job."""
    hydra = HydraConfig.get()
    folder = Path(hydra.runtime.output_dir)
    if hydra.mode == RunMode.MULTIRUN:
        return _job_of_sweep(config, folder)
    with exit_on_user_error():  # here, or Hydra adds a message of its own
        return _single_run(config, folder)


def _single_run(config: DictConfig, folder: Path) -> float:
    try:
        settings = _settings(config)
        device = choose_device(settings.config["device"])
        with sharding.joined(device):
            leads = sharding.rank() == 0
            metrics = train(settings, device, folder, Console() if leads else Monitor())
    finally:
        run_folder.discard_if_empty(folder)
    if leads:
        summary.show(metrics, folder)
        if (HydraConfig.get().sweeper or {}).get("params"):
            say("That was one cell of the experiment; add -m to run them all.")
    return metrics[metrics["score"]]


def _job_of_sweep(config: DictConfig, folder: Path) -> float:
    job = sweep.Job.current()
    try:
        settings = _settings(config)
        if HydraConfig.get().sweep.subdir == ".":
            folder = job.folder_in(folder, settings)
        job.folder = str(folder)
        metrics = None if settings.config["overwrite"] else run_folder.finished(folder)
        job.reused = metrics is not None and metrics.get("settings") == settings.digest
        if metrics is None or not job.reused:
            metrics = train(settings, choose_device(settings.config["device"]), folder, Monitor())
        job.score = metrics["score"], metrics[metrics["score"]]
    except Exception as error:
        if (cause := explain(error)) is None:
            traceback.print_exc()
        job.error = cause or repr(error)
        if job.folder:
            run_folder.discard_if_empty(folder)
    job.report()
    return job.score[1] if job.score else math.nan


def _settings(config: DictConfig) -> Settings:
    return Settings(OmegaConf.to_container(config, resolve=True))  # type: ignore[arg-type]


def train(settings: Settings, device: Any, folder: Path, monitor: Monitor) -> dict[str, Any]:
    """Do the run. Of several processes, only the first writes to `folder`."""
    from torchtext_som.pipeline.storage import save
    from torchtext_som.report.board import Board
    from torchtext_som.runs.classifying import run_classifier
    from torchtext_som.runs.dataset import load_dataset
    from torchtext_som.runs.mapping import run_map

    config, leads, pipeline = settings.config, sharding.rank() == 0, settings.pipeline(device)
    for note in settings.notes:
        monitor.note(note)
    with ExitStack() as stack:
        _claim(stack, folder, config)
        data = load_dataset(
            settings.corpus,
            settings.fingerprint,
            settings.representation,
            settings.keywords,
            monitor,
        )
        pipeline.columns, board = (
            data.columns,
            stack.enter_context(Board(folder)) if leads else None,
        )
        with warnings.catch_warnings():
            warnings.simplefilter("always", ConvergenceWarning)
            warnings.showwarning = lambda message, *rest, **more: monitor.note(
                f"Warning: {message}"
            )
            if pipeline.is_map:
                text = config["report"]["text"]
                metrics = run_map(data, pipeline, board, monitor, title=settings.title, text=text)
            else:
                plan = config["evaluation"] | {"seed": config["seed"]}
                metrics = run_classifier(data, pipeline, board, monitor, **plan)
        metrics["score"] = _score_name(config["score"], metrics, monitor)
        if board:
            with monitor.stage("saving"):
                save(pipeline, folder / "model")
            board.hparams(
                settings.flat(HydraConfig.get().runtime.choices), summary.for_board(metrics)
            )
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


def _claim(stack: ExitStack, folder: Path, config: dict[str, Any]) -> None:
    """The first process claims the folder, and all stop together if it cannot."""
    refusal = None
    if sharding.rank() == 0:
        written = yaml.safe_dump(config, allow_unicode=True, sort_keys=False)
        try:
            stack.enter_context(run_folder.claim(folder, config["overwrite"], written))
        except (UserError, OSError) as error:
            refusal = error
    if refusal := sharding.gather(refusal)[0]:
        raise refusal


def _score_name(wanted: str, metrics: dict[str, Any], monitor: Monitor) -> str:
    if isinstance(metrics.get(wanted), int | float):
        return wanted
    usual = next(name for name in ("macro_f1", "nmi", "quantization_error") if name in metrics)
    if wanted != "auto":
        monitor.note(f"This run has no {wanted}, so its score is {usual}.")
    return usual
