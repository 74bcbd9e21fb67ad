"""Bibliographies, mail and fastText's lines."""

import mailbox
from email.message import EmailMessage

import pytest
import rispy

from tests.corpus.samples import read, save
from torchtext_som.corpus import Files, streams

PAPERS = [("Wheat in Köln", "Yields rose by 5% & more. Rain helped."), ('"Light" crude', "")]
TEXTS = [f"{PAPERS[0][0]}\n{PAPERS[0][1]}", PAPERS[1][0]]
FORMS = {
    "RIS": """1.
TY  - JOUR
ID  - 11
T1  - Wheat in Köln
AU  - Lee, A.
AU  - Chan, B.
Y1  - 2020//
AB  - Yields rose by 5% & more.
Rain helped.
N2  - Yields rose by 5% & more. Rain helped.
ER  -\x20

2.
TY  - BOOK
TI  - "Light" crude
ID  - 12
""",
    "MEDLINE": """
PMID- 11
DP  - 2020 Oct
TI  - Wheat in Köln
AB  - Yields rose by 5% & more.\x20
      Rain helped.
AU  - Lee, A.
AU  - Chan, B.

PMID- 12
TI  - "Light" crude
""",
    "Web of Science": """FN Export
VR 1.0
PT J
AU Lee, A.
   Chan, B.
TI Wheat in
   Köln
ID SOIL; RAIN
AB Yields rose by 5% & more. Rain helped.
PY 2020
UT 11
ER

PT J
TI "Light" crude
UT 12
ER

EF""",
    "tabbed": """PT\tAU\tTI\tID\tAB\tPY\tUT
J\tLee, A.; Chan, B.\tWheat in Köln\tSOIL\tYields rose by 5% & more. Rain helped.\t2020\t11\t
J\t\t"Light" crude\t\t\t\t12\t
""",
    "BibTeX": r"""Exported today
@string{place = "Bonn"}
@comment{not an entry}
@Article{ 11,
  Author = {Lee, A.; Chan, B.}, year = 2020,
  Title = {{Wheat} in K{\"o}ln},
  abstract = "Yields \emph{rose} by 5% \& more.
     Rain helped."
}
@book{12, title = {"Light" crude}}
""",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("block", [16, streams.BLOCK_BYTES])
@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")]
)
def test_a_record_is_a_document(tmp_path, monkeypatch, form, block, encoding, end):
    monkeypatch.setattr(streams, "BLOCK_BYTES", block)
    monkeypatch.setattr(streams.peek, "__defaults__", (130,))
    documents, _ = read(tmp_path, "export.txt", FORMS[form].replace("\n", end).encode(encoding))
    assert (documents.ids, documents.texts, documents.labels) == (["11", "12"], TEXTS, [(), ()])


@pytest.mark.parametrize("form", sorted(FORMS.keys() - {"tabbed"}))
def test_the_other_fields_are_columns(tmp_path, form):
    documents, _ = read(tmp_path, "export.txt", FORMS[form], text="authors", label="year")
    assert (documents.texts, documents.labels) == (["Lee, A.; Chan, B.", ""], [("2020",), ()])


def test_a_folder_of_exports_is_read_as_shards(tmp_path):
    for number, content in enumerate(FORMS.values()):
        save(tmp_path, f"savedrecs{number}.txt", content)
    save(tmp_path, "README.txt", "Searches of March")
    documents = Files(tmp_path).read()
    assert documents.texts == TEXTS * 5 and len(set(documents.ids)) == 10


def test_a_malformed_bibtex_entry_is_named_and_a_repeated_key_is_kept(tmp_path):
    content = "@misc{a, title={One}}\n@misc{b, title={Open\n@misc{a, title={Two}}\n"
    documents, notes = read(tmp_path, "a.bib", content)
    assert documents.texts == ["One", "Two"] and "a.bib line 2" in notes


def test_real_bibliographies(data):
    folder = data / "bibliographies"
    for path in folder.glob("*.ris"):
        papers = rispy.loads(path.read_text("utf-8-sig"))
        for text, paper in zip(Files(path).read().texts, papers, strict=True):
            title = paper.get("title") or paper["primary_title"]
            abstract = paper.get("abstract") or paper.get("notes_abstract", "")
            assert text.split() == f"{title} {abstract}".split()
    for name, count in {"pubmed.txt": 10, "scopus.bib": 24, "webofscience.bib": 29}.items():
        documents = Files(folder / name).read()
        assert len(set(documents.ids)) == count and min(map(len, documents.texts)) > 200
        assert not any("{" in text or "\\" in text for text in documents.texts)


