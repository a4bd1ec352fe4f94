import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rparity as r

SURFACES = [
    ("mag ~ stations", {"span": 0.3}),
    ("depth ~ lat + long", {"span": 0.2, "weights": "mag"}),
    ("depth ~ lat + long + mag", {"degree": 1, "family": "symmetric"}),
    ("mag ~ lat + long + depth + stations", {"statistics": "exact"}),
    ("depth ~ lat + long", {"degree": 0, "surface": "direct"}),
]
seeds = st.integers(0, 10**6)


@pytest.fixture(scope="module")
def skewed():
    r.set_seed(1)
    x = r.rexp(20_000).round(3)
    return x, np.sin(2 * x) + r.rt(20_000, 3)


@pytest.mark.parametrize("case", range(len(SURFACES)))
def test_loess_equals_r(case, r_values):
    quakes, (formula, settings) = r.data("quakes"), SURFACES[case]
    fit = r.loess(formula, quakes.loc[1:300], **settings)
    new = fit.predict(quakes.loc[301:305], se=True)
    expected = np.array(r_values("flexible")["loess"][case], dtype=float)
    np.testing.assert_allclose([fit.s, fit.enp, fit.two_delta, *new.fit, *new.se_fit], expected, 1e-10)


def test_lowess_of_many_points_equals_r(skewed, r_values):
    np.testing.assert_allclose(r.lowess(*skewed, f=0.2).y[::999], r_values("flexible")["lowess"], 1e-10)


def test_smooth_spline_equals_r(skewed, r_values):
    choices = [{"spar": 0.9}, {"lambda_": 1e-3, "nknots": 12}, {}]
    for settings, expected in zip(choices, r_values("flexible")["spline"], strict=True):
        fit = r.smooth_spline(skewed[0][:2000], skewed[1][:2000], **settings)
        found = [fit.df, fit.cv_crit, *fit.predict([-1, 0.5, 3]).y, *fit.predict(1, deriv=2).y]
        # The normal equations of a stiff spline lose digits, in R too.
        np.testing.assert_allclose(found, expected, 1e-6)


@given(seeds, st.integers(1, 3), st.floats(0.6, 2))
def test_loess_reproduces_a_plane(seed, count, span):
    x = np.random.default_rng(seed).normal(size=(80, count))
    data = r.data_frame(x, y=2 + x.sum(axis=1))
    np.testing.assert_allclose(r.fitted(r.loess("y ~ .", data, span=span, degree=1)), data["y"], atol=1e-9)


@given(seeds, st.integers(1, 5), st.integers(0, 6))
def test_b_splines_add_up_to_one_even_outside(seed, degree, knots):
    x = np.random.default_rng(seed).normal(size=30)
    basis = r.bs(x, df=degree + knots + 1, degree=degree, intercept=True, warn_outside=False)
    np.testing.assert_allclose(r.predict(basis, 1.1 * x).sum(axis=1), 1, 1e-8)


@given(seeds, st.integers(1, 8))
def test_natural_splines_are_straight_outside(seed, df):
    basis = r.ns(np.random.default_rng(seed).uniform(size=30), df=df)
    for start in (-3, 1):
        np.testing.assert_allclose(np.diff(r.predict(basis, start + np.arange(3)), 2, axis=0), 0, atol=1e-9)


@given(seeds)
def test_a_spline_leverage_is_the_effect_of_a_point_on_itself(seed):
    x, unit = np.arange(70) + np.random.default_rng(seed).uniform(0, 0.9, 70), np.eye(70)[seed % 70]
    fit = r.smooth_spline(x, unit, spar=0.6)
    assert fit.lev @ unit == pytest.approx(fit.y @ unit)


def test_cross_validation_is_not_lured_by_rounding_noise():
    for seed in range(40):
        x, y = np.random.default_rng(seed).normal(size=(2, 12))
        assert np.isfinite(r.smooth_spline(x, np.sin(3 * x) + y / 20, cv=True).cv_crit)


@pytest.mark.parametrize(
    "fitter", [r.loess, r.smooth_spline, r.knn_reg, lambda *given: r.lm("dist ~ ns(speed, 3) + 0", given[1])]
)
def test_a_fit_survives_pickling_and_edits_of_the_data(fitter):
    cars, new = r.data("cars"), pd.DataFrame({"speed": [9.0, np.nan, 20]}, index=list("abc"))
    fit = fitter("dist ~ log(speed)", cars)
    before = fit.predict(new)
    cars.iloc[:, :] = 1
    pd.testing.assert_series_equal(r.predict(pickle.loads(pickle.dumps(fit)), new), before)
    assert before.isna().to_dict() == {"a": False, "b": True, "c": False}
    assert fit.predict(new.iloc[:0]).empty


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_loess_does_not_depend_on_the_unit(unit):
    faithful = r.data("faithful").assign(time=np.sqrt(np.arange(272)))
    scaled = r.loess("waiting ~ I(time * unit)", faithful, env={"unit": unit})
    np.testing.assert_allclose(scaled.fitted, r.loess("waiting ~ time", faithful).fitted)


def test_knots_on_a_boundary_move_inside():
    with pytest.warns(r.RparityWarning, match="moved inside"):
        knots = r.ns([0] * 10 + [1, 2, 3, 4, 5] + [9] * 7, df=5).knots
    np.testing.assert_allclose(knots, [0.45, 0.45, 3.6, 8.325])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: r.smooth_spline(d["cyl"], d["mpg"]), "four distinct x values, not 3"),
        (lambda d: r.smooth_spline(d["wt"], d["mpg"], df=40), "at most 29"),
        (lambda d: r.smooth_spline(d["wt"], d["mpg"], df=4, spar=1), "only one of"),
        (lambda d: r.smooth_spline(d["wt"], d["mpg"], w=-d["hp"]), "not negative"),
        (lambda d: r.smooth_spline("mpg ~ wt + hp", d), "exactly one predictor"),
        (lambda d: r.lowess([1, 2, None], [1, 2, 3]), "`x` is missing.* at position 3"),
        (lambda d: r.lowess(d["wt"], d["mpg"].sort_values()), "another order"),
        (lambda d: r.loess("mpg ~ factor(cyl)", d), r"`factor\(cyl\)` is not"),
        (lambda d: r.loess("mpg ~ .", d), "at most four predictors"),
        (lambda d: r.loess("mpg ~ I(0 * wt)", d), "only one distinct value"),
        (lambda d: r.loess("mpg ~ cyl", d, span=0.2), "larger span"),
        (lambda d: r.loess("mpg ~ wt", d, span=0.01), "too small"),
        (lambda d: r.loess("mpg ~ wt + hp", d, parametric="hpp"), "Did you mean `hp`"),
        (lambda d: r.predict(r.loess("mpg ~ wt", d), data=d), "`newdata`"),
        (lambda d: r.anova(r.loess("mpg ~ wt", d), r.loess("hp ~ wt", d)), "same response"),
        (lambda d: r.bs([1, 1, 1]), "two distinct values"),
        (lambda d: r.bs([1, np.inf]), "value 2 is infinite"),
        (lambda d: r.bs(d["wt"], df=10**9), "columns"),
        (lambda d: r.ns(d["wt"], knots=9), "must lie between"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(r.RparityError, match=message):
        call(r.data("mtcars"))
