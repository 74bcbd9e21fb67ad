"""The log is read back through TensorBoard's own server code."""

import io
import json
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from tensorboard.backend.event_processing.data_provider import MultiplexerDataProvider
from tensorboard.backend.event_processing.plugin_event_multiplexer import EventMultiplexer
from tensorboard.plugins.base_plugin import TBContext
from tensorboard.plugins.hparams.hparams_plugin import HParamsPlugin
from tensorboard.plugins.projector.projector_plugin import ProjectorPlugin
from tensorboard.plugins.scalar.scalars_plugin import ScalarsPlugin
from tensorboard.plugins.text.text_plugin import TextPlugin
from werkzeug.test import Client

from tests.report.views import HOSTILE, positions_of
from torchtext_som.report.board import Board


def events_of(folder):
    events = EventMultiplexer(tensor_size_guidance={"images": 0})
    return events.AddRunsFromDirectory(str(folder)).Reload()


def ask(folder, plugin, route, **query):
    provider = MultiplexerDataProvider(events_of(folder), str(folder))
    apps = plugin(TBContext(logdir=str(folder), data_provider=provider)).get_plugin_apps()
    response = Client(apps[route]).get(query_string=query)
    assert response.status_code == 200, response.text
    return response


def pictures_of(folder, tag):
    events = events_of(folder).Tensors(".", tag)
    files = [io.BytesIO(event.tensor_proto.string_val[2]) for event in events]
    return [np.asarray(Image.open(file).convert("RGB")) for file in files]


def table_of(folder, tag, markdown="true"):
    (entry,) = ask(folder, TextPlugin, "/text", run=".", tag=tag, markdown=markdown).json
    table = ElementTree.fromstring(entry["text"])
    assert {part.tag for part in table.iter()} <= {"table", "tbody", "tr", "td", "p"}
    return [["".join(cell.itertext()) for cell in row] for row in table.iter("tr")]


def test_curves_can_be_read_while_the_run_goes_on_and_end_with_the_final_score(tmp_path):
    def curve():
        points = ask(tmp_path, ScalarsPlugin, "/scalars", run=".", tag="error").json
        return [point[1:] for point in points]

    with Board(tmp_path) as board:
        board.scalars({"error": 0.5}, 1)
        board.scalars({"error": np.float32(0.25)}, 2)
        assert curve() == [[1, 0.5], [2, 0.25]]
        board.hparams({"seed": 0}, {"error": 0.125})
    assert curve()[-1] == [3, 0.125]


def test_a_sweep_of_different_models_shows_every_column(tmp_path):
    runs = {
        "som": ({"model": "som", "model.rows": 7, "n": [2, 5]}, {"nmi": 0.5, "seconds": {"a": 1}}),
        "svm": ({"model": "svm", "model.C": 0.5, "idf": True, "n": None}, {"accuracy": 0.75}),
    }
    for name, (params, metrics) in runs.items():
        with Board(tmp_path / name) as board:
            board.hparams(params, metrics)
    experiment = ask(tmp_path, HParamsPlugin, "/experiment", request="{}").json
    columns = {info["name"] for info in experiment["hparamInfos"]}
    assert columns == {"model", "model.rows", "model.C", "idf", "n"}
    assert {info["name"]["tag"] for info in experiment["metricInfos"]} == {"nmi", "accuracy"}
    request = json.dumps({"sliceSize": 9, "allowedStatuses": ["STATUS_SUCCESS"]})
    som, svm = ask(tmp_path, HParamsPlugin, "/session_groups", request=request).json[
        "sessionGroups"
    ]
    assert som["hparams"] == {"model": "som", "model.rows": 7, "n": "[2, 5]"}
    assert svm["hparams"] == {"model": "svm", "model.C": 0.5, "idf": True, "n": "null"}
    assert [metric["value"] for metric in svm["metricValues"]] == [0.75]


