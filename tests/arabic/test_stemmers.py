import subprocess
import sys
from importlib import metadata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from torchtext_som import UserError
from torchtext_som.arabic import lexicon as reader
from torchtext_som.arabic import stem
from torchtext_som.arabic.dice import DiceIndex
from torchtext_som.arabic.keys import spell
from torchtext_som.terms import ArabicFuzzy, ArabicHybrid, ArabicKhoja, ArabicLight, ArabicNgram

ROOTS = {
    "ٱلْكِتَٰبُ": "كتب",
    "الاسلام": "سلم",
    "الإسلام": "سلم",
    "كلام": "كلم",
    "بطيخ": "بطخ",
    "وزير": "وزر",
    "لمدرسة": "درس",
    "فأقلامهم": "قلم",
    "مصابيح": "صبح",
    "قال": "قول",
    "يستمر": "مرر",
    "اتفاق": "وفق",
    "اصطدام": "صدم",
    "تاكيد": "ءكد",
    "زلزال": "زلزل",
}
METHODS = ["light", "khoja", "hybrid"]
FEW = ["كتب", "درس", "قول", "مدد", "زلزل"]


def test_light_by_its_rules():
    words = ["والمعلمون", "للمدرسة", "وكتابها", "ولد", "الم", "آليات", "بالتي"]
    assert stem(words, "light") == ["معلم", "مدرس", "كتاب", "ولد", "الم", "يات", "تي"]


def test_light_equals_lucene(gold):
    rows = gold("reference_stems")
    assert stem([row["word"] for row in rows], "light") == [row["lucene_light10"] for row in rows]


@pytest.mark.parametrize("method", ["khoja", "hybrid"])
def test_roots(lexicon, method):
    assert dict(zip(ROOTS, stem(ROOTS, method), strict=True)) == ROOTS


@pytest.mark.parametrize(("method", "least"), [("khoja", 0.85), ("hybrid", 0.9)])
def test_accuracy(lexicon, gold, padt_accuracy, method, least):
    roots = stem([row["word"] for row in gold("padt_dev")], method)
    assert padt_accuracy([root] for root in roots) > least


def test_the_papers_table_4(lexicon, gold):
    rows = gold("hadni_table4")
    assert stem([row["word"] for row in rows]) == [row["root"] for row in rows]


@pytest.mark.parametrize("method", METHODS)
def test_other_tokens_come_back_as_they_are(method):
    odd = ["", "ب", "2024", "١٥", "COVID-19", "كتب\nدرس", "\ud800", "َ", "كتب،"]
    words = [word for token in odd for word in ("الكتب", token)]
    assert stem(words, method, FEW) == [word for token in odd for word in ("كتب", token)]
    assert stem([], method, FEW) == []


@given(
    st.lists(st.text("الكتبدرسومنيهةأآى پa\n", max_size=30), max_size=8), st.sampled_from(METHODS)
)
def test_a_stem_does_not_depend_on_other_words(words, method):
    assert stem(words, method, FEW) == [stem([word], method, FEW)[0] for word in words]


def test_khoja_takes_the_first_root_and_the_hybrid_the_likeliest():
    roots = {"قول": 1000, "وقل": 1}
    assert stem(["وقال"], "khoja", roots) == ["وقل"]
    assert stem(["وقال"], "hybrid", roots) == ["قول"]


def test_only_the_hybrid_settles_for_a_near_root():
    assert stem(["الكتشب", "أوغندة"], "khoja", FEW) == ["الكتشب", "أوغندة"]
    assert stem(["الكتشب", "أوغندة"], "hybrid", FEW) == ["كتب", "أوغندة"]


def test_elongation_is_collapsed():
    assert stem(["جمييييل"], roots=["جمل", "جمي"], method="hybrid") == ["جمل"]


def test_dice_ties_break_by_frequency_then_alphabet():
    assert stem(["كتشظ"], roots={"كتم": 2, "كتب": 1}) == ["كتم"]
    assert stem(["كتشظ"], roots=["كتم", "كتب"]) == ["كتب"]


@given(
    *[st.lists(st.text("بتثجح", min_size=n, max_size=m), min_size=1) for n, m in [(2, 5), (1, 12)]]
)
def test_dice_index_equals_a_scan(roots, words):
    def dice(a, b):
        a, b = (set(pairwise(text)) for text in (a, b))
        return 2 * len(a & b) / (len(a) + len(b))

    scores = [[dice(word, root) for root in roots] for word in words]
    expected = [(i, row.index(max(row))) for i, row in enumerate(scores) if max(row)]
    found = DiceIndex(roots).nearest(range(len(words)), spell(words).keys())
    assert list(zip(*found, strict=True)) == expected


def test_a_root_file(tmp_path):
    path = tmp_path / "roots.txt"
    path.write_text("# mine\nسَأَلَ، رمى امن مد\nقول\t5\nقيل 2\n", encoding="utf-16")
    words = ["مسؤول", "الرامي", "يؤمنون", "امتد", "قال"]
    assert stem(words, roots=path) == ["سءل", "رمي", "ءمن", "مد", "قول"]


@pytest.mark.parametrize(
    ("content", "message"),
    [("كتب\nroot", "line 2: 'root' is not a root"), ("كتب 0", "above 0"), ("#", "no root")],
)
def test_a_bad_root_file(tmp_path, content, message):
    (tmp_path / "roots.txt").write_text(content, encoding="utf-8")
    with pytest.raises(UserError, match=message):
        stem(["كتاب"], roots=tmp_path / "roots.txt")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("كتاب",), "list of words"),
        ((["كتاب", None],), "must be strings"),
        ((["كتاب"], "isri"), "method must be one of"),
        ((["كتاب"], "khoja", 3), "roots must be"),
        ((["كتاب"], "khoja", "no-such-file.txt"), "cannot read"),
    ],
)
def test_mistakes(arguments, message):
    with pytest.raises(UserError, match=message):
        stem(*arguments)


def test_without_the_extra(monkeypatch):
    def absent(name):
        raise metadata.PackageNotFoundError(name)

    monkeypatch.setattr(metadata, "distribution", absent)
    monkeypatch.setattr(reader, "version", reader.version.__wrapped__)
    monkeypatch.setattr(reader, "_installed", reader._installed.__wrapped__)
    for terms in (ArabicLight(), ArabicNgram(), ArabicHybrid(roots=FEW)):
        assert terms(["الكتب"]).terms
    for call in (lambda: stem(["كتاب"]), lambda: ArabicKhoja()(["كتاب"]), ArabicFuzzy().resources):
        with pytest.raises(UserError, match=r'pip install "\.\[arabic\]"'):
            call()


def test_stemming_imports_nothing_heavy(lexicon):
    script = (
        "import sys; from torchtext_som.arabic import stem; stem(['x', '\\u0643\\u062a\\u0628']);"
        "print(*{'torch', 'nltk', 'pandas', 'farahidi'} & set(sys.modules), end='')"
    )
    assert subprocess.check_output([sys.executable, "-c", script]) == b""
