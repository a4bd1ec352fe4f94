"""Files that R reads correctly are read as R reads them."""

import gzip
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rparity as r
from rparity.arguments import python_name
from rparity.io import text as readers

CASES = json.loads((Path(__file__).parents[2] / "fixtures/values/read_text.json").read_bytes())["cases"]
CLASSES = {"f": "numeric", "i": "integer", "b": "logical", "M": "Date", "O": "character"}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"][:30])
def test_reads_as_r_does(case):
    arguments = {python_name(name): value for name, value in dict(case["arguments"]).items()}
    frame = getattr(readers, python_name(case["reader"]))(text=case["text"], **arguments)
    assert list(frame.columns) == case["names"]
    assert list(map(str, frame.index)) == case["rows"]
    expected = zip(case["classes"], case["levels"], case["values"], strict=True)
    for (_, column), (kind, levels, values) in zip(frame.items(), expected, strict=True):
        is_factor = column.dtype == "category"
        assert ("factor" if is_factor else CLASSES[column.dtype.kind]) == kind
        assert (list(column.cat.categories) if is_factor else []) == levels
        shown = column.astype(str) if kind == "Date" else column
        assert [None if pd.isna(value) else value for value in shown] == values


@given(
    st.lists(
        st.tuples(st.floats(-1e300, 1e300), st.text(' ,;|"\n\tab', max_size=6).map("x{}x".format)),
        min_size=1,
        max_size=4,
    ),
    st.sampled_from([-1, 100]),  # With a limit on rows, the other parser runs.
)
def test_both_parsers_give_back_what_was_written(rows, nrows):
    frame = pd.DataFrame(rows, columns=["x", "label"])
    read = r.read_csv(
        text=frame.to_csv(index=False), sep=",", nrows=nrows, colClasses=["numeric", "character"]
    )
    assert list(read.itertuples(index=False, name=None)) == rows


def test_a_late_value_changes_the_type_of_a_long_column():
    frame = r.read_csv(text="a,b,c,d\n" + "1,1,T,\n" * 200_000 + "1.5,x,maybe,2\n")
    assert frame.dtypes.astype(str).tolist() == ["float64", "str", "str", "Int64"]
    assert frame.iloc[-1].tolist() == [1.5, "x", "maybe", 2]


def test_paths_open_files_and_compressed_files(tmp_path):
    (tmp_path / "d.csv.gz").write_bytes(gzip.compress(b"x\n1\n"))
    for file in (tmp_path / "d.csv.gz", io.BytesIO(b"x\n1\n"), io.StringIO("x\n1\n")):
        assert r.read_csv(file)["x"].tolist() == [1]


def test_the_frame_can_be_edited():
    frame = r.read_csv(text="a,b,c,d\n1,1.5,T,x\n2,2.5,F,y")
    frame.loc[1] = [0, 0.0, False, "z"]
    assert frame.loc[1].tolist() == [0, 0.0, False, "z"]


def test_row_names_false_keeps_the_first_column():
    assert list(r.read_csv(text="a,b\nx,1,2", row_names=False)) == ["row.names", "a", "b"]


def test_dates_in_a_given_format():
    frame = r.read_csv(text="day,x\n01/02/2024,1\n,2", date_format="%d/%m/%Y")
    assert frame["day"].iloc[0] == np.datetime64("2024-02-01")
    assert pd.isna(frame["day"].iloc[1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either `file` or `text`"),
        ({"file": "no/such.csv"}, "There is no file"),
        ({"file": "."}, "cannot be read"),
        ({"file": "a,b\n1,2"}, "Pass it as `text`"),
        ({"file": 3}, "a path or an open file"),
        ({"file": io.BytesIO(b"a\n\xe9\n"), "fileEncoding": "UTF-8"}, "Line 2 is not valid UTF-8"),
        ({"file": io.BytesIO(b"a"), "fileEncoding": "klingon"}, "no known encoding"),
        ({"file": io.BytesIO(b"PK\3\4\0\0\0")}, "does not look like text"),
        ({"text": "a\n1", "flush": True}, "`flush` is not supported"),
        ({"text": "a\n1", "sep": "::"}, "one character"),
        ({"text": "a\n1", "colClasses": {"b": "factor"}}, "names no column"),
        ({"text": "a\n1\n2\n2.5\nx", "colClasses": "integer"}, "row 3 has '2.5'"),
        ({"text": "a\n01/02/2024", "colClasses": "Date"}, "row 1 has '01/02/2024'.*date_format"),
        ({"text": "a,b\nx,1\nx,2", "row_names": 1}, "row 2 has `x`"),
        ({"text": "a,b\n1,2", "col_names": ["x"]}, "1 names for 2 columns"),
        ({"text": "a,b\n1,2\n3", "fill": False}, "Line 3 has 1 of the 2 fields"),
        ({"text": "a\n" + "x" * 200_000}, "characters long"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(r.RparityError, match=message):
        r.read_csv(**arguments)
