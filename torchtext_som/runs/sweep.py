"""A sweep's jobs. They may run on other machines, so they report through files."""

import json
import os
import re
import traceback
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from torchtext_som.errors import UserError, explain
from torchtext_som.runs.folder import discard_if_empty, finished, sweep_folder
from torchtext_som.support.atomic import write_text
from torchtext_som.support.cache import digest
from torchtext_som.support.outputs import DRAFT
from torchtext_som.support.worker import Worker

_NAME_LENGTH, _DIGEST_LENGTH = 60, 8  # of a job's folder, which TensorBoard shows as its name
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
    reads_summary: bool = False

    def describe(self, keys: list[str]) -> str:
        return " ".join(f"{key}={self.overrides[key]}" for key in keys if key in self.overrides)


@dataclass(frozen=True)
class Sweep:
    """The sweep in `folder`, which the process that started it has claimed."""

    folder: Path

    @property
    def records(self) -> Path:
        return self.folder / DRAFT

    def begin(self, swept: list[str]) -> None:
        seed_last = sorted(swept, key="seed".__eq__)
        write_text(self.records / "swept", json.dumps(seed_last))

    @property
    def swept(self) -> list[str]:
        """The keys that were given several values."""
        return json.loads((self.records / "swept").read_bytes())

    def run(self, job: Job, config: dict[str, Any], choices: dict[str, str], worker: int) -> Job:
        """Do `job`, unless this sweep has already, and return it with its outcome."""
        record, swept = self.records / f"{digest(job.overrides)}.json", self.swept
        with FileLock(record.with_suffix(".lock")):
            if record.exists() and not (earlier := _read(record)).running:
                return replace(earlier, reused=not earlier.error)
            _write(record, replace(job, running=True))
            task = self.folder, swept, job, config, choices, worker, Path.cwd(), dict(os.environ)
            try:
                job = _worker.call(f"{__name__}:_work", *task)
            except UserError as death:
                job = replace(job, error=str(death))
            _write(record, job)
        return job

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
    write_text(record, json.dumps(asdict(job)))


def _work(
    sweep: Path,
    swept: list[str],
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
        settings = Settings(config, choices, swept)
        if settings.fingerprint is None:
            raise UserError("each job reads the corpus, so it cannot be piped in; name a file")
        try:
            sweep_folder(sweep).refuse_inputs(settings.inputs)
        except UserError as error:
            return replace(job, error=str(error), reads_summary=True)
        folder = Path(job.folder or _job_folder(sweep, swept, job, settings.digest))
        job = replace(job, folder=str(folder))
        metrics = None if settings.options.overwrite else finished(folder)
        reused = metrics is not None and metrics.get("settings") == settings.digest
        metrics = (metrics if reused else train(settings, folder, worker=worker)) or {}
        return replace(job, score=(metrics["score"], metrics[metrics["score"]]), reused=reused)
    except Exception as error:
        if (cause := explain(error)) is None:
            traceback.print_exc()
        return replace(job, error=cause or repr(error))
    finally:
        if job.folder:
            discard_if_empty(Path(job.folder))


def _job_folder(sweep: Path, swept: list[str], job: Job, settings: str) -> Path:
    """Named for what sets the job apart. The same settings and documents find it again."""
    given = [f"{k.rpartition('.')[2]}={Path(job.overrides.get(k, '')).name}" for k in swept]
    name = re.sub(r"[^\w=,.-]", "_", ",".join(given))[:_NAME_LENGTH] or "run"
    key = settings[:_DIGEST_LENGTH]
    return next(sweep.glob(f"*-{key}"), sweep / f"{name}-{key}")
