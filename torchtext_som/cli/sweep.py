"""A sweep as Hydra runs it: claim its folder, outlast its launcher's failures, and sum it up."""

import shlex
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, ClassVar

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.experimental.callback import Callback
from omegaconf import DictConfig

from torchtext_som.cli.console import exit_on_user_error, say, say_table
from torchtext_som.cli.overrides import quoted
from torchtext_som.errors import UserError
from torchtext_som.report.painter import paint
from torchtext_som.runs.comparison import Comparison
from torchtext_som.runs.folder import finished, sweep_folder
from torchtext_som.runs.ranking import lower_is_better
from torchtext_som.runs.sweep import Job, Sweep

_HYDRAS_FILES = ("multirun.yaml", "optimization_results.yaml")


class SweepStart(Callback):
    """Hydra makes this itself, so it hands the sweep over through the class."""

    claim: ClassVar[ExitStack]
    sweep: ClassVar[Sweep | None] = None
    direction: ClassVar[str | None] = None

    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        if SweepStart.sweep:
            return
        with exit_on_user_error():  # Hydra turns a callback's errors into warnings, but not an exit
            sweep, sweeper = Sweep(Path(config.hydra.sweep.dir).absolute()), config.hydra.sweeper
            self.claim.enter_context(sweep_folder(sweep.folder).claim(in_place=_HYDRAS_FILES))
            self.claim.callback(sweep.settle)
            preset = [f"{key}={values}" for key, values in (sweeper.get("params") or {}).items()]
            parsed = OverridesParser.create().parse_overrides(
                [*preset, *config.hydra.overrides.task]
            )
            several = {override.key_or_group: override.is_sweep_override() for override in parsed}
            sweep.begin([key for key in several if several[key]])
            SweepStart.sweep, SweepStart.direction = sweep, direction_of(sweeper)
            paint("get_ready")


def direction_of(sweeper: DictConfig) -> str | None:
    """For Optuna's sweeper, "minimize" or "maximize"."""
    direction = sweeper.get("direction")
    return getattr(direction, "name", direction)


def supervise(launch: Callable[..., None]) -> int:
    """Call `launch`, which runs Hydra, and if that turns out to be a sweep, see it to its end."""
    SweepStart.sweep = None
    with ExitStack() as SweepStart.claim:
        try:
            stopped = _launch_until_done(launch)
        except KeyboardInterrupt:
            if SweepStart.sweep:
                say(f"To go on, add {_again(SweepStart.sweep)} to the same command.")
            raise
        status = _conclude(SweepStart.sweep) if SweepStart.sweep else 0
    if stopped:
        raise stopped
    return status


def _launch_until_done(launch: Callable[..., None]) -> UserError | None:
    """A launcher gives up on every job when one of its processes is killed. So launch again while
    that gets further; the jobs that have had their turn answer at once."""
    started = -1
    more: list[str] = []
    while True:
        try:
            launch(*more)
            return None
        except Exception as error:
            if (sweep := SweepStart.sweep) is None:
                raise
            jobs = sweep.settle()
            if isinstance(error, UserError) or len(jobs) == started:
                cause = str(error).strip().partition("\n")[0]
                stopped = UserError(f"the sweep stopped early: {cause}")
                if jobs:
                    return stopped
                raise (error if isinstance(error, UserError) else stopped) from error
            started, more = len(jobs), [f"hydra.sweep.dir={quoted(str(sweep.folder))}"]


def _conclude(sweep: Sweep) -> int:
    """Show and write the comparison, list the failures, and return the exit status."""
    if not (jobs := sweep.settle()):
        raise UserError(f"no job reported to {sweep.folder}; the jobs' machines must share it")
    for job in jobs:
        if job.reads_summary:
            raise UserError(job.error)
    keys = [key for key in sweep.swept if key != "seed"]
    runs = [
        ({key: job.overrides.get(key, "") for key in keys}, metrics | {"folder": job.folder})
        for job in jobs
        if not job.error and job.folder and (metrics := finished(Path(job.folder)))
    ]
    failed = {f"#{job.number} {job.describe(sweep.swept)}": job.error for job in jobs if job.error}
    comparison = Comparison(keys, runs, failed)
    comparison.write(sweep.records)
    if runs:
        notes = dict.fromkeys(note for _, metrics in runs for note in metrics["notes"])
        for line in ("", *notes, ""):
            say(line)
        say_table(comparison.table())
        more = f"More tables are in {sweep.folder / 'summary.md'}"
        for line in ("", *comparison.verdicts(), *_wrong_directions(jobs), more):
            say(line)
    if failed:
        say(f"error: {len(failed)} of {len(jobs)} jobs failed", sys.stderr)
        for name, cause in failed.items():
            say(f"  {name}: {cause}", sys.stderr)
        say(
            f"Add {_again(sweep)} to the same command to redo only these.",
            sys.stderr,
        )
    return 1 if failed else 0


def _again(sweep: Sweep) -> str:
    return shlex.quote(f"hydra.sweep.dir={sweep.folder}")


def _wrong_directions(jobs: list[Job]) -> list[str]:
    scores = {job.score[0] for job in jobs if job.score and SweepStart.direction}
    wanted = {score: "minimize" if lower_is_better(score) else "maximize" for score in scores}
    return [
        f"The sweeper looked for the worst {score}; add hydra.sweeper.direction={direction}."
        for score, direction in wanted.items()
        if direction != SweepStart.direction
    ]
