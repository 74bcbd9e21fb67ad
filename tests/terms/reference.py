"""Plain, slow versions of the text code, and what the tests of it share."""

import unicodedata
from itertools import pairwise

import numpy as np
from hypothesis import strategies as st

from torchtext_som.support.cleaning import clean
from torchtext_som.terms.tokens import is_ideograph

# Characters that the tokeniser treats specially, and so must meet each other often.
TRICKY = "ab1 .!?,_-\n\0Zßéİ\u0301\u200f\u00a0،؟ـكکﻛَहि中。ΣﬁД\U0001f600"
texts = st.lists(st.text(TRICKY, max_size=30) | st.text(max_size=30), max_size=6)


def words(text):
    spaced = []
    # Cleaning runs between ASCII separators: whether Σ is final does not look beyond them.
    rough = "".join(c if not c.isascii() or c.isalnum() else " " for c in text)
    for character in clean(rough):
        if is_ideograph(character):
            spaced.append(f" {character} ")
        else:
            spaced.append(character if unicodedata.category(character)[0] in "LMN" else " ")
    return "".join(spaced).split()


def rows(counts):
    """Each document as {term: count}, having checked what `Counts` promises."""
    matrix = counts.matrix
    assert counts.terms == sorted(set(counts.terms))
    assert matrix.shape[1] == len(counts.terms)
    assert matrix.dtype == np.float32
    assert (matrix.data > 0).all()
    found = []
    for a, b in pairwise(matrix.indptr):
        assert (np.diff(matrix.indices[a:b]) > 0).all()
        terms = [counts.terms[i] for i in matrix.indices[a:b]]
        found.append(dict(zip(terms, matrix.data[a:b].tolist(), strict=True)))
    return found


def generated(documents, seed=0):
    """Texts of Zipf-distributed words, some empty."""
    rng = np.random.default_rng(seed)
    lengths = rng.integers(0, 40, documents)
    return [" ".join(f"w{n}" for n in rng.zipf(1.3, length) % 500) for length in lengths]
