"""Ordinary files that resemble a special kind, and special ones that stray from their form."""

import pytest

from tests.corpus.samples import read, save
from torchtext_som.corpus import Files, streams
from torchtext_som.corpus.typed import TypedColumns
from torchtext_som.errors import UserError

PROSE = ["Wheat and corn grew well", "Crude oil fell again today", "The bank cut its rate"]


@pytest.mark.parametrize("cell", ["Import identity from the portal", "Start date", "Response ID"])
def test_a_row_is_no_survey_header_for_one_cell(tmp_path, cell):
    documents, _ = read(tmp_path, "a.csv", "\n".join(["text", cell, *PROSE]))
    assert documents.texts == [cell, *PROSE]


@pytest.mark.parametrize(
    "lines",
    [
        ["From 10:30 we open the shop", "Note: closed on Sundays", *PROSE],
        [*PROSE, "Cite it so", "@article{k, title={X}}"],
        ["From " + "10:00 " * 20_000, *PROSE],
    ],
)
def test_lines_stay_lines(tmp_path, lines):
    assert read(tmp_path, "a.txt", "\n".join(lines))[0].texts == lines


@pytest.mark.parametrize("separator", ["From ", "From - ", "From a\n>From - Sat Apr 12 2025"])
def test_a_mailbox_needs_no_time_in_its_separators(tmp_path, separator):
    box = "".join(f"{separator}\nFrom: a@example.org\nSubject: Hi\n\n{text}\n\n" for text in PROSE)
    assert read(tmp_path, "Inbox", box)[0].texts == [f"Hi\n{text}" for text in PROSE]


def test_files_of_one_message_keep_their_folders_labels(tmp_path):
    message = "From a Mon Jan 6 10:00:00 2020\nFrom: a@example.org\nSubject: Hi\n\nBody"
    save(tmp_path, "ham/1.txt", message)
    save(tmp_path, "spam/160.M1P2.host:2,S", message)
    documents = Files(tmp_path).read()
    assert (documents.texts, documents.labels) == (["Hi\nBody"] * 2, [("ham",), ("spam",)])
    assert Files(tmp_path, text="text").read().texts == [message] * 2


@pytest.mark.parametrize(
    ("charset", "codec", "text"),
    [("iso-8859-1", "cp1252", "Grüße – Köln"), ("shift_jis", "cp932", "①会議の件")],
)
def test_raw_subjects_are_read_in_the_messages_charset(tmp_path, charset, codec, text):
    message = f"From: a\nSubject: {text}\nContent-Type: text/plain; charset={charset}\n\n{text}"
    assert read(tmp_path, "a.eml", message.encode(codec))[0].texts == [f"{text}\n{text}"]


def test_ris_records_end_at_their_end_tag(tmp_path):
    content = "TY  - JOUR\nTI  - A\nER  - TY  - BOOK\nBT  - B\nER  -\nTI  - C\nTY  - JOUR\nER  -"
    assert read(tmp_path, "a.ris", content)[0].texts == ["A", "B", "C"]


def test_latex_is_spelled_out(tmp_path):
    title = r"p {\textless} 1 in Stra\ss e, na\"\i ve\cite{x} \url{a.org}"
    content = "@misc{a, title={" + title + '}, abstract="One " # "two", journal={J}, source={S}}'
    documents, _ = read(tmp_path, "a.bib", content, label="source")
    assert documents.texts == ["p < 1 in Straße, naïve a.org\nOne two"]
    assert documents.labels == [("J",)]


def test_later_records_without_an_abstract_keep_their_title(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 50)
    monkeypatch.setattr(streams.peek, "__defaults__", (50,))
    content = '{"title": "A", "abstract": "B"}\n' * 5 + '{"title": "C"}\n' * 20
    assert read(tmp_path, "a.jsonl", content)[0].texts == ["A\nB"] * 5 + ["C"] * 20


def test_a_small_table_of_papers_keeps_its_labels(tmp_path):
    rows = [f"T{i},{PROSE[i % 3]} {i},{'ab'[i % 2]}" for i in range(12)]
    documents, _ = read(tmp_path, "a.csv", "\n".join(["title,abstract,field", *rows]))
    assert documents.labels == [("a",), ("b",)] * 6


@pytest.mark.parametrize("pattern", ["{split}/{label}", "{label}/{split}", "data/{split}/{label}"])
def test_folders_name_the_split_at_any_depth(tmp_path, pattern):
    for split in ("train", "val"):
        for label in ("neg", "pos"):
            save(tmp_path, pattern.format(split=split, label=label) + "/1.txt", f"{split} {label}")
    documents = Files(tmp_path, where={"label": "pos"}).read()
    assert (documents.texts, documents.splits) == (["train pos", "val pos"], ["train", "test"])
    assert documents.labels == [("pos",)] * 2


@pytest.mark.parametrize(("name", "other"), [("split", "test_a"), ("fold", "held-out")])
def test_a_split_column_is_no_label(tmp_path, name, other):
    rows = [f"{PROSE[i % 3]} {i},{other if i % 2 else 'train'}" for i in range(12)]
    documents, _ = read(tmp_path, "a.csv", "\n".join([f"text,{name}", *rows]))
    assert (documents.splits, documents.labels) == (["train", "test"] * 6, [()] * 12)


def test_shards_agree_on_splits_but_a_test_file_may_lack_labels(tmp_path):
    save(tmp_path, "a/1.csv", "text\nOne\nTwo")
    save(tmp_path, "a/2.csv", "text,split\nOne,train\nTwo,test")
    with pytest.raises(UserError, match=r"1\.csv has no column 'split'"):
        Files(tmp_path / "a").read()
    save(tmp_path, "b/train.csv", "text,label\nOne,x\nTwo,y")
    save(tmp_path, "b/test.csv", "text\nOne\nTwo")
    assert Files(tmp_path / "b").read().labels == [(), (), ("x",), ("y",)]


@pytest.mark.parametrize("both", ["a|b", "b; a", "['b', 'a']"])
def test_where_looks_into_lists(tmp_path, both):
    content = f'text,tags\nOne,"{both}"\nTwo,a\nThree,b'
    assert read(tmp_path, "a.csv", content, where="{tags:a}")[0].texts == ["One", "Two"]


def test_columns_in_doubt_or_let_go_are_named():
    columns, notes = TypedColumns(), []
    columns.add({"Year": ["2020", "unknown"], "sum": ["1.250", "980"], "fee": ["$1", "$2"]}, 2)
    columns.add({"year": ["2021"]}, 1)
    assert columns.table(notes).to_pydict() == {
        "Year": [2020, None, 2021],
        "sum": ["1.250", "980", None],
    }
    assert "'sum' could be" in notes[0] and notes[1].endswith("'fee'")
