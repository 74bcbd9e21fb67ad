import csv

import pytest


@pytest.fixture(scope="session")
def lexicon():
    pytest.importorskip("farahidi")


@pytest.fixture(scope="session")
def gold(data):
    def rows(name):
        with (data / "arabic_gold" / f"{name}.tsv").open(encoding="utf-8") as file:
            return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

    return rows


@pytest.fixture(scope="session")
def padt_accuracy(gold):
    """The share of PADT's nouns, verbs and adjectives whose root is among those given for them."""

    def comparable(root):
        return root.translate(str.maketrans("أإآؤئى", "ءءءءءي")).replace("ا", "ء", root[:1] == "ا")

    def accuracy(roots):
        hits = [
            comparable(row["root"]) in map(comparable, found)
            for row, found in zip(gold("padt_dev"), roots, strict=True)
            if row["root"] and row["upos"] in ("NOUN", "VERB", "ADJ")
        ]
        assert len(hits) == 13_217
        return sum(hits) / len(hits)

    return accuracy
