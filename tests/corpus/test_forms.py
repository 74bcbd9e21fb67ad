"""Each way of saving the same documents gives the same documents."""

import csv
import gzip
import io
import json
from collections import Counter

import pandas as pd
import pytest

from tests.corpus.samples import (
    ARABIC,
    LABELS,
    RECORDS,
    ROWS,
    TEXTS,
    as_csv,
    as_xlsx,
    read,
    save,
    single,
)
from torchtext_som.corpus import Documents, Files, streams

CLEAN = Documents(list("123456"), TEXTS, single(LABELS), [""] * 6)
CSV, FRAME = as_csv(ROWS), pd.DataFrame(RECORDS)
JSONL = "".join(json.dumps(record) + "\n" for record in RECORDS)
TITLED = [["Survey export"], [], *ROWS]
FORMS = {
    "plain.csv": CSV,
    "UPPER.CSV": CSV,
    "semicolons.csv": as_csv(ROWS, ";"),
    "tabs.csv": as_csv(ROWS, "\t"),
    "bars.csv": as_csv(ROWS, "|"),
    "plain.tsv": as_csv(ROWS, "\t"),
    "crlf.csv": as_csv(ROWS, end="\r\n"),
    "cr.csv": as_csv(ROWS, end="\r"),
    "crcrlf.csv": as_csv(ROWS, end="\r\r\n"),
    "unended.csv": CSV.rstrip(),
    "dos.csv": CSV + "\x1a",
    "quoted.csv": as_csv(ROWS, quoting=csv.QUOTE_ALL),
    "backslashes.csv": CSV.replace('""', '\\"'),
    "bom.csv": CSV.encode("utf-8-sig"),
    "utf16.csv": CSV.encode("utf-16"),
    "utf16-no-bom.csv": CSV.encode("utf-16-le"),
    "utf16-big.csv": CSV.encode("utf-16-be"),
    "cp1252.csv": CSV.encode("cp1252"),
    "excel-unicode.txt": as_csv(ROWS, "\t", "\r\n").encode("utf-16"),
    "no-header.csv": as_csv(ROWS[1:]),
    "no-header.tsv": as_csv([row[::-1] for row in ROWS[1:]], "\t"),
    "no-header.txt": as_csv(ROWS[1:], "\t"),
    "title.csv": as_csv(TITLED),
    "title-padded.csv": as_csv([["Reviews", ""], ["", ""], *ROWS], ";"),
    "title-wide.csv": as_csv([["Exported", "2024-01-01"], *ROWS]),
    "title-strange-names.csv": as_csv([["Survey export"], [], ["v1", "v2"], *ROWS[1:]]),
    "fenced.csv": f"```csv\n{CSV}```\n",
    "sep.csv": "sep=;\n" + as_csv(ROWS, ";"),
    "empty-rows.csv": as_csv([[], *ROWS[:3], ["", ""], [], *ROWS[3:], ["", ""]]),
    "joined.csv": as_csv(ROWS[:4] + ROWS[:1] + ROWS[4:]),
    "unnamed.csv": as_csv([[*row, "", ""] for row in ROWS]),
    "index.csv": FRAME.to_csv(),
    "spaced-names.csv": as_csv([[" Text ", "LABEL "], *ROWS[1:]]),
    "strange-names.csv": as_csv([["v1", "v2"], *ROWS[1:]]),
    "plain.csv.gz": gzip.compress(CSV.encode()),
    "unnamed-gzip.csv": gzip.compress(CSV.encode()),
    "no-suffix": CSV,
    "plain.jsonl": JSONL,
    "windows.jsonl": JSONL.replace("\n", "\r\n\r\n").encode("utf-16"),
    "plain.jsonl.gz": gzip.compress(JSONL.encode()),
    "lines.json": JSONL,
    "lines.dat": JSONL,
    "array.json": json.dumps(RECORDS, indent=1),
    "array.jsonl": json.dumps(RECORDS),
    "pretty.jsonl": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "wrapped.json": json.dumps({"description": "An export", "data": RECORDS}),
    "nested.jsonl": "\n".join(json.dumps({"row": record}) for record in RECORDS),
    "lists.json": json.dumps({"text": TEXTS, "label": LABELS}),
    **{
        f"pandas-{orient}.json": FRAME.set_axis(range(1, 7)).to_json(orient=orient)
        for orient in ("columns", "index", "split", "values")
    },
    "plain.parquet": FRAME.to_parquet(),
    "times.parquet": FRAME.assign(at=pd.to_datetime(range(6), utc=True)).to_parquet(),
    "categories.parquet": FRAME.astype({"label": "category"}).to_parquet(),
    "plain.parquet.gz": gzip.compress(FRAME.to_parquet()),
    "plain.xlsx": as_xlsx(Data=ROWS),
    "title.xlsx": as_xlsx(Data=[["", *row] for row in TITLED]),
    "no-header.xlsx": as_xlsx(Data=ROWS[1:]),
    "cover.xlsx": as_xlsx(About=[["Made in March"]], Data=ROWS),
    "formatted.xlsx": as_xlsx("A1:XFD1048576", Data=ROWS),
    "misnamed.csv": as_xlsx(Data=ROWS),
}


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("block", [64, streams.BLOCK_BYTES])
def test_form(tmp_path, monkeypatch, name, block):
    monkeypatch.setattr(streams, "BLOCK_BYTES", block)
    assert read(tmp_path, name, FORMS[name])[0] == CLEAN


