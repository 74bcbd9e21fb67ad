"""A sweep's jobs. They may run on other machines, so they report through files."""

import json
import os
import re
import time
import traceback
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock

from torchtext_som.errors import UserError, explain
from torchtext_som.runs.folder import discard_if_empty, finished, run_folder
from torchtext_som.support.atomic import write_text
from torchtext_som.support.cache import digest
from torchtext_som.support.outputs import DRAFT, LOCK
from torchtext_som.support.worker import Worker

_NAME_LENGTH, _DIGEST_LENGTH = 60, 8  # of a job's folder, which TensorBoard shows as its name
_WATCH_SECONDS = 0.2  # between two looks at whether the launcher lives
_DYING_SECONDS = 2  # a killed process keeps its locks until its memory is freed
# Jobs run there, so that one which is killed, as for lack of memory, takes no other with it.
_worker = Worker()


@dataclass(frozen=True)
class Job:
    number: int
    overrides: dict[str, str]
    folder: str | None = None
    score: tuple[str, float] | None = None
    error: str | None = None
    running: bool = False
    reused: bool = False

    def describe(self, keys: tuple[str, ...]) -> str:
        return " ".join(f"{key}={self.overrides[key]}" for key in keys if key in self.overrides)


@dataclass(frozen=True)
class Sweep:
    """The sweep in `folder`, which the process `launcher` has claimed. `swept` are the keys that
    were given several values."""

    folder: Path
    swept: tuple[str, ...]
    launcher: int

    @property
    def records(self) -> Path:
        """Goes with the launcher's claim. A cluster's jobs may outlive that, and run unrecorded."""
        return self.folder / DRAFT / str(self.launcher)

    def run(self, job: Job, config: dict[str, Any], choices: dict[str, str], worker: int) -> Job:
        """Do `job`, unless this sweep has already, and return it with its outcome."""
        record = self.records / f"{digest(job.overrides)}.json"
        with FileLock(record.with_suffix(".lock")) if self.records.exists() else nullcontext():
            if record.exists() and not (earlier := _read(record)).running:
                return replace(earlier, reused=not earlier.error)
            _write(record, replace(job, running=True))
            task = self, job, config, choices, worker, Path.cwd(), dict(os.environ)
            try:
                job = _worker.call(f"{__name__}:_work", *task)
            except UserError as death:
                job = replace(job, error=str(death))
            _write(record, job)
        return job

    def end_with_launcher(self) -> None:
        """For a child of the launcher. Its own worker then cleans up and ends too."""
        while os.getppid() == self.launcher:
            time.sleep(_WATCH_SECONDS)
        os._exit(1)

    def tidy(self) -> None:
        """Clear what killed jobs left, as joblib's are when it is interrupted."""
        _worker.close()
        deadline = time.monotonic() + _DYING_SECONDS
        for lock in list(self.folder.glob(f"*/{LOCK}")):
            run_folder(lock.parent).tidy(max(deadline - time.monotonic(), 0))
            discard_if_empty(lock.parent)

    def hide_superseded(self, latest: list[Path]) -> None:
        """Take out of TensorBoard the runs that have the options of one of the `latest`, but older
        documents or code. Their rows in HParams could not be told from the new ones."""
        others = {path.parent for path in self.folder.glob("*/config.yaml")} - set(latest)
        current = dict(map(_origin, latest)) if others else {}
        for folder in (folder for folder in others if run_folder(folder).intact()):
            options, settings = _origin(folder)
            if current.get(options, settings) != settings:
                for log in folder.glob("events.out.tfevents.*"):
                    log.rename(log.with_name(log.name.replace("tfevents", "superseded")))

    def settle(self) -> list[Job]:
        """Wait for the jobs that are running, and return all that have started."""
        _worker.close()
        jobs = []
        for record in self.records.glob("*.json"):
            with FileLock(record.with_suffix(".lock")):
                if (job := _read(record)).running:
                    job = replace(job, running=False, error="its launcher's process was killed")
                    _write(record, job)
            jobs.append(job)
        return sorted(jobs, key=lambda job: job.number)


def _read(record: Path) -> Job:
    return Job(**json.loads(record.read_bytes()))


def _write(record: Path, job: Job) -> None:
    if record.parent.exists():
        write_text(record, json.dumps(asdict(job)))


def _origin(run: Path) -> tuple[str, str | None]:
    """Digests of a run's options, and of those with its documents and code."""
    options = yaml.safe_load((run / "config.yaml").read_bytes()) | {"overwrite": None}
    return digest(options), (finished(run) or {}).get("settings")


def _work(
    sweep: Sweep,
    job: Job,
    config: dict[str, Any],
    choices: dict[str, str],
    worker: int,
    working_folder: Path,
    environment: dict[str, str],
) -> Job:
    from torchtext_som.runs.settings import Settings
    from torchtext_som.runs.training import train

    os.chdir(working_folder)
    os.environ.update(environment)
    try:
        settings = Settings(config, choices, sweep.swept)
        if settings.fingerprint is None:
            raise UserError("each job reads the corpus, so it cannot be piped in; name a file")
        folder = Path(job.folder or _job_folder(sweep, job, settings.digest))
        job, metrics = replace(job, folder=str(folder)), finished(folder) or {}
        same = metrics.get("settings") == settings.digest
        if not (reused := same and not settings.options.overwrite and run_folder(folder).intact()):
            settings.options.overwrite |= same
            metrics = train(settings, folder, worker=worker, option="hydra.sweep.dir") or {}
        return replace(job, score=(metrics["score"], metrics[metrics["score"]]), reused=reused)
    except Exception as error:
        if (cause := explain(error)) is None:
            traceback.print_exc()
        return replace(job, error=cause or repr(error))
    finally:
        if job.folder:
            discard_if_empty(Path(job.folder))


def _job_folder(sweep: Sweep, job: Job, settings: str) -> Path:
    """Named for what sets the job apart. The same settings and documents find it again."""
    given = [f"{k.rpartition('.')[2]}={Path(job.overrides.get(k, '')).name}" for k in sweep.swept]
    name = re.sub(r"[^\w=,.-]", "_", ",".join(given))[:_NAME_LENGTH] or "run"
    key = settings[:_DIGEST_LENGTH]
    return next(sweep.folder.glob(f"*-{key}"), sweep.folder / f"{name}-{key}")
