import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from tests.outputs import TRAIN, column, metrics
from tests.samples import themed_texts

TEXTS, LABELS = themed_texts(30)


@pytest.mark.parametrize(
    "names",
    [
        ("Looking back, what went well?", "If you could, what would you change?"),
        ("What's [new]; $HOME?", 'The "rest"'),
        ("النص", "null"),
        ("first", "second"),
    ],
)
@pytest.mark.parametrize("mistake", ["", "corpus.text=nope", "corpus.text=1 corpus.label=nope"])
def test_what_an_error_suggests_works_when_pasted(train, command, names, mistake):
    table = {
        names[0]: [text[: len(text) * 3 // 4] for text in TEXTS],
        names[1]: TEXTS,
        "my kind": LABELS,
    }
    pd.DataFrame(table).to_csv("a.csv", index=False)
    given = ["corpus.path=a.csv", "corpus.header=true", "model=nb", *mistake.split()]
    advice = train(*given, status=1).err.rpartition(" as in ")[2]
    train(*given, *shlex.split(advice))
    assert metrics()["accuracy"] > 0.8
    if not mistake:
        assert "text from " + repr(names[1][:20])[:-1] in "".join(metrics()["notes"])
        pd.DataFrame(table).rename(columns=lambda name: name + "!").to_csv("b.csv", index=False)
        predict = ["predict", "run", "b.csv", "--header=true"]
        advice = command(*predict, status=1).err.rpartition(" as in ")[2]
        assert len(command(*predict, *shlex.split(advice)).out.splitlines()) == 31


def test_the_other_columns_come_along_typed_and_ids_can_be_joined_exactly(train, command):
    days = pd.date_range("2024-01-01", periods=30)
    table = pd.DataFrame({"id": [f"@bob{i}" for i in range(30)], "text": TEXTS, "label": LABELS})
    table = table.assign(row=range(30), sent=days.strftime("%d/%m/%Y"), desk=["a", "b c", "ج"] * 10)
    table.to_csv("a.csv", index=False)
    printed = train("corpus.path=a.csv", "corpus.where={desk:[b c,ج]}")
    assert column("run/assignments.csv", "id")[0] == "'@bob1" and "documents.parquet" in printed.out
    found = pd.read_parquet("run/documents.parquet")
    kept = table[table["desk"] != "a"]
    assert found["id"].tolist() == kept["id"].tolist()
    assert found["row_input"].tolist() == kept["row"].tolist()
    assert found["sent"].tolist() == days[kept.index].tolist()
    assert found["desk"].dtype == "category" and found["desk"].tolist() == kept["desk"].tolist()
    assert list(map(str, found["node"])) == column("run/assignments.csv", "node")

    advice = re.search(r"use (-o \S+)\.", command("predict", "run", "a.csv").err)[1]
    command("predict", "run", "a.csv", *advice.split())
    assert pd.read_parquet("FILE.parquet")["id"].tolist() == table["id"].tolist()


def test_where_can_be_swept(train):
    train("-m", "corpus.where={label:[farm,fuel]},{label:bank,id:d2}", "model.topics=1")
    assert sorted(metrics(run.parent)["documents"] for run in Path().glob("sweep/*/model")) == [
        1,
        60,
    ]


def test_a_validation_split_is_tested_on(train):
    splits = ["train"] * 24 + ["validation"] * 6
    pd.DataFrame({"text": TEXTS, "label": LABELS, "split": splits}).to_csv("a.csv", index=False)
    train("corpus.path=a.csv", "model=nb")
    assert column("run/predictions.csv", "id") == list(map(str, range(25, 31)))


def test_a_run_does_not_import_pandas():
    """It takes a fifth of a short run, and Arrow imports it for any Python value it converts."""
    table = {"text": TEXTS, "title": LABELS, "label": LABELS, "n": 1.5, "day": "2024-01-01"}
    pd.DataFrame(table).to_csv("a.csv", index=False)
    run = [sys.executable, "-X", "importtime", TRAIN, "corpus=files", "corpus.path=a.csv"]
    log = subprocess.run(
        [*run, "corpus.text=title,text"], capture_output=True, text=True, check=True
    )
    assert "pandas" not in {line.rpartition("|")[2].strip() for line in log.stderr.splitlines()}
