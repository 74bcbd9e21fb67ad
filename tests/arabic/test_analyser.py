import json
from itertools import groupby, pairwise, product
from pathlib import Path

import numpy as np
import pytest

from tests.arabic.test_stemmers import ROOTS
from torchtext_som import arabic
from torchtext_som.arabic import Analysis, analyze, readings
from torchtext_som.arabic.analyser import analyser
from torchtext_som.arabic.lexicon import unvowelled
from torchtext_som.terms import tokenize

pytestmark = pytest.mark.usefixtures("lexicon")


@pytest.fixture(scope="module")
def sample():
    lines = (Path(arabic.__file__).parent / "sample.jsonl").read_text(encoding="utf-8").splitlines()
    return tokenize(json.loads(line)["text"] for line in lines)


@pytest.mark.parametrize(("word", "root"), ROOTS.items())
def test_roots(word, root):
    assert analyze([word])[0].root == root


@pytest.mark.parametrize(
    ("word", "pattern", "dependence"),
    [
        ("الدرس", "فعل", 1),
        ("سماع", "فعال", 1 / 2),
        ("دراسة", "فعالة", 1 / 2),
        ("استمعت", "افتعلت", 1 / 3),
        ("الاستماع", "افتعال", 1 / 4),
        ("وسيكتبونها", "يفعلون", 1 / 2),
        ("قال", "فعل", 1),
        ("يقول", "يفعل", 1 / 2),
        ("استمر", "استفعل", 1 / 4),
        ("اتفاق", "افتعال", 1 / 4),
        ("تدحرج", "تفعلل", 1 / 2),
    ],
)
def test_patterns_and_dependence(word, pattern, dependence):
    (found,) = analyze([word])
    assert (found.pattern, found.dependence) == (pattern, dependence)


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        ("الاعلام", "الإعلام"),
        ("تاثير", "تأثير"),
        ("اثار", "آثار"),
        ("إستخدام", "استخدام"),
        ("مسئول", "مسؤول"),
        ("الجامعه", "الجامعة"),
        ("مستشفي", "مستشفى"),
        ("جمييييل", "جميل"),
    ],
)
def test_common_misspellings_keep_their_reading(typed, standard):
    assert analyze([standard])[0] in readings([typed])[0]


def test_clitics_that_change_the_stem():
    words = ["للغة", "مسعاه", "كتبوه", "كتبتموها", "مدرستها", "أبناؤهم"]
    roots = ["لغو", "سعي", "كتب", "كتب", "درس", "بنو"]
    assert [found[0].root for found in readings(words)] == roots


def test_names_and_other_tokens_have_no_root():
    tokens = [
        "واشنطن",
        "كلينتون",
        "الإنترنت",
        "تشيكوسلوفاكيا",
        "",
        "،",
        "2024",
        "COVID-19",
        "\ud800",
    ]
    assert analyze(["كتاب", *tokens]) == [Analysis("كتب", "فعال")] + [None] * len(tokens)
    assert analyze([]) == readings([]) == []


def test_an_unknown_word_takes_only_an_exact_root():
    farahidi = pytest.importorskip("farahidi")
    exact, near = "استشجار", "شجرظغ"
    assert not farahidi.analyze(exact) and arabic.stem([exact, near]) == ["شجر", "شجر"]
    assert analyze([exact, near]) == [Analysis("شجر", "استفعال"), None]
    assert analyze(["كاسياس", "ليفانتي", "فيرغوسون"]) == [None] * 3


def test_context_changes_the_root():
    assert analyze(["العام", "الماضي"])[0].root == "عوم"
    assert analyze(["الأمين", "العام"])[1].root == "عمم"


def test_the_choice_is_the_best_path_through_all_readings(sample):
    """Exhaustive search over every reading, so it also checks those that the HMM leaves out."""
    model = analyser().model
    for start in sample.sentences[:40]:
        words = [sample.words[i] for i in sample.ids[start : start + 3]]
        every = analyser().readings(words)
        paths = np.array(list(product(*(np.flatnonzero(every.word == i) for i in range(3))))).T
        scores = model.prior(every.lemma[paths[0]]) + every.emission[paths].sum(axis=0)
        scores += sum(model.transition(*pair) for pair in pairwise(every.lemma[paths]))
        best = [analyser().roots[root] for root in every.root[paths[:, scores.argmax()]]]
        assert [found.root if found else "" for found in analyze(words)] == best


def test_readings_hold_those_of_farahidi(sample):
    reference = pytest.importorskip("farahidi").Analyzer()
    words = sample.words[::5]
    theirs = {
        (word, found.root, unvowelled(found.pattern))
        for word in words
        for found in reference.analyze(word)
        # It also puts ل before an imperative, which Arabic does not.
        if found.root and found.pattern and not (found.tense == "أمر" and found.proclitics)
    }
    pairs = zip(words, readings(words), strict=True)
    ours = {(word, *found) for word, some in pairs for found in some}
    assert len(theirs) > 300
    assert theirs - ours == set()
    assert len({row[:2] for row in ours}) < 1.4 * len({row[:2] for row in theirs})


def test_accuracy(gold, padt_accuracy):
    rows = gold("padt_dev")
    sentences = [[row["word"] for row in group] for _, group in groupby(rows, lambda r: r["sent"])]
    chosen = [found for sentence in sentences for found in analyze(sentence)]
    assert padt_accuracy([found.root] if found else [] for found in chosen) > 0.955
    every = readings(row["word"] for row in rows)
    assert padt_accuracy([found.root for found in some] for some in every) > 0.975
