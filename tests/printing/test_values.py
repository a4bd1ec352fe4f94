import numpy as np
import pandas as pd
import polars as pl
import pytest

import rparity as r
from rparity.base.frames import unnamed_axis
from rparity.generics import render

CUT = """ [ reached 'max' / getOption("max.print") -- omitted {} ]"""


@pytest.mark.parametrize(
    ("value", "omitted"),
    [
        (np.zeros(1_000_000), "900001 entries"),
        (np.zeros((50_000, 2)), "1 row"),
        (pd.DataFrame(np.zeros((1_000_000, 10))), "990001 rows"),
    ],
)
def test_long_values_are_cut_off(value, omitted):
    assert render(value).splitlines()[-1] == CUT.format(omitted)


def test_other_libraries_print_the_same(capsys):
    columns = {"x": [1.5, None], "n": [1, 100000], "who": ["a", None], "paid": [True, None]}
    frame = r.data_frame(columns)
    for other in pl.DataFrame(columns), frame.convert_dtypes(), frame.convert_dtypes(dtype_backend="pyarrow"):
        r.rprint(other)
        assert capsys.readouterr().out == render(frame) + "\n"


def test_unnamed_sides_print_as_a_bare_matrix():
    assert render(pd.DataFrame(np.eye(10), unnamed_axis(10), unnamed_axis(10))) == render(np.eye(10))


def test_a_frame_with_named_sides_prints_as_a_table():
    counts = r.table(guess=["x", "y"], truth=[1, 2])
    assert render(counts.to_pandas()) == render(counts)


def test_parts_of_a_multiindex_are_joined():
    series = pd.Series([7], pd.MultiIndex.from_tuples([("a", 1)]))
    assert render(series) == render(pd.Series({"a.1": 7}))


def test_masked_entries_are_missing():
    assert render(np.ma.masked_array([[1.0, 2.0]], [[False, True]])) == render(np.array([[1, np.nan]]))


def test_escape_codes_never_reach_the_terminal(capsys):
    code = "\x1b[2J"
    frame = pd.DataFrame({code: r.factor([code])}, index=[code])
    for value in frame, frame[code], {code: code}, r.summary(frame), r.table(*[[code]] * 3, dnn=[code] * 3):
        r.rprint(value)
    r.str_(frame)
    assert "\x1b" not in capsys.readouterr().out


@pytest.mark.parametrize("show", [r.rprint, r.str_])
def test_a_list_that_holds_itself_is_refused(show):
    items = []
    items.append(items)
    with pytest.raises(r.RparityError, match="holds itself"):
        show(items)


def test_a_column_that_cannot_be_printed_is_named():
    with pytest.raises(r.RparityError, match="`tags` holds a list"):
        r.rprint(pd.DataFrame({"tags": [[1], [2, 3]]}))
