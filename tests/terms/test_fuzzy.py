import json

import numpy as np
import pandas as pd
import pytest

from tests.terms.reference import rows
from torchtext_som.errors import UserError
from torchtext_som.terms import Fuzzy

DEGREES = [0.5, 0.9, 0.4, 0.7, 1, 0.7, 0.6, 1]
TABLE_I = [(f"desc{i + 1}", f"rep{i // 4 + 1}", degree) for i, degree in enumerate(DEGREES)]
DOCUMENTS = ["desc1 desc5", "desc2 desc2 desc3 desc6", "desc4 desc7 desc7 desc7 desc8"]
TABLE_II = [[0.5, 2.2, 0.7], [1, 0.7, 2.8]]


def ftf(text, *table, **options):
    return pytest.approx(rows(Fuzzy(*table, **options)([text]))[0])


def test_the_papers_tables():
    counts = Fuzzy(TABLE_I)(DOCUMENTS)
    assert counts.terms == ["rep1", "rep2"]
    np.testing.assert_allclose(counts.matrix.toarray().T, TABLE_II, rtol=1e-6)


@pytest.mark.parametrize(
    ("name", "header", "separator", "encoding"),
    [
        ("t.csv", "word,representative,R\n", ",", "utf-8-sig"),
        ("t.csv", "", ",", "utf-8"),
        ("t.csv", "word;representative;ℜ\n", ";", "utf-16"),
        ("t.tsv", "", "\t", "utf-8"),
        ("t.txt", "", ",", "utf-8"),
    ],
)
def test_a_file_is_saved_as_its_rows(tmp_path, name, header, separator, encoding):
    path = tmp_path / name
    path.write_text(header + "\n".join(separator.join(map(str, r)) for r in TABLE_I), encoding)
    saved = json.dumps(Fuzzy(path).portable_params())
    path.unlink()
    counts = Fuzzy(**json.loads(saved))(DOCUMENTS)
    np.testing.assert_allclose(counts.matrix.toarray().T, TABLE_II, rtol=1e-6)


def test_a_parquet_file(tmp_path):
    pd.DataFrame(TABLE_I, columns=["word", "stem", "R"]).to_parquet(tmp_path / "t.parquet")
    assert Fuzzy(tmp_path / "t.parquet").portable_params() == Fuzzy(TABLE_I).portable_params()


def test_unlisted_words():
    table = [("cars", "Car", "0,5"), ("noise", "car", 0)]
    assert ftf("car cars noise bus", table) == {"car": 1.5, "bus": 1}
    assert ftf("car cars noise bus", table, unlisted="drop") == {"car": 0.5}


def test_a_listed_word_passes_the_filters_and_can_have_two_representatives():
    table = [("IT", "computing", 0.8), ("it", "computing", 0.3), ("it", "work", 0.2)]
    assert ftf("it is", table) == {"computing": 0.8, "work": 0.2}


def test_arabic_rows_match_however_they_are_spelled():
    table = [("الإِسْلَام", "سلم", 0.5)]
    assert ftf("الاسلام الإسلام", table, language="arabic") == {"سلم": 1}


def test_built_in_tables():
    assert ftf("run running") == {"run": 1 + 3 / 7}
    expected = {"car.n.01": 1, "automobile.v.01": 0.5, "xyzzy": 1}
    assert ftf("automobile xyzzy", "wordnet") == expected


@pytest.mark.parametrize("table", ["stems", "wordnet", TABLE_I])
def test_no_words(table):
    assert rows(Fuzzy(table)(["", "the"])) == [{}, {}]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([], "has no rows"),
        ([("a", "b", 1), ("a", "b")], "row 2 .* must hold a word"),
        ([("a", "b", 1.5)], "row 1 .* from 0 to 1, not '1.5'"),
        ([("word", "rep", "R"), ("a", "b", "high")], "row 2 .* not 'high'"),
        ([("a", "b", float("nan"))], "from 0 to 1"),
        ([("a", " ", 1)], "no representative"),
        ([("a", "b", 1), ("new york", "city", 1)], "row 2 .*'new york' could never match"),
        ("no-such-table.csv", "no-such-table.csv"),
        (None, "table must be"),
    ],
)
def test_bad_tables(table, message):
    with pytest.raises(UserError, match=message):
        Fuzzy(table)(["text"])


@pytest.mark.parametrize(("table", "language"), [("wordnet", "german"), ("stems", "hindi")])
def test_a_built_in_table_checks_the_language(table, language):
    with pytest.raises(UserError, match="language must be"):
        Fuzzy(table, language=language).check_options()
