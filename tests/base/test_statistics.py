"""Quantiles, moments, correlations and densities against R, on awkward input."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rparity as r
from rparity.layout.missing import NAN, is_undefined

pytestmark = pytest.mark.filterwarnings("ignore::rparity.RparityWarning")


@pytest.fixture(scope="module")
def recorded(r_values):
    return r_values("base")


def floats(values):
    """Recorded numbers, with R's NaN told from its NA."""
    items = np.array(values, dtype=object)
    marked = [np.nan if item is None else NAN if item != item else item for item in items.ravel()]
    return np.array(marked, dtype=float).reshape(items.shape)


def assert_same(ours, theirs, case=""):
    ours, theirs = np.array(ours, dtype=float), floats(theirs)
    np.testing.assert_allclose(ours, theirs, rtol=1e-10, atol=1e-25, err_msg=str(case))
    np.testing.assert_array_equal(is_undefined(ours), is_undefined(theirs), err_msg=f"NaN or NA: {case}")


def test_the_nine_quantile_types(recorded):
    for name, x in recorded["samples"].items():
        ours = [r.quantile(x, recorded["probs"], type=kind, names=False) for kind in range(1, 10)]
        assert_same(ours, recorded["quantile"][name], name)


def test_a_position_just_short_of_a_whole_number_counts_as_it(recorded):
    x = np.sqrt(np.arange(1, 51))
    ours = [r.quantile(x, [0.29, 0.57, 0.58], type=kind) for kind in range(1, 10)]
    assert_same(np.transpose(ours), recorded["near_whole"])


def test_a_hundred_quantiles_share_the_format_of_their_labels(recorded):
    ours = [r.quantile(1, np.arange(1, n + 1) / 200).index[:2].tolist() for n in (99, 100)]
    assert ours == recorded["many_labels"]


def test_summaries_of_one_vector(recorded):
    for name, x in recorded["samples"].items():
        spreads = [r.var(x), r.sd(x), r.IQR(x), r.IQR(x, type=6)]
        deviations = [r.mad(x), r.mad(x, low=True), r.mad(x, high=True), r.mad(x, center=1)]
        assert_same([*spreads, *deviations, *r.fivenum(x)], recorded["summaries"][name], name)


def test_selection_in_a_long_vector_agrees_with_sorting():
    x, probs = np.random.default_rng(1).normal(size=20_001).round(2), [0.9, 0, 0.123, 0.5, 1]
    np.testing.assert_allclose(r.quantile(x, probs), np.quantile(x, probs), rtol=1e-14)


@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=30), st.integers(1, 9))
def test_quantiles_rise_from_the_minimum_to_the_maximum(x, kind):
    values = r.quantile(x, np.linspace(0, 1, 21), type=kind, names=False)
    assert (values[0], values[-1]) == (min(x), max(x))
    assert (np.diff(values) > -1e-9).all()


def test_quantiles_of_ordered_factors_and_dates():
    sizes = r.ordered(["S", "L", "M", "L"], levels=["S", "M", "L"])
    assert r.quantile(sizes, [0, 0.5, 1], type=1).tolist() == ["S", "M", "L"]
    days = pd.to_datetime(["2020-01-05", "2020-01-01", "2020-03-01"])
    assert r.quantile(days, 0.5, type=1).iloc[0] == days[0]


@pytest.mark.parametrize("function", ["cor", "cov"])
def test_every_use_and_method(recorded, function):
    for name, rows in recorded["matrices"].items():
        for use, by_method in recorded[function][name].items():
            for method, expected in by_method.items():
                if expected != "error":
                    ours = getattr(r, function)(floats(rows), use=use, method=method)
                    assert_same(ours, expected, (name, use, method))
                elif use != "pairwise.complete.obs":  # R has no pairwise covariance of ranks; we do.
                    with pytest.raises(r.RparityError, match="missing values"):
                        getattr(r, function)(floats(rows), use=use, method=method)


