"""Tables and vectors from every library come in alike."""

import datetime
import decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import rparity as r
from rparity.base.frames import as_frame
from rparity.base.vectors import as_floats, as_vector, kind_of, to_labels

COLUMNS = {
    "x": [1.5, None, 3.0],
    "count": [100_000, 2, 3],
    "gappy": [1, None, 3],
    "flag": [True, None, False],
    "town": ["b", None, "A"],
    "day": [datetime.date(2020, 1, 31), None, datetime.date(1969, 12, 31)],
    "moment": [datetime.datetime(2020, 1, 31, 8, 30), None, datetime.datetime(2021, 1, 1)],
    "price": [decimal.Decimal("1.25"), None, decimal.Decimal("2.50")],
}
IN_R = {
    "x": ("numeric", ["1.5", None, "3"]),
    "count": ("numeric", ["100000", "2", "3"]),
    "gappy": ("numeric", ["1", None, "3"]),
    "flag": ("logical", ["TRUE", None, "FALSE"]),
    "town": ("text", ["b", None, "A"]),
    "day": ("date", ["2020-01-31", None, "1969-12-31"]),
    "moment": ("date-time", ["2020-01-31 08:30:00", None, "2021-01-01 00:00:00"]),
    "price": ("numeric", ["1.25", None, "2.5"]),
}
TABLES = {
    "dict": dict,
    "data_frame": r.data_frame,
    "pandas": pd.DataFrame,
    "objects": lambda columns: pd.DataFrame(columns, dtype=object),
    "nullable": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "arrow-backed": lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.DataFrame,
    "arrow": pa.table,
}


@pytest.mark.parametrize("library", TABLES)
def test_every_kind_of_column(library):
    vectors = {name: as_vector(column) for name, column in as_frame(TABLES[library](COLUMNS)).items()}
    assert {name: (kind_of(vector), to_labels(vector).tolist()) for name, vector in vectors.items()} == IN_R


DICTIONARY = pa.DictionaryArray.from_arrays([1, 0, None], ["z", "B", "a"])


@pytest.mark.parametrize(
    ("table", "levels"),
    [
        (pl.DataFrame({"g": ["B", "z", None]}, schema={"g": pl.Enum(["z", "B", "a"])}), ("z", "B", "a")),
        (pl.DataFrame({"g": ["B", "z", None, "a"]}, schema={"g": pl.Categorical}), ("a", "B", "z")),
        (pa.table({"g": DICTIONARY}), ("z", "B", "a")),
        (pa.table({"g": DICTIONARY}).to_pandas(types_mapper=pd.ArrowDtype), ("z", "B", "a")),
    ],
)
def test_levels_keep_a_declared_order_and_are_otherwise_sorted(table, levels):
    factor = as_vector(as_frame(table)["g"])
    assert (kind_of(factor), factor.levels, factor.ordered) == ("factor", levels, False)
    assert factor.labels().tolist()[:3] == ["B", "z", None]


def test_long_arrays_of_fixed_width_text():
    words = ["Up", "Down", "", "서울", "pU", "Up "] * 200
    assert as_vector(np.array(words)[::-1]).labels().tolist() == words[::-1]


def test_pandas_intervals_are_levels():
    assert as_vector(pd.cut([1, 7], [0, 5, 10])).levels == ("(0, 5]", "(5, 10]")


def test_a_pandas_frame_passes_through():
    frame = pd.DataFrame({"x": [1, 2]}, index=pd.MultiIndex.from_tuples([("a", 1), ("a", 1)]))
    assert as_frame(frame) is frame


@pytest.mark.parametrize(
    "wrap",
    [
        lambda x: {"V1": x},
        lambda x: {"V1": pd.Series(x, index=[1, 2], copy=False)},
        lambda x: x[:, None],
        lambda x: x.view([("V1", float)]),
        lambda x: pa.table({"V1": x}),
        lambda x: pl.DataFrame({"V1": x}),
        lambda x: r.data_frame(V1=x),
    ],
)
def test_later_edits_do_not_reach_the_frame(wrap):
    x = np.array([1.0, 2.0])
    frame = as_frame(wrap(x))
    x[:] = 0
    assert frame.to_dict() == {"V1": {1: 1.0, 2: 2.0}}


def test_a_column_of_lists_is_an_error_only_where_it_is_used():
    frame = as_frame(pl.DataFrame({"x": [1, 2], "tags": [[1], [2, 3]]}))
    assert as_floats(frame["x"]).tolist() == [1, 2]
    with pytest.raises(r.RparityError, match="`tags` holds"):
        as_vector(frame["tags"], "tags")


def test_a_dask_frame_is_refused_without_being_computed():
    import dask.dataframe as dd

    frame = dd.from_map(lambda _: pytest.fail("computed"), [0], meta=pd.DataFrame({"x": [1.0]}))
    with pytest.raises(r.RparityError, match="Dask frame"):
        as_frame(frame)


def test_a_made_frame_is_an_ordinary_one():
    frame = r.data_frame(x=[1.0, 2.0], g=["a", "b"], f=r.gl(2, 1))
    frame.loc[1, ["x", "g"]] = [5.0, "c"]
    frame.columns.name = frame.index.name = "edited"
    again = r.data_frame(x=[1.0, 2.0], g=["a", "b"], f=r.gl(2, 1))
    assert (frame["x"].tolist(), frame["g"].tolist()) == ([5, 2], ["c", "b"])
    assert (again.columns.name, again.index.name, again["g"].tolist()) == (None, None, ["a", "b"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: as_frame({"x": [1, 2, 3, 4], "y": [1, 2]}), "`x` has 4 values and `y` has 2"),
        (lambda: as_frame(pl.LazyFrame({"x": [1]})), r"collect\(\)"),
        (lambda: as_frame("cars.csv"), "not a str"),
        (lambda: r.data_frame(x=[1, 2, 3], y=[1, 2]), "`y` has 2"),
        (lambda: r.data_frame(x=pd.Series([1, 2]), y=pd.Series([1, 2], index=[1, 0])), "another order"),
        (lambda: r.data_frame(x=[1, 2], row_names=["a", "a"]), "`a` is repeated"),
        (lambda: r.data_frame(x=[1, 2], id=["a", "b"], row_names="ID"), "Did you mean `id`"),
        (lambda: as_vector([[1, 2], [3]]), "holds a list"),
        (lambda: as_floats(["1", "n/a"], "dose"), "`dose` must be numeric.*'n/a'"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(r.RparityError, match=message):
        call()
