import contextlib
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean, stdev

import pytest
from hydra import compose, initialize_config_module

from tests.outputs import TRAIN, column, metrics, rows
from tests.samples import write_corpus
from torchtext_som.cli import job, keys
from torchtext_som.runs.folder import run_folder


def finished(folder="sweep"):
    return {path.parent: path.stat().st_mtime_ns for path in Path(folder).glob("*/metrics.json")}


def test_a_row_per_configuration_with_mean_and_spread(train):
    printed = train(
        "-m", "model.rows=1,4", "seed=0,1,2", "model.init=sample", "score=quantization_error"
    )
    small, large = rows("sweep/summary.csv")
    errors = [m["quantization_error"] for m in map(metrics, finished()) if m["rows"] == 4]
    assert (small["model.rows"], small["runs"], small["best"], large["best"]) == (
        "1",
        "3",
        "False",
        "True",
    )
    assert float(large["quantization_error"]) == pytest.approx(mean(errors))
    assert float(large["quantization_error_std"]) == pytest.approx(stdev(errors))
    shown = f"{mean(errors):.3f} ± {stdev(errors):.3f}"
    assert shown in printed.out and shown in Path("sweep/summary.md").read_text()
    assert Path("sweep/summary.svg").read_text().count("model.rows=") >= 2


def test_failures_are_listed_and_a_second_run_redoes_only_what_is_missing(train):
    arguments = "-m", "model=nb", "corpus.path=docs.jsonl,later.jsonl", "seed=0,1"
    for _ in range(2):
        before, errors = finished(), train(*arguments, status=1).err
        assert "2 of 4 jobs failed" in errors and errors.count("corpus.path=later.jsonl") == 2
    assert len(before) == 2 and finished() == before
    write_corpus(Path("later.jsonl"), seed=5)
    train(*arguments)
    assert len(finished()) == 4 and finished().items() > before.items()
    write_corpus(Path("later.jsonl"), seed=6)
    train(*arguments)
    assert len(finished()) == 6
    logged = {log.parent for log in Path("sweep").glob("*/*tfevents*")}
    assert len(logged) == 4 and len(list(Path("sweep").glob("*/*superseded*"))) == 2
    assert {Path(f).name for f in column("sweep/summary.csv", "folder")} < {f.name for f in logged}


def test_a_job_is_reused_only_if_its_files_are_intact(train):
    arguments = "-m", "model=nb", "seed=0,1,2"
    train(*arguments)
    lacking, changed, _ = sorted(finished())
    (lacking / "model/weights.safetensors").unlink()
    (changed / "classes.csv").write_text("mine")
    printed = train(*arguments, status=1)
    assert printed.out.count("finished earlier") == 1 and "1 of 3 jobs failed" in printed.err
    assert "classes.csv has been changed; move it, or set another hydra.sweep.dir" in printed.err
    assert (lacking / "model/weights.safetensors").exists()
    (changed / "classes.csv").unlink()
    with run_folder(changed).claim():
        assert "set another hydra.sweep.dir" in train(*arguments, status=1).err
    assert train(*arguments).out.count("finished earlier") == 2


def test_swept_values_show_as_they_are_typed(train):
    train("-m", "model=nb", "vocabulary.max_features=null,50", "report.text=choice(false)")
    assert column("sweep/summary.csv", "vocabulary.max_features") == ["null", "50"]
    assert column("sweep/summary.csv", "report.text") == ["false"] * 2


def test_failures_are_seen_when_hydra_changes_the_folder(train):
    paths = f"corpus.path={Path('docs.jsonl').resolve()},missing"
    assert "1 of 2 jobs failed" in train("-m", paths, "hydra.job.chdir=true", status=1).err


def test_the_best_runs_folder_is_named(train):
    printed = train("-m", "model.rows=1,4", "model.topics=auto")
    (best,) = [row["folder"] for row in rows("sweep/summary.csv") if row["best"] == "True"]
    assert "rows=4" in best and best in printed.out and metrics(best)["rows"] == 4


@pytest.mark.parametrize(
    "swept",
    ["metric=euclidean,sqeuclidean", "vocabulary.max_features=5,1000", "reduction.components=2,9"],
)
def test_errors_in_different_spaces_are_not_ranked(train, swept):
    printed = train("-m", "score=quantization_error", swept)
    assert column("sweep/summary.csv", "best") == ["False", "False"]
    assert "No row is best" in printed.out


def test_topographic_errors_of_different_grids_are_not_ranked(train):
    printed = train("-m", "score=topographic_error", "model.topology=rectangular,hexagonal")
    assert "No row is best" in printed.out