@pytest.mark.parametrize(
    "name",
    ["plain.csv", "utf16.csv", "plain.jsonl.gz", "array.json", "plain.parquet", "plain.xlsx"],
)
def test_standard_input(monkeypatch, name):
    content = FORMS[name]
    data = content.encode() if isinstance(content, str) else content
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert Files("-").fingerprint() is None
    assert Files("-").read() == CLEAN


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("cp1252.csv", "Decoded as cp1252"),
        ("no-header.csv", "No header row"),
        ("title.csv", "'Survey export'"),
        ("title.xlsx", "'Survey export'"),
        ("empty-rows.csv", "empty-rows.csv line 5 and 2 more"),
        ("joined.csv", "Repeated headers"),
        ("strange-names.csv", "text from 'v1'; label from 'v2'"),
        ("cover.xlsx", "'Data', not 'About'"),
    ],
)
def test_what_was_assumed_or_skipped_is_said(tmp_path, name, note):
    assert note in read(tmp_path, name, FORMS[name])[1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
def test_arabic(tmp_path, encoding):
    content = as_csv([["النص", "الفئة"], [ARABIC[0], "اقتصاد"], [ARABIC[1], "رياضة"]], ";")
    documents, _ = read(tmp_path, "أخبار.csv", content.encode(encoding), text="النص")
    assert (documents.texts, documents.labels) == (ARABIC, single(["اقتصاد", "رياضة"]))


def test_options_override_what_is_found(tmp_path):
    polish = "Zażółć gęślą jaźń"
    assert read(tmp_path, "a.txt", polish.encode("cp1250"), encoding="cp1250")[0].texts == [polish]
    assert read(tmp_path, "a.csv", CSV, header=False)[0].texts == ["text", *TEXTS]
    assert read(tmp_path, "a.csv", as_csv(ROWS[1:]), header=True, text=1)[0].texts == TEXTS[1:]
    assert read(tmp_path, "a.csv", as_csv(TITLED), header=3)[0] == CLEAN
    assert read(tmp_path, "a.xlsx", FORMS["cover.xlsx"], sheet="about")[0].texts == [
        "Made in March"
    ]


def test_one_document_a_line(tmp_path):
    lines = ['"Well, yes', "", "text, label", "a\u2028b\x0cc", "[1] {note}"]
    documents, _ = read(tmp_path, "a.txt", "\r\n".join(lines) + "\r\n\r\n")
    assert (documents.texts, documents.ids) == (lines, list("12345"))


@pytest.mark.parametrize("above", ["", "My export\n\n", "# Made in March\n", "sep=,\n"])
def test_one_column_keeps_its_commas(tmp_path, above):
    lines = ["Good, but slow", "Fine", "Well, yes, and no", "Cheap, too"]
    assert read(tmp_path, "a.csv", above + "review\n" + "\n".join(lines))[0].texts == lines


@pytest.mark.parametrize(
    "stray", ['"Never closed', '"Light" crude', 'A 5" pipe', 'It ends so"', '"Twice "over" here']
)
@pytest.mark.parametrize("at", [0, 3, 900])
@pytest.mark.parametrize("delimiter", ",\t")
def test_stray_quotes_lose_no_row(tmp_path, monkeypatch, stray, at, delimiter):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 8_000)
    texts = [f"Plain text number {n}" for n in range(1_000)]
    texts[at], texts[950] = stray, f"Properly{delimiter} quoted"
    lines = [f"a{delimiter}{text}" for text in texts]
    lines[950] = f'a{delimiter}"{texts[950]}"'
    content = "\n".join([f"label{delimiter}text", *lines]).replace("number", "number" * 8)
    documents, notes = read(tmp_path, "a.csv", content)
    assert documents.texts == [text.replace("number", "number" * 8) for text in texts]
    assert (f"a.csv line {at + 2}" in notes) == stray.startswith('"')


def test_two_stray_quotes_that_make_a_pair(tmp_path):
    texts = ['"Opened here', "A row between", 'and closed here"', "The last row"]
    content = "".join(f"ham\t{text}\n" for text in texts)
    documents, notes = read(tmp_path, "a.tsv", "label\ttext\n" + content)
    assert len(documents) == 2 and "look like rows" in notes  # valid CSV, so only pointed out
    documents, _ = read(tmp_path, "a.tsv", 'label\ttext\nham\t"Odd" one\n' + content)
    assert documents.texts == ['"Odd" one', *texts]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.xlsx", "a.parquet"])
