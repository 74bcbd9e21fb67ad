from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

from tests.terms import reference
from torchtext_som.errors import UserError
from torchtext_som.support.arrays import concatenate, even_spans
from torchtext_som.terms import tokenize


def split(texts, level="documents"):
    tokens = tokenize(texts)
    assert tokens.words == sorted(set(tokens.words))
    return [[tokens.words[i] for i in tokens.ids[a:b]] for a, b in pairwise(getattr(tokens, level))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("كَتَبَ الوَلَدُ", "كتب الولد"),
        ("re\u0301sume\u0301", "résumé"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("كتـــاب", "كتاب"),
        ("ﻛﺘﺎﺏ", "كتاب"),
        ("\u200fكتاب\u200e \u202bكتاب\u202c", "كتاب كتاب"),
        ("کتاب عربی", "كتاب عربي"),
        ("ٱلْكِتَٰبُ", "الكتب"),
        ("فيروس COVID-19، و٣", "فيروس covid 19 و٣"),
        ("قلم،كتاب؛باب", "قلم كتاب باب"),
        ("ΟΔΟΣ.ΟΔΟΣ! οδος", "οδος οδος οδος"),
        ("", ""),
        ("a", "a"),
        ("2024", "2024"),
        ("中文text", "中 文 text"),
        ("hy\u00adphen ﬁne İstanbul", "hyphen fine istanbul"),
        ("lone\ud800surrogate\0nul", "lone surrogate nul"),
    ],
)
def test_words(text, expected):
    assert split([text]) == [expected.split()]


@settings(max_examples=300)
@given(reference.texts)
def test_any_text_splits_as_the_plain_version_does(texts):
    assert split(texts) == [reference.words(text) for text in texts]


def test_every_letter_that_skips_cleaning_is_clean():
    texts = [f"a{chr(code)}ب" for code in range(0x700)]
    assert split(texts) == [reference.words(text) for text in texts]


@given(reference.texts)
def test_sentences_cover_the_documents(texts):
    tokens = tokenize(texts)
    assert (np.diff(tokens.sentences) > 0).all()
    assert set(tokens.documents) <= set(tokens.sentences)
    assert tokens.sentences[-1] == len(tokens.ids)


def test_sentences_end_at_marks_but_not_inside_a_number():
    found = split(["One 3.5 two. Three! ", "", "من؟ أنا … four"], "sentences")
    assert found == [["one", "3", "5", "two"], ["three"], ["من"], ["أنا"], ["four"]]


def test_batches_do_not_show(small_chunks):
    texts = [*reference.generated(60), *[""] * 20, "中文" * 200, "É. " * 80]
    assert split(iter(texts)) == [reference.words(text) for text in texts]


def test_a_later_batch_may_hold_no_word(small_chunks):
    assert split(["a"] * 7 + ["", "?"]) == [["a"]] * 7 + [[], []]


def test_a_piece_that_cleaning_empties_ends_no_sentence():
    assert split(["a. b \u200f c"], "sentences") == [["a"], ["b", "c"]]


def test_missing_values_are_empty_documents():
    assert split([None, float("nan"), pd.NA, np.str_("a")]) == [[], [], [], ["a"]]


@pytest.mark.parametrize("texts", ["one text", b"bytes", pd.DataFrame({"a": ["b"]}), [1], [["a"]]])
def test_other_input_is_refused(texts):
    with pytest.raises(UserError, match=r"list or a column|must be strings"):
        tokenize(texts)


@pytest.mark.parametrize(("size", "expected"), [(200, [120]), (100, [60, 60]), (50, [30] * 4)])
def test_even_spans_keep_two_cores_busy(monkeypatch, size, expected):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    lengths = [b - a for a, b in even_spans(np.arange(121), size)]
    assert sum(lengths) == 120
    assert lengths == pytest.approx(expected, abs=3)


@pytest.mark.parametrize("room", [0, 7, 1000])
def test_concatenate_whatever_the_room(room):
    parts = [np.arange(n) for n in (0, 3, 0, 5, 40, 1)]
    (whole,) = concatenate(([part] for part in parts), [room])
    np.testing.assert_array_equal(whole, np.concatenate(parts))