def test_without_labels_the_map_that_keeps_neighbours_is_best(train):
    train("-m", "corpus.label=null", "vocabulary.max_features=2,100000", "reduction.components=1,9")
    assert column("sweep/summary.csv", "best") == ["False", "False", "False", "True"]


def test_scores_on_other_documents_are_ranked_apart(train):
    write_corpus(Path("other.jsonl"), 30, seed=1)
    train("-m", "corpus.path=choice(docs.jsonl, other.jsonl)", "model.rows=1,4")
    assert column("sweep/summary.csv", "corpus.path") == ["docs.jsonl"] * 2 + ["other.jsonl"] * 2
    assert column("sweep/summary.csv", "best") == ["False", "True"] * 2


def test_a_map_that_leaves_documents_out_is_not_ranked(train):
    with Path("docs.jsonl").open("a") as file:
        file.writelines(f'{{"text": "rare{i}", "label": "farm"}}\n' for i in range(30))
    printed = train("-m", "vocabulary.min_df=2,1", "model.topics=3")
    assert column("sweep/summary.csv", "best") == ["False", "True"]
    assert "min_df=2 is not ranked: it places only 75%" in printed.out


def test_maps_and_classifiers_each_have_a_best(train):
    train("-m", "model=som,svm")
    assert column("sweep/summary.csv", "best") == ["True", "True"]


def test_the_task_returns_its_score(train, monkeypatch):
    returned, task = [], job.task
    monkeypatch.setattr(job, "task", lambda config: returned.append(task(config)))
    train("-m", "score=topographic_error")
    assert returned == [metrics(*finished())["topographic_error"]]


@pytest.mark.parametrize(
    "launcher",
    [
        ["hydra/launcher=joblib", "hydra.launcher.n_jobs=2"],
        ["hydra/launcher=submitit_local"],
    ],
    ids=["joblib", "submitit"],
)
def test_launchers_give_the_results_of_one_process(train, launcher):
    arguments = ["-m", "corpus=files", "corpus.path=docs.jsonl", "device=cpu", "model.rows=2,3"]
    train(*arguments)
    run = [sys.executable, TRAIN, *arguments, *launcher, "hydra.sweep.dir=parallel"]
    subprocess.run(run, check=True, env=os.environ | {"TORCHTEXT_SOM_CACHE": "cold"})
    errors = (column(f"{name}/summary.csv", "quantization_error") for name in ("sweep", "parallel"))
    assert list(map(float, next(errors))) == pytest.approx(list(map(float, next(errors))), rel=1e-3)


def test_the_slurm_preset_composes():
    keys.register()
    with initialize_config_module("torchtext_som.conf", version_base="1.3"):
        config = compose("config", ["hydra/launcher=slurm"], return_hydra_config=True)
    assert config.hydra.launcher._target_.endswith("SlurmLauncher")
    assert config.hydra.launcher.gres == "gpu:1"


def test_live_workers_of_a_sweep_have_different_numbers(tmp_path):
    alive = [job.worker_slot.__wrapped__(tmp_path) for _ in range(3)]
    alive.pop(1)[1].release()
    assert [slot for slot, _ in alive] + [job.worker_slot(tmp_path)[0]] == [0, 2, 1]


FRAGILE = """
import os, signal, time, torch
from torchtext_som.terms import Words

class Fragile(Words):
    def count(self, tokens):
        if self.min_length == 3:
            raise RuntimeError("a fault")
        if self.min_length == 4:
            os.kill(os.getpid(), signal.SIGKILL)
        if self.min_length == 5:
            torch.empty(2**55)
        if self.min_length == 6:
            os.kill(os.getppid(), signal.SIGKILL)
            time.sleep(60)
        return super().count(tokens)
"""
LAUNCHERS = {
    "basic": "",
    "joblib": "hydra/launcher=joblib hydra.launcher.n_jobs=2",
    "submitit": "hydra/launcher=submitit_local",
    "optuna": "hydra/sweeper=optuna hydra/sweeper/sampler=grid hydra.sweeper.direction=maximize",
}


def fragile_sweep(launcher, lengths):
    Path("fragile.py").write_text(FRAGILE)
    arguments = (
        "-m corpus=files corpus.path=docs.jsonl device=cpu model=nb hydra.sweep.dir=sweep "
        f"representation._target_=fragile.Fragile representation.min_length={lengths}"
    )
    run = [sys.executable, TRAIN, *arguments.split(), *LAUNCHERS[launcher].split()]
    done = subprocess.run(run, capture_output=True, text=True, timeout=300)
    assert done.returncode == 1, done.stderr
    return done.stderr


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_a_sweep_outlasts_jobs_that_raise_are_killed_or_run_out_of_memory(launcher):
    errors = fragile_sweep(launcher, "3,4,5,2")
    assert column("sweep/summary.csv", "representation.min_length") == ["2"]
    assert "3 of 4 jobs failed" in errors and errors.count("Traceback") <= 1
    for length, cause in {3: "a fault", 4: "SIGKILL", 5: "out of memory"}.items():
        assert re.search(f"min_length={length}: .*{cause}", errors)
    assert "SIGKILL" in Path("sweep/summary.md").read_text()
    if launcher == "optuna":
        assert "min_length: 2" in Path("sweep/optimization_results.yaml").read_text()


