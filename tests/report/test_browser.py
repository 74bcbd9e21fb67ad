"""map.html in headless Chromium, used as a reader would use it."""

import csv
import io

import numpy as np
import pytest
from PIL import Image

from tests.report.views import HOSTILE, hostile_view, large_view, view_of
from torchtext_som.report.html import map_page, notebook_frame

pytestmark = pytest.mark.browser

PLACED = [
    (0, "Wheat and corn prices"),
    (0, "wheat harvest"),
    (1, "Résumé of the ﬁeld"),
    (3, "oil prices"),
    (4, "الإسلام دين"),
    (5, "وبالاسلام کتاب"),
    (6, "oilfield gas"),
    (7, "हिन्दी 北京大学"),
    (-1, ""),
]


def picture_of(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return np.asarray(Image.open(io.BytesIO(page.locator("#map").screenshot())).convert("RGB"))


def places_of(page, view):
    """Where each node is in the canvas, judging by the outline of what is drawn."""
    y, x = np.nonzero(picture_of(page).min(axis=2) < 200)
    share = (view.positions - view.lattice.origin) / view.lattice.extent
    return (share * [np.ptp(x), np.ptp(y)] + [x.min(), y.min()]).astype(int)


def click(page, place, **options):
    page.click("#map", position={"x": int(place[0]), "y": int(place[1])}, **options)


def heading(page):
    return page.inner_text("#panel h2")


def export(page, what):
    with page.expect_download() as waiting:
        page.locator("button", has_text="Export").filter(has_text=what).click()
    with waiting.value.path().open(encoding="utf-8-sig", newline="") as file:
        return waiting.value.suggested_filename, list(csv.DictReader(file))


def matches(page, query):
    page.fill("#search", query)
    page.press("#search", "Enter")
    if "No node matches" in page.inner_text("#panel"):
        return []
    return [int(row["node"]) for row in export(page, "node")[1]]


@pytest.mark.parametrize("hexagonal", [True, False])
@pytest.mark.parametrize(("rows", "cols"), [(1, 1), (1, 3), (3, 1), (3, 2)])
def test_a_click_opens_the_node_under_it(show, rows, cols, hexagonal):
    view = view_of([(node, f"text {node}") for node in range(rows * cols)], rows, cols, hexagonal)
    page = show(view)
    for node, place in enumerate(places_of(page, view)):
        click(page, place)
        assert heading(page) == f"Node {node}"
        assert page.locator(".excerpt").all_inner_texts() == [f"text {node}"]


def test_each_view_shows_its_own_quantity(show):
    view = view_of(PLACED)
    page = show(view)
    assert "9 documents · 1 empty" in page.inner_text("#summary")
    page.uncheck("#captions")
    x, y = places_of(page, view).T

    def lightness(name):
        page.check(f"[value='{name}']")
        return picture_of(page)[y, x].sum(axis=1).astype(int)

    assert (np.diff(lightness("U-matrix")) < 0).all()
    density = lightness("Density")
    assert density[0] < density[1] == density[3] < density[2]
    for name in ("Labels", "Topics"):
        fills = lightness(name)
        assert fills[0] == fills[5] != fills[3] == fills[6]
    page.fill("#search", "prices")
    page.get_by_text("2 nodes lit up").first.wait_for()
    assert np.flatnonzero(picture_of(page)[y, x].sum(axis=1) < 600).tolist() == [0, 3]
    assert page.locator("mark").all_inner_texts() == ["prices", "prices"]
    assert show(view_of(PLACED, labels=[()] * 9)).locator("#views input").count() == 3


def test_search_reads_queries_as_the_words_were_cleaned(show):
    page = show(view_of(PLACED, excerpts=[""] * 9, node_keywords=[[]] * 12))  # the index alone
    expected = {
        "WHEAT": [0],
        "oil prices": [3],
        "oil": [3, 6],
        '"oil"': [3],
        "re\u0301sume\u0301 field": [1],
        "إِسْلَام": [4, 5],
        "\u200fﻛﺘـــﺎﺏ": [5],
        "d3": [3],
        "(.*) nothing": [],
    }
    assert {query: matches(page, query) for query in expected} == expected


def test_search_finds_words_that_only_the_excerpts_hold(show):
    page = show(view_of(PLACED))
    assert matches(page, "हिन्दी") == matches(page, "大学") == [7]


def test_hostile_text_shows_literally_and_exports_as_text(show):
    page = show(hostile_view())
    page.press("#map", "Enter")
    assert page.text_content("h1") == page.title() == " ".join(HOSTILE.split())
    assert page.locator(".excerpt").last.text_content() == HOSTILE
    rows = export(page, "document")[1]
    assert [(row["id"], row["label"]) for row in rows] == [(HOSTILE, HOSTILE), ("'=1+1", "-1")]
    assert matches(page, "</script><b>x") == [6]
    page.check("[value=Labels]")
    assert page.locator("img").count() == 0
    assert page.evaluate("window.ran") is None


def test_arabic_runs_right_to_left_beside_english(show):
    page = show(view_of([(6, "الإسلام دين."), (6, "plain.")]))
    page.press("#map", "Enter")
    directions = "all => all.map(one => getComputedStyle(one).direction)"
    assert page.locator(".excerpt").evaluate_all(directions) == ["ltr", "rtl"]


def test_everything_works_from_the_keyboard(show):
    page = show(view_of(PLACED))

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        return heading(page)

    assert press("Tab", "Tab", "Tab", "ArrowUp", "ArrowUp", "ArrowRight", "Enter") == "Node 3"
    assert "oil" in page.text_content("#spoken")
    assert press("Shift+ArrowDown", "Shift+ArrowLeft") == "Selection"
    assert [row["id"] for row in export(page, "document")[1]] == ["d3", "d6", "d7"]
    page.focus("#map")
    assert press("Escape", "4") == "Known labels"
    assert press("1", *["Tab"] * 6, "Enter") == "Topic 0"
    assert press("/", *"gas", "Enter") == "Nodes with gas"
    assert press("Escape") == "Search: gas"
    assert press("Escape") == "Topics"


def test_the_cursor_crosses_the_edge_of_a_torus(show):
    page = show(view_of(PLACED, hexagonal=False, toroidal=True))
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.press("#map", key)
    assert heading(page) == "Node 4"


def test_zoom_pan_and_painting_a_selection(show):
    view = view_of(PLACED, 12, 12)
    page = show(view)
    whole, places = picture_of(page), places_of(page, view)
    box = page.locator("#map").bounding_box()

    def drag(start, end):
        page.mouse.move(*(places[start] + [box["x"], box["y"]]))
        page.mouse.down()
        page.mouse.move(*(places[end] + [box["x"], box["y"]]), steps=2)
        page.mouse.up()

    drag(40, 42)
    assert heading(page) == "Topics"
    click(page, places[42])
    assert heading(page) == "Node 40"
    page.mouse.wheel(0, -400)
    picture_of(page)
    click(page, places[42])
    assert heading(page) == "Node 40"
    click(page, places[44])
    assert heading(page) == "Node 41"
    page.click(".back")
    page.click("#zoom-fit")
    assert (picture_of(page) == whole).all()
    page.keyboard.down("Shift")
    drag(24, 29)
    assert [int(row["node"]) for row in export(page, "node")[1]] == [*range(24, 30)]


def test_a_narrow_touch_screen_needs_no_sideways_scrolling(show):
    view = view_of([(6, "w" * 500)], title="t" * 300, ids=["i" * 300])
    page = show(view, width=320, has_touch=True)
    x, y = places_of(page, view)[6].tolist()
    page.tap("#map", position={"x": x, "y": y})
    assert heading(page) == "Node 6"
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.locator("#map").bounding_box()["width"] == 320


def test_a_shared_map_says_so_and_exports_no_text(show):
    page = show(view_of([(6, "wheat")] * 5 + [(6, "zebedee")], excerpts=None))
    assert "left out" in page.inner_text("#notice")
    assert (matches(page, "zebedee"), matches(page, "wheat")) == ([], [6])
    assert "excerpt" not in export(page, "document")[1][0]


def test_the_map_works_in_a_notebooks_frame(show):
    frame = show("<meta charset=utf-8>" + notebook_frame(view_of(PLACED))).frame_locator("iframe")
    frame.locator("#map").press("Enter")
    assert frame.locator(".excerpt").inner_text() == "oilfield gas"


@pytest.mark.parametrize("side", [40, 128])
def test_a_quarter_of_a_million_documents(show, side):
    view = large_view(250_000, side)
    text = map_page(view)
    assert len(text.encode()) < 10_000_000
    page = show(text)
    assert "sample" in page.inner_text("#notice")
    assert matches(page, "needle") == [77]
    page.press("#search", "Escape")
    page.press("#search", "Escape")
    page.locator(".group").first.click()
    assert f"{view.topic_sizes.max():,} documents" in page.inner_text("#panel")
    assert export(page, "document")[0] == "documents-sample.csv"
