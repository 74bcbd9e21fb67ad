import pytest

from torchtext_som.terms import copies, tokenize


def originals(texts, language="english"):
    return copies.first_copies(copies.word_hashes(tokenize(texts), language)).tolist()


@pytest.mark.parametrize(
    "form", ["The {}", "{} 17", "{} (٣)", "Re: {}", "Fwd: FW: {}", "b) {}", "RT {}, and so on"]
)
def test_stop_words_numbers_and_mail_prefixes_make_no_new_document(form):
    texts = ["wheat harvest fails", "oil price rises"]
    assert originals([*texts, *map(form.format, texts)]) == [0, 1, 0, 1]


def test_content_words_and_negations_do():
    texts = ["good wheat", "not good wheat", "good wheat harvest", "good b12 wheat", "小麦", "石油"]
    assert originals(texts) == list(range(6))


def test_the_stop_words_are_the_languages():
    texts = ["Regierung beschließt Gesetz", "AW: Re: Die Regierung beschließt das Gesetz"]
    assert originals(texts, "german") == [0, 0] and originals(texts) == [0, 1]
    assert originals(["ارتفع سعر النفط", "ثم ارتفع سعر النفط"], "arabic") == [0, 0]


@pytest.mark.parametrize("chunk", [2, copies.CHUNK])
def test_texts_without_content_words_are_compared_by_all_their_words(monkeypatch, chunk):
    monkeypatch.setattr(copies, "CHUNK", chunk)
    texts = ["🙂", "🎉", "", "", "me too", "so what", "Me, too!", "12", "13", "wheat", "the wheat"]
    assert originals(texts) == [0, 1, 2, 3, 4, 5, 4, 7, 8, 9, 9]
