import os
import subprocess
import sys
from pathlib import Path
from statistics import mean, stdev

import pytest
from hydra import compose, initialize_config_module
from hydra.core.hydra_config import HydraConfig

from tests.outputs import TRAIN, column, metrics, rows
from tests.samples import write_corpus
from torchtext_som.cli import job, keys, placement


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


def test_failures_are_seen_when_hydra_changes_the_folder(train):
    paths = f"corpus.path={Path('docs.jsonl').resolve()},missing"
    assert "1 of 2 jobs failed" in train("-m", paths, "hydra.job.chdir=true", status=1).err


def test_the_best_runs_folder_is_named(train):
    printed = train("-m", "model.rows=1,4", "model.topics=auto")
    (best,) = [row["folder"] for row in rows("sweep/summary.csv") if row["best"] == "True"]
    assert "rows=4" in best and best in printed.out and metrics(best)["rows"] == 4


def test_errors_in_different_units_are_not_ranked(train):
    train("-m", "corpus.label=null", "metric=euclidean,sqeuclidean")
    assert column("sweep/summary.csv", "best") == ["False", "False"]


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


def test_workers_of_a_sweep_are_numbered_in_turn(monkeypatch):
    keys.register()
    with initialize_config_module("torchtext_som.conf", version_base="1.3"):
        overrides = ["hydra/launcher=joblib", "hydra.sweep.dir=sweep"]
        config = compose("config", overrides, return_hydra_config=True)
    monkeypatch.setattr(HydraConfig, "get", lambda: config.hydra)
    alive, gpus = [], []
    for _ in range(4):
        placement.worker_slot.cache_clear()  # as in a new process
        gpus.append(placement.worker_number())
        alive.append(placement.worker_slot(placement.records_folder()))
    assert gpus == [0, 1, 2, 3]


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
