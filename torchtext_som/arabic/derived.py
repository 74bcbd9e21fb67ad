"""The lexicon's derived words: each root in each of its forms."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from torchtext_som.arabic.keys import LONGEST, ROOT_SIZES, fill, radicals
from torchtext_som.arabic.language_model import Lemmas
from torchtext_som.arabic.lexicon import Form
from torchtext_som.arabic.normalize import one_hamza

_UNSEEN = 0.01  # the share of text whose lemma the lexicon's corpora lack
_ROUNDS = 10  # of expectation maximisation; the shares need only rank a word's few roots
_UNCOUNTED = 1e-4  # keeps a root or a pattern that the corpora lack possible
_SMOOTHING = 0.01  # or a pattern that few roots have would seem common on one lemma's evidence
NO_ROOT = 0  # the place of the empty root, which names and particles have


class Lexemes(NamedTuple):
    """Lemmas with one root each: قال is two, of قول and of قيل."""

    lemma: np.ndarray
    root: np.ndarray
    share: np.ndarray  # of text, by an estimate that needs no sighting of the lemma


class InflectedStems(NamedTuple):
    key: np.ndarray
    lexeme: np.ndarray
    form: np.ndarray


def derived_words(
    forms: list[Form], by_root: Iterable[tuple[str, np.ndarray]], lemmas: Lemmas
) -> tuple[list[str], Lexemes, InflectedStems]:
    roots, root, form = _pairs(by_root)
    fits = np.array([len(one_hamza(f.stem)) <= LONGEST for f in forms]).take(form)
    root, form = root[fits], form[fits]
    shapes, shape = numbered(f.lemma for f in forms)
    pairs, lexeme = np.unique(root * len(shapes) + shape.take(form), return_inverse=True)
    stems = InflectedStems(fill([f.stem for f in forms], roots, form, root), lexeme, form)

    root, shape = np.divmod(pairs, len(shapes))
    lemma = lemmas.number(_in_shapes(shapes, roots, shape, root))
    share = _UNSEEN * _shares(lemmas.frequencies().take(lemma), lemma, root, shape)
    return roots, Lexemes(lemma, root, share), stems


def _pairs(by_root: Iterable[tuple[str, np.ndarray]]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The roots, and each distinct pair of a root and a form."""
    found = defaultdict(list)
    for name, forms in by_root:
        found[name].append(forms)
    roots = sorted(found)
    forms_of = [np.unique(np.concatenate(found[name])) for name in roots]
    root = np.repeat(np.arange(1, len(roots) + 1), [len(forms) for forms in forms_of])
    return ["", *roots], root, np.concatenate(forms_of)


def numbered(items: Iterable[str]) -> tuple[list[str], np.ndarray]:
    places: dict[str, int] = {}
    numbers = np.array([places.setdefault(item, len(places)) for item in items], np.int32)
    return list(places), numbers


def _in_shapes(
    shapes: list[str], roots: list[str], shape: np.ndarray, root: np.ndarray
) -> list[str]:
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
    for _ in range(_ROUNDS):
        counts = mass * share / np.bincount(lemma, share).take(lemma)
        by_root = np.bincount(root, counts) + _UNCOUNTED
        chances = np.bincount(shape, by_root.take(root)) + _SMOOTHING * by_root.sum()
        by_shape = (np.bincount(shape, counts) + _UNCOUNTED) / chances
        share = by_root.take(root) * by_shape.take(shape)
    return share / share.sum()
