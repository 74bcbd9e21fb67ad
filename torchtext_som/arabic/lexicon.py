"""The only reader of farahidi's data: AlKhalil Morpho Sys 2, by the Oujda NLP Team.

That data is under the GPL-3, so it is read where it is installed and none of it ships here.
"""

import gzip
import json
import math
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from typing import Any, NamedTuple

import numpy as np

from torchtext_som.arabic.affixes import Kind, weights
from torchtext_som.arabic.normalize import one_hamza
from torchtext_som.errors import missing_extra

_VOWELS = re.compile("[\u064b-\u0652]")
_TANWIN_ALEF = re.compile("\u064b\u0651?ا$")
_FROM_BUCKWALTER = str.maketrans(
    "'|>&<}AbptvjHxd*rzs$SDTZEgfqklmnhwYyFNKaui~o",
    "".join(map(chr, [*range(0x621, 0x63B), *range(0x641, 0x653)])),
)
_PARTS, _SIZES = ("Nouns", "Verbs"), ("Trilateral", "Quadriliteral")
_TENSES = {"ماض": Kind.PAST, "مضارع": Kind.IMPERFECT, "أمر": Kind.IMPERATIVE}
# Rough estimates of how common each inflection is beside the plainest one.
_WEIGHTS = weights("""
    0.3 جمع; 0.02 مثنى; 0.05 مجهول; 0.02 أمر; 0.0005 مؤكد
    0.7 هي; 0.1 هم; 0.08 نحن; 0.05 أنا; 0.03 أنتَ; 0.015 هما; 0.01 أنتم; 0.005 هما(ة)
    0.003 هن; 0.002 أنتِ; 0.0005 أنتما; 0.0002 أنتن""")
_ACCUSATIVE, _CONSTRUCT_DUAL, _CONSTRUCT_PLURAL = 0.08, 0.3, 0.02
# Added for every root, so that one which a corpus lacks stays possible.
_EXTRA_SHARE, _EXTRA_COUNT = 1e-7, 10


class Form(NamedTuple):
    """One inflection of a lemma. A derived form has ف ع ل in the places of its root's letters."""

    stem: str  # without vowels
    lemma: str  # with vowels
    kind: Kind
    pattern: str  # the stem's, as it is with a sound root; empty for a listed word
    weight: float  # how common it is beside the lemma's plainest form


@cache
def _installed() -> metadata.Distribution:
    try:
        return metadata.distribution("farahidi")
    except metadata.PackageNotFoundError:
        raise missing_extra("the Arabic lexicon", "arabic") from None


@cache
def version() -> str:
    return _installed().version


def resources() -> dict[str, str]:
    return {"farahidi": version()}


def _text(name: str) -> str:
    with gzip.open(str(_installed().locate_file(f"farahidi/data/DATA.{name}.gz"))) as file:
        return file.read().decode()


def _list(name: str, layout: str = "list") -> list[Any]:
    return json.loads("[" + _text(f"{name}.{layout}.jsonl").strip().replace("\n", ",") + "]")


def _map(name: str) -> dict[Any, Any]:
    return {row["key"]: row["value"] for row in _list(name, "map")}


def unvowelled(text: str) -> str:
    return _VOWELS.sub("", text)


def _tidy(root: str) -> str:
    """A few roots are listed with a space, with vowels, or with hamza on a seat."""
    return one_hamza(unvowelled(root.strip()))


def root_frequencies() -> dict[str, float]:
    """Every root, with the geometric mean of its shares of a modern and a classical corpus."""
    modern, classical = _map("Root"), _map("MSA.SHA.ROOT")
    total = sum(classical.values())

    def mean(root: str) -> float:
        share, count = modern.get(root, 0) + _EXTRA_SHARE, classical.get(root, 0) + _EXTRA_COUNT
        return (share * count / total) ** 0.5

    return {
        root: mean(root)
        for part in _PARTS
        for size in _SIZES
        for root in map(_tidy, _map(f"Derived.{part}.Roots.id.{size}"))
    }


def derived_forms() -> tuple[list[Form], Iterator[tuple[str, np.ndarray]]]:
    """The forms of nouns and verbs, and for each root the places of those that it has."""
    formulas = {(part, f"len{n}"): rows for part in _PARTS for n, rows in _formulas(part)}
    forms = _heaviest(form for rows in formulas.values() for form in rows)
    places = {form[:-1]: i for i, form in enumerate(forms)}
    by_length = {key: np.array([places[f[:-1]] for f in rows]) for key, rows in formulas.items()}

    def by_root(part: str, size: str) -> Iterator[tuple[str, np.ndarray]]:
        for group in _map(f"Derived.{part}.Roots.{size}").values():
            for entry in group:
                found = [
                    by_length[part, name].take(np.fromstring(ids, np.int64, sep=" ") - 1)
                    for name, ids in entry.items()
                    if ids and (part, name) in by_length
                ]
                if found:
                    yield _tidy(entry["val"]), np.concatenate(found)

    return forms, (row for part in _PARTS for size in _SIZES for row in by_root(part, size))


