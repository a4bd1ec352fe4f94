import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

import rparity as r
from rparity.distributions import tails
from rparity.layout.missing import is_undefined

FORMS = [{"lower_tail": lower, "log_p": log} for log in (False, True) for lower in (True, False)]


def assert_like_r(function, x, parameters, options, expected):
    """Both as a vector and one number at a time."""
    for values in (function(x, *parameters, **options), [function(one, *parameters, **options) for one in x]):
        label = f"{function.__name__} {parameters} {options}"
        # A log density near 0 is only as exact as the density.
        floor = 1e-12 if options.get("log") else 1e-300
        np.testing.assert_allclose(values, np.array(expected, float), rtol=1e-10, atol=floor, err_msg=label)


@pytest.mark.filterwarnings("ignore:`x` has a value that is not a whole")
def test_every_family_has_rs_values(r_values):
    recorded = r_values("distributions")
    p = recorded["probabilities"]
    log_p = [math.log(value) if value else -math.inf for value in p]
    for case in recorded["cases"]:
        density, probability, quantile = (getattr(r, letter + case["name"]) for letter in "dpq")
        for log, expected in zip((False, True), case["d"], strict=True):
            assert_like_r(density, case["x"], case["parameters"], {"log": log}, expected)
        for form, tail, quantiles in zip(FORMS, case["p"], case["q"], strict=True):
            assert_like_r(probability, case["x"], case["parameters"], form, tail)
            assert_like_r(quantile, log_p if form["log_p"] else p, case["parameters"], form, quantiles)


def test_noncentral_families_agree_as_far_as_r_is_accurate(r_values, run_r_call):
    for call, expected in r_values("distributions")["noncentral"].items():
        np.testing.assert_allclose(run_r_call(call), expected, rtol=1e-8, atol=2e-9, err_msg=call)


def test_the_far_side_of_a_noncentral_t_is_not_missing():
    assert r.pt(np.arange(5, 30), 300, -2) == pytest.approx(1)
    assert r.dt(np.arange(7, 30), 300, -2) == pytest.approx(0)


def test_studentized_range(r_values):
    recorded = r_values("distributions")
    np.testing.assert_allclose(r.ptukey(**recorded["tukey"]), recorded["ptukey"], rtol=0, atol=1e-9)
    assert r.ptukey(3, 3, 10, 2) == pytest.approx(recorded["ranges"], abs=1e-10)
    quantiles = r.qtukey([0, 0.5, 0.95, 0.99, 1], range(2, 7), [5, 12, 27, 300, 9])
    np.testing.assert_allclose(quantiles, recorded["qtukey"], rtol=2e-7)
    assert r.qtukey(math.log(0.05), 2, 30, lower_tail=False, log_p=True) == pytest.approx(
        2**0.5 * r.qt(0.975, 30)
    )
    with pytest.warns(r.RparityWarning, match="at least 2"):
        assert is_undefined(r.ptukey([3, np.nan], [1, 3], 10)).tolist() == [True, False]


@given(
    st.sampled_from(
        [("norm", 1, 2), ("gamma", 300), ("chisq", 900), ("t", 40), ("f", 90, 50), ("beta", 80, 9000)]
    ),
    st.floats(-1500, -1e-3),
    st.booleans(),
)
def test_quantiles_invert_tails_past_underflow(family, log_p, lower):
    name, *parameters = family
    x = getattr(r, "q" + name)(log_p, *parameters, lower_tail=lower, log_p=True)
    assert getattr(r, "p" + name)(x, *parameters, lower_tail=lower, log_p=True) == pytest.approx(
        log_p, rel=1e-9
    )


@given(st.integers(1, 300), st.floats(0.01, 0.99), st.booleans())
def test_a_counts_own_probability_leads_back_to_it(size, prob, lower):
    counts = np.arange(size)
    p = r.pbinom(counts, size, prob, lower)
    is_clear = (p > 1e-200) & (p < 1 - 1e-9)
    np.testing.assert_array_equal(r.qbinom(p, size, prob, lower)[is_clear], counts[is_clear])


def test_far_binomial_tails_are_sums_of_their_terms():
    expected = special.logsumexp(r.dbinom(range(8), 1e9, 0.01, log=True))
    assert r.pbinom(7, 1e9, 0.01, log_p=True) == pytest.approx(expected, rel=1e-13)


def test_a_fair_coin_is_exact():
    assert r.dbinom(range(11), 10, 0.5).tolist() == [math.comb(10, k) / 1024 for k in range(11)]


def test_qf_follows_rs_limit_only_where_that_is_close(r_values):
    assert r.qf(0.95, 3, 1e6) == pytest.approx(r_values("distributions")["large_qf"], rel=1e-10)
    assert r.pf(r.qf(0.95, 5e5, 5e5), 5e5, 5e5) == pytest.approx(0.95)


def test_results_take_the_form_of_the_arguments():
    assert type(r.pnorm(1)) is type(r.pnorm(np.float32(1), True)) is float
    assert r.pnorm([1]).shape == r.pnorm(1, [0]).shape == (1,)
    assert r.pnorm([], [1, 2]).size == 0
    assert r.punif([1, 2, 3], 0, [4, 8]).tolist() == [0.25, 0.25, 0.75]
    assert r.punif(np.array([[1, 2], [3, 4]]), 0, [4, 8]).tolist() == [[0.25, 0.5], [0.375, 0.5]]
    series = pd.Series([2.0, 4.0], index=["b", "a"], name="x")
    pd.testing.assert_series_equal(r.punif(1, 0, series), 1 / series)
    pd.testing.assert_frame_equal(r.punif(series.to_frame(), 0, 4), series.to_frame() / 4)
    with pytest.raises(r.RparityError, match="another order"):
        r.pnorm(series, series.sort_index())


def test_long_vectors_agree_with_short_ones_and_warn_once():
    x = np.tile([0.5, 3.0, np.nan, -1.0], 20_000)
    with pytest.warns(r.RparityWarning, match="`sd` must not be negative") as caught:
        values = r.pnorm(x, 0, [1, 2, 1, -1])
    assert len(caught) == 1
    np.testing.assert_array_equal(values, np.tile([r.pnorm(0.5), r.pnorm(1.5), np.nan, np.nan], 20_000))
    assert is_undefined(values[-4:]).tolist() == [False, False, False, True]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.qnorm(1.5), "between 0 and 1"),
        (lambda: r.qpois(0.1, 3, log_p=True), "at most 0"),
        (lambda: r.dbinom(1, 2.5, 0.5), "whole number"),
        (lambda: r.pt(1, 0), "`df` must be positive"),
        (lambda: r.pchisq(1, 2, -1), "`ncp`"),
    ],
)
def test_invalid_input_gives_nan_and_a_warning(call, message):
    with pytest.warns(r.RparityWarning, match=message):
        assert is_undefined(np.array([call()])).all()


def test_unchecked_tails_equal_the_checked_ones():
    x = np.array([0, 0.3, 2, 35, np.inf, np.nan])
    for values, expected in [
        (tails.t_two_sided(-x, 7), 2 * r.pt(-x, 7)),
        (tails.t_two_sided(x, np.inf), tails.normal_two_sided(x)),
        (tails.f_upper(x - 1e-18, 3, 100), r.pf(x, 3, 100, lower_tail=False)),
        (tails.chisq_upper(x * x, 1), tails.normal_two_sided(x)),
        (tails.t_quantile(np.array([0, 1e-40, 0.975, 1]), np.inf), r.qnorm([0, 1e-40, 0.975, 1])),
    ]:
        np.testing.assert_allclose(values, expected, rtol=1e-10)
