import base64
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

from tests.report.views import HOSTILE, data_of, hostile_view, large_view, view_of
from torchtext_som.report.figure import map_svg
from torchtext_som.report.html import NOTEBOOK_BYTES, map_page, notebook_frame


def tags_of(page):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page)
    return tags


def counts_of(postings, column):
    starts, entries = (
        np.frombuffer(base64.b64decode(postings[key]), "<u4") for key in ("starts", "entries")
    )
    found = entries[starts[column] : starts[column + 1]].tolist()
    return dict(divmod(entry, 2 ** postings["countBits"]) for entry in found)


def test_hostile_text_adds_no_element_and_comes_back_whole():
    page = map_page(hostile_view())
    page.encode()
    assert tags_of(page) == tags_of(map_page(view_of([(0, "plain")])))
    assert data_of(page)["documents"][1][3:] == [HOSTILE, [HOSTILE], HOSTILE]


def test_the_notebook_frame_holds_the_page_in_a_sandbox():
    ((tag, attributes),) = tags_of(notebook_frame(hostile_view()))
    assert tag == "iframe"
    assert attributes["srcdoc"] == map_page(hostile_view(), NOTEBOOK_BYTES)
    assert "allow-same-origin" not in attributes["sandbox"]


def test_empty_and_unlabelled_documents_are_counted_where_they_belong():
    labels = [("a", "b"), ("a",), (), ("b",)]
    data = data_of(map_page(view_of([(1, "x"), (1, "x y"), (2, "y"), (-1, "")], labels=labels)))
    assert (data["total"], data["hits"][:3], data["topics"]["sizes"]) == (4, [0, 2, 1], [2, 1])
    assert [row[3] for row in data["documents"]] == ["d1", "d2", "d0"]
    assert (data["labels"]["sizes"], data["labels"]["ofNode"][:3]) == ([2, 1], [-1, 0, -1])
    assert counts_of(data["index"]["nodes"], data["index"]["words"].index("y")) == {1: 1, 2: 1}


def test_a_shared_map_holds_no_text_no_rare_word_and_no_single_documents_words():
    placed = [(0, "wheat harvest")] * 4 + [(0, "wheat zebedee"), (5, "wheat 0771234")]
    view = view_of(placed, excerpts=None, topic_keywords=[["zebedee", "wheat"], ["harvest"]])
    for shared in (map_page(view), map_svg(view)):
        assert "wheat" in shared
        assert not any(word in shared for word in ("harvest", "zebedee", "0771234"))
    data = data_of(map_page(view))
    assert (data["keywords"][0], data["keywords"][5]) == (["wheat"], [])
    assert counts_of(data["index"]["nodes"], 0) == {0: 5}


@pytest.fixture(scope="module")
def crowded():
    return large_view(20_000, 16, vocabulary=20_000, entries=300_000)


def test_a_sample_has_the_most_typical_documents_of_every_node(crowded):
    page = map_page(crowded, 2_000_000)
    assert 1_900_000 < len(page.encode()) <= 2_000_000
    listed = np.zeros(len(crowded.nodes), bool)
    listed[[row[0] for row in data_of(page)["documents"]]] = True
    assert np.ptp(np.bincount(crowded.nodes[listed], minlength=256)) <= 1
    for node in range(256):
        here = crowded.nodes == node
        assert crowded.distances[here & listed].max() < crowded.distances[here & ~listed].min()


def test_excerpts_get_shorter_before_a_node_goes_without_one():
    view = large_view(20_000, 60, vocabulary=5_000, entries=10_000)
    rows = data_of(map_page(view, 2_000_000))["documents"]
    assert {row[1] for row in rows} == set(view.nodes)


def test_a_map_of_only_empty_documents_has_a_page():
    assert data_of(map_page(view_of([(-1, "")])))["documents"] == []


@pytest.mark.parametrize("words", [1, 3000])
def test_a_map_that_fits_is_not_cut(words):
    data = data_of(map_page(view_of([(0, " ".join(map(str, range(words))))] * 2)))
    assert len(data["documents"]) == 2
    assert (len(data["index"]["words"]), data["index"]["nodes"]["wholeUpTo"]) == (words, None)


def test_a_cut_index_keeps_a_common_words_strongest_nodes_and_all_of_a_rare_words(crowded):
    index = data_of(map_page(crowded, 2_000_000))["index"]
    assert counts_of(index["nodes"], index["words"].index("needle")) == {77: 40}
    kept = counts_of(index["nodes"], 0)
    counts = crowded.node_words[:, [crowded.words.index(index["words"][0])]].toarray().ravel()
    assert index["nodes"]["wholeUpTo"] < len(kept) < 256
    assert list(kept.values()) == counts[list(kept)].tolist() == sorted(counts)[::-1][: len(kept)]


def test_huge_ids_labels_and_keywords_cannot_break_the_size_limit(crowded):
    long = "<" * 3000
    view = replace(
        crowded,
        ids=[long] * 20_000,
        labels=[(f"{i}{long[:100]}",) for i in range(20_000)],
        node_keywords=[[long] * 50] * 256,
        topic_keywords=[[long] * 50] * 100,
    )
    page = map_page(view, NOTEBOOK_BYTES)
    assert len(page.encode()) <= NOTEBOOK_BYTES
    assert data_of(page)["documents"]
