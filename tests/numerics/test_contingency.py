import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import rparity as r
from rparity.numerics.contingency import exact_p_value, random_tables

tables = arrays(
    np.int64, st.sampled_from([(2, 3), (3, 2), (3, 3), (2, 4)]), elements=st.integers(0, 4)
).filter(lambda table: table.any(axis=0).all() and table.any(axis=1).all())


def ways_to_fill(table):
    return math.factorial(table.sum()) // math.prod(map(math.factorial, table.ravel().tolist()))


def with_the_margins_of(table):
    columns = table.sum(axis=0)
    choices = [
        [row for row in itertools.product(*(range(most + 1) for most in columns)) if sum(row) == total]
        for total in table.sum(axis=1)[:-1]
    ]
    filled = (np.array([*rows, columns - np.sum(rows, axis=0)]) for rows in itertools.product(*choices))
    return [other for other in filled if other.min() >= 0]


@given(tables)
def test_the_network_agrees_with_listing_every_table(table):
    ways = list(map(ways_to_fill, with_the_margins_of(table)))
    expected = sum(count for count in ways if count <= ways_to_fill(table)) / sum(ways)
    assert exact_p_value(table) == pytest.approx(expected, rel=1e-10)


@given(tables)
def test_random_tables_keep_the_margins(table):
    drawn = random_tables(table, 5, random.Random(1).random)
    assert drawn.min() >= 0
    assert (drawn.sum(axis=1) == table.sum(axis=0)).all()
    assert (drawn.sum(axis=2) == table.sum(axis=1)).all()


def test_a_table_too_large_to_enumerate_is_refused_with_the_remedy():
    with pytest.raises(r.RparityError, match="simulate_p_value=True"):
        r.fisher_test(np.full((5, 5), 200))
