import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from tests.terms.reference import generated
from torchtext_som import Vectorizer
from torchtext_som.errors import NotFittedError, UserError
from torchtext_som.terms import CharNgrams, Fuzzy, Stems, WordNetConcepts, Words

TEXTS = ["wheat corn harvest", "oil gas price", "corn wheat farm", "gas oil barrel"]


@pytest.mark.parametrize("limits", [{}, {"min_df": 3, "max_df": 0.3}, {"min_df": 0.05}])
@pytest.mark.parametrize(
    ("terms", "options"),
    [(Words(), {}), (CharNgrams([2, 4]), {"analyzer": "char", "ngram_range": (2, 4)})],
)
def test_equals_scikit_learn(small_chunks, terms, options, limits):
    train, test = generated(60), generated(10, seed=1)
    ours, theirs = (
        Vectorizer(terms, **limits),
        TfidfVectorizer(sublinear_tf=True, **options, **limits),
    )
    results = ours.fit_transform(train), ours.transform(test)
    expected = theirs.fit_transform(train), theirs.transform(test)
    columns = [theirs.vocabulary_[term.replace("_", " ")] for term in ours.terms_]
    assert len(columns) == len(theirs.vocabulary_)
    for X, Y in zip(results, expected, strict=True):
        assert isinstance(X, sparse.csr_matrix)
        assert X.has_canonical_format
        np.testing.assert_allclose(X.toarray(), Y[:, columns].toarray(), rtol=1e-5)


def test_equals_scikit_learn_on_real_text(news):
    theirs = TfidfVectorizer(sublinear_tf=True, token_pattern=r"[^\W_]{2,}")
    X = Vectorizer(Words(stop_words=None, numbers=True)).fit_transform(news)
    assert abs(X - theirs.fit_transform(news)).max() < 1e-6


def test_the_cap_breaks_ties_by_term():
    texts = [" ".join(f"w{i:03}" for i in reversed(range(300))), "w299"]
    assert Vectorizer(max_features=5).fit(texts).terms_ == ["w000", "w001", "w002", "w003", "w299"]


def test_unknown_words_and_empty_input_give_empty_rows():
    vectorizer = Vectorizer().fit(TEXTS)
    assert vectorizer.transform(["zebra", "", "oil"]).getnnz(1).tolist() == [0, 0, 1]
    assert vectorizer.transform([]).shape == (0, 8)


def test_a_slice_of_counts_learns_only_its_own_terms():
    counts = Words()(TEXTS)
    vectorizer = Vectorizer().fit(counts[np.array([0, 2])])
    assert vectorizer.terms_ == ["corn", "farm", "harvest", "wheat"]
    assert vectorizer.select(["corn oil corn"]).toarray().tolist() == [[2, 0, 0, 0]]


def test_refitting_forgets_the_old_vocabulary():
    vectorizer = Vectorizer().fit(TEXTS)
    vectorizer.transform(TEXTS)
    assert vectorizer.fit(["oil"]).transform(["oil corn"]).toarray().tolist() == [[1]]


@pytest.mark.parametrize("terms", [Words(), Stems(), CharNgrams(3), WordNetConcepts(), Fuzzy()])
def test_copies_agree(terms):
    fitted = Vectorizer(terms).fit(TEXTS)
    loaded = Vectorizer(type(terms)(**terms.portable_params()))
    loaded.load_state_dict(fitted.state_dict())
    for copy in (loaded, clone(fitted).fit(TEXTS), pickle.loads(pickle.dumps(fitted))):
        assert (copy.transform(TEXTS) != fitted.transform(TEXTS)).nnz == 0


def test_an_unseen_inflection_finds_its_term():
    assert Vectorizer(WordNetConcepts()).fit(["car"]).transform(["automobiles"]).nnz == 1


def test_grid_search_over_a_pandas_column():
    texts, labels = pd.Series(TEXTS, index=[9, 7, 5, 3]), ["farm", "fuel"] * 2
    pipeline = make_pipeline(Vectorizer(CharNgrams()), MultinomialNB())
    grid = {"vectorizer__terms__n": [12, 3], "vectorizer__weighting": ["counts", "tfc"]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(texts, labels)
    assert search.best_params_["vectorizer__terms__n"] == 3
    assert search.predict(pd.Series(["wheat", "oil"])).tolist() == ["farm", "fuel"]


@pytest.mark.parametrize(
    ("options", "texts", "message"),
    [
        ({}, [], "no terms in 0 documents"),
        ({}, ["the", ""], "no terms in 2 documents"),
        ({"min_df": 3}, TEXTS, "lower min_df"),
        ({"max_df": 1.5}, TEXTS, "max_df must be"),
        ({"weighting": "bm25"}, TEXTS, "weighting must be one of"),
        ({"terms": "words"}, TEXTS, "terms must be a representation"),
        ({"terms": Words}, TEXTS, "terms must be a representation"),
    ],
)
def test_mistakes(options, texts, message):
    with pytest.raises(UserError, match=message):
        Vectorizer(**options).fit(texts)


def test_not_fitted():
    with pytest.raises(NotFittedError):
        Vectorizer().transform(TEXTS)


def test_nothing_heavy_is_imported():
    script = """
import sys
from torchtext_som import Vectorizer, terms
for kind in terms.Words, terms.CharNgrams, terms.WordNetConcepts:
    Vectorizer(kind()).fit(["wheat é", "oil"]).transform(["oil"])
terms.Stems().check_options()
print(*{"torch", "nltk", "pandas", "sklearn"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
