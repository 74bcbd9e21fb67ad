"""Builds the analyser's index: every inflected stem of the lexicon, with its lemma and root."""

import numpy as np

from torchtext_som.arabic import lexicon
from torchtext_som.arabic.derived import derived_words, numbered
from torchtext_som.arabic.language_model import Lemmas
from torchtext_som.arabic.listed import corpus_names, with_listed
from torchtext_som.arabic.stem_index import StemIndex
from torchtext_som.support.cache import Entry


def build_index() -> Entry:
    """The stems, the lexemes that they inflect, and the language model."""
    lemmas = Lemmas()
    forms, by_root = lexicon.derived_forms()
    roots, lexemes, derived = derived_words(forms, by_root, lemmas)
    names = [*lexicon.listed_forms(), *((f, "") for f in corpus_names(lemmas, lexemes, derived))]
    roots, lexemes, listed = with_listed(names, forms, roots, lexemes, lemmas)
    key, lexeme, form = map(np.concatenate, zip(derived, listed, strict=True))

    patterns, pattern = numbered(f.pattern for f in forms)
    kind = np.array([f.kind for f in forms], np.uint8)
    score = np.log([f.weight for f in forms], dtype=np.float32)
    of_lemma = np.bincount(lexemes.lemma, lexemes.share, len(lemmas.places))
    return {
        **StemIndex.build(key, kind.take(form), score.take(form), lexeme, pattern.take(form)),
        **lemmas.model(unseen=of_lemma),
        "roots": roots,
        "patterns": patterns,
        "lexeme_root": lexemes.root,
        "lexeme_lemma": lexemes.lemma,
        "lexeme_score": np.log(lexemes.share / of_lemma.take(lexemes.lemma)),
    }
