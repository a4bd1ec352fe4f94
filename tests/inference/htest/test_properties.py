"""What mathematics says of the classical tests, also where R's digits fail; and their refusals."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import rparity as r

pytestmark = pytest.mark.filterwarnings("ignore::rparity.RparityWarning")
samples = st.lists(st.integers(-9, 9), min_size=2, max_size=30).filter(lambda x: len(set(x)) > 1)


@given(st.lists(st.integers(1, 400), min_size=4, max_size=4), st.sampled_from([0.5, 0.95, 1 - 1e-9]))
def test_fisher_odds_ratios_solve_their_equations(cells, level):
    a, b, c, d = cells
    test = r.fisher_test([[a, b], [c, d]], conf_level=level)
    first = np.arange(a - min(a, d), a + min(b, c) + 1)
    central = stats.hypergeom.logpmf(first, sum(cells), a + b, a + c)

    def probabilities(odds):
        logs = central + first * math.log(odds)
        return np.exp(logs - np.logaddexp.reduce(logs))

    low, high = test.conf_int
    assert probabilities(test.estimate) @ first == pytest.approx(a, rel=1e-9)
    assert probabilities(low)[first >= a].sum() == pytest.approx((1 - level) / 2, rel=1e-8, abs=0)
    assert probabilities(high)[first <= a].sum() == pytest.approx((1 - level) / 2, rel=1e-8, abs=0)


def test_fisher_takes_huge_counts():
    counts = [[10**8, 10**8 + 30_000], [10**8, 10**8]]
    assert r.fisher_test(counts).p_value == pytest.approx(r.chisq_test(counts).p_value, rel=1e-3)


def test_far_upper_tails_keep_their_digits():
    ranks = range(30)
    assert r.cor_test(ranks, ranks, "greater", "kendall").p_value * math.factorial(30) == pytest.approx(1)
    # With 2 and 2 degrees of freedom, the upper tail of F is 1 / (1 + F).
    assert r.var_test([0, 1e10, 2e10], [0, 1, 2], alternative="greater").p_value * 1e20 == pytest.approx(1)


@given(samples, samples)
def test_swapping_the_samples_swaps_the_side(x, y):
    for test in (r.t_test, r.var_test, r.wilcox_test):
        assert test(x, y, alternative="less").p_value == pytest.approx(
            test(y, x, alternative="greater").p_value
        )


@given(samples, samples)
def test_kruskal_of_two_groups_is_the_rank_sum_test(x, y):
    expected = r.wilcox_test(x, y, exact=False, correct=False).p_value
    assert r.kruskal_test([x, y]).p_value == pytest.approx(expected)


@given(st.integers(0, 60), st.integers(1, 60), st.sampled_from([0.01, 0.3, 0.5]))
def test_binomial_p_value_adds_up_the_less_likely_outcomes(successes, failures, p):
    masses = stats.binom.pmf(range(successes + failures + 1), successes + failures, p)
    expected = masses[masses <= masses[successes] * (1 + 1e-7)].sum()
    assert r.binom_test([successes, failures], p=p).p_value == pytest.approx(expected, rel=1e-9, abs=0)


def test_a_perfect_correlation_is_exact():
    x = [1.5, 2, 7, 4, 4.5, 9, 10, 11, 12, 13]
    assert r.cor_test(x, x).statistic == math.inf
    assert r.cor_test(x, x, method="spearman", exact=False).statistic == 0


def test_a_large_offset_costs_no_digits():
    x = np.array([1.0, 2, 4, 8])
    assert r.t_test(x + 1e12, mu=1e12).statistic == pytest.approx(r.t_test(x).statistic, rel=1e-12)


def test_a_group_without_values_is_left_out():
    tests = r.pairwise_t_test([1, 2, None, 4, 6], ["a", "a", "b", "c", "c"])
    assert tests.p_value.loc["c", "a"] == pytest.approx(r.t_test([1, 2], [4, 6], var_equal=True).p_value)


def test_results_own_their_data_and_can_be_pickled():
    counts = np.array([[10.0, 20], [30, 40]])
    test = r.chisq_test(counts)
    counts[0, 0] = test.observed[0, 0] = 0
    assert pickle.loads(pickle.dumps(test)).observed[0, 0] == 10
    assert pickle.loads(pickle.dumps(test.statistic)).name == "X-squared"


def test_p_adjust_keeps_labels():
    assert r.p_adjust(pd.Series({"a": 0.1, "b": 0.02})).to_dict() == {"a": 0.1, "b": 0.04}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.t_test([]), "not enough `x`"),
        (lambda: r.t_test([1, 2], [3, None]), "not enough `y`"),
        (lambda: r.t_test([0.1] * 7), "constant"),
        (lambda: r.t_test(["a", "b"]), "must be numeric"),
        (lambda: r.t_test([1, 2], [1, 2, 3], paired=True), "lengths must be equal"),
        (lambda: r.t_test([1, 2], paired=True), "`y` is missing"),
        (lambda: r.t_test([1, 2], data={}), "go with a formula"),
        (lambda: r.t_test("mpg ~ cyl", r.data("mtcars")), "`cyl` must have exactly 2 levels"),
        (lambda: r.t_test("mpg ~ am + vs", r.data("mtcars")), "y ~ group"),
        (lambda: r.t_test("mpg ~ am", r.data("mtcars"), paired=True), "which rows are pairs"),
        (lambda: r.var_test([1, 2]), "two samples"),
        (lambda: r.cor_test([1, 2], [2, 1]), "3 complete pairs"),
        (lambda: r.cor_test(pd.Series([1, 2, 4]), pd.Series([1, 2, 3])[::-1]), "another order"),
        (lambda: r.cor_test("mpg ~ wt", r.data("mtcars")), r"~ u \+ v"),
        (lambda: r.shapiro_test([1, 2]), "between 3 and 5000"),
        (lambda: r.shapiro_test([1, 1, 1]), "identical"),
        (lambda: r.wilcox_test([None]), "no `x`"),
        (lambda: r.wilcox_test(range(1, 10**5), exact=True), "exact=False"),
        (lambda: r.kruskal_test([1, 2], ["a", "a"]), "at least 2 groups"),
        (lambda: r.kruskal_test({"a": [1], "b": []}), "group b has none"),
        (lambda: r.bartlett_test([[1, 2], [3]]), "group 2 has 1"),
        (lambda: r.chisq_test([1, -2]), "must be counts"),
        (lambda: r.chisq_test([1, 2], p=[0.5, 0.6]), "sum to 1"),
        (lambda: r.chisq_test([1, 1], [1, 2]), "at least 2 levels"),
        (lambda: r.chisq_test([1, 2], simulate_p_value=True, B=0), "`B`"),
        (lambda: r.fisher_test(np.ones((2, 3)), alternative="less"), "2 by 2"),
        (lambda: r.prop_test(5, 4), "successes"),
        (lambda: r.binom_test(1.5, 4), "whole number"),
        (lambda: r.p_adjust([0.1, 2]), "holds 2"),
        (lambda: r.p_adjust([0.1, 0.2], n=1), "at least the number"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(r.RparityError, match=message):
        call()


def test_warnings():
    with pytest.warns(r.RparityWarning, match="ties"):
        r.wilcox_test([1, 2, 2])
    with pytest.warns(r.RparityWarning, match="under 5"):
        r.chisq_test([1, 2])
