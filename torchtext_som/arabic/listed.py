"""The words that the lexicon lists one by one: names, loanwords and particles."""

import re

import numpy as np

from torchtext_som.arabic import lexicon
from torchtext_som.arabic.affixes import Kind
from torchtext_som.arabic.derived import InflectedStems, Lexemes, numbered
from torchtext_som.arabic.keys import LONGEST, RADICALS, spell
from torchtext_som.arabic.language_model import Lemmas, lemma_key
from torchtext_som.arabic.lexicon import Form
from torchtext_som.arabic.normalize import one_hamza
from torchtext_som.arabic.table import HashTable

_UNSEEN_NAME = 1e-7  # the share of text of a name that the lexicon's corpora lack
_ENDING = re.compile("(\u064eة|\u0650ي|\u0650ي\u0651(\u064eة)?)$")  # feminine, defective, relative


def with_listed(
    listed: list[tuple[Form, str]],
    forms: list[Form],
    roots: list[str],
    derived: Lexemes,
    lemmas: Lemmas,
) -> tuple[list[str], Lexemes, InflectedStems]:
    """Add names, loanwords and particles to the roots, the lexemes and, in place, `forms`."""
    order = np.argsort(derived.share, kind="stable")
    likeliest = dict(zip(derived.lemma.take(order).tolist(), order.tolist(), strict=True))

    def root_of(lemma: str) -> str:
        """Many common nouns are listed as names, without the root of the word they come from."""
        for base in (lemma, _ENDING.sub("", lemma)):
            if (lexeme := likeliest.get(lemmas.places.get(lemma_key(base), -1))) is not None:
                return roots[derived.root[lexeme]]
        return ""

    listed = [row for row in listed if len(one_hamza(row[0].stem)) <= LONGEST]
    added: dict[tuple[int, str], int] = {}
    lexeme = []
    for (form, root), lemma in zip(listed, lemmas.number(f.lemma for f, _ in listed), strict=True):
        root = root_of(form.lemma) or root
        forms.append(form._replace(pattern=_aligned(form.stem, root)))
        if lemma not in likeliest:
            added.setdefault((lemma, root), len(derived.lemma) + len(added))
        lexeme.append(added.get((lemma, root), likeliest.get(lemma)))

    roots, places = numbered([*roots, *(root for _, root in added)])
    lexemes = Lexemes(
        np.append(derived.lemma, [lemma for lemma, _ in added]),
        np.append(derived.root, places[-len(added) :]),
        np.append(derived.share, [_UNSEEN_NAME] * len(added)),
    )
    keys = spell([form.stem for form, _ in listed]).keys()
    return (
        roots,
        lexemes,
        InflectedStems(keys, np.array(lexeme), np.arange(-len(listed), 0) + len(forms)),
    )


def corpus_names(lemmas: Lemmas, derived: Lexemes, stems: InflectedStems) -> list[Form]:
    """The lemmas that only the corpora know, mostly foreign names.

    One that differs only in its vowels from a derived lemma, or from an inflection of one that is
    in use, is no name: the corpora and the lexicon merely disagree about that word.
    """
    in_use = lemmas.frequencies() > 0
    names = list(lemmas.places)
    plain = lexicon.unvowelled("\n".join(names)).split("\n")
    keys = spell(plain).keys()
    inflections = stems.key[in_use.take(derived.lemma).take(stems.lexeme)]
    taken, _ = HashTable.build(np.concatenate([keys.take(derived.lemma), inflections]))
    in_use[taken.find(keys)[0]] = False
    return [Form(plain[i], names[i], Kind.NOUN, "", 1) for i in np.flatnonzero(in_use)]


def _aligned(stem: str, root: str) -> str:
    """The pattern of a listed word, from where its root's letters stand in it."""
    slots = RADICALS + "ل" * (len(root) - 3)
    found = re.fullmatch("(.*?)".join(["", *root, ""]), one_hamza(stem))
    if not root or not found:
        return slots if root else ""
    return "".join(a + b for a, b in zip(found.groups(), [*slots, ""], strict=True))
