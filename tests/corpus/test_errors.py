"""Mistakes end in one line with the cause and the place, and streams stay streams."""

import gzip
import json
import tracemalloc

import pandas as pd
import pytest

from tests.corpus.samples import ARABIC, RECORDS, ROWS, as_csv, as_xlsx, read, save
from torchtext_som.corpus import Files, base, limits, streams
from torchtext_som.errors import UserError
from torchtext_som.support.decoding import read_text

CSV = as_csv(ROWS)
PARQUET = pd.DataFrame(RECORDS).to_parquet(compression=None)
BROKEN = {
    "empty.csv": ("", "holds no documents"),
    "header.csv": ("text,label\n", "holds no documents"),
    "empty.json": ("[]", "holds no documents"),
    "image.csv": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary file"),
    "paper.pdf": (b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n", "cannot be read as PDF"),
    "wide.csv": (CSV + "Too many, cells,farm\n", "line 9 has 3 cells in a table of 2"),
    "cut.jsonl": ('{"text": "a"}\n\n{"text": "b\n{"text": "c"}', "line 3, column 10 is not valid"),
    "comma.json": ('[\n{"text": "a"},\n]', r"line \d, column \d+ is not valid JSON"),
    "deep.json": ("[" * 100_000, "nests too deeply"),
    "lists.json": (json.dumps({"a": RECORDS, "b": RECORDS}), "several lists, 'a', 'b'"),
    "cut.csv.gz": (gzip.compress(CSV.encode())[:-9], "incomplete gzip"),
    "cut.xlsx": (as_xlsx(Data=ROWS)[:-30], "cannot be read as a workbook"),
    "cut.parquet": (PARQUET[:-9], "incomplete Parquet"),
    "mixed.txt": ("\n".join(ARABIC).encode() + b" caf\xe9 x", "not valid utf-8 .* caf'.*encoding"),
    "bad.parquet": (PARQUET.replace(b"Wheat", b"Whe\x89t"), "damaged"),
    "far.xlsx": (as_xlsx("A1:XFD1048576", Data=ROWS, far="XFD9000"), "9,000 rows by 16,384 col"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_broken_files(tmp_path, name):
    content, message = BROKEN[name]
    with pytest.raises(UserError, match=message) as caught:
        read(tmp_path, name, content)
    assert name in str(caught.value) and str(caught.value).isprintable()


def test_line_numbers_hold_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 50_000)
    content = as_csv([ROWS[0], *ROWS[1:] * 2_000]) + "Too many, cells,farm\n"
    with pytest.raises(UserError, match="line 14002 "):
        read(tmp_path, "a.csv", content)
    with pytest.raises(UserError, match="line 40001,"):
        read(tmp_path, "a.jsonl", '{"text": "Some text"}\n\n' * 20_000 + "oops")


@pytest.mark.parametrize(
    ("path", "message"),
    [("nothing.csv", "does not exist"), ("*.csv", "matches no file"), ("", "only files such as")],
)
@pytest.mark.parametrize("action", [Files.read, Files.fingerprint])
def test_missing_files(tmp_path, path, message, action):
    save(tmp_path, "scan.tiff", b"II*")
    with pytest.raises(UserError, match=f"{message}.*corpus.path"):
        action(Files(tmp_path / path))


@pytest.mark.parametrize(
    "options",
    [
        {"path": None},
        {"header": 0},
        {"header": "yes"},
        {"encoding": "klingon"},
        {"encoding": "base64"},
        {"text": []},
        {"label": True},
    ],
)
def test_options_are_checked_without_reading(options):
    with pytest.raises(UserError, match=f"corpus.{next(iter(options))}"):
        Files(**{"path": "nothing.csv"} | options).check_options("corpus.")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "word " * 9_000),
        ("a.md", "word\n" * 9_000),
        ("a.csv", as_csv([["text"], ["word\n" * 1_000], ["word " * 9_000]])),
        ("a.parquet", pd.DataFrame({"text": ["word " * 9_000]}).to_parquet()),
    ],
    ids=range(4),
)
def test_the_document_limit(tmp_path, monkeypatch, name, content):
    monkeypatch.setattr(limits, "DOCUMENT", 10_000)
    with pytest.raises(UserError, match="the limit for one document"):
        read(tmp_path, name, content)


def test_the_limits_on_unpacked_size(tmp_path, monkeypatch):
    # Two gigabytes, refused after the first block.
    bomb = gzip.compress(b"spam\n" * 2_000_000) * 200
    with pytest.raises(UserError, match=r"would unpack to about \d\.\d GB"):
        read(tmp_path, "a.txt.gz", bomb)
    monkeypatch.setattr(limits, "IN_MEMORY", 300)
    for name, content in {"a.json": json.dumps(RECORDS), "a.xlsx": as_xlsx(Data=ROWS)}.items():
        with pytest.raises(UserError, match="save it as CSV or JSON Lines"):
            read(tmp_path, name, content)


@pytest.mark.parametrize(
    ("name", "line"),
    [("a.csv", '"{0}, too",a\n'), ("a.jsonl", '{{"text": "{0}"}}\n'), ("a.txt", "{0}\n")],
)
def test_memory_does_not_grow_with_the_input(tmp_path, monkeypatch, name, line):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 100_000)
    peaks = []
    for rows in (10, 2_000, 16_000):  # the first run pays for imports
        path = save(tmp_path, name, line.format("some words " * 40) * rows)
        tracemalloc.start()
        sizes = [len(batch) for batch in Files(path).batches()]
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert sum(sizes) == rows
    assert peaks[2] < 1.5 * peaks[1]


def test_batches_are_bounded(tmp_path):
    path = save(tmp_path, "a.txt", "short\n" * 40_000)
    assert max(map(len, Files(path).batches())) == base.BATCH_DOCUMENTS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
def test_read_text(tmp_path, encoding):
    text = "\n".join(ARABIC)
    path = save(tmp_path, "words.txt", text.encode(encoding))
    assert read_text(path) == read_text(str(path), encoding) == text


def test_read_text_errors(tmp_path):
    with pytest.raises(UserError, match=r"cannot read .*nothing"):
        read_text(tmp_path / "nothing")
    with pytest.raises(UserError, match="binary file"):
        read_text(save(tmp_path, "a.txt", bytes(range(256)) * 4))
    with pytest.raises(UserError, match="not valid utf-8"):
        read_text(save(tmp_path, "a.txt", b"caf\xe9!"), "utf-8")


def test_an_open_quote_at_the_document_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT", 300_000)
    monkeypatch.setattr(streams, "BLOCK_BYTES", 50_000)
    head = "text,label\n" + "Some words,a\n" * 400
    documents, _ = read(tmp_path, "a.csv", head + '"Stray,a\n' + "More words,b\n" * 40_000)
    assert len(documents) == 40_401
    with pytest.raises(UserError, match=r"line 402 of .* the limit for one document"):
        read(tmp_path, "a.csv", head + '"' + "A long text\n" * 40_000 + '",b\n')
