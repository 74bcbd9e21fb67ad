"""Words and stems."""

from collections import Counter

import pytest
from nltk.stem.snowball import SnowballStemmer

from tests.terms.reference import generated, rows
from torchtext_som.errors import UserError
from torchtext_som.terms import Stems, Words
from torchtext_som.terms.stopwords import LANGUAGE, SNOWBALL_LANGUAGES, stop_list


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"cat": 2, "b52": 1, "猫": 1}),
        ({"numbers": True}, {"cat": 2, "b52": 1, "猫": 1, "42": 1}),
        ({"min_length": 1}, {"cat": 2, "b52": 1, "猫": 1, "x": 1}),
        ({"stop_words": None}, {"cat": 2, "b52": 1, "猫": 1, "the": 1}),
        ({"stop_words": ["CAT"]}, {"b52": 1, "猫": 1, "the": 1}),
    ],
)
def test_filters(options, expected):
    assert rows(Words(**options)(["The cat, x Cat 42 B52 猫"])) == [expected]


def test_counts_over_many_chunks(small_chunks):
    texts = generated(80)
    assert rows(Words()(texts)) == [Counter(text.split()) for text in texts]


def test_more_rows_and_terms_than_a_32_bit_key_holds():
    counts = Words()([f"w{i:05} w{i:05}" for i in range(70_000)])
    assert counts.matrix.nnz == 70_000
    assert (counts.matrix.diagonal() == 2).all()


def test_arabic_folds_hamza_after_dropping_stop_words():
    assert rows(Words(language="arabic")(["في الإسلام الاسلام", ""])) == [{"الاسلام": 2}, {}]


def test_every_language_has_stop_words():
    languages = LANGUAGE.wanted.removeprefix("one of ").split(", ")
    assert [name for name in languages if not stop_list("auto", name)] == ["other"]


def test_a_stop_word_file_is_saved_as_its_words(tmp_path):
    path = tmp_path / "stop.txt"
    path.write_text("Dog\ncat\n")
    params = Words(stop_words=path).portable_params()
    path.unlink()
    assert rows(Words(**params)(["the cat dog"])) == [{"the": 1}]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("english", "the running runs of generously", {"run": 2, "generous": 1}),
        ("german", "die Häuser und das Haus", {"haus": 2}),
        ("russian", "книги и книгами", {"книг": 2}),
    ],
)
def test_stems(language, text, expected):
    assert rows(Stems(language=language)([text])) == [expected]


@pytest.mark.parametrize("language", SNOWBALL_LANGUAGES)
def test_every_stemmer_takes_any_script(language):
    texts = ["", "y ß é ı 中 हिन्दी كتاب книга covid 19"]
    empty, row = rows(Stems(language=language, stop_words=None, min_length=1)(texts))
    assert (empty, sum(row.values())) == ({}, 9)


def test_an_arabic_stem_does_not_depend_on_the_word_before():
    words = ["أدق", "أدنو", "تركه", "تركوا", "تنتظر", "تنجو"]
    alone = [SnowballStemmer("arabic").stem(word) for word in words]
    assert rows(Stems(language="arabic", stop_words=None)(words)) == [{s: 1} for s in alone]


def test_a_language_without_a_stemmer():
    with pytest.raises(UserError, match=r"Snowball stemmer.*not 'hindi'"):
        Stems(language="hindi")(["text"])
