"""Which row of a table names its columns.

A row is taken for the header only on evidence. In doubt it is a document: one too many shows in
the output, and one too few does not.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, takewhile

from torchtext_som.corpus import limits
from torchtext_som.corpus.names import ALL_USUAL, folded, is_usual
from torchtext_som.corpus.reading import Reading, excerpt, listing
from torchtext_som.errors import UserError

CellGrid = Sequence[Sequence[str]]

SAMPLE_ROWS = 300  # enough below the header for labels to recur
_TOP = 30  # how far down the header may be
_MAX_TITLES = 5  # rows above it that are as wide as it; more are documents
_MAX_JUDGED = 100  # columns: they tell a header as well as thousands would
_LONG_CELL = 300  # characters: even a survey's question is shorter, so this is a document
_NAME_WORDS = 4  # more make a sentence
_NEARLY_ALL = 0.9  # of a column's cells, since real columns have a few odd ones
_QUALTRICS = {("startdate", "startdate"), ("responseid", "responseid"), ("v1", "responseid")}
_PREAMBLE = ("# ", "sep=", "```")
_NO_NUMBER = {"NA", "N/A", "n/a", "None", "null", "nan", "NaN", "?", "-"}
_NUMERIC = re.compile(r"[-+(]?[0-9][-+0-9.,:/ TZ%)]*")  # numbers, dates and times
_ONE_NAME = re.compile(r"\w[\w.-]*\w|\w")


def find_header(rows: CellGrid, expected: Sequence[str] = ()) -> int | None:
    """The index of the header among a table's first rows, or None if it has none."""
    rows = [[cell.strip() for cell in row] for row in rows]
    given = {folded(name) for name in expected if not name.isdecimal()}
    scores = {}
    for index, row in enumerate(rows[:_TOP]):
        if _only_titles_above(rows, index, given):
            names = {n: below for n, below in _fresh(rows, index) if len(n) < _LONG_CELL}
            asked = sum(folded(name) in given for name in names)
            usual = sum(_is_familiar(name, below) for name, below in names.items())
            if asked or (usual and all(map(_could_name, row))):
                scores[index] = _filled(row) > 1, asked + usual
    best = max(scores, key=scores.__getitem__, default=None)
    if best is not None and scores[best][0]:
        return best
    first = _first_full(rows)
    return first if _filled(rows[first]) > 1 and _stands_apart(rows, first) else best


def layout(rows: CellGrid, name: str, reading: Reading) -> tuple[int, list[str]]:
    """The index of the first row of documents, and a distinct name for each column."""
    extra = 0
    if (index := _chosen(rows, name, reading)) is None:
        if reading.header == "auto":
            reading.tally("No header row, so columns are numbered (corpus.header overrides)", name)
        header = [""] * Counter(len(row) for row in rows if _filled(row)).most_common(1)[0][0]
    else:
        header = [cell.strip().lstrip("\ufeff") for cell in rows[index]]
        extra = len(list(takewhile(partial(_is_second_header, header), rows[index + 1 :][:2])))
        if extra:
            reading.tally("A survey's further header rows skipped", name)
            header = _with_answers(header, rows[index + 1])
        if titles := [" ".join(row).strip() for row in rows[:index] if _filled(row)]:
            what = "Skipped above the header (corpus.header overrides)"
            reading.tally(what, f"{excerpt(titles[0])} in {name}", len(titles))
        if reading.header == "auto" and not {*map(folded, header)} & ALL_USUAL:
            named = listing([cell for cell in header if cell])
            reading.tally("Taken for the header (corpus.header overrides)", f"{named} in {name}")
    limits.check_table(1, len(header), name)
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        cell = cell or str(number)
        while cell in names:
            cell = f"{cell}.{number}"
        names[cell] = None
    return 0 if index is None else index + 1 + extra, list(names)


def _chosen(rows: CellGrid, name: str, reading: Reading) -> int | None:
    option = reading.header
    if option is False or option is None:
        return None
    if option is True or isinstance(option, str):
        index = find_header(rows, reading.expected)
        # Of a survey's header rows the first counts, unless the user named a column by another.
        for top in range(min(len(rows) - 1, _MAX_TITLES)) if not reading.named or not index else ():
            if _filled(rows[top]) > 1 and _is_second_header(rows[top], rows[top + 1]):
                return top
        return _first_full(rows) if index is None and option is True else index
    if option > len(rows) or not _filled(rows[option - 1]):
        raise UserError(f"row {option} of {name} is empty: set corpus.header to another, from 1")
    return option - 1