def messages():
    plain, rich, odd = (EmailMessage() for _ in range(3))
    plain.set_content(
        "Příliš žluťoučký\nFrom here on, all is well", charset="iso-8859-2", cte="base64"
    )
    rich.set_content("<p>Gas &amp; <b>oil</b></p>", subtype="html")
    rich.add_attachment("Not to be read", filename="notes.txt")
    odd.set_content("Plain café\n\nFrom 10:30 to noon\nPlace: the barn", cte="8bit")
    odd.add_alternative("<p>The same as HTML</p>", subtype="html")
    for message, subject in zip((plain, rich, odd), ("قمح وذرة", "Fuel", "Re: farm"), strict=True):
        message["From"], message["Subject"] = "Zoë <z@example.org>", subject
        message["Date"] = "Tue, 24 Feb 2015 11:35:00 -0800"
    return plain, rich, odd


MAIL = [
    "قمح وذرة\nPříliš žluťoučký\nFrom here on, all is well",
    "Fuel\nGas & oil",
    "Re: farm\nPlain café\n\nFrom 10:30 to noon\nPlace: the barn",
]


@pytest.mark.parametrize("block", [50, streams.BLOCK_BYTES])
def test_a_mailbox(tmp_path, monkeypatch, block):
    monkeypatch.setattr(streams, "BLOCK_BYTES", block)
    monkeypatch.setattr(streams.peek, "__defaults__", (400,))
    box = mailbox.mbox(tmp_path / "Inbox")
    for message in messages():
        box.add(message)
    box.close()
    assert Files(tmp_path / "Inbox").read().texts == MAIL
    documents = Files(tmp_path / "Inbox", text="from", label="date").read()
    assert documents.texts == ["Zoë <z@example.org>"] * 3
    assert documents.labels[0] == ("2015-02-24 11:35:00-08:00",)


@pytest.mark.parametrize("suffix", [".eml", ""])
def test_a_folder_of_messages(tmp_path, suffix):
    for number, message in enumerate(messages()):
        save(tmp_path, f"inbox/{number}{suffix}", bytes(message))
    save(tmp_path, "notes/a.txt", "Not a message")
    documents = Files(tmp_path).read()
    assert documents.texts == [*MAIL, "Not a message"]
    assert documents.labels == [("inbox",)] * 3 + [("notes",)]
    assert documents.ids[0] == f"inbox/0{suffix}"


def test_a_message_that_names_no_encoding(tmp_path):
    content = "From: a@example.org\nSubject: Bill\n\nIt’s £5 at the café".encode("cp1252")
    assert read(tmp_path, "a.eml", content)[0].texts == ["Bill\nIt’s £5 at the café"]


def test_fasttext(tmp_path):
    content = "__label__farm __label__news Wheat, and corn\nOil\t__label__fuel\nNo label\n"
    documents, _ = read(tmp_path, "train.txt", content)
    assert documents.texts == ["Wheat, and corn", "Oil", "No label"]
    assert documents.labels == [("farm", "news"), ("fuel",), ()]


@pytest.mark.parametrize(
    ("lines", "noted"),
    [
        (["%0 Journal Article", "%T Wheat", "%X Yields rose"], True),
        (["2024-03-01 10:00:01 started", "2024-03-01 10:00:02 up and running"], True),
        (['10.0.0.1 - - [01/Mar/2024] "GET /"'] * 3, True),
        (["BEGIN:VCARD", "FN:Ann Lee", "END:VCARD"], True),
        (["Wheat rose today", "Note: oil fell", "https://example.org is down", "Rain"], False),
    ],
)
def test_lines_of_another_format_are_pointed_out(tmp_path, lines, noted):
    documents, notes = read(tmp_path, "a.txt", "\n".join(lines))
    assert documents.texts == lines and ("look like a log" in notes) == noted


@pytest.mark.parametrize("line", ["Plain words here\r\n", "FN  x \r\n\r\n", " " * 200 + "a\r"])
def test_lines_that_are_no_records_are_ruled_out_without_backtracking(tmp_path, line):
    documents, notes = read(tmp_path, "notes.txt", (line * 300).encode())
    assert sum(map(bool, documents.texts)) == 300 and "One document a line" in notes
