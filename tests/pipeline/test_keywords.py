import numpy as np
import pytest

from tests.samples import THEMES, themed_texts
from torchtext_som.pipeline import keywords
from torchtext_som.pipeline.keywords import NodeWords
from torchtext_som.terms import Words


def described(texts, nodes, size=None, language="english"):
    counts, nodes = Words(language=language)(texts), np.array(nodes)
    return NodeWords.of(counts, nodes, size or nodes.max() + 1), counts, nodes


def test_documents_are_counted_not_occurrences(monkeypatch):
    monkeypatch.setattr(keywords, "_CHUNK", 2)
    words, *_ = described(["oil oil gas", "oil", "corn", "gas corn"], [0, 0, 2, -1], 4)
    assert words.words == ["corn", "gas", "oil"] and words.hits.tolist() == [2, 0, 1, 0]
    assert words.matrix.toarray().tolist() == [[0, 1, 2], [0, 0, 0], [1, 0, 0], [0, 0, 0]]
    assert words.keywords() == [["oil", "gas"], [], ["corn"], []]


def test_keywords_are_neither_common_to_all_nor_rare():
    texts, _ = themed_texts(120)
    texts[0] += " zebra" * 50
    words, *_ = described(texts, np.arange(120) % 6)
    for found, theme in zip(words.keywords(np.arange(6) % 3), THEMES.values(), strict=True):
        assert len(found) == 10 and set(found) <= set(theme.split())


def test_a_single_topic_is_described_by_its_frequent_words():
    words, *_ = described(["oil gas", "oil", "oil gas tanker"], [0, 0, 1])
    assert words.keywords(np.array([0, 0])) == [["oil", "gas", "tanker"]]


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("english", "company companies"),
        ("english", "box boxes"),
        ("german", "bank banken"),
        ("arabic", "فريق الفريق والفريق"),
        ("other", "الإصلاح الاصلاح"),
    ],
)
def test_forms_of_one_word_appear_once(language, forms):
    words, *_ = described([f"{forms} zinc", "other"], [0, 1], language=language)
    assert len(words.keywords()[0]) == 2 and "zinc" in words.keywords()[0]


def test_representatives_are_typical_and_neither_tiny_nor_copies():
    typical = "oil gas crude barrel tanker"
    texts = ["oil", typical, typical, "oil gas diesel petrol well rig", "poem rhyme verse oil"]
    words, counts, nodes = described([*texts, "corn wheat", ""], [0, 0, 1, 1, 1, 2, -1])
    topics = np.array([0, 0, 1])
    assert words.representatives(counts, nodes, topics, 2) == [[1, 3], [5]]


def test_documents_without_words_still_have_a_representative():
    words, counts, nodes = described(["1", "2"], [0, 0])
    assert words.keywords() == [[]]
    assert words.representatives(counts, nodes, np.array([0])) == [[0]]
