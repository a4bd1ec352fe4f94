import io
import warnings

import joblib
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rparity as r
from rparity.inference import repetition
from rparity.inference.repetition import repeat

pytestmark = pytest.mark.filterwarnings("ignore::rparity.RparityWarning")


def mean_of(x, rows):
    return x[rows].mean()


def absolute_error(observed, predicted):
    return np.abs(observed - predicted).mean()


@pytest.mark.parametrize("number", range(4))
def test_cross_validation_equals_rs(r_values, number):
    expected, mtcars = r_values("glm")["folds"][number], r.data("mtcars")
    r.set_seed(1)
    fit = r.glm(expected["formula"], expected["family"], mtcars, weights="gear")
    result = r.cv_glm(mtcars, fit, K=expected["asked"])
    assert_allclose(
        [result.K, *result.delta, *r.runif(1)],
        np.hstack([expected[name] for name in ("K", "delta", "then")]),
        rtol=1e-10,
    )


@pytest.mark.parametrize("cost", [None, absolute_error])
@pytest.mark.parametrize(
    ("formula", "family"),
    [
        ("mpg ~ poly(wt, 3) * factor(am) + offset(vs)", r.gaussian),
        ("mpg ~ poly(wt, 2):factor(am)", r.gaussian),
        ("mpg ~ I((hp - mean(hp))^2)", r.gaussian),
        ("cbind(carb, gear) ~ scale(wt)", r.binomial),
    ],
)
def test_short_cuts_equal_refitting_by_hand(formula, family, cost):
    d = r.data("mtcars").assign(w=np.arange(32) % 4)
    fit, measure = r.glm(formula, family, d, "w"), cost or (lambda y, mean: np.mean((y - mean) ** 2))
    y = fit.y.to_numpy()
    means = np.array([r.predict(r.glm(formula, family, d.drop(row), "w"), d, "response") for row in d.index])
    error, on_all = measure(y, means.diagonal()), np.mean([measure(y, row) for row in means])
    adjusted = error + measure(y, r.fitted(fit).to_numpy()) - on_all
    assert_allclose(r.cv_glm(d, fit, cost).delta, [error, adjusted], rtol=1e-10)


def test_cross_validation_follows_the_rows_it_is_given():
    cars = r.data("cars")
    w = np.arange(1.0, 51)
    fit = r.glm("dist ~ ns(speed, 2)", data=cars.assign(w=w), weights="w")
    expected = r.cv_glm(cars.assign(w=w), fit).delta
    assert_allclose(r.cv_glm(cars.assign(w=w).iloc[::-1], fit).delta, expected)
    assert_allclose(r.cv_glm(cars, r.lm("dist ~ ns(speed, 2)", cars, weights=w)).delta, expected)


def test_cross_validation_names_what_it_cannot_do():
    mtcars, air = r.data("mtcars"), r.data("airquality")
    with pytest.raises(r.RparityError, match=r"Without the fold.*factor\(carb\)"):
        r.cv_glm(mtcars, r.glm("mpg ~ factor(carb)", data=mtcars))
    with pytest.raises(r.RparityError, match="153 rows, but the fit uses 116"):
        r.cv_glm(air, r.glm("Ozone ~ Wind", data=air))
    with pytest.raises(r.RparityError, match="single number"):
        r.cv_glm(mtcars, r.glm("mpg ~ wt", data=mtcars), np.subtract, K=4)


def test_weights_add_up_to_one_in_each_stratum():
    out = r.boot(np.arange(5), lambda x, w: [w[:2].sum(), w[2:].sum()], 9, stype="w", strata=list("aabbb"))
    assert_allclose(out.t, 1)


@pytest.mark.parametrize("simple", [False, True])
def test_bca_falls_back_on_the_jackknife(simple):
    r.set_seed(1)
    x = r.rexp(300)
    out = r.boot(x, mean_of, 200, simple=simple)
    assert_allclose(r.boot_ci(out, type="bca").bca, r.boot_ci(out, type="bca", L=x - x.mean()).bca)


def test_bootstrap_names_what_it_cannot_do():
    r.set_seed(1)
    with pytest.raises(r.RparityError, match="returned 6 values for the data, but"):
        r.boot(np.arange(6), lambda x, rows: np.unique(rows), 9)
    with pytest.raises(r.RparityError, match="`strata` has 2 values"):
        r.boot(np.arange(6), mean_of, 9, strata=[1, 2])
    with pytest.raises(r.RparityError, match="is 1 in every sample"):
        r.boot_ci(r.boot(np.ones(6), mean_of, 9))


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_results_do_not_depend_on_the_workers(backend):
    cars = r.data("cars")
    speed, fit = cars["speed"].to_numpy(), r.glm("dist ~ speed", r.poisson, cars)

    def results(n_jobs):
        r.set_seed(1)
        noisy = r.boot(speed, lambda x, rows: x[rows].mean() + r.rnorm(1), 9, n_jobs=n_jobs)
        simulated = r.boot(speed, np.mean, 9, "parametric", ran_gen=lambda x, _: r.rnorm(5), n_jobs=n_jobs)
        seeded = repeat(lambda count: r.runif(count), range(4), n_jobs, seeded=True)
        plain = r.boot(speed, lambda x, rows: x[rows].mean(), 9, n_jobs=n_jobs)
        errors = r.cv_glm(cars, fit, K=5, n_jobs=n_jobs).delta
        return np.hstack([*noisy.t, *simulated.t, *seeded, *plain.t, errors, r.runif(1)])

    with joblib.parallel_config(backend):
        assert_array_equal(results(2), results(1))


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_workers_see_the_options_and_each_warning_is_given_once(n_jobs):
    def task(number):
        warnings.warn(f"kind {number % 2}", stacklevel=1)
        return r.glm("len ~ supp", data=r.data("ToothGrowth")).kept_names[1]

    with (
        joblib.parallel_config("threading"),
        r.options(contrasts=["contr.sum", "contr.poly"]),
        warnings.catch_warnings(record=True, action="always") as caught,
    ):
        assert repeat(task, range(5), n_jobs) == ["supp1"] * 5
    assert [str(one.message) for one in caught] == ["kind 0", "kind 1"]


@pytest.mark.parametrize("is_terminal", [False, True])
def test_a_bar_shows_only_on_a_terminal_and_is_wiped_on_interruption(monkeypatch, is_terminal):
    def task(number):
        if number == 3:
            raise KeyboardInterrupt

    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", screen)
    monkeypatch.setattr(repetition, "_SECONDS_BEFORE_BAR", 0)
    with pytest.raises(KeyboardInterrupt):
        repeat(task, range(5), label="boot")
    shown = screen.getvalue()
    assert ("boot" in shown and shown.endswith(" \r")) if is_terminal else not shown


def test_the_histogram_has_a_break_at_the_estimate_and_an_area_of_one():
    r.set_seed(1)
    out = r.boot(r.rexp(20), mean_of, 200)
    bars = r.plot(out).layers[0].geom.data
    assert out.t0 in bars["xmin"].tolist()
    assert (bars["xmax"] - bars["xmin"]) @ bars["ymax"] == pytest.approx(1)
