import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

import rparity as r
from rparity.models.partitioned import order
from rparity.models.partitioned.passes import add_up


def answered(parts, probs, type=7):
    """The quantiles, and the number of passes that they took."""
    tables, count = [pd.DataFrame({"x": part}, dtype=float) for part in parts], 0
    inquiry, total = order.quantiles(lambda table: table["x"].to_numpy(), probs, type), None
    try:
        while True:
            total, count = add_up(*map(inquiry.send(total), tables)), count + 1
    except StopIteration as stop:
        return stop.value, count


_VALUES = st.one_of(st.integers(-3, 3), st.floats(-1e6, 1e6), st.sampled_from([-np.inf, np.inf]))


@given(st.lists(st.lists(_VALUES, max_size=60), min_size=1, max_size=5), st.floats(0, 1), st.integers(1, 9))
def test_quantiles_are_exact_even_from_tiny_sketches(parts, p, type):
    size, order.SKETCH_SIZE = order.SKETCH_SIZE, 4
    try:
        found, _ = answered(parts, [0, p, 0.5, 1], type)
    finally:
        order.SKETCH_SIZE = size
    np.testing.assert_array_equal(found, r.quantile(np.concatenate(parts), [0, p, 0.5, 1], type=type))


def test_two_passes_settle_a_million_values_in_any_order():
    values = np.random.default_rng(1).standard_cauchy(1_000_000)
    for arranged in (values, np.sort(values), values.round()):
        found, count = answered(np.split(arranged, 4), [0, 0.25, 0.5, 0.75, 1])
        np.testing.assert_allclose(found, np.quantile(arranged, [0, 0.25, 0.5, 0.75, 1]), rtol=1e-15)
        assert count <= 2
