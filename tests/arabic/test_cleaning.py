import pytest

from torchtext_som.arabic.stopwords import STOP_WORDS
from torchtext_som.support.cleaning import clean
from torchtext_som.terms import Words


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("كَتَبَ الوَلَدُ", "كتب الولد"),
        ("كتـــاب", "كتاب"),
        ("ﻛﺘﺎﺏ", "كتاب"),
        ("ﻛ\ufe76ﺘ\ufe77ﺐ", "كتب"),  # vowel marks in their presentation forms
        ("ﺍﻹﺳﻼﻡ", "الإسلام"),
        ("\u200fكتاب\u200e", "كتاب"),
        ("\u202bكت\u200dاب\u202c", "كتاب"),
        ("ٱلْكِتَٰبُ ۛ", "الكتب "),
        ("کتاب عربی", "كتاب عربي"),
        ("مدرسۃ", "مدرسة"),
        ("سا\u064e\u0654ل", "سأل"),
        ("ري\u0654يس ری\u0654یس", "رئيس رئيس"),
        ("شَيْ\u0640\u064b\u0654ا", "شيئا"),
        ("جَا\u0653ءَ", "جاء"),
        ("القرآن", "القرآن"),
    ],
)
def test_one_spelling(typed, plain):
    assert clean(typed) == plain


def test_arabic_words_are_folded_and_lose_stop_words():
    texts = ["ذهبت إلى المدرسة وإليها والتي فيها الإسلام", "الى المدرسه الاسلام"]
    assert Words(language="arabic")(texts).terms == ["الاسلام", "المدرسه", "ذهبت"]


def test_stop_words_are_clean_and_spare_content_words():
    assert all(clean(word) == word for word in STOP_WORDS)
    assert {"وفي", "للذين", "للتين", "بأن", "بان", "عليهم", "ولكنها"} <= STOP_WORDS
    assert not {"فهم", "فلك", "ولي", "نفسي", "واحد", "ولاية", "فتحت"} & STOP_WORDS