@pytest.mark.parametrize("markdown", ["true", "false"])
def test_text_stays_text(tmp_path, markdown):
    lines = [
        HOSTILE,
        "**a** __init__ `b` [c](d) ![e](f) \\*",
        "# x",
        "- x",
        "123. x",
        "---",
        "كتاب",
    ]
    with Board(tmp_path) as board:
        board.text("words", lines)
    assert table_of(tmp_path, "words", markdown) == [[" ".join(line.split())] for line in lines]


@pytest.mark.parametrize("hexagonal", [True, False])
@pytest.mark.parametrize(("rows", "cols"), [(1, 1), (1, 4), (3, 5), (5, 3), (128, 128)])
def test_each_node_is_drawn_at_its_position(tmp_path, rows, cols, hexagonal):
    positions = positions_of(rows, cols, hexagonal)
    values = np.arange(rows * cols) % 3
    with Board(tmp_path) as board:
        board.grid_image("map", positions, hexagonal, values, 0)
        board.grid_image("map", positions, hexagonal, values, 1, categorical=True)
    half = np.array([0.5, 3**-0.5 if hexagonal else 0.5])
    for step, picture in enumerate(pictures_of(tmp_path, "map")):
        share = (positions + half) / (positions.max(axis=0) + 2 * half)
        x, y = (share * picture.shape[1::-1]).astype(int).T
        colors = [np.unique(picture[y, x][values == value], axis=0) for value in set(values)]
        assert (
            len(np.unique(np.concatenate(colors), axis=0)) == sum(map(len, colors)) == len(colors)
        )
        assert step or (np.diff([int(color.sum()) for color in colors]) < 0).all()
    assert step == 1


@pytest.mark.parametrize("classes", [2, 90])
def test_the_confusion_matrix_has_true_classes_in_rows(tmp_path, classes):
    matrix = np.eye(classes, dtype=int)
    matrix[0, 1], matrix[1, 1] = 7, 0
    with Board(tmp_path) as board:
        board.confusion(matrix, ["<b>", "رياضة", *range(2, classes)])
    assert table_of(tmp_path, "commonest_mistakes")[1:] == [["<b>", "رياضة", "7"]]
    (picture,) = pictures_of(tmp_path, "confusion_matrix")
    if classes == 2:
        assert table_of(tmp_path, "confusion_table")[1:] == [
            ["0 <b>", "1", "7"],
            ["1 رياضة", "0", "0"],
        ]
    else:
        cell = len(picture) // classes
        assert picture[0, cell].sum() < picture[0, 0].sum() < picture[cell, 0].sum()


@pytest.mark.parametrize("width", [4, 900])
@pytest.mark.parametrize("columns", [["words"], ["words", "again"]])
def test_the_projector_has_one_row_a_node_and_keeps_their_angles(tmp_path, width, columns):
    texts = [HOSTILE, "", "a\rb\u2028c\x85d\ud800"]
    vectors = np.random.default_rng(0).random((3, width))
    with Board(tmp_path) as board:
        board.scalars({"error": 1}, 0)
        board.projector(vectors, dict.fromkeys(columns, texts))
    query = {"run": ".", "name": "codebook"}
    lines = ask(tmp_path, ProjectorPlugin, "/metadata", **query).text.splitlines()
    rows = [line.split("\t") for line in lines[len(columns) > 1 :]]
    assert rows == [[text] * len(columns) for text in (" ".join(HOSTILE.split()), "-", "a b c d")]
    served = ask(tmp_path, ProjectorPlugin, "/tensor", **query).data
    points = np.frombuffer(served, np.float32).reshape(3, -1)
    np.testing.assert_allclose(points @ points.T, vectors @ vectors.T, rtol=2e-3)


def test_reports_import_neither_torch_nor_hydra():
    modules = ", ".join(
        f"torchtext_som.report.{name}" for name in ("board", "html", "figure", "chart")
    )
    code = f"import sys, {modules}; sys.exit(bool({{'torch', 'hydra'}} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
