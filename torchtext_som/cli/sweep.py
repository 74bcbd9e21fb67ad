"""A sweep's bookkeeping. Jobs may run on other machines, so they report through files."""

import json
import re
import shutil
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.experimental.callback import Callback
from omegaconf import DictConfig

from torchtext_som.cli.console import say, say_table
from torchtext_som.corpus.sources import OUTPUT_MARK
from torchtext_som.errors import UserError
from torchtext_som.report.tables import printable
from torchtext_som.runs.comparison import Comparison
from torchtext_som.runs.folder import finished
from torchtext_som.runs.settings import Settings
from torchtext_som.support.atomic import write_text

_RECORDS = ".jobs"


class SweepStart(Callback):
    """Only learns the sweep's folder, since Hydra turns a callback's errors into warnings."""

    folder: ClassVar[Path | None] = None

    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        SweepStart.folder = Path(config.hydra.sweep.dir)
        shutil.rmtree(SweepStart.folder / _RECORDS, ignore_errors=True)
        SweepStart.folder.mkdir(parents=True, exist_ok=True)
        (SweepStart.folder / OUTPUT_MARK).touch()


def records_folder() -> Path:
    """Where the current job reports, even if `hydra.job.chdir` has moved it."""
    hydra = HydraConfig.get()
    return Path(hydra.runtime.cwd, hydra.sweep.dir, _RECORDS)


@dataclass
class Job:
    number: int
    overrides: dict[str, str]
    folder: str | None = None
    reused: bool = False
    score: tuple[str, float] | None = None
    error: str | None = None

    @classmethod
    def current(cls) -> Self:
        hydra = HydraConfig.get()
        parsed = OverridesParser.create().parse_overrides(list(hydra.overrides.task))
        values = {override.key_or_group: str(override.value()) for override in parsed}
        return cls(int(hydra.job.num), values)

    def folder_in(self, sweep: Path, settings: Settings) -> Path:
        """The same for the same settings and documents, whatever else the sweep holds."""
        key = settings.digest[:10]
        given = [
            f"{name.rpartition('.')[2]}={Path(value).name}"
            for name, value in self.overrides.items()
            if name not in ("corpus", "experiment")
        ]
        name = re.sub(r"[^\w=,.-]", "_", ",".join(given))[-100:].lstrip(".") or "run"
        return next(sweep.glob(f"*-{key}"), sweep / f"{name}-{key}")

    def describe(self, keys: Any = None) -> str:
        return " ".join(f"{k}={v}" for k, v in self.overrides.items() if keys is None or k in keys)

    def report(self) -> None:
        path = records_folder() / f"{self.number}.json"
        write_text(path, json.dumps(asdict(self)))
        outcome = "{} {:.3f}".format(*self.score) if self.score else "failed"
        name = Path(self.folder).name if self.folder else self.describe()
        say(f"#{self.number} {name}: {outcome}{' (finished earlier)' * self.reused}")


def conclude(folder: Path) -> int:
    """Show and write the comparison, list the failures, and return the exit status."""
    records = (folder / _RECORDS).glob("[0-9]*.json")
    jobs = sorted(
        (Job(**json.loads(path.read_bytes())) for path in records), key=lambda j: j.number
    )
    if not jobs:
        raise UserError(f"no job reported to {folder}; the jobs' machines must share that folder")
    keys = dict.fromkeys(key for job in jobs for key in job.overrides)
    swept = [key for key in keys if len({job.overrides.get(key) for job in jobs}) > 1]
    runs = [
        (
            {key: job.overrides.get(key, "") for key in swept if key != "seed"},
            metrics | {"folder": job.folder},
        )
        for job in jobs
        if not job.error and job.folder and (metrics := finished(Path(job.folder)))
    ]
    if runs:
        comparison = Comparison(runs)
        comparison.write(folder)
        notes = dict.fromkeys(note for _, metrics in runs for note in metrics["notes"])
        for line in ("", *notes, ""):
            say(line)
        say_table(comparison.table())
        say()
        for line in (*comparison.verdicts(), f"More tables are in {folder / 'summary.md'}"):
            say(line)
    failed = [job for job in jobs if job.error]
    if failed:
        print(f"error: {len(failed)} of {len(jobs)} jobs failed", file=sys.stderr)
        for job in failed:
            print(printable(f"  #{job.number} {job.describe(swept)}: {job.error}"), file=sys.stderr)
        again = f"Add hydra.sweep.dir={folder} to the same command to redo only these."
        print(printable(again), file=sys.stderr)
    return 1 if failed else 0
