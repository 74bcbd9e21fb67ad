import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from torchtext_som import UserError, Vectorizer, arabic
from torchtext_som.arabic import analyser, analyze, stem, stem_index
from torchtext_som.arabic.normalize import fold
from torchtext_som.arabic.stopwords import STOP_WORDS
from torchtext_som.terms import (
    ArabicFuzzy,
    ArabicHybrid,
    ArabicKhoja,
    ArabicLight,
    ArabicNgram,
    ArabicRoots,
    Fuzzy,
    Words,
    tokenize,
)

pytestmark = pytest.mark.usefixtures("lexicon")

EVERY = [ArabicLight, ArabicKhoja, ArabicNgram, ArabicHybrid, ArabicRoots, ArabicFuzzy]
LINES = (Path(arabic.__file__).parent / "sample.jsonl").read_text(encoding="utf-8").splitlines()
SAMPLE = [json.loads(line)["text"] for line in LINES]
THREE_SENTENCES = [
    "الاستماع الى الدرس يساعد على فهمه.",
    "سمعت تقريرا عن دراسة تقنيات سماع نبضات الجنين.",
    "استمعت ودرست بتركيز ملخص دراسته.",
]


def rows(counts):
    return [
        {counts.terms[i]: v for i, v in zip(r.indices, r.data, strict=True)} for r in counts.matrix
    ]


def test_the_papers_tables_1_and_2():
    degrees = [0.5, 0.9, 0.4, 0.7, 1, 0.7, 0.6, 1]
    table = [(f"desc{i + 1}", f"rep{i // 4 + 1}", degree) for i, degree in enumerate(degrees)]
    texts = ["desc1 desc5", "desc2 desc2 desc3 desc6", "desc4 desc7 desc7 desc7 desc8"]
    found = Fuzzy(table, language="arabic")(texts).matrix.toarray().T
    np.testing.assert_allclose(found, [[0.5, 2.2, 0.7], [1, 0.7, 2.8]], rtol=1e-6)


def test_the_papers_three_sentences():
    found = rows(ArabicFuzzy()(THREE_SENTENCES))
    assert [row["سمع"] for row in found] == pytest.approx([1 / 4, 1 + 1 / 2, 1 / 3])
    assert [row["درس"] for row in found] == pytest.approx([1, 1 / 2, 1 + 1 / 2])

    def cosines(terms):
        X = terms(THREE_SENTENCES).matrix.toarray()
        X /= np.linalg.norm(X, axis=1, keepdims=True)
        return (X @ X.T)[np.triu_indices(3, 1)]

    assert cosines(ArabicFuzzy()).min() > 0.2
    assert cosines(Words(language="arabic")).max() == 0


@pytest.mark.parametrize(
    ("terms", "method"), [(ArabicLight, "light"), (ArabicKhoja, "khoja"), (ArabicHybrid, "hybrid")]
)
def test_stemmers_count_what_stem_returns(terms, method):
    words = [text.replace(".", "").replace("،", "").split() for text in SAMPLE]
    kept = [[w for w in some if w not in STOP_WORDS and len(w) > 1] for some in words]
    assert rows(terms()(SAMPLE)) == [Counter(fold(stem(some, method))) for some in kept]


@pytest.mark.parametrize("terms", [ArabicRoots, ArabicFuzzy])
def test_roots_count_what_analyze_returns_with_stop_words_as_context(terms, monkeypatch):
    monkeypatch.setattr(analyser, "_TOKENS_AT_A_TIME", 100)
    monkeypatch.setattr(stem_index, "_WORDS_AT_A_TIME", 100)
    for text, row in zip(SAMPLE, rows(terms()(SAMPLE)), strict=True):
        expected = Counter()
        for words in (sentence.replace("،", "").split() for sentence in text.split(".")):
            for word, found in zip(words, analyze(words), strict=True):
                if word not in STOP_WORDS and len(word) > 1:
                    worth = found.dependence if found and terms is ArabicFuzzy else 1
                    expected[found.root if found else fold([word])[0]] += worth
        assert row == pytest.approx(expected)


def test_ngrams_stay_within_words():
    assert rows(ArabicNgram()(["مدرسة في يد COVID"])) == [
        {"مدر": 1, "درس": 1, "رسه": 1, "يد": 1, "covid": 1}
    ]
    assert rows(ArabicNgram(2)(["زلزل"])) == [{"زل": 2, "لز": 1}]


@pytest.mark.parametrize("terms", EVERY)
class TestEvery:
    def test_a_row_does_not_depend_on_its_batch(self, terms):
        assert rows(terms()(SAMPLE))[::9] == [rows(terms()([text]))[0] for text in SAMPLE[::9]]

    def test_spellings_of_one_word(self, terms):
        found = rows(terms()(["كتاب", "كتـــاب", "ﻛﺘﺎﺏ", "\u200fكتاب\u200e", "کتاب", "كِتَابٌ"]))
        assert found[0] and all(row == found[0] for row in found)

    def test_odd_documents(self, terms):
        texts = ["", "ب", "2024 ١٥", "في من", "COVID-19", "ه" * 500 + "لا" * 500]
        assert rows(terms()(texts))[:5] == [{}, {}, {}, {}, {"covid": 1}]
        assert [len(terms()(few)) for few in ([], [""], ["في"])] == [0, 1, 1]

    def test_filters(self, terms):
        assert terms(foreign=False, numbers=True)(["COVID-19"]).terms == ["19"]
        assert terms(stop_words=None)(["في"]).terms
        assert not terms(stop_words=["كِتاب"])(["كتاب"]).terms
        with pytest.raises(UserError, match="foreign must be"):
            terms(foreign="no")(["كتاب"])


def test_unseen_inflections_reach_the_fitted_vocabulary():
    vectorizer = Vectorizer(ArabicFuzzy()).fit(["الدرس", "الكتاب"])
    assert vectorizer.select(["وسيدرسونها"]).toarray().tolist() == [[0.5, 0]]


def test_files_are_embedded(tmp_path):
    files = {"roots": tmp_path / "roots.txt", "stop_words": tmp_path / "stop.txt"}
    files["roots"].write_text("قول 1\nقيل 9\nسأل", encoding="utf-8")
    files["stop_words"].write_text("كتاب", encoding="utf-8")
    terms = ArabicHybrid(**files)
    saved = json.dumps(terms.portable_params())
    for path in files.values():
        path.unlink()
    assert ArabicHybrid(**json.loads(saved)).count(tokenize(["قال كتاب سؤال"])).terms == [
        "سءل",
        "قيل",
    ]
    assert terms.resources() == ArabicLight().resources() == {}
    assert list(ArabicHybrid().resources()) == list(ArabicRoots().resources()) == ["farahidi"]
