import pytest

from torchtext_som.corpus import Files
from torchtext_som.terms.language import guess_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The price of wheat rose in the spring", "english"),
        ("wheat corn barley", "english"),
        ("", "english"),
        ("Der Preis für den Weizen ist im Frühling gestiegen, und er wird auch bleiben", "german"),
        ("Le prix du blé a augmenté dans les villes et il est très élevé pour nous", "french"),
        ("ارتفع سعر القمح في الربيع إلى أعلى مستوى له منذ عام", "arabic"),
    ],
)
def test_sentences(text, language):
    assert guess_language([text]) == language


@pytest.mark.parametrize(
    ("file", "language"),
    [
        ("corpora/stackexchange20.jsonl.gz", "english"),
        ("wild/spam.csv", "english"),
        ("corpora/gnad_german.jsonl.gz", "german"),
        ("corpora/sib200_arabic.jsonl.gz", "arabic"),
        ("corpora/sanad_arabic.jsonl.gz", "arabic"),
    ],
)
def test_real_corpora(data, file, language):
    assert guess_language(next(Files(data / file).batches()).texts) == language
