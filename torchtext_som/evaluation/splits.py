"""Which documents train a classifier, and which test it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from torchtext_som.errors import UserError
from torchtext_som.evaluation.labels import Labels
from torchtext_som.support.options import Configurable, has_options, option
from torchtext_som.support.rules import FLAG, NONE, PART, SHARE, whole

Fold = tuple[np.ndarray, np.ndarray]  # the indices to train on and to test on, both ascending


@dataclass(frozen=True)
class Splits:
    folds: list[Fold]  # repeat after repeat
    notes: list[str]  # short lines for the user: how the documents were split, and who was left out


@has_options
class Evaluation(Configurable):
    """Split the labelled documents, or a stratified `fraction` of them.

    With `folds`, by stratified cross-validation; else as the corpus's own split says, if it marks
    documents "test"; else by holding out a stratified `test_share`. Each repeat draws anew.
    """

    folds: int | None = option(None, whole(2) | NONE)
    repeats: int = option(1, whole(1))
    test_share: float = option(0.2, PART)
    fraction: float = option(1.0, SHARE)
    group_copies: bool = option(True, FLAG)  # keep copies on one side of each split that is drawn


def make_splits(
    labels: Sequence[tuple[Any, ...]],
    splits: Sequence[str] | None = None,
    originals: np.ndarray | None = None,
    *,
    plan: Evaluation | None = None,
    seed: int = 0,
) -> Splits:
    """`splits` is the corpus's own, and `originals` gives each document's first copy."""
    plan = plan or Evaluation()
    repeats = plan.repeats
    read = Labels.of(labels)
    strata, notes = _strata(read), []
    usable = strata >= 0
    if not usable.any():
        raise UserError("a classifier needs labels, but no document has one; set corpus.label")
    if not usable.all():
        notes.append(f"left out {_documents((~usable).sum())} without a label")
    sides = np.array([""] * len(read) if splits is None else splits, object)
    train, test = usable & (sides == "train"), usable & (sides == "test")
    if not train.any():  # only the test documents are marked
        train = usable & ~test
    has_split = train.any() and test.any()
    if own := has_split and not plan.folds:
        if unmarked := (usable & ~train & ~test).sum():
            notes.append(f"left out {_documents(unmarked)} marked neither train nor test")
        if repeats > 1 and plan.fraction == 1:
            notes.append("the corpus has its own split, so it is scored once; set evaluation.folds")
            repeats = 1
    elif not has_split and (sides == "test").any():
        notes.append("the corpus's own split lacks labelled documents on one side, so is not used")
    elif has_split:
        notes.append("cross-validating over all documents, not on the corpus's own split")

    copies = originals if plan.group_copies and originals is not None else np.arange(len(read))
    if not own and (count := usable.sum() - len(np.unique(copies[usable]))):
        notes.append(f"kept {_documents(count)} on the same side as another with the same words")

    made: list[Fold] = []
    for repeat in range(repeats):
        random = np.random.default_rng([seed, repeat])
        parts = (train, test) if own else (usable,)
        pool = [_sample(np.flatnonzero(part), strata, plan.fraction, random) for part in parts]
        if own:
            made.append((pool[0], pool[1]))
        elif plan.folds:
            made += _cross_validation(_Units(pool[0], strata, copies), plan.folds, random)
        else:
            units = _Units(pool[0], strata, copies)
            made.append(_draw(units, 1 - plan.test_share, random, spare=1))
    if not all(len(part) for fold in made for part in fold):
        advice = "some class needs two different ones: check corpus.label"
        if plan.fraction < 1:
            advice += " or raise evaluation.fraction"
        raise UserError(f"too few labelled documents to both train and test on; {advice}")
    return Splits(made, notes + _rare_classes(read, made))


def _strata(labels: Labels) -> np.ndarray:
    """Each document's rarest label, which is the hardest to spread evenly; −1 without one."""
    rarity = np.bincount(labels.codes).argsort(kind="stable").argsort()
    strata, labelled = np.full(len(labels), -1), labels.counts > 0
    starts = (labels.counts.cumsum() - labels.counts)[labelled]
    strata[labelled] = np.minimum.reduceat(rarity[labels.codes], starts)
    return strata


