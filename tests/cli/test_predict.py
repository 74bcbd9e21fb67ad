import os
import subprocess
import sys
from pathlib import Path

from tests.outputs import column, rows
from tests.samples import themed_texts


def test_a_new_process_reads_standard_input_and_repeats_the_map(train):
    train()
    run = [sys.executable, "-m", "torchtext_som", "predict", "run", "-o", "again.csv"]
    subprocess.run(run, input="\n".join(themed_texts()[0]), text=True, check=True)
    for name in ("node", "topic"):
        assert column("again.csv", name) == column("run/assignments.csv", name)


def test_the_text_column_defaults_to_the_one_trained_on(train, command):
    lines = [f"{text},{text[::-1]},{label}" for text, label in zip(*themed_texts(), strict=True)]
    Path("docs.csv").write_text("\n".join(["story,text,label", *lines]))
    train("corpus.path=docs.csv", "corpus.text=story", "model=svm")
    Path("new.csv").write_text("text,story\ncrude oil,wheat harvest\nloan,\n")
    command("predict", "run", "new.csv", "-o", "out.csv")
    assert list(rows("out.csv")[0]) == ["id", "label", "predicted"]
    assert column("out.csv", "predicted")[0] == "farm" and len(rows("out.csv")) == 2
    command("predict", "run", "new.csv", "-o", "out.csv", "--text", "text", "--overwrite")
    assert column("out.csv", "predicted") == ["fuel", "bank"]
    assert "--text" in command("predict", "run", "new.csv", "--text", "nope", status=1).err


def test_an_existing_file_is_kept(command):
    Path("docs.csv").write_text("mine")
    assert "--overwrite" in command("predict", "run", "docs.jsonl", "-o", "docs.csv", status=1).err
    arguments = "predict", "run", "docs.csv", "-o", "./docs.csv", "--overwrite"
    assert "is the input" in command(*arguments, status=1).err
    assert Path("docs.csv").read_text() == "mine"


def test_documents_without_a_known_term_are_counted(train, command):
    train("model=nb")
    Path("new.txt").write_text("crude oil\n\nzzzz qqqq\n")
    assert "2 of 3 documents have no known term" in command("predict", "run", "new.txt").err


def test_a_missing_run(command):
    assert "no saved model in nowhere" in command("predict", "nowhere", "docs.jsonl", status=1).err


def test_a_terminal_gets_no_escape_sequence(train):
    train("model=nb")
    Path("new.jsonl").write_text('{"id": "\\u001b[2Ja", "label": "\\u009bb", "text": "crude oil"}')
    screen, terminal = os.openpty()
    run = [sys.executable, "-m", "torchtext_som", "predict", "run", "new.jsonl"]
    subprocess.run(run, stdout=terminal, check=True)
    assert os.read(screen, 999).splitlines()[1] == rb"\x1b[2Ja,\x9bb,fuel"