def test_two_vectors_give_the_entry_of_the_matrix(recorded):
    for name, rows in recorded["matrices"].items():
        x, y = floats(rows).T[:2]
        for use in ("everything", "pairwise.complete.obs"):
            for method, expected in recorded["cor"][name][use].items():
                assert_same(r.cor(x, y, use, method), expected[0][1], (name, use, method))


def test_kendall_on_many_rows(recorded):
    i = np.arange(1, 401)
    x = np.column_stack([np.round(5 * np.sin(i)), np.round(np.cos(3 * i) + np.sin(i), 1), i])
    assert_same(r.cor(x, method="kendall"), recorded["long"]["cor"])
    assert_same(r.cov(x, x, method="kendall"), recorded["long"]["cov"])


def test_a_constant_has_no_variance_and_no_correlation():
    x = np.full(10_007, 0.1)
    assert r.var(x) == 0
    with pytest.warns(r.RparityWarning, match="standard deviation is zero"):
        assert np.isnan(r.cor(x, np.arange(len(x))))


def test_variance_far_from_zero():
    assert r.var(1e15 + np.array([1.0, 2, 4])) == pytest.approx(7 / 3, rel=1e-14)


def test_correlation_of_values_whose_squares_overflow():
    assert r.cor([1e200, 2e200, 4e200], [1, 2, 3]) == pytest.approx(np.sqrt(27 / 28))


def test_scale(recorded):
    for name, rows in recorded["matrices"].items():
        x = floats(rows)
        ours = [r.scale(x), r.scale(x, center=False), r.scale(x, scale=False)]
        assert_same(ours, recorded["scale"][name], name)


def assert_same_density(ours, expected):
    assert (ours.bw, ours.n) == pytest.approx((expected["bw"], expected["n"]), rel=1e-12)
    np.testing.assert_allclose([ours.x, ours.y], [expected["x"], expected["y"]], rtol=1e-10, atol=1e-14)


def test_each_kernel(recorded):
    for kernel, expected in recorded["kernels"].items():
        assert_same_density(r.density(recorded["spread"], kernel=kernel, n=12), expected)


def test_awkward_densities(recorded):
    x = recorded["spread"]
    cases = {
        "weighted": r.density(x, bw=1, weights=np.arange(1, 8) / 28, n=12),
        "weighted_gap": r.density([None, *x], bw=1, weights=np.arange(1, 9) / 36, na_rm=True, n=12),
        "window": r.density(x, bw=0.08, from_=3.73, to=3.775, n=12),
        "infinite": r.density([*x, np.inf], n=12),
        "scott": r.density(x, bw="nrd", adjust=2, cut=0, n=12),
        "constant": r.density([4, 4, 4], n=12),
        "tied_quartiles": r.density([5, 5, 5, 5, 9], n=12),
    }
    for name, expected in recorded["densities"].items():
        assert_same_density(cases[name], expected)
    assert_same(r.density(x, n=700).y[[0, 349, 699]], recorded["fine_density"])


@given(st.lists(st.integers(-5, 5), min_size=1), st.integers(-6, 6))
def test_ecdf_is_the_share_at_or_below(x, point):
    assert r.ecdf([*x, None])(point) == sum(value <= point for value in x) / len(x)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.quantile([1, None]), "na_rm=True"),
        (lambda: r.quantile([1, 2], 50), "between 0 and 1"),
        (lambda: r.var(r.factor([1, 2])), "a factor"),
        (lambda: r.sd(r.data("cars")), "not a frame"),
        (lambda: r.cor([1, 2]), "`y` is needed"),
        (lambda: r.cor([1, 2], [1, 2, 3]), "`y` has 3"),
        (lambda: r.cor({"a": [1, 2], "town": ["x", "y"]}), "`town` must be numeric"),
        (lambda: r.cor(pd.Series([1, 2]), pd.Series([1, 2], index=[1, 0])), "another order"),
        (lambda: r.scale(np.eye(2), center=[1, 2, 3]), "2 columns"),
        (lambda: r.density([1]), "at least two values"),
        (lambda: r.density([1, None]), "na_rm=True"),
        (lambda: r.density([1, 2], bw=0), "positive"),
        (lambda: r.ecdf([None]), "no values"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(r.RparityError, match=message):
        call()