class _Units:
    """The documents of a pool in the units that are drawn: each with its copies."""

    def __init__(self, pool: np.ndarray, strata: np.ndarray, copies: np.ndarray) -> None:
        self.pool = pool
        _, firsts, self.unit_of, self.sizes = np.unique(copies[pool], True, True, True)
        self.strata = strata[pool[firsts]]

    def __len__(self) -> int:
        return len(self.sizes)

    def shuffled(self, random: np.random.Generator) -> np.ndarray:
        """By stratum, and within each at random."""
        order = random.permutation(len(self))
        return order[self.strata[order].argsort(kind="stable")]

    def split(self, first: np.ndarray) -> Fold:
        """The documents of the units where `first` is set, and the rest."""
        return self.pool[first[self.unit_of]], self.pool[~first[self.unit_of]]


def _draw(units: _Units, share: float, random: np.random.Generator, spare: int = 0) -> Fold:
    """`share` of the documents, with some of every stratum and if possible leaving `spare` units;
    and the rest."""
    order = units.shuffled(random)
    sizes, strata = units.sizes[order], np.unique(units.strata[order], return_inverse=True)[1]
    totals = np.bincount(strata, sizes)
    before = sizes.cumsum() - sizes - (totals.cumsum() - totals)[strata]
    # Taking units in order of their relative place gives each stratum its share, to within one.
    priority = np.where(before > 0, (before + sizes / 2) / totals[strata], 0)
    order = order[np.lexsort((random.random(len(order)), priority))]
    middles = units.sizes[order].cumsum() - units.sizes[order] / 2
    count = min(middles.searchsorted(round(share * len(units.pool))), len(units) - spare)
    return units.split(order.argsort() < max(count, len(totals)))


def _sample(
    pool: np.ndarray, strata: np.ndarray, fraction: float, random: np.random.Generator
) -> np.ndarray:
    singly = np.arange(len(strata))
    return pool if fraction == 1 else _draw(_Units(pool, strata, singly), fraction, random)[0]


def _cross_validation(units: _Units, folds: int, random: np.random.Generator) -> list[Fold]:
    if folds > len(units):
        aside = ", copies aside" if len(units) < len(units.pool) else ""
        raise UserError(
            f"evaluation.folds={folds}, but there are {_documents(len(units))} to split{aside}"
        )
    order = units.shuffled(random)
    order = order[np.lexsort((-units.sizes[order], units.strata[order]))]  # spreads the large ones
    fold_of = order.argsort() % folds
    return [units.split(fold_of != fold) for fold in range(folds)]


def _rare_classes(labels: Labels, folds: list[Fold]) -> list[str]:
    documents = labels.documents

    def classes_in(part: np.ndarray) -> np.ndarray:
        codes = labels.codes[np.isin(documents, part, kind="table")]
        return np.bincount(codes, minlength=len(labels.classes)) > 0

    trained = np.array([classes_in(train) for train, _ in folds])
    tested = np.array([classes_in(test) for _, test in folds])
    where = " in some folds" if len(folds) > 1 else ""
    cases = {
        f"no training document{where}, so never predicted there": (tested & ~trained).any(0),
        f"no test document{where}, so not scored there": (trained & ~tested).any(0),
    }
    notes = []
    for trouble, affected in cases.items():
        if names := [f"{labels.classes[code]!r:.40}" for code in np.flatnonzero(affected)]:
            listed = ", ".join([*names[:5], "…"] if len(names) > 5 else names)
            count = "1 class has" if len(names) == 1 else f"{len(names)} classes have"
            notes.append(
                f"{count} {trouble if where else trouble.removesuffix(' there')}: {listed}"
            )
    return notes


def _documents(count: Any) -> str:
    return "1 document" if count == 1 else f"{count:,} documents"