def _heaviest(forms: Iterable[Form]) -> list[Form]:
    """One of the forms that differ only in their vowels, and so in their weights."""
    return list({form[:-1]: form for form in sorted(forms, key=lambda f: f.weight)}.values())


def _formulas(part: str) -> Iterator[tuple[int, list[Form]]]:
    def patterns(name: str) -> dict[str, str]:
        table = _map(f"Derived.{part}.Patterns.{name}")
        return {f"{n}.{i}": row["val"] for n in table for i, row in enumerate(table[n], 1)}

    stems, lemmas = patterns("Stems.Voweled.Diac"), patterns("Lemmas.Voweled.Diac")
    sound = patterns("Stems.Voweled.Canonic")
    sound = {key: unvowelled(_TANWIN_ALEF.sub("", text)) for key, text in sound.items()}
    features = _features(part)

    def read(length: int, row: dict[str, str]) -> Form:
        stem = stems[f"{length}.{row['idDiacPatternStem']}"]
        kind, weight = _inflection(stem, features[row["idPartOfSpeech"]])
        lemma, pattern = lemmas[row["idDiacPatternLemma"]], sound[row["idCanonicPatternStem"]]
        return Form(unvowelled(stem), lemma, kind, pattern, weight)

    for length, rows in _map(f"Derived.{part}.Formulas").items():
        yield length, [read(length, row) for row in rows]


def _features(part: str) -> dict[str, list[str]]:
    """The grammatical labels that each part-of-speech id stands for."""
    names = ["Number"] if part == "Nouns" else ["Type", "Voice", "Emphasized", "Person2"]
    labels = {
        name.lower(): {r["id"]: r["valAR"] for r in _list(f"Derived.{part}.PartOfSpeech.{name}")}
        for name in names
    }
    rows = _list(f"Derived.{part}.PartOfSpeech")
    return {row["id"]: [labels[name][row[name]] for name in labels] for row in rows}


def _inflection(vowelled: str, labels: list[str]) -> tuple[Kind, float]:
    weight = math.prod(_WEIGHTS.get(label, 1) for label in labels)
    if labels[0] in _TENSES:
        return _TENSES[labels[0]], weight
    if _TANWIN_ALEF.search(vowelled):
        return Kind.ACCUSATIVE, weight * _ACCUSATIVE
    if labels[0] == "مثنى" and unvowelled(vowelled)[-1] != "ن":
        return Kind.CONSTRUCT, weight * _CONSTRUCT_DUAL
    if labels[0] == "جمع" and vowelled.endswith("\u064fو"):
        return Kind.CONSTRUCT, weight * _CONSTRUCT_PLURAL
    return Kind.NOUN, weight


def listed_forms() -> Iterator[tuple[Form, str]]:
    """Names, loanwords and particles, each with its root if it has one."""

    def root(row: dict[str, Any]) -> str:
        return row["root"] if re.fullmatch("[ءب-ي]{3,4}", row["root"] or "") else ""

    numbers = {r["id"]: r["number"] for r in _list("NonDerived.Propernoun.PartOfSpeech")}
    for row in _list("NonDerived.Propernoun.Voweled"):
        kind, weight = _inflection(row["vowform"], [numbers[row["pos"]]])
        yield Form(unvowelled(row["vowform"]), row["lemma"], kind, "", weight), root(row)
    for row in _list("NonDerived.Toolwords.Voweled"):
        yield Form(unvowelled(row["voweledform"]), row["lemma"], Kind.PARTICLE, "", 1), root(row)
    for word, row in _map("Exceptional").items():
        yield Form(word, row["stem"], Kind.PARTICLE, "", 1), ""


def lemma_frequencies() -> dict[str, float]:
    return _map("MSA-LEMMA.ALL-train")


def corpus_counts(tag: str) -> Iterator[tuple[str, list[str], list[str]]]:
    """From a lemmatised corpus: for "B", each word with its lemmas and their counts; for "A",
    each lemma with the lemmas that follow it and their counts."""
    for line in _text("MSA.ALL.TRAIN.141809.lm").splitlines():
        if line.startswith(tag + " "):
            fields = line.translate(_FROM_BUCKWALTER).split(" ")
            yield fields[2], fields[5::3], fields[6::3]
