"""A small corpus, and ways to save it as people do."""

import csv
import io
import zipfile
from xml.sax.saxutils import escape

from torchtext_som.corpus import Files

TEXTS = [
    "Wheat prices rose sharply, traders said",
    'The "light" crude fell by £2; nobody knows why',
    "Corn and barley harvests\nwere late this year",
    "A café owner’s gas bill doubled in March",
    "Farmers sowed more oats than ever",
    "Refiners cut their output again",
]
LABELS = ["farm", "fuel"] * 3
ROWS = [["text", "label"], *map(list, zip(TEXTS, LABELS, strict=True))]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
ARABIC = ["ارتفعت أسعار القمح في الأسواق العالمية", "فاز الفريق بالمباراة النهائية أمس"]


def as_csv(rows, delimiter=",", end="\n", **options):
    # Written with CRLF first, so that a cell with either kind of line end gets its quotes.
    lines = []
    for row in rows:
        csv.writer(out := io.StringIO(), delimiter=delimiter, **options).writerow(row)
        lines.append(out.getvalue()[:-2] + end)
    return "".join(lines)


def as_xlsx(dimension="", far="", **sheets):
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    links = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'

    def cell(value, place):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as book:
        titles = targets = ""
        for n, (title, rows) in enumerate(sheets.items(), 1):
            titles += f'<sheet name="{title}" sheetId="{n}" r:id="s{n}"/>'
            targets += f'<Relationship Id="s{n}" Type="{office}/worksheet" '
            targets += f'Target="worksheets/sheet{n}.xml"/>'
            data = "".join(
                f'<row r="{r}">'
                + "".join(cell(v, f"{chr(65 + c)}{r}") for c, v in enumerate(row) if v != "")
                + "</row>"
                for r, row in enumerate(rows, 1)
            )
            data += far and f"<row>{cell(1, far)}</row>"
            span = dimension and f'<dimension ref="{dimension}"/>'
            sheet = f"<worksheet {main}>{span}<sheetData>{data}</sheetData></worksheet>"
            book.writestr(f"xl/worksheets/sheet{n}.xml", sheet)
        workbook = f'<workbook {main} xmlns:r="{office}"><sheets>{titles}</sheets></workbook>'
        book.writestr("xl/workbook.xml", workbook)
        book.writestr("xl/_rels/workbook.xml.rels", f"{links}{targets}</Relationships>")
        root = f'<Relationship Id="w" Type="{office}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", f"{links}{root}</Relationships>")
    return out.getvalue()


def save(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(folder, name, content, **options):
    """The documents of a file with this content, and the notes as one text."""
    corpus = Files(save(folder, name, content), **options)
    return corpus.read(), "\n".join(corpus.notes)


def single(labels):
    return [(label,) for label in labels]
