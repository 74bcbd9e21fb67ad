"""The task that Hydra runs: one configuration, alone or as a job of a sweep."""

import math
import traceback
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from torchtext_som.cli import summary, sweep
from torchtext_som.cli.console import Console, exit_on_user_error, explain, say
from torchtext_som.cli.placement import worker_number
from torchtext_som.runs import folder as run_folder
from torchtext_som.runs.settings import Settings
from torchtext_som.runs.training import train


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
        metrics = train(_settings(config), folder, Console())
    finally:
        run_folder.discard_if_empty(folder)
    if metrics is None:
        return math.nan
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
            metrics = train(settings, folder, worker=worker_number()) or {}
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
    plain: Any = OmegaConf.to_container(config, resolve=True)
    return Settings(plain, HydraConfig.get().runtime.choices)
