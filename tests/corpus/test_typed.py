from datetime import datetime

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from torchtext_som.corpus.typed import TypedColumns


def typed(*batches, **options):
    columns, notes = TypedColumns(**options), []
    for cells in batches:
        columns.add({"x": cells} if any(cells) else {}, len(cells))
    table = columns.table(notes)
    return table["x"] if table.num_columns else None, "".join(notes)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", " 20 ", "", "NA", "-3.0"], [1, 20, None, None, -3]),
        (["0.5", "1e3", "+2", "1.234"], [0.5, 1000.0, 2.0, 1.234]),
        (["0,35", "1.200,5", "7"], [0.35, 1200.5, 7.0]),
        (["1,234", "1,200,500"], [1234, 1_200_500]),
        (["007", "007", "12", "12"], ["007", "007", "12", "12"]),
        (["a", "b", "a", "", "b"], ["a", "b", "a", None, "b"]),
    ],
)
def test_numbers_and_categories(cells, expected):
    found = typed(cells[:1], cells[1:])[0].to_pylist()
    assert repr(found) == repr(expected)


@given(
    st.lists(st.datetimes(datetime(1971, 1, 1), datetime(2049, 1, 1)), max_size=9),
    st.sampled_from(
        [
            "%Y-%m-%dT%H:%M:00.000Z",
            "%Y/%m/%d %H:%M:00+02:00",
            "%d-%m-%Y %H.%M",
            "%d.%m.%y, %H:%M",
            "%m/%d/%Y %I:%M %p",
            "%a, %d %b %Y %H:%M:00 -0800",
            "%B %d, %Y at %I:%M %p",
            "%a %b %d %H:%M:00 +0000 %Y",
        ]
    ),
)
def test_dates_are_read_in_the_order_that_all_cells_allow(times, form):
    times = [time.replace(second=0, microsecond=0) for time in (*times, datetime(2015, 2, 24))]
    found, notes = typed(*([time.strftime(form)] for time in times))
    assert found.to_pylist() == times and not notes


def test_ambiguous_dates_are_not_guessed():
    cells = ["01/02/2024", "03/04/2024"]
    found, notes = typed(cells)
    assert found.to_pylist() == cells and "corpus.day_first=true" in notes
    assert [typed(cells, day_first=first)[0][0].as_py().month for first in (True, False)] == [2, 1]
    assert typed(["05/05/2024"])[0].type == pa.timestamp("s")


def test_an_ambiguous_number_stays_text():
    found, notes = typed(["1,234", "5,678"])
    assert found.to_pylist() == ["1,234", "5,678"] and "decimal comma" in notes


@pytest.mark.parametrize("cells", [["2023-02-30", "2023-01-01"], ["One remark", "Another remark"]])
def test_other_text_is_let_go(cells):
    assert typed(cells)[0] is None


def test_batches_without_the_column_are_empty_in_it():
    assert typed(["", ""], ["4"], [""])[0].to_pylist() == [None, None, 4, None]
