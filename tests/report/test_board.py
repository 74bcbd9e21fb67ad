"""The log is read back through TensorBoard's own server code."""

import io
import json
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image
from tensorboard.backend.event_processing.data_provider import MultiplexerDataProvider
from tensorboard.backend.event_processing.plugin_event_multiplexer import EventMultiplexer
from tensorboard.plugins.base_plugin import TBContext
from tensorboard.plugins.hparams.hparams_plugin import HParamsPlugin
from tensorboard.plugins.image.images_plugin import ImagesPlugin
from tensorboard.plugins.projector.projector_plugin import ProjectorPlugin
from tensorboard.plugins.scalar.scalars_plugin import ScalarsPlugin
from tensorboard.plugins.text.text_plugin import TextPlugin
from werkzeug.test import Client

from tests.report.views import HOSTILE, positions_of, view_of
from torchtext_som.report import pictures
from torchtext_som.report.board import Board, write_projector
from torchtext_som.report.colors import DISTANCE_RAMP, rgb
from torchtext_som.report.descriptions import DESCRIPTIONS
from torchtext_som.report.figure import map_svg
from torchtext_som.report.lattice import Lattice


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


def sorted_runs(folder, column):
    request = {"sliceSize": 9, "allowedStatuses": ["STATUS_UNKNOWN"]}
    request["colParams"] = [{"hparam": column, "order": "ORDER_ASC"}]
    found = ask(folder, HParamsPlugin, "/session_groups", request=json.dumps(request)).json
    return {run["name"]: run for run in found["sessionGroups"]}


def colors_of(picture, lattice):
    """The colour beside each cell's middle, where no number is written."""
    scale = 0.94 * picture.shape[1] / lattice.extent.max()
    corner = (picture.shape[1] - scale * lattice.extent[0]) / 2, 30
    x, y = ((lattice.positions - lattice.origin + (0.2, 0.1)) * scale + corner).astype(int).T
    return picture[y, x].astype(int)


@pytest.fixture
def written(monkeypatch):
    """The texts that `pictures` draws, each with its box in pixels from the bottom left."""
    texts, draw = {}, Text.draw

    def noting(text, renderer):
        if text.get_visible() and text.get_text():
            texts.setdefault(text.get_text(), []).append(text.get_window_extent(renderer))
        draw(text, renderer)

    monkeypatch.setattr(Text, "draw", noting)
    return texts


def test_curves_can_be_read_while_the_run_goes_on_and_gain_no_last_step(tmp_path):
    def curve():
        points = ask(tmp_path, ScalarsPlugin, "/scalars", run=".", tag="error").json
        return [point[1:] for point in points]

    with Board(tmp_path) as board:
        board.scalars({"error": 0.5}, 1)
        board.scalars({"error": np.float32(0.25)}, 2)
        assert curve() == [[1, 0.5], [2, 0.25]]
        board.results({"error": 0.25, "other": 3})
        board.hparams({"seed": 0}, "error", 0.25)
    assert curve() == [[1, 0.5], [2, 0.25]]
    assert sorted_runs(tmp_path, "seed")["."]["hparams"] == {"seed": 0, "* error": 0.25}


def test_known_tags_are_described(tmp_path):
    with Board(tmp_path) as board:
        board.scalars({"node_entropy": 0.5, "unknown": 1}, 0)
        board.confusion(np.eye(2, dtype=int), "ab")
    for plugin, tag in ((ScalarsPlugin, "node_entropy"), (ImagesPlugin, "confusion_matrix")):
        assert DESCRIPTIONS[tag] in ask(tmp_path, plugin, "/tags").json["."][tag]["description"]
    assert ask(tmp_path, ScalarsPlugin, "/tags").json["."]["unknown"]["description"] == ""
    about = events_of(tmp_path).SummaryMetadata(".", "commonest_mistakes")
    assert about.summary_description == DESCRIPTIONS["commonest_mistakes"]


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
@pytest.mark.parametrize(("rows", "cols"), [(1, 1), (1, 4), (3, 5), (5, 3), (32, 32)])
def test_each_node_is_drawn_at_its_position_on_one_scale(tmp_path, rows, cols, hexagonal):
    lattice = Lattice(positions_of(rows, cols, hexagonal), hexagonal)
    values = np.arange(rows * cols) % 3
    with Board(tmp_path) as board:
        board.u_matrices(lattice, {1: values / 2, 5: values * 0.0, 9: values * 0.0 + 1})
    mixed, low, high = (colors_of(each, lattice) for each in pictures_of(tmp_path, "u_matrix"))
    stops = rgb(DISTANCE_RAMP)[::2]
    for colors, expected in ((mixed, stops[values]), (low, stops[0]), (high, stops[2])):
        assert np.abs(colors - expected).max() <= 4  # within one of the scale's shades
    assert [event.step for event in events_of(tmp_path).Tensors(".", "u_matrix")] == [1, 5, 9]


