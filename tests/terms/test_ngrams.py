from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.terms import reference
from tests.terms.reference import rows
from torchtext_som.errors import UserError
from torchtext_som.terms import CharNgrams


def naive(texts, low, high):
    joined = ["_".join(reference.words(text)) for text in texts]
    sizes = range(low, high + 1)
    return [Counter(t[i : i + n] for n in sizes for i in range(len(t) - n + 1)) for t in joined]


def test_the_papers_example():
    (grams,) = rows(CharNgrams(5)(["the fisherman fish"]))
    assert len(grams) == 13
    assert {gram: count for gram, count in grams.items() if count > 1} == {"_fish": 2}


@settings(max_examples=150)
@given(reference.texts, st.integers(1, 16), st.integers(1, 16))
def test_any_text_and_range(texts, a, b):
    low, high = sorted((a, b))
    assert rows(CharNgrams([low, high])(texts)) == naive(texts, low, high)


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5, 16])
@pytest.mark.parametrize("letters", [253, 254, 255, 3000])
def test_large_alphabets(letters, n):
    texts = ["".join(chr(0xAC00 + i) for i in range(letters)), "가각간 가각간가"]
    assert rows(CharNgrams(n)(texts)) == naive(texts, n, n)


@pytest.mark.parametrize(("low", "high"), [(4, 4), (2, 5), (9, 10)])
def test_chunks_do_not_show(small_chunks, low, high):
    texts = reference.generated(30)
    assert rows(CharNgrams((low, high))(texts)) == naive(texts, low, high)


@pytest.mark.parametrize("n", [0, 17, 2.5, "4", [5, 2], [1, 2, 3], True])
def test_bad_lengths_are_refused(n):
    with pytest.raises(UserError, match="n must be"):
        CharNgrams(n)(["text"])
