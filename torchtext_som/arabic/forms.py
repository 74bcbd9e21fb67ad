"""Builds the analyser's index: every inflected stem of the lexicon, with its lemma and root."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import compress
from typing import NamedTuple

import numpy as np

from torchtext_som.arabic import lexicon
from torchtext_som.arabic.affixes import Kind
from torchtext_som.arabic.keys import LONGEST, RADICALS, ROOT_SIZES, fill, radicals, spell
from torchtext_som.arabic.language_model import Lemmas, lemma_key
from torchtext_som.arabic.lexicon import Form
from torchtext_som.arabic.normalize import one_hamza
from torchtext_som.arabic.stems import StemIndex
from torchtext_som.arabic.table import Table
from torchtext_som.cache import Entry

_UNSEEN = 0.01  # the share of text whose lemma the lexicon's corpora lack
_UNSEEN_NAME = 1e-7  # that of one such name
_ENDING = re.compile("(\u064eة|\u0650ي|\u0650ي\u0651(\u064eة)?)$")  # feminine, defective, relative
NO_ROOT = 0  # the place of the empty root, which names and particles have


class _Lexemes(NamedTuple):
    """Lemmas with one root each: قال is two, of قول and of قيل."""

    lemma: np.ndarray
    root: np.ndarray
    share: np.ndarray  # of text, by an estimate that needs no sighting of the lemma


class _Stems(NamedTuple):
    key: np.ndarray
    lexeme: np.ndarray
    form: np.ndarray


def build_index() -> Entry:
    """The stems, the lexemes that they inflect, and the language model."""
    lemmas = Lemmas()
    forms, by_root = lexicon.derived_forms()
    roots, lexemes, derived = _derived(forms, by_root, lemmas)
    names = [*lexicon.listed_forms(), *((f, "") for f in _corpus_names(lemmas, lexemes, derived))]
    roots, lexemes, listed = _with_listed(names, forms, roots, lexemes, lemmas)
    key, lexeme, form = map(np.concatenate, zip(derived, listed, strict=True))

    patterns, pattern = _numbered(f.pattern for f in forms)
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


def _derived(
    forms: list[Form], by_root: Iterable[tuple[str, np.ndarray]], lemmas: Lemmas
) -> tuple[list[str], _Lexemes, _Stems]:
    roots, root, form = _pairs(by_root)
    fits = np.array([len(one_hamza(f.stem)) <= LONGEST for f in forms]).take(form)
    root, form = root[fits], form[fits]
    shapes, shape = _numbered(f.lemma for f in forms)
    pairs, lexeme = _distinct(root * len(shapes) + shape.take(form))
    stems = _Stems(fill([f.stem for f in forms], roots, form, root), lexeme, form)

    root, shape = np.divmod(pairs, len(shapes))
    lemma = lemmas.number(_spelled(shapes, roots, shape, root))
    share = _UNSEEN * _shares(lemmas.frequencies().take(lemma), lemma, root, shape)
    return roots, _Lexemes(lemma, root, share), stems


def _with_listed(
    listed: list[tuple[Form, str]],
    forms: list[Form],
    roots: list[str],
    derived: _Lexemes,
    lemmas: Lemmas,
) -> tuple[list[str], _Lexemes, _Stems]:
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
        new = len(derived.lemma) + len(added)
        lexeme.append(
            likeliest[lemma] if lemma in likeliest else added.setdefault((lemma, root), new)
        )

    roots, places = _numbered([*roots, *(root for _, root in added)])
    own = [lemma for lemma, _ in added], places[-len(added) :], [_UNSEEN_NAME] * len(added)
    lexemes = _Lexemes(*map(np.concatenate, zip(derived, own, strict=True)))
    keys = spell([form.stem for form, _ in listed]).keys()
    return roots, lexemes, _Stems(keys, np.array(lexeme), np.arange(-len(listed), 0) + len(forms))


def _corpus_names(lemmas: Lemmas, derived: _Lexemes, stems: _Stems) -> list[Form]:
    """The corpora's lemmas that no derived word in use is spelled like: mostly foreign names."""
    in_use = lemmas.frequencies() > 0
    names = [name for name, i in lemmas.places.items() if in_use[i]]
    forms = [Form(lexicon.unvowelled(name), name, Kind.NOUN, "", 1) for name in names]
    taken, _ = Table.build(stems.key[in_use.take(derived.lemma).take(stems.lexeme)])
    is_new = np.ones(len(forms), bool)
    is_new[taken.find(spell([form.stem for form in forms]).keys())[0]] = False
    return list(compress(forms, is_new))


def _pairs(by_root: Iterable[tuple[str, np.ndarray]]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The roots, and each distinct pair of a root and a form."""
    found = defaultdict(list)
    for name, forms in by_root:
        found[name].append(forms)
    roots = sorted(found)
    forms_of = [np.sort(np.concatenate(found[name])) for name in roots]
    forms_of = [forms[np.diff(forms, prepend=-1) > 0] for forms in forms_of]
    root = np.repeat(np.arange(1, len(roots) + 1), [len(forms) for forms in forms_of])
    return ["", *roots], root, np.concatenate(forms_of)


def _numbered(items: Iterable[str]) -> tuple[list[str], np.ndarray]:
    places: dict[str, int] = {}
    numbers = np.array([places.setdefault(item, len(places)) for item in items], np.int32)
    return list(places), numbers


def _distinct(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`np.unique` with the inverse, for small integers, without a sort."""
    occurs = np.zeros(values.max() + 1, bool)
    occurs[values] = True
    return np.flatnonzero(occurs), np.cumsum(occurs, dtype=np.int32).take(values) - 1


def _spelled(shapes: list[str], roots: list[str], shape: np.ndarray, root: np.ndarray) -> list[str]:
    def template(text: str, size: int) -> str:
        places = radicals(text, size)
        return "".join(c if at < 0 else f"{{{at}}}" for c, at in zip(text, places, strict=True))

    templates = {size: [template(text, size).format for text in shapes] for size in ROOT_SIZES}
    pairs = zip(shape.tolist(), (roots[i] for i in root.tolist()), strict=True)
    return [templates[len(letters)][i](*letters) for i, letters in pairs]


def _shares(
    frequency: np.ndarray, lemma: np.ndarray, root: np.ndarray, shape: np.ndarray
) -> np.ndarray:
    """A probability for each lexeme: its root's times that of its lemma's pattern.

    The corpora count lemmas, not roots, so each lemma's count is divided among its roots by
    expectation maximisation: the lemmas that only one root explains decide the others.
    """
    mass = np.sqrt(frequency)  # so that one common lemma does not speak for its whole root
    share = np.ones(len(lemma))
    for _ in range(10):
        counts = mass * share / np.bincount(lemma, share).take(lemma)
        by_root = np.bincount(root, counts) + 1e-4
        by_shape = (np.bincount(shape, counts) + 1e-4) / np.bincount(shape, by_root.take(root))
        share = by_root.take(root) * by_shape.take(shape)
    return share / share.sum()


def _aligned(stem: str, root: str) -> str:
    """The pattern of a listed word, from where its root's letters stand in it."""
    slots = RADICALS + "ل" * (len(root) - 3)
    found = re.fullmatch("(.*?)".join(["", *root, ""]), one_hamza(stem))
    if not root or not found:
        return slots if root else ""
    return "".join(a + b for a, b in zip(found.groups(), [*slots, ""], strict=True))