@pytest.mark.parametrize("launcher", ["joblib", "submitit"])
def test_a_sweep_outlasts_the_death_of_a_launchers_process(launcher):
    errors = fragile_sweep(launcher, "6,1,7,2")
    assert "min_length=6: its launcher's process was killed" in errors
    assert "Traceback" not in errors and "2" in column(
        "sweep/summary.csv", "representation.min_length"
    )


WAITING = """
import os, time
from pathlib import Path
from torchtext_som.terms import Words

class Waiting(Words):
    def count(self, tokens):
        Path(f"started-{os.getpid()}-{os.getppid()}").touch()
        while not Path("go").exists():
            time.sleep(0.1)
        return super().count(tokens)
"""


def eventually(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def started():
    """The processes of the jobs that have started."""
    return [pid for path in Path().glob("started-*") for pid in path.name.split("-")[1:]]


def all_ended():
    states = subprocess.run(["ps", "-o", "stat=", *started()], capture_output=True).stdout.split()
    return all(state.startswith(b"Z") for state in states)


@pytest.fixture
def waiting_sweep():
    """Starts a sweep whose two jobs wait until the file `go` exists."""
    Path("waiting.py").write_text(WAITING)
    arguments = (
        "-m corpus=files corpus.path=docs.jsonl device=cpu model=nb hydra.sweep.dir=sweep "
        "representation._target_=waiting.Waiting representation.min_length=2,3"
    )
    launchers = []

    def start(more):
        run = [sys.executable, TRAIN, *arguments.split(), *more]
        environment = os.environ | {"TORCHTEXT_SOM_CACHE": "cold"}
        launchers.append(subprocess.Popen(run, env=environment, start_new_session=True))
        return launchers[0]

    yield start
    with contextlib.suppress(ProcessLookupError):
        os.killpg(launchers[0].pid, signal.SIGKILL)
    launchers[0].wait()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL], ids=lambda stop: stop.name)
def test_joblibs_jobs_end_with_their_launcher_and_leave_nothing(waiting_sweep, stop):
    launcher = waiting_sweep(LAUNCHERS["joblib"].split())
    eventually(lambda: len(started()) == 4)
    launcher.send_signal(stop)
    launcher.wait(60)
    eventually(all_ended)
    assert not list(Path("sweep").glob("min_length*"))
    assert Path("sweep").exists() == (stop == signal.SIGKILL)  # the next sweep there clears that


def test_submitted_jobs_go_on_without_their_launcher(waiting_sweep):
    queue = "mkdir first || until test -e go; do sleep 0.1; done"  # one job starts, and one waits
    launcher = waiting_sweep(
        ["hydra/launcher=submitit_local", f"+hydra.launcher.setup=['{queue}']"]
    )
    eventually(started)
    launcher.terminate()
    assert launcher.wait(60) == 128 + signal.SIGTERM
    Path("go").touch()
    eventually(lambda: len(finished()) == 2 and all_ended())
    assert sorted(run.name[:12] for run in finished()) == ["min_length=2", "min_length=3"]
    assert not list(Path("sweep").rglob(".torchtext-som.*"))


def test_a_sweep_whose_jobs_all_fail_still_has_a_summary(train):
    train("-m", "vocabulary.min_df=998,999", status=1)
    assert rows("sweep/summary.csv") == [] and "lower min" in Path("sweep/summary.md").read_text()


@pytest.mark.parametrize(
    ("experiment", "fewer", "cells", "heading"),
    [
        (
            "reuters_som",
            ["corpus=files", "corpus.path=docs.jsonl", "model.epochs=2"],
            20,
            "f_measure by metric",
        ),
        ("arabic_stemmers", ["evaluation.repeats=1"], 10, "macro_f1 by model"),
        ("arabic_fuzzy", ["evaluation.fraction=0.5,1.0"], 12, "f1 by class"),
    ],
)
def test_experiments_give_their_papers_tables(command, experiment, fewer, cells, heading):
    command("train", "-m", f"experiment={experiment}", *fewer, "hydra.sweep.dir=sweep")
    assert len(rows("sweep/summary.csv")) == cells
    assert f"## {heading}" in Path("sweep/summary.md").read_text()
