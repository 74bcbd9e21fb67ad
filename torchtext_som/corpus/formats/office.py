"""The text of PDF and Word files, through PDFium and python-docx."""

import io
import zipfile
from importlib.util import find_spec

from torchtext_som.corpus import limits
from torchtext_som.corpus.reading import excerpt
from torchtext_som.errors import UserError, missing_extra

PDF_SIGN = b"%PDF-"
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_MARKS = {
    f"{_WORD}{tag}": mark
    for tag, mark in {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}.items()
}


def read_office(data: bytes, name: str) -> str:
    is_pdf = not data.startswith(b"PK") and not name.lower().endswith(".docx")
    if not find_spec("pypdfium2" if is_pdf else "docx"):
        raise missing_extra(name, "documents")
    try:
        return _pdf_text(data, name) if is_pdf else _word_text(data, name)
    except UserError:
        raise
    except Exception as error:  # a damaged archive raises a dozen kinds
        kind = "PDF" if is_pdf else "Word"
        raise UserError(f"{name} cannot be read as {kind} ({excerpt(error, 100)})") from None


def _pdf_text(data: bytes, name: str) -> str:
    import pypdfium2

    pages, size = [], 0
    with pypdfium2.PdfDocument(data) as document:
        for page in document:
            pages.append(page.get_textpage().get_text_range())
            page.close()
            limits.check_document(size := size + len(pages[-1]), name)
    # PDFium joins a word that was hyphenated at a line's end, and leaves this mark in it.
    return "\n".join(pages).replace("\r\n", "\n").replace("\ufffe", "")


def _word_text(data: bytes, name: str) -> str:
    import docx

    with zipfile.ZipFile(file := io.BytesIO(data)) as archive:
        limits.check_in_memory(sum(member.file_size for member in archive.infolist()), name)
    body = docx.Document(file).element.body
    # Element by element, since `paragraphs` leaves out tables, text boxes and tracked insertions.
    for copy in list(body.iter(_FALLBACK, f"{_WORD}pPr", f"{_WORD}moveFrom")):
        copy.clear()
    parts = (_MARKS.get(part.tag) or part.text or "" for part in body.iter(f"{_WORD}t", *_MARKS))
    return "".join(parts).strip()
