import io
import sys

import docx
import pytest
from matplotlib.figure import Figure

from tests.corpus.samples import read, save
from torchtext_som.corpus import Files, limits
from torchtext_som.errors import UserError


def as_pdf(*lines):
    figure, file = Figure(), io.BytesIO()
    for row, line in enumerate(lines):
        figure.text(0.1, 0.9 - row / 25, line)
    figure.savefig(file, format="pdf")
    return file.getvalue()


def as_word(text, cell=""):
    document, file = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph(text[:3])
    paragraph.add_run(text[3:]).bold = True
    document.add_table(1, 1).cell(0, 0).text = cell
    document.save(file)
    return file.getvalue()


def test_a_file_is_a_document_and_the_unreadable_are_named(tmp_path):
    save(tmp_path, "farm/a.pdf", as_pdf("Wheat and bar-", "ley at the café"))
    save(tmp_path, "farm/b.DOCX", as_word("Harvest\ttime", "In a table"))
    save(tmp_path, "fuel/cut.pdf", as_pdf("Oil")[:300])
    save(tmp_path, "fuel/cut.docx", as_word("Gas")[:300])
    save(tmp_path, "fuel/picture.txt", bytes(range(256)) * 4)
    save(tmp_path, "fuel/scan.pdf", as_pdf())
    corpus = Files(tmp_path)
    documents = corpus.read()
    assert documents.texts == ["Wheat and barley at the café", "Harvest\ttime\nIn a table", ""]
    assert documents.labels == [("farm",), ("farm",), ("fuel",)]
    skipped, scans = (next(n for n in corpus.notes if word in n) for word in ("Unreadable", "OCR"))
    assert all(name in skipped for name in ("(3)", "cut.pdf", "cut.docx", "picture.txt"))
    assert "(1)" in scans and "scan.pdf" in scans


@pytest.mark.parametrize("name", ["a.pdf", "a.docx"])
def test_alone_and_without_the_extra(tmp_path, monkeypatch, name):
    content = (as_pdf if name == "a.pdf" else as_word)("Crude oil")
    assert read(tmp_path, name, content)[0].texts == ["Crude oil"]
    for module in ("pypdfium2", "docx"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(UserError, match=r'pip install ".\[documents\]"'):
        Files(tmp_path).read()


@pytest.mark.parametrize("limit", ["DOCUMENT", "IN_MEMORY"])
@pytest.mark.parametrize("name", ["a.pdf", "a.docx"])
def test_the_limits_apply_even_among_other_files(tmp_path, monkeypatch, name, limit):
    save(tmp_path, "0.txt", "Oil")
    save(tmp_path, name, (as_pdf if name == "a.pdf" else as_word)("Wheat and barley"))
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(UserError, match="limit"):
        Files(tmp_path).read()
