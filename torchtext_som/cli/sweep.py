"""A sweep as Hydra runs it: claim its folder, outlast its launcher's failures, and sum it up."""

import os
import shlex
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from itertools import product
from pathlib import Path
from typing import Any, ClassVar

from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override
from hydra.experimental.callback import Callback
from omegaconf import DictConfig, OmegaConf

from torchtext_som.cli.console import exit_on_user_error, say, say_table
from torchtext_som.cli.overrides import quoted
from torchtext_som.errors import UserError
from torchtext_som.report.painter import paint
from torchtext_som.runs.comparison import Comparison
from torchtext_som.runs.folder import discard_if_empty, finished, sweep_folder
from torchtext_som.runs.ranking import lower_is_better
from torchtext_som.runs.settings import inputs_of
from torchtext_som.runs.sweep import Sweep
from torchtext_som.support.outputs import Place

_HYDRAS_FILES = ("multirun.yaml", "optimization_results.yaml")
_NAMING_INPUTS = ("corpus", "representation", "variant", "experiment")
_HANDOVER = "TORCHTEXT_SOM_SWEEP"  # in each job's configuration, which outlives the launcher


class SweepStart(Callback):
    """Hydra makes this itself, so it hands the sweep over through the class."""

    claim: ClassVar[ExitStack]
    sweep: ClassVar[Sweep | None] = None
    direction: ClassVar[str | None] = None

    def on_run_start(self, config: DictConfig, **kwargs: Any) -> None:
        with exit_on_user_error():  # Hydra turns a callback's errors into warnings, but not an exit
            if config.hydra.output_subdir is not None:
                raise UserError(
                    "leave hydra.output_subdir null, or Hydra would write before the folder is "
                    "checked; every run saves its options in config.yaml"
                )

    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        self.on_run_start(config)
        with exit_on_user_error():
            sweep = SweepStart.sweep = SweepStart.sweep or self._begin(config)
        handover = quoted(" ".join([str(sweep.launcher), *sweep.swept]))
        config.hydra.overrides.hydra.append(f"++hydra.job.env_set.{_HANDOVER}={handover}")

    def _begin(self, config: DictConfig) -> Sweep:
        folder, sweeper = Path(config.hydra.sweep.dir).absolute(), config.hydra.sweeper
        preset = [f"{key}={values}" for key, values in (sweeper.get("params") or {}).items()]
        parser = OverridesParser.create(GlobalHydra.instance().config_loader())
        parsed = parser.parse_overrides([*preset, *config.hydra.overrides.task])
        given = {override.key_or_group: override for override in parsed}
        swept = sorted((key for key in given if given[key].is_sweep_override()), key="seed".__eq__)
        SweepStart.direction = direction_of(sweeper)
        if "score" not in swept and (wrong := _wrong_directions([str(config.get("score"))])):
            raise UserError(wrong[0])
        inputs = _inputs(config, given.values())
        self.claim.callback(discard_if_empty, folder)
        self.claim.enter_context(sweep_folder(folder).claim(inputs, _HYDRAS_FILES))
        sweep = Sweep(folder, tuple(swept), os.getpid())
        sweep.records.mkdir()
        self.claim.callback(sweep.tidy)
        paint("get_ready")
        return sweep


def sweep_of(hydra: DictConfig) -> Sweep:
    """The sweep that a job belongs to, even if `hydra.job.chdir` has moved the job."""
    launcher, *swept = hydra.job.env_set[_HANDOVER].split()
    return Sweep(Path(hydra.runtime.cwd, hydra.sweep.dir), tuple(swept), int(launcher))


def _inputs(config: DictConfig, overrides: Iterable[Override]) -> list[Place]:
    """What any job will read. The jobs would learn it too late, with the folder already marked."""
    choices = []
    for each in overrides:
        if not each.is_sweep_override():
            choices.append([str(each.input_line)])
        elif each.key_or_group.startswith(_NAMING_INPUTS) and each.is_choice_sweep():
            choices.append([f"{each.get_key_element()}={v}" for v in each.sweep_string_iterator()])
    inputs: list[Place] = []
    for chosen in product(*choices):
        with suppress(Exception):  # the sweeper or the job meets the same fault, and reports it
            job = GlobalHydra.instance().config_loader().load_sweep_config(config, list(chosen))
            sections = {k: job[k] for k in ("corpus", "representation")}
            inputs += inputs_of({k: OmegaConf.to_object(v) for k, v in sections.items()})
    return list(dict.fromkeys(inputs))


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
    keys = [key for key in sweep.swept if key != "seed"]
    runs = [
        ({key: job.overrides.get(key, "") for key in keys}, metrics | {"folder": job.folder})
        for job in jobs
        if not job.error and job.folder and (metrics := finished(Path(job.folder)))
    ]
    failed = {f"#{job.number} {job.describe(sweep.swept)}": job.error for job in jobs if job.error}
    comparison = Comparison(keys, runs, failed)
    keep_earlier = not runs and sweep_folder(sweep.folder).files()
    comparison.write(sweep.records.parent, say)
    if runs:
        sweep.hide_superseded([Path(metrics["folder"]) for _, metrics in runs])
        notes = dict.fromkeys(note for _, metrics in runs for note in metrics["notes"])
        for line in ("", *notes, ""):
            say(line)
        say_table(comparison.table())
        more = f"More tables are in {sweep.folder / 'summary.md'}"
        for line in ("", *comparison.verdicts(), *_wrong_directions(comparison.scores), more):
            say(line)
    if failed:
        say(f"error: {len(failed)} of {len(jobs)} jobs failed", sys.stderr)
        for name, cause in failed.items():
            say(f"  {name}: {cause}", sys.stderr)
        say(
            f"Add {_again(sweep)} to the same command to redo only these.",
            sys.stderr,
        )
    if keep_earlier:  # leaving the claim by an exception discards its draft
        raise SystemExit("No job finished, so the earlier summary is kept.")
    return 1 if failed else 0


def _again(sweep: Sweep) -> str:
    return shlex.quote(f"hydra.sweep.dir={sweep.folder}")


def _wrong_directions(scores: Iterable[str]) -> list[str]:
    wanted = {score: "minimize" if lower_is_better(score) else "maximize" for score in scores}
    return [
        f"the sweeper seeks the worst runs; for score={score}, add hydra.sweeper.direction={best}"
        for score, best in wanted.items()
        if SweepStart.direction and best not in str(SweepStart.direction)
    ]