def test_the_u_matrix_has_a_scale(written):
    pictures.u_matrices(Lattice(positions_of(1, 3, False), False), {3: [0.08, np.nan, 0.62]})
    assert {"0.2", "0.4", "0.6", "Epoch 3: mean distance to adjacent nodes"} <= written.keys()


def test_topics_keep_the_figures_colours_and_empty_nodes_are_blank(tmp_path):
    view = view_of([(0, "x")])
    early = np.array([1, -1, -1, 1] * 3)
    with Board(tmp_path) as board:
        board.topics(view.lattice, {1: view.node_topics, 2: early}, ["a", "b"], view.node_topics)
    rects = ElementTree.fromstring(map_svg(view)).findall(".//{*}rect[@rx='3']")
    colors = rgb([*(swatch.get("fill") for swatch in rects), "#ffffff"])
    first, second = (colors_of(each, view.lattice) for each in pictures_of(tmp_path, "topics"))
    assert first.tolist() == colors[view.node_topics].tolist()
    assert second.tolist() == colors[early].tolist()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("count", [1, 150])
def test_the_key_names_every_topic_in_any_script(written, caplog, count):
    names = [r"$\nothing$ 体育", "رياضة", *(f"topic{i}, more words" for i in range(2, 150))][:count]
    topics, lattice = np.arange(225) % count, Lattice(positions_of(15, 15, True), True)
    (png,) = pictures.topics(lattice, {1: topics}, names, topics)
    width = Image.open(io.BytesIO(png)).width
    lowest = min(written[str(topic)][0].y0 for topic in range(count))
    for topic, name in enumerate(names):
        (box,) = written[f"{topic} {name}"]
        assert 0 < box.x0 < box.x1 < width and 0 < box.y0 < box.y1 < lowest
    assert not caplog.records


@pytest.mark.parametrize("classes", [2, 52, 120])
def test_the_confusion_picture_names_each_row_and_column(written, classes):
    matrix = np.eye(classes, dtype=int)
    matrix[0, 1], matrix[1, 1] = 7, 0
    pictures.confusion(matrix, [f"c{i}" for i in range(classes)])
    columns, rows = zip(*(written[f"c{i}"][-2:] for i in range(classes)), strict=True)
    assert all(a.y0 >= b.y1 for a, b in pairwise(rows))
    assert all(a.x1 <= b.x0 for a, b in pairwise(columns))
    if classes == 2:  # the mistake stands in the first row and the second column
        x, y = written["7"][-1].get_points().mean(0)
        assert rows[0].containsy(y) and columns[1].containsx(x)


def test_classes_that_differ_only_at_their_end_are_told_apart(written):
    names = ["comp.sys.ibm.pc.hardware.new", "comp.sys.ibm.pc.hardware.old"]
    pictures.confusion(np.eye(2, dtype=int), names)
    assert written.keys() >= set(names)


def test_the_confusion_tables_have_true_classes_in_rows(tmp_path):
    with Board(tmp_path) as board:
        board.confusion(np.array([[1, 7], [0, 0]]), ["<b>", "رياضة"])
    assert table_of(tmp_path, "commonest_mistakes")[1:] == [["<b>", "رياضة", "7"]]
    assert table_of(tmp_path, "confusion_table")[1:] == [["<b>", "1", "7"], ["رياضة", "0", "0"]]


@pytest.mark.parametrize("width", [4, 900])
def test_the_projector_has_one_row_a_node_and_keeps_their_angles(tmp_path, width):
    columns = ["words", "again"]
    texts = [HOSTILE, "", "a\rb\u2028c\x85d\ud800"]
    vectors = np.random.default_rng(0).random((3, width))
    with Board(tmp_path) as board:
        board.scalars({"error": 1}, 0)
        write_projector(tmp_path, vectors, dict.fromkeys(columns, texts))
    query = {"run": ".", "name": "codebook"}
    lines = ask(tmp_path, ProjectorPlugin, "/metadata", **query).text.splitlines()
    rows = [line.split("\t") for line in lines[1:]]
    assert rows == [[text] * len(columns) for text in (" ".join(HOSTILE.split()), "-", "a b c d")]
    served = ask(tmp_path, ProjectorPlugin, "/tensor", **query).data
    points = np.frombuffer(served, np.float32).reshape(3, -1)
    np.testing.assert_allclose(points @ points.T, vectors @ vectors.T, rtol=2e-3)