def test_values_keep_their_meaning(tmp_path, name):
    labels = ["NA", "None", "1.0", "2.0", "a|b", "", "null", "=1+1"]
    rows = [[f"00{n}", f"Document number {n}", label] for n, label in enumerate(labels)]
    rows[3][1] = ""
    frame = pd.DataFrame(rows, columns=["id", "text", "label"])
    content = {
        "a.csv": frame.to_csv(index=False),
        "a.jsonl": frame.to_json(orient="records", lines=True),
        "a.xlsx": as_xlsx(Data=[list(frame), *rows]),
        "a.parquet": frame.to_parquet(),
    }
    documents, _ = read(tmp_path, name, content[name])
    assert documents.ids == list(frame["id"]) and documents.texts == list(frame["text"])
    assert documents.labels == [
        *single(["NA", "None", "1", "2"]),
        ("a", "b"),
        (),
        *single(["null", "=1+1"]),
    ]


def test_json_values(tmp_path):
    content = r"""{"id": 12345678901234567890123, "text": "half \ud83d", "label": ["a|b", 2, 2.0]}
        {"id": 2.0, "text": null, "label": NaN}
        {"text": "2024-01-01", "label": true}
        {"id": "x", "text": ["One.", "Two."], "label": "['p', 'q']"}"""
    documents, _ = read(tmp_path, "a.jsonl", content, id="id")
    assert documents.ids == ["12345678901234567890123", "2", "3", "x"]
    assert documents.texts == ["half ?", "", "2024-01-01", "One.\nTwo."]
    assert documents.labels == [("a|b", "2"), (), ("true",), ("p", "q")]


def test_labels_that_first_appear_late(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 100_000)
    content = '{"text": "Nothing is known of this one"}\n' * 10_000 + JSONL
    assert read(tmp_path, "a.jsonl", content)[0].labels == [()] * 10_000 + CLEAN.labels


def test_labels_that_are_nearly_alike_are_pointed_out(tmp_path):
    documents, notes = read(tmp_path, "a.csv", "text,label\nOne,spam\nTwo,Spam\nThree, spam \n")
    assert documents.labels == single(["spam", "Spam", "spam"]) and "'spam', 'Spam'" in notes


@pytest.mark.parametrize("end", ["", "\n"])
def test_very_long_cells(tmp_path, end):
    limit, long = csv.field_size_limit(), 'A line, with "quotes"\nand another\n' * 150_000
    documents, _ = read(tmp_path, "a.csv", as_csv([ROWS[0], [long, "farm"], *ROWS[1:]]) + end)
    assert documents.texts == [long, *TEXTS]
    assert csv.field_size_limit() == limit


def test_a_code_page_after_megabytes_of_ascii(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 100_000)
    content = "Plain old text\n" * 50_000 + "It’s £5 at the café\n"
    assert read(tmp_path, "a.txt", content.encode("cp1252"))[0].texts == content.splitlines()


@pytest.mark.parametrize("name", ["2024_01", "data (1).csv", "data[1].csv", "a,b*.csv", "~old.csv"])
def test_paths_are_taken_as_typed(tmp_path, monkeypatch, name):
    save(tmp_path, name, CSV)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert Files(name).read() == Files(f"~/{name}").read() == CLEAN


def test_files_from_the_wild(data):
    spam = Files(data / "wild/spam.csv")
    documents = spam.read()
    assert Counter(documents.labels) == {("ham",): 4_825, ("spam",): 747}
    assert (spam.columns["text"], spam.columns["label"]) == (["v2"], "v1")
    assert documents.texts == list(pd.read_csv(spam.path, encoding="cp1252")["v2"])
    documents = Files(data / "wild/banking77_train.csv").read()
    assert (len(documents), len(set(documents.labels))) == (10_003, 77)
    assert documents.texts == list(pd.read_csv(data / "wild/banking77_train.csv")["text"])
    documents = Files(data / "wild/Restaurant_Reviews.xlsx").read()
    assert Counter(documents.labels) == {("0",): 500, ("1",): 500}
    assert documents.texts[0] == "Wow... Loved this place."


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Wczoraj zgubiłem walizkę na lotnisku i nikt mi nie pomógł, choć prosiłem"),
        ("cp1254", "Dün havaalanında bagajım kayboldu ve hiç kimse bana yardımcı olmadı"),
        ("koi8-r", "Вчера в аэропорту потеряли мой чемодан, и никто не помог"),
        ("cp874", "เมื่อวานกระเป๋าของฉันหายที่สนามบินและไม่มีใครช่วยเลย"),
        ("big5", "昨天我的行李在機場不見了，沒有人願意幫忙處理"),
        ("cp1252", "Hier, ma valise a été égarée à l’aéroport et personne ne m’a aidé"),
    ],
)
def test_code_pages(tmp_path, encoding, text):
    assert read(tmp_path, "a.csv", as_csv([["text"], [text]]).encode(encoding))[0].texts == [text]