def _is_second_header(header: Sequence[str], row: Sequence[str]) -> bool:
    """Qualtrics puts the questions under their codes, and then import ids. SurveyMonkey puts the
    kind of answer under each question, and nothing under the respondent's id."""
    if list(row) == list(header) or not _filled(row) or abs(len(row) - len(header)) > 1:
        return False
    codes, cells = ([re.sub(r"[\W_]", "", cell.lower()) for cell in r] for r in (header, row))
    if codes[0] == "respondentid" and not any(cells[:2]):
        return True
    known = "openendedresponse" in cells or re.match(r"\{.ImportId.:", row[0])
    paired = _QUALTRICS.intersection(zip(codes, cells, strict=False))
    return bool(known or paired) and not _is_title(header, row)


def _is_title(above: Sequence[str], row: Sequence[str]) -> bool:
    """Whether `row` is rather the first header, with something less above it."""
    return not above[0].strip() or (_filled(above) < _filled(row) / 2 and bool(row[0].strip()))


def _with_answers(header: list[str], below: Sequence[str]) -> list[str]:
    """A question with several answers names only the first of its columns."""
    questions = accumulate(header, lambda question, cell: cell or question, initial="")
    return [
        own or (f"{question} - {answer.strip()}" if answer.strip() else "")
        for own, question, answer in zip(header, [*questions][1:], [*below, ""], strict=False)
    ]


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _first_full(rows: CellGrid) -> int:
    """The first row that reaches as far to the right as rows usually do."""
    reach = [max((i for i, cell in enumerate(row, 1) if cell.strip()), default=0) for row in rows]
    usual = Counter(filter(None, reach)).most_common(1)[0][0]
    several = min(usual, 2)
    full = (i for i, row in enumerate(rows) if reach[i] >= usual or _filled(row) > several)
    return next(full)


def _only_titles_above(rows: CellGrid, index: int, given: set[str]) -> bool:
    row = rows[index]
    above = [_filled(r) for r in rows[:index] if not "".join(r).startswith(_PREAMBLE)]
    if max(above, default=0) < _filled(row):
        return True
    # Rows as wide as this one could be documents, unless they are few and set apart from it.
    names = {folded(cell) for cell in row if len(cell) < _LONG_CELL}
    sure = bool(names & given) or len(names & ALL_USUAL) > 1
    sure = sure or (_filled(row) > 1 and bool(names & ALL_USUAL) and _stands_apart(rows, index))
    return sum(map(bool, above)) <= _MAX_TITLES and (sure or above[-1:] == [0])


def _below(rows: CellGrid, index: int, column: int) -> list[str]:
    return [
        row[column]
        for row in rows[index + 1 :]
        if column < len(row) and row[column] and row != rows[index]  # a header may be repeated
    ]


def _fresh(rows: CellGrid, index: int) -> list[tuple[str, list[str]]]:
    """The cells of a row that do not recur below, as labels do, each with those below it."""
    columns = ((c, _below(rows, index, i)) for i, c in enumerate(rows[index][:_MAX_JUDGED]) if c)
    return [(cell, below) for cell, below in columns if cell not in below]


def _is_familiar(cell: str, below: list[str]) -> bool:
    if " " not in cell and is_usual(cell, "text"):  # review_text, but not "a good text"
        # Above one-word classes, "question" is one more of them.
        return cell.lower() == "text" or any(" " in c for c in below) or not _are_classes(below)
    return folded(cell) in ALL_USUAL


def _could_name(cell: str) -> bool:
    sentence = cell.endswith((".", "!")) and " " in cell
    return len(cell.split()) <= _NAME_WORDS and not sentence and not _NUMERIC.fullmatch(cell)


def _are_classes(cells: list[str]) -> bool:
    """Whether nearly all `cells` recur, so that a new value would be a surprise."""
    recurring = sum(n for n in Counter(cells).values() if n > 1)
    return recurring >= _NEARLY_ALL * len(cells) > 0


def _are_prose(cells: list[str]) -> bool:
    return sum(" " in cell for cell in cells) > _NEARLY_ALL * len(cells)


def _stands_apart(rows: CellGrid, index: int) -> bool:
    """Whether a row of unfamiliar names differs in kind from the rows below it."""
    row = rows[index][:_MAX_JUDGED]
    columns = dict(_fresh(rows, index))
    if len(columns) < _filled(row) or any(map(_NUMERIC.fullmatch, row)):
        return False
    for cell, below in columns.items():
        if below and all(map(_NUMERIC.fullmatch, below)) and cell not in _NO_NUMBER:
            return max(map(len, row)) < _LONG_CELL
    if not all(_ONE_NAME.fullmatch(cell) for cell in columns):
        return False
    prose = any(map(_are_prose, columns.values()))
    return any(map(_are_classes, columns.values())) or (prose and len(columns) > 2)
