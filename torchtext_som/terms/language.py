"""Which language's stop words and stemmer a corpus needs."""

from collections.abc import Sequence

import numpy as np

from torchtext_som.terms.stopwords import LANGUAGES, stop_list
from torchtext_som.terms.tokens import tokenize

_TEXTS, _CHARACTERS = 500, 1000
# Stop words are a quarter to a half of running text; lists of other languages match far fewer.
_LEAST_SHARE = 0.1


def guess_language(texts: Sequence[str]) -> str:
    """English, unless another language's stop words are common and twice as common as its own."""
    step = max(len(texts) // _TEXTS, 1)
    tokens = tokenize([text[:_CHARACTERS] for text in texts[::step]])
    counts = np.bincount(tokens.ids, minlength=len(tokens.words))
    # Single letters are initials and variables as often as words.
    shares = {
        w: n / len(tokens.ids) for w, n in zip(tokens.words, counts, strict=True) if len(w) > 1
    }

    def share(language: str) -> float:
        return sum(shares[word] for word in shares.keys() & stop_list("auto", language))

    if (english := share("english")) >= 2 * _LEAST_SHARE:
        return "english"
    best = max(LANGUAGES, key=share)
    return best if share(best) >= max(_LEAST_SHARE, 2 * english) else "english"
