import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from torchtext_som.report.tables import write_csv
from torchtext_som.report.text import printable


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_pandas_reads_what_was_written(tmp_path):
    path, distance = tmp_path / "a.csv", np.array([0.1, np.nan, 1e-9], np.float32)
    chunk = {
        "id": ["a,b", 'say "hi"\n', "خبر"],
        "label": [("x", "y"), (), ("رياضة",)],
        "node": np.array([[3, 0], [-1, 0], [7, 0]])[:, 0],
        "distance": distance,
        "other": [None, 1.5, -2],
    }
    assert write_csv(path, iter([chunk, chunk])) == 6
    assert path.read_bytes().startswith(b"\xef\xbb\xbfid,")  # tells Excel that it is UTF-8
    frame = pd.read_csv(path)[3:]
    assert list(frame["id"]) == chunk["id"] and list(frame["node"]) == [3, -1, 7]
    assert list(frame["label"].fillna("")) == ["x|y", "", "رياضة"]
    np.testing.assert_array_equal(frame["distance"].astype(np.float32), distance)
    np.testing.assert_array_equal(frame["other"], [np.nan, 1.5, -2])


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-1+1", "@SUM(A1)", "\t=1", " =1", "\r=1", "＝1"])
def test_formulas_stay_text(tmp_path, cell):
    write_csv(tmp_path / "a.csv", {cell: [cell], "label": [(cell, "b")], "x": np.array([cell])})
    safe = f"'{cell}"
    assert rows_of(tmp_path / "a.csv") == [[safe, "label", "x"], [safe, f"{safe}|b", safe]]


def test_numbers_and_plain_text_are_left_alone(tmp_path):
    cells = ["-1", "+2.5", "-1e-3", "-.5", "007", "a=b", ""]
    write_csv(tmp_path / "a.csv", {"id": cells})
    assert rows_of(tmp_path / "a.csv")[1:] == [[cell] for cell in cells]


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0"))))
def test_round_trip(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    write_csv(path, {"cell": cells, "n": np.arange(len(cells))})
    rows = rows_of(path)[1:]
    assert [n for _, n in rows] == list(map(str, range(len(cells))))
    for (cell, _), original in zip(rows, cells, strict=True):
        assert cell in (original, f"'{original}") and not cell.startswith(("=", "@"))


def test_labels_that_are_equal_but_spelled_differently(tmp_path):
    write_csv(tmp_path / "a.csv", {"label": [1, 1.0, True, ["a", "b"]]})
    assert rows_of(tmp_path / "a.csv")[1:] == [["1"], ["1.0"], ["True"], ["a|b"]]


def test_standard_output(capfdbinary):
    write_csv("-", {"id": ["ق"], "node": np.array([1])})
    assert capfdbinary.readouterr().out == "id,node\nق,1\n".encode()


def test_an_interruption_leaves_no_file(tmp_path):
    def chunks():
        yield {"id": ["a"]}
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_csv(tmp_path / "a.csv", chunks())
    assert not list(tmp_path.iterdir())


def test_printable():
    assert printable("a\r\nb\tc \x1b[2J\x9b\u202e\ud83d") == r"a b c \x1b[2J\x9b\u202e\ud83d"
    assert printable("می\u200cخواهم café") == "می\u200cخواهم café"
