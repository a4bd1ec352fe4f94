"""`aov` and its tables, marginal tests and linear hypotheses."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rparity as r
from rparity.inference.constraints import constraint_text, read_constraints

mtcars, npk = r.data("mtcars"), r.data("npk")
NAMES = ["(Intercept)", "x", "x1", "x:g b", "poly(x, 2)1", "`a b`", "age(10,20]", "I(x^2)", "e5"]


@given(st.lists(st.integers(-30, 30), min_size=9, max_size=9).filter(any), st.integers(-9, 9))
def test_a_written_constraint_reads_back(weights, constant):
    text = constraint_text(weights, constant / 4, NAMES).replace("((", "(")
    matrix, constants = read_constraints([text], NAMES)
    assert (matrix.tolist(), constants.tolist()) == ([weights], [constant / 4])


def test_hypothesis_equals_the_comparison_of_fits():
    full, tied = r.lm("mpg ~ wt + drat + hp", mtcars), r.lm("mpg ~ I(wt + drat)", mtcars)
    tested = r.linearHypothesis(full, ["wt = drat", "hp"], vcov_=r.vcov)
    assert tested["F"].iloc[1] == pytest.approx(r.anova(tied, full)["F"].iloc[1])


def test_type_two_equals_the_sequential_table_if_balanced():
    fit = r.aov("yield ~ N * P * K", npk)
    np.testing.assert_allclose(r.Anova(fit)["Sum Sq"], r.summary(fit)["Sum Sq"])


def test_strata_split_the_total_sum_of_squares():
    plots = npk.iloc[2:]
    summary = r.summary(r.aov("yield ~ N * P + Error(block/N)", plots))
    assert sum(stratum["Df"].sum() for stratum in summary) == len(plots) - 1
    total = sum(stratum["Sum Sq"].sum() for stratum in summary)
    assert total == pytest.approx(r.var(plots["yield"]) * (len(plots) - 1))


def test_tukey_of_two_groups_is_the_t_test():
    fit = r.aov("yield ~ N", npk)
    differences = r.TukeyHSD(fit).N
    np.testing.assert_allclose(differences[["lwr", "upr"]], r.confint(fit, "N1"), 1e-7)


def test_counts_of_a_balanced_term_in_an_unbalanced_design():
    plots = npk.assign(edge=np.arange(24) < 5)
    tables = r.model_tables(r.aov("yield ~ edge + N * P", plots))
    assert repr(tables).splitlines()[-1].split() == ["rep", "6.000", "6.000"]


def test_results_survive_pickling():
    fit = r.aov("yield ~ block + N", npk)
    strata = r.aov("yield ~ N + Error(block)", npk)
    for result in (fit, r.summary(fit), r.TukeyHSD(fit), r.model_tables(fit), strata, r.summary(strata)):
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda fit: r.linearHypothesis(fit, "wtt = 0"), "Did you mean `wt`"),
        (lambda fit: r.linearHypothesis(fit, "wt * hp = 0"), "not a linear equation"),
        (lambda fit: r.linearHypothesis(fit, ""), "not a linear equation"),
        (lambda fit: r.linearHypothesis(fit, "wt", vcov_="HC3"), "not text"),
        (lambda fit: r.linearHypothesis(fit, "1 = 0"), "not a linear equation"),
        (lambda fit: r.linearHypothesis(fit, ["wt", "2 wt"]), "follows from the others"),
        (lambda fit: r.linearHypothesis(fit, [0, 1]), "each of the 3 coefficients"),
        (lambda fit: r.linearHypothesis(fit, [0, 1, 0], rhs=[1, 2]), "`rhs` has 2"),
        (lambda fit: r.linearHypothesis(fit, "wt", vcov_=np.eye(2)), "3 by 3"),
        (lambda fit: r.Anova(r.update(fit, "~ . + I(2 * wt)"), type=3), "aliased"),
        (lambda fit: r.Anova(fit, type=1), "`type` must be"),
        (r.TukeyHSD, "takes a fit of aov"),
        (lambda fit: r.TukeyHSD(r.aov("mpg ~ cyl", mtcars)), "write factor"),
        (lambda fit: r.TukeyHSD(r.aov("yield ~ block", npk), "blok"), "Did you mean `block`"),
        (lambda fit: r.aov("yield ~ N * Error(block)", npk), "a term of its own"),
        (lambda fit: r.anova(r.lm("cbind(mpg, 2 * mpg) ~ wt", mtcars)), "determine"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(r.RparityError, match=message):
        call(r.lm("mpg ~ wt + hp", mtcars))
