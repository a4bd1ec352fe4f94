"""A long table is parsed straight into its types, which must give what reading it as text gives."""

import warnings
from unittest import mock

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rparity as r
from rparity.io import delimited

USUAL = [["1", "-20", "3"], ["0.5", "1e3", "2", "1.234"], ["T", "FALSE"], ["north", "a b"], ['"1,5"'], [""]]
ODD = [
    "",
    "NA",
    " NA",
    '"NA"',
    " 7 ",
    '"8"',
    "2.5",
    "+1",
    "3000000000",
    "Inf",
    "NaN",
    "true",
    "Total",
    "North",
    " x",
    "é\xa0",
    "-99",
    " -99",
    '"open',
]


def outcome(text, long_table, **arguments):
    with (
        mock.patch.multiple(delimited, _LONG_TABLE=long_table, _SAMPLE_LENGTH=40),
        warnings.catch_warnings(record=True, action="always") as caught,
    ):
        try:
            return r.read_csv(text=text, **arguments), [str(warning.message) for warning in caught]
        except r.RparityError as error:
            return pd.DataFrame(), [str(error)]


@st.composite
def tables(draw):
    pools = draw(st.lists(st.sampled_from(USUAL), min_size=1, max_size=3))
    rows = draw(st.lists(st.tuples(*map(st.sampled_from, pools)).map(list), min_size=12, max_size=12))
    for cell in draw(st.lists(st.sampled_from(ODD), max_size=3)):
        draw(st.sampled_from(rows))[draw(st.integers(0, len(pools) - 1))] = cell
    rows += draw(st.sampled_from([[], [], [[""] * len(pools)], [["NA"] * len(pools)]]))
    return "\n".join(map(",".join, ["abc"[: len(pools)], *rows])) + "\n"


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    tables(),
    st.sampled_from([{}, {}, {"na_strings": ["-99", "NA"]}, {"na_strings": "x"}, {"tryLogical": False}]),
)
def test_parsing_into_types_changes_nothing(text, arguments):
    direct, said = outcome(text, 0, **arguments)
    general, expected = outcome(text, 10**9, **arguments)
    pd.testing.assert_frame_equal(direct, general, check_exact=True)
    assert said == expected


def test_a_long_table_is_parsed_into_types():
    with mock.patch.object(delimited, "_parse", wraps=delimited._parse) as parse:
        r.read_csv(text="x,k,ok,g\n" + "0.5,1,T,north\nNA,2,F,south\n" * 20_000)
    assert parse.call_args.args[3] == [pa.float64(), pa.int64(), pa.bool_(), pa.large_string()]


def test_labels_are_stripped_and_compared_far_down_a_long_table():
    frame = r.read_csv(text="x,g\n" + "1,north\n2,New York\n" * 300_000 + "3,North \n")
    assert frame["g"].iloc[-1] == "North"
    with pytest.raises(r.RparityError, match="'North' in row 600001"):
        r.lm("x ~ g", frame)
