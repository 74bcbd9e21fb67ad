"""A figure has one name and one value, in TensorBoard, metrics.json and summary.csv."""

import json
from pathlib import Path

import numpy as np
import pytest
from tensorboard.plugins.hparams.hparams_plugin import HParamsPlugin

from tests.outputs import curves, metrics, rows
from tests.report.test_board import ask, pictures_of, sorted_runs
from tests.samples import themed_texts
from torchtext_som.report import painter
from torchtext_som.report.descriptions import DESCRIPTIONS


@pytest.fixture(autouse=True)
def noisy_labels(workplace):
    texts, labels = themed_texts()
    labels[:12] = np.roll(labels[:12], 1).tolist()
    records = ({"text": text, "label": label} for text, label in zip(texts, labels, strict=True))
    Path("docs.jsonl").write_text("\n".join(map(json.dumps, records)))


@pytest.mark.parametrize(
    ("arguments", "tags", "steps"),
    [
        ("model.epochs=7", "quantization_error f_measure node_f_measure node_entropy", range(1, 8)),
        ("model.epochs=9 model.refine=false", "f_measure entropy nmi", [1, 5, 9]),
        ("model.epochs=1 model.topics=1", "f_measure quantization_error", [1]),
        ("model.epochs=7 corpus.label=null", "neighbours_kept", [7]),
        ("model=som_classifier model.epochs=7", "macro_f1 accuracy", [1, 2, 3, 4, 6, 7]),
        ("model=nb", "macro_f1 micro_f1 accuracy", [1]),
        ("model=svm evaluation.folds=3", "macro_f1 micro_f1 accuracy", [0]),
    ],
)
def test_curves_end_at_the_files_figures(train, arguments, tags, steps):
    train(*arguments.split())
    logged, found = curves(), metrics()
    for tag in tags.split():
        assert [step for step, _ in logged[tag]] == list(steps)
    for tag in logged.keys() & found.keys():
        assert logged[tag][-1] == (steps[-1], pytest.approx(found[tag], rel=1e-6))
    assert all(tag.rpartition("/")[2] in DESCRIPTIONS for tag in logged)


def test_the_first_folds_curves_have_their_own_names(train):
    train("model=svm", "evaluation.folds=3")
    logged = curves()
    assert logged["training_fold_1/macro_f1"][-1][0] == logged["training_fold_1/gap"][-1][0] > 1


def test_a_mixed_sweep_opens_on_what_differs_and_sorts_as_its_summary(train):
    train("-m", "model=som,som_classifier", "model.rows=auto,4", "model.epochs=3")
    names = sorted(path.parent.name.rpartition("-")[0] for path in Path().glob("sweep/*/model"))
    assert names == [f"model={m},rows={r}" for m in ("som", "som_classifier") for r in (4, "auto")]
    experiment = ask("sweep", HParamsPlugin, "/experiment", request="{}").json
    columns = [info["name"] for info in experiment["hparamInfos"]]
    assert {"model", "model.rows"} <= set(columns[:5]) and {"* nmi", "* macro_f1"} <= set(columns)
    runs = {column: sorted_runs("sweep", column) for column in columns}["model.rows"]
    assert [run["hparams"]["model.rows"] for run in runs.values()] == ["4", "4", "auto", "auto"]
    for row in rows("sweep/summary.csv"):
        run = runs[Path(row["folder"]).name]
        shown = {value["name"]["tag"]: value["value"] for value in run["metricValues"]}
        shared = [name for name in shown if row.get(name)]
        assert len(shared) >= 3 and run["hparams"]["model.epochs"] == 3
        assert [shown[name] for name in shared] == pytest.approx([float(row[n]) for n in shared])


def test_only_what_was_swept_differs(train):
    train("-m", "model=som,nb", "seed=0,1")
    experiment = ask("sweep", HParamsPlugin, "/experiment", request="{}").json
    differing = {info["name"] for info in experiment["hparamInfos"] if info.get("differs")}
    assert {name for name in differing if name[0] != "*"} == {"model", "seed"}


@pytest.fixture
def new_painter():
    """The painter takes the environment that it starts in."""
    painter.paint("get_ready").exception()
    painter._worker.close()


def test_pictures_are_drawn_whatever_the_backend(train, monkeypatch, new_painter):
    monkeypatch.setenv("MPLBACKEND", "foo")
    train("model=nb")
    assert len(pictures_of("run", "confusion_matrix")) == 1


def test_results_outlast_the_painter(train, monkeypatch):
    call = painter._worker.call
    monkeypatch.setattr(painter._worker, "call", lambda *arguments: call("os:_exit", 3))
    train("model=nb")
    assert "Could not draw confusion_matrix: a worker process stopped" in metrics()["notes"][-1]
    assert "Could not draw summary.svg" in train("-m", "model=nb").out
    assert len(rows("sweep/summary.csv")) == 1
