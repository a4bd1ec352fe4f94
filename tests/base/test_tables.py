import collections
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rparity as r


@pytest.fixture
def counts():
    return r.table(guess=["x", "y", "x", "x"], truth=[1, 2, 2, 1])


@given(st.lists(st.tuples(st.sampled_from(["a", "B", None]), st.integers(0, 3)), min_size=1))
def test_counts_each_complete_row_once(rows):
    table = r.table(*map(list, zip(*rows, strict=True)))
    expected = collections.Counter(row for row in rows if row[0] is not None)
    assert table.sum() == expected.total()
    assert all(table[letter, str(number)] == count for (letter, number), count in expected.items())


def test_is_indexed_by_level_or_position(counts):
    assert counts["x", "1"] == counts[0, 0] == 2
    assert counts[-1].index.tolist() == ["1", "2"]
    assert counts[counts > 1].tolist() == [2]
    with pytest.raises(KeyError, match="no level `z`"):
        counts["z"]
    with pytest.raises(KeyError, match="count from 0"):
        counts[2]


def test_works_as_an_array(counts):
    assert np.trace(counts) / np.sum(counts) == 0.75
    assert (counts.max(), np.min(counts)) == (2, 0)
    assert counts.to_pandas().loc["y", "2"] == 1
    assert repr(pickle.loads(pickle.dumps(counts))) == repr(counts)


def test_arithmetic_in_place_leaves_the_original(counts):
    shares = counts
    shares /= 4
    assert (shares["x", "1"], counts["x", "1"]) == (0.5, 2)


def test_proportions_keep_the_type_of_their_input(counts):
    frame = r.prop_table(counts.to_pandas(), 2)
    assert frame.to_numpy().tolist() == r.prop_table(np.asarray(counts), 2).tolist() == [[1, 0.5], [0, 0.5]]
    assert frame.index.name == "guess"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.table(), "at least one vector"),
        (lambda: r.table([1, 2], [1]), "lengths must be equal"),
        (lambda: r.table([1], dnn=["a", "b"]), "`dnn` has 2 names"),
        (lambda: r.table([1], deparse_level=2), "not supported"),
        (lambda: r.table(np.arange(20_000), np.arange(20_000)), "20,000 by 20,000"),
        (lambda: r.table(pd.Series([1, 2]), pd.Series([1, 2], index=[1, 0])), "another order"),
        (lambda: r.prop_table(np.eye(2), 0), "counts from 1"),
        (lambda: r.addmargins(np.eye(2), 3), "between 1 and 2"),
    ],
)
def test_refuses(call, message):
    with pytest.raises(r.RparityError, match=message):
        call()
