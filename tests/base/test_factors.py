"""Factors, intervals and the order of text."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rparity as r
from rparity.base.names import make_names

CROSSED = (["a", "b", None, "a"], [2, 1, 1, 2], ["u", "u", "v", "v"])
FACTORS = {
    "numbers": lambda: r.factor([1e5, 0.1 + 0.2, 0.3, None, -2, 1 / 3]),
    "logical": lambda: r.factor([True, None, False]),
    "merged": lambda: r.factor([1, 2, 3], labels=["a", "b", "a"]),
    "prefix": lambda: r.factor(["x", "y"], labels="L"),
    "given": lambda: r.factor([3.0, 1.0, 2.0], levels=[3, 2], labels=["c", "b"]),
    "excluded": lambda: r.factor(["a", "b", "c"], exclude="b"),
    "refactored": lambda: r.factor(r.factor(["z", "a"], levels=["z", "m", "a"])),
    "by_number": lambda: r.relevel(r.factor([4, 6, 8]), 3),
    "crossed": lambda: r.interaction(*CROSSED),
    "crossed_used": lambda: r.interaction(*CROSSED, drop=True),
    "crossed_lexically": lambda: r.interaction(
        ["a", "b", "a"], [2, 1, 1], drop=True, lex_order=True, sep=":"
    ),
    "runs": lambda: r.gl(3, 2, 8),
    "counted": lambda: r.cut([0, 2.5, None, 10], 4),
    "constant": lambda: r.cut([5, 5], 3),
    "zeros": lambda: r.cut([0, 0], 2),
    "unbounded": lambda: r.cut([-np.inf, 2, 3, np.inf], [np.inf, 2, -np.inf]),
    "closed_left": lambda: r.cut([0, 1, 2, 3], range(3), right=False, include_lowest=True),
    "more_digits": lambda: r.cut([1000.5, 7], [0, 1000, 1001, 1e5]),
    "too_close": lambda: r.cut([1, 2, 3], [1, 1 + 1e-14, 3]),
}


@pytest.mark.parametrize("name", FACTORS)
def test_levels_and_codes_are_rs(r_values, name):
    ours, expected = FACTORS[name](), r_values("base")["factors"][name]
    assert ours.categories.tolist() == expected["levels"]
    assert [code + 1 or None for code in ours.codes.tolist()] == expected["codes"]


@pytest.mark.parametrize("script", ["ascii", "accented", "korean"])
def test_text_is_ordered_as_in_r(r_values, script):
    recorded = r_values("base")
    assert r.levels(r.factor(recorded["texts"][script])).tolist() == recorded["sorted"][script]


def test_names_are_made_valid_as_in_r(r_values):
    assert make_names(r_values("base")["names"]) == r_values("base")["valid_names"]


def test_numeric_levels_match_by_value_however_they_are_spelt():
    assert r.factor([1e5, 2e5], levels=[200_000, 100_000]).codes.tolist() == [1, 0]
    assert r.factor([100_000, 5], levels=[5.0, 1e5]).codes.tolist() == [1, 0]
    assert r.factor([100_000, 5], exclude=1e5).codes.tolist() == [-1, 0]


def test_missing_values_can_be_a_level():
    assert r.factor([1, None], exclude=None).tolist() == ["1", "<NA>"]


def test_a_series_keeps_its_index_and_shares_no_memory():
    given = pd.Series(pd.Categorical(["a", "b"]), index=[7, 3], name="g")
    result = r.factor(given)
    given.array[0] = "b"
    assert (result.to_dict(), result.name) == ({7: "a", 3: "b"}, "g")


def test_droplevels_leaves_its_argument_alone():
    frame = r.data_frame(g=r.factor(["a"], levels=["a", "b"]), x=1)
    assert (r.nlevels(r.droplevels(frame)["g"]), r.nlevels(frame["g"])) == (1, 2)


def test_crossing_many_levels_does_not_overflow_their_codes():
    labels = [f"{number:03}" for number in range(120)]
    codes = r.factor(labels)
    assert r.interaction(codes, codes).tolist() == [f"{label}.{label}" for label in labels]
    assert r.nlevels(r.interaction(*[codes] * 12, drop=True)) == 120


@given(st.booleans(), st.booleans())
def test_long_and_short_vectors_are_cut_alike(right, include_lowest):
    x, options = [-1, 0, 0.5, 1, 2, 3, np.nan], {"right": right, "include_lowest": include_lowest}
    assert r.cut(x * 200, [0, 1, 2], **options).tolist() == r.cut(x, [0, 1, 2], **options).tolist() * 200


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.factor([1], levels=[1, 1]), "`1` is repeated"),
        (lambda: r.factor([1, 2, 3], labels=["a", "b"]), "3 levels"),
        (lambda: r.relevel(r.factor(["low"]), "Low"), "Did you mean `low`"),
        (lambda: r.relevel(r.factor([4, 6]), 6), 'ref="6"'),
        (lambda: r.relevel(r.ordered([1]), "1"), "unordered"),
        (lambda: r.relevel(["a"], "a"), "needs a factor"),
        (lambda: r.interaction(["a.b", "a"], ["c", "b.c"]), "another `sep`"),
        (lambda: r.interaction(*[range(500)] * 3), "limit"),
        (lambda: r.cut([1], [1, 1, 2]), "distinct"),
        (lambda: r.cut([], 2), "no finite range"),
        (lambda: r.cut(["a"], 2), "numeric"),
        (lambda: r.seq(1, 5, by=-1), "never lead"),
        (lambda: r.seq(0, 1, by=1e-12), "limit"),
        (lambda: r.rep([1, 2], times=[1, 2, 3]), "each of 2"),
        (lambda: r.rep([1], -1), "at least 0"),
        (lambda: r.expand_grid(*[range(1000)] * 4), "limit"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(r.RparityError, match=message):
        call()
