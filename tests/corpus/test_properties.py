"""What is written is read back, and damaged input ends in a UserError or a result."""

import csv
import html
import json
from contextlib import suppress
from unittest.mock import patch

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.corpus.samples import as_csv, read
from tests.corpus.test_forms import FORMS
from torchtext_som.corpus import streams
from torchtext_som.corpus.builtin.sgml import stories
from torchtext_som.corpus.formats.delimited import read_delimited
from torchtext_som.corpus.formats.tags import without_tags
from torchtext_som.corpus.reading import Reading
from torchtext_som.errors import UserError

TEXT = st.text(st.sampled_from([*"ab ,;\t|\"'\\\r\n<>&#[]{}éق😀\u2028\x85"]), max_size=20)
TEXTS = st.lists(TEXT, min_size=1, max_size=12)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@given(
    TEXTS,
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_csv_round_trip(folder, texts, delimiter, end, quoting, encoding):
    rows = [["id", "text"], *([f"0{n}", text] for n, text in enumerate(texts))]
    content = as_csv(rows, delimiter, end, quoting=quoting).encode(encoding)
    documents, _ = read(folder, "a.csv", content)
    assert (documents.ids, documents.texts) == ([row[0] for row in rows[1:]], texts)


def _parsed(blocks):
    reading, rows = Reading(), []
    try:
        for chunk in read_delimited(blocks, ",", "a.csv", reading):
            columns = [c if isinstance(c, list) else c.to_pylist() for c in chunk.values()]
            rows += zip(*columns, strict=True)
    except UserError as error:
        return str(error)
    return rows, reading.notes


@given(
    st.lists(st.sampled_from(["a,b\n", '"a\nb",c\r\n', "text,label\n", *'a,"\n\r ']), max_size=30),
    st.integers(1, 40),
)
@example(['a,"b\n', "a,b\n", ",\r", 'c,d"\n'], 40)  # a bare carriage return ends a line too
def test_both_csv_parsers_agree_wherever_blocks_end(pieces, size):
    head, data = b"text,label\n" + b"x,y\n" * 300, "".join(pieces).encode()
    blocks = [head, *(data[at : at + size] for at in range(0, len(data), size))]
    with patch("torchtext_som.corpus.formats.delimited.parse_regular", return_value=None):
        expected = _parsed([head + data])
    assert _parsed(streams.whole_lines(blocks, "a.csv")) == expected


@given(TEXTS, st.booleans(), st.booleans())
def test_json_round_trip(folder, texts, lines, escaped):
    records = [json.dumps({"text": text}, ensure_ascii=escaped) for text in texts]
    content = "\n".join(records) if lines else f"[{','.join(records)}]"
    assert read(folder, "a.json", content)[0].texts == texts


@given(TEXTS, st.booleans())
def test_tagged_text_round_trip(texts, xml):
    source = "".join(f"<p>{html.escape(text)}</p>" for text in texts)
    assert without_tags(source, xml).split() == " ".join(texts).split()


@given(st.lists(st.tuples(TEXT, st.lists(st.sampled_from(["earn", "acq"]), unique=True))))
def test_sgml_round_trip(written):
    sgml = "".join(
        f'<REUTERS TOPICS="YES" LEWISSPLIT="TEST" NEWID="{n}">'
        f"<TOPICS>{''.join(f'<D>{topic}</D>' for topic in topics)}</TOPICS>"
        f"<TEXT>&#2;<BODY>{html.escape(text, quote=False)}&#3;</BODY></TEXT></REUTERS>\n"
        for n, (text, topics) in enumerate(written)
    )
    expected = [(str(n), t.strip(), tuple(topics), "test") for n, (t, topics) in enumerate(written)]
    assert list(stories(sgml, "a.sgm")) == expected


@given(
    st.sampled_from([name for name in FORMS if "parquet" not in name]),
    st.lists(st.tuples(st.integers(0, 600), st.integers(0, 9), st.binary(max_size=4)), max_size=4),
)
def test_damaged_files_raise_only_user_errors(folder, name, edits):
    data = bytearray(FORMS[name].encode() if isinstance(FORMS[name], str) else FORMS[name])
    for at, length, new in edits:
        data[at : at + length] = new
    with suppress(UserError):
        documents, _ = read(folder, name, bytes(data))
        assert len(documents.ids) == len(documents.texts) == len(documents.splits) == len(documents)
