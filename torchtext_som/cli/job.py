"""The task that Hydra runs: one configuration, alone or as a job of a sweep."""

import json
import math
import os
from functools import cache
from itertools import count
from pathlib import Path
from threading import Thread
from typing import Any

from filelock import FileLock, Timeout
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from torchtext_som.cli import summary
from torchtext_som.cli.console import Console, exit_on_user_error, say
from torchtext_som.cli.sweep import direction_of, sweep_of
from torchtext_som.runs.folder import discard_if_empty
from torchtext_som.runs.settings import Settings
from torchtext_som.runs.sweep import Job, Sweep
from torchtext_som.runs.training import train

# What a failed job returns. NaN would end Optuna's study, so that gets the worst value there is.
_FAILED = {"minimize": math.inf, "maximize": -math.inf}


def task(config: DictConfig) -> float:
    """Returns the run's score, for Hydra's sweepers to optimise."""
    hydra: Any = HydraConfig.get()
    plain: Any = OmegaConf.to_container(config, resolve=True)
    if hydra.mode == RunMode.MULTIRUN:
        return _job_of_sweep(plain, hydra)
    with exit_on_user_error():  # here, or Hydra adds a message of its own
        return _single_run(plain, hydra)


def _single_run(config: dict[str, Any], hydra: DictConfig) -> float:
    folder = Path(hydra.runtime.output_dir)
    try:
        metrics = train(Settings(config, hydra.runtime.choices), folder, Console())
    finally:
        discard_if_empty(folder)
    if metrics is None:
        return math.nan
    summary.show(metrics, folder)
    if hydra.sweeper.get("params"):
        say("That was one cell of the experiment; add -m to run them all.")
    return metrics[metrics["score"]]


def _job_of_sweep(config: dict[str, Any], hydra: DictConfig) -> float:
    sweep = sweep_of(hydra)
    parsed = OverridesParser.create().parse_overrides(list(hydra.overrides.task))
    overrides = {override.key_or_group: _as_typed(override.value()) for override in parsed}
    folder = None if hydra.sweep.subdir == "." else hydra.runtime.output_dir
    choices = dict(hydra.runtime.choices)
    worker = 0
    if "joblib" in choices["hydra/launcher"] and os.getpid() != sweep.launcher:
        _watch_launcher(sweep)
        worker = worker_slot(sweep.records)[0]
    job = sweep.run(Job(int(hydra.job.num), overrides, folder), config, choices, worker)
    outcome = "{} {:.3f}".format(*job.score) if job.score else "failed"
    say(f"#{job.number} {job.describe(sweep.swept)}: {outcome}{' (finished earlier)' * job.reused}")
    return job.score[1] if job.score else _FAILED.get(str(direction_of(hydra.sweeper)), math.nan)


def _as_typed(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@cache
def _watch_launcher(sweep: Sweep) -> None:
    """joblib's processes would go on with their jobs after the launcher was killed."""
    Thread(target=sweep.end_with_launcher, daemon=True).start()


@cache
def worker_slot(records: Path) -> tuple[int, Any]:
    """The lowest number that no other live worker of this sweep has, and the lock that holds it.

    A job's number would not do: a worker takes any job, so two could meet on one GPU.
    """
    for slot in count():
        lock = FileLock(records / f"worker-{slot}.lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            continue
        return slot, lock
    raise AssertionError("unreachable")
