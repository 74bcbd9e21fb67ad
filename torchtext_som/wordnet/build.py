"""Rebuild table.npz from NLTK's copy of WordNet 3.0.

python -m nltk.downloader wordnet
python -m torchtext_som.wordnet.build
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from nltk.corpus import wordnet

from torchtext_som.wordnet.table import PATH, VERSION


def possible_forms() -> Iterator[str]:
    """Every word that NLTK could reduce to a lemma: its suffix rules, run backwards."""
    for part, file in {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}.items():
        with wordnet.open(f"{file}.exc") as irregular:
            yield from (line.split()[0] for line in irregular)
        for lemma in wordnet.all_lemma_names(part):
            yield lemma
            for suffix, ending in wordnet.MORPHOLOGICAL_SUBSTITUTIONS[part]:
                if lemma.endswith(ending):
                    yield lemma.removesuffix(ending) + suffix


def build() -> dict[str, Any]:
    if wordnet.get_version() != VERSION:
        raise SystemExit(f"NLTK has WordNet {wordnet.get_version()}; the table needs {VERSION}")
    synsets = sorted(wordnet.all_synsets(), key=lambda synset: synset.name())
    numbers = {synset.name(): number for number, synset in enumerate(synsets)}
    # The tokeniser never yields a phrase, or a word with a hyphen or an apostrophe.
    senses = {form: wordnet.synsets(form) for form in possible_forms() if form.isalnum()}
    forms = ["", *sorted(form for form in senses if senses[form])]
    relations = {
        "senses": [senses.get(form, []) for form in forms],
        "hypernyms": [sorted(s.hypernyms() + s.instance_hypernyms()) for s in synsets],
    }
    table = {"forms": np.array(forms, "S"), "names": np.array(list(numbers), "S")}
    for name, lists in relations.items():
        rows = [dict.fromkeys(numbers[synset.name()] for synset in row) for row in lists]
        table[name] = np.array([number for row in rows for number in row], np.int32)
        table[f"{name}_lengths"] = np.array([len(row) for row in rows], np.uint8)
    return table


if __name__ == "__main__":
    np.savez_compressed(PATH, **build())
