"""Summaries by group. Their print-outs are in fixtures/printouts/textbook."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rparity as r

ROWS = st.lists(
    st.tuples(st.integers(-99, 99), st.sampled_from("abc"), st.sampled_from([1.5, 2.0, np.nan])), min_size=1
).map(lambda rows: pd.DataFrame([*rows, (0, "a", 2.0)], columns=["y", "g", "h"]))


@given(ROWS, st.sampled_from(["mean", "sum", "median", "max"]))
def test_aggregate_agrees_with_groupby(frame, name):
    expected = frame.groupby(["h", "g"])["y"].agg(name).reset_index()
    ours = r.aggregate("y ~ g + h", frame, getattr(np, name))
    assert ours[["g", "h"]].to_numpy().tolist() == expected[["g", "h"]].to_numpy().tolist()
    np.testing.assert_allclose(ours["y"], expected["y"], atol=1e-12)


@given(ROWS)
def test_xtabs_and_tapply_give_the_same_sums(frame):
    sums = r.tapply(frame["y"], frame[["g", "h"]], sum, default=0)
    assert r.xtabs("y ~ g + h", frame).values.tolist() == sums.to_numpy().tolist()


def test_three_factors_give_a_dimension_each():
    cars = r.data("mtcars")
    means = r.tapply(cars["mpg"], cars[["cyl", "am", "vs"]], np.mean)
    assert means.names == ("cyl", "am", "vs")
    assert means["6", "1", "0"] == pytest.approx(cars.query("cyl == 6 and am == 1 and vs == 0")["mpg"].mean())


def test_a_function_that_edits_its_argument_leaves_the_data_alone():
    x = np.array([3.0, 1.0])
    r.tapply(x, ["a", "a"], lambda values: values.sort())
    assert x.tolist() == [3, 1]


def test_no_values_give_no_groups():
    assert r.tapply([], [], np.mean).empty


def test_dates_as_groups_and_as_values():
    days = pd.to_datetime(["2020-01-02", "2020-01-01", "2020-01-02"])
    assert r.aggregate([1, 2, 3], {"day": days}, sum).to_numpy().tolist() == [[days[1], 2], [days[0], 4]]
    assert r.tapply(days, ["a", "a", "b"], min).tolist() == [days[1], days[0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.tapply([1, 2], ["a"], len), "`INDEX` has 1"),
        (lambda: r.tapply([1], ["a"], "maen"), "Did you mean `mean`"),
        (lambda: r.aggregate(r.data("iris"), [[1] * 150], np.mean), "`Species` must be numeric"),
        (lambda: r.aggregate("dist ~ speed", r.data("cars")), "needs `FUN`"),
        (lambda: r.aggregate("~ speed", r.data("cars"), len), "two sides"),
        (lambda: r.aggregate("dist ~ speed", r.data("cars"), np.unique), "as many values"),
        (lambda: r.aggregate([1], [[1]], len, subset=[True]), "need a formula"),
        (lambda: r.xtabs("~ wool * tension", r.data("warpbreaks")), "joined by"),
        (lambda: r.xtabs("wool ~ tension", r.data("warpbreaks")), "`wool` must be numeric"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(r.RparityError, match=message):
        call()
