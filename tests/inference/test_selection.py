"""Likelihoods, single-term tables and stepwise selection."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rparity as r

mtcars, airquality = r.data("mtcars"), r.data("airquality")
TERMS = ["wt", "hp", "factor(cyl)", "factor(am)", "poly(disp, 2)", "wt:factor(am)", "hp:factor(cyl)"]


def test_values_match_r(r_values):
    linear = r.lm("mpg ~ wt * factor(cyl) + hp", mtcars, weights="qsec")
    counts = r.glm("carb ~ wt + factor(cyl) + hp", r.poisson, mtcars)
    analysis = r.aov("breaks ~ wool * tension", r.data("warpbreaks").iloc[4:])
    likelihoods = r.logLik(linear), r.logLik(linear, REML=True), r.logLik(counts)
    ours = {
        "logLik": [*likelihoods, r.BIC(linear), r.BIC(counts)],
        "drop1": r.drop1(linear, test="F"),
        "add1": r.add1(linear, "~ . + drat + factor(gear)", test="Chisq"),
        "drop1_glm": r.drop1(counts, test="Rao"),
        "add1_glm": r.add1(counts, "~ . + drat + wt:hp", test="LRT"),
        "step": r.step(linear, "~ . + drat + am + disp", trace=0, k=1).anova.iloc[:, 1:],
        "Anova": r.Anova(linear),
        "Anova_glm": r.Anova(counts, test_statistic="Wald"),
        "hypothesis": r.linearHypothesis(linear, ["wt = -3", "hp"]),
        "tukey": r.TukeyHSD(analysis)["tension"][["diff", "p adj"]],
        "effects": r.model_tables(analysis).tables["wool:tension"].values,
    }
    expected = r_values("selection")
    for name, values in ours.items():
        found = np.asarray(values, dtype=float).ravel(order="F")
        np.testing.assert_allclose(found, np.array(expected[name], dtype=float), 1e-10, 1e-12, err_msg=name)


@given(st.lists(st.sampled_from(TERMS), min_size=1, unique=True), st.booleans(), st.sampled_from([1, 2, 6]))
def test_step_ends_on_the_fit_that_its_path_describes(terms, intercept, k):
    """Dropping a term may change the coding of the others."""
    start = r.lm(f"mpg ~ {int(intercept)} + {' + '.join(terms)}", mtcars)
    best = r.step(start, "~ . + qsec + factor(vs)", trace=0, k=k)
    path = best.anova
    assert (np.diff(path["AIC"]) < 1e-7).all()
    assert path["AIC"].iloc[-1] <= r.extractAIC(best, k=k)[1] + 1e-8
    if len(path) > 1 and intercept:
        assert path["Resid. Dev"].iloc[-1] == pytest.approx(r.deviance(best), rel=1e-10)


def test_log_likelihood_is_a_number_with_its_counts():
    value = pickle.loads(pickle.dumps(r.logLik(r.lm("mpg ~ wt", mtcars))))
    assert (value.df, value.nobs) == (3, 32)
    assert r.AIC(value) == -2 * value + 6


def test_criteria_of_fits_to_other_rows_warn():
    with pytest.warns(r.RparityWarning, match="same number of rows"):
        r.AIC(r.lm("Temp ~ Wind", airquality), r.lm("Temp ~ Ozone", airquality))


def test_add1_keeps_an_interaction_whose_variables_change_order():
    fit = r.lm("mpg ~ hp + wt:qsec", mtcars)
    expected = [r.deviance(fit), r.deviance(r.update(fit, "~ . + qsec"))]
    np.testing.assert_allclose(r.add1(fit, "qsec")["RSS"], expected)


def test_add1_tests_on_the_complete_rows():
    with pytest.warns(r.RparityWarning, match="116 rows"):
        table = r.add1(r.lm("Temp ~ Wind", airquality), "Ozone", test="F")
    expected = r.anova(r.lm("Temp ~ Wind + Ozone", airquality)).loc["Ozone", "F value"]
    assert table.loc["Ozone", "F value"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("formula", "scope"), [("Temp ~ Wind", "~ . + Ozone"), ("Day ~ Month + Solar.R + Temp", None)]
)
@pytest.mark.parametrize("fitter", [r.lm, r.glm])
def test_step_refuses_to_compare_other_rows(fitter, formula, scope):
    with pytest.raises(ValueError, match="missing value"):
        r.step(fitter(formula, data=airquality), scope, trace=0, k=20)


def test_step_result_is_a_fit_and_leaves_the_first_alone():
    cars = mtcars.assign(gears=r.factor(mtcars["gear"]))
    full = r.lm("mpg ~ wt + qsec + gears", cars, contrasts={"gears": "contr.sum"})
    best = pickle.loads(pickle.dumps(r.step(full, trace=0, k=5)))
    assert best.anova["Step"].tolist() == ["", "- gears"]
    assert best.anova().index.tolist() == ["wt", "qsec", "Residuals"]
    assert "anova" not in vars(full)
    assert r.step(full, trace=0, k=5, steps=0).terms.term_labels == full.terms.term_labels


def test_backward_step_uses_the_data_as_they_were_fitted():
    cars = mtcars.copy()
    full = r.lm("mpg ~ wt + qsec + gear", cars)
    cars["wt"] = 0.0
    expected = r.coef(r.lm("mpg ~ wt + qsec", mtcars))
    np.testing.assert_allclose(r.coef(r.step(full, trace=0)), expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda fit: r.drop1(fit, "wtt"), "Did you mean `wt`"),
        (lambda fit: r.drop1(fit, "wt + hp"), "not a single term"),
        (lambda fit: r.drop1(fit, test="Rao"), "`test` must be"),
        (lambda fit: r.add1(fit, "~ ."), "no term that the model lacks"),
        (lambda fit: r.step(fit, "~ wt"), "upper scope lacks `hp`"),
        (lambda fit: r.step(fit, {"lower": "~ qsec"}), "lower scope has `qsec`"),
        (lambda fit: r.step(fit, {"uper": "~ qsec"}), "takes the keys"),
        (lambda fit: r.step(fit, keep=len), "not supported"),
        (lambda fit: r.step(r.glm("carb ~ wt", r.quasipoisson, mtcars)), "quasi family"),
        (lambda fit: r.step(mtcars), "takes a fit"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(r.RparityError, match=message):
        call(r.lm("mpg ~ wt + hp", mtcars))
