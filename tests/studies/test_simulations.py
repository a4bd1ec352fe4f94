import runpy
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import rparity as r
from rparity.ggplot2 import layer_data

EXAMPLES = Path(__file__).parents[2] / "examples" / "bias_variance"


def is_near(table, column, expected):
    return (abs(table[column] - expected) < 3.5 * table[f"{column}_se"]).all()


def test_a_fixed_design_has_the_variance_of_its_parameters():
    r.set_seed(1)
    x, over = r.seq(0, 1, length_out=40), {"d": [2, 5]}
    table = r.bias_variance("y ~ poly(x, d)", truth="x^2", x=x, sigma=2, reps=1000, over=over).table
    assert is_near(table, "variance", 4 * np.array([3, 6]) / 40)
    # Each fit's variance is σ² χ²(p) / n.
    assert_allclose(table["variance_se"], 4 / 40 * np.sqrt(2 * np.array([3, 6]) / 1000), rtol=0.15)
    assert_allclose(table["mse"], table["bias2"] + table["variance"] + 4)


def test_draws_are_those_of_the_loop():
    at, fits = r.data_frame(x=[1.0, 2, 3]), []
    r.set_seed(2)
    study = r.bias_variance(
        "y ~ poly(x, 3)", truth=np.sin, x=lambda n: r.runif(n, 0, 6), n=20, sigma=0.3, reps=9, at=at.x
    )
    r.set_seed(2)
    for _ in range(9):
        x = r.runif(20, 0, 6)
        fits.append(r.predict(r.lm("y ~ poly(x, 3)", {"x": x, "y": np.sin(x) + r.rnorm(20, sd=0.3)}), at))
    assert_allclose(study.predictions[0], fits)
    assert_allclose(study.table["bias2"], ((np.mean(fits, axis=0) - np.sin(at.x)) ** 2).mean())


def test_the_bootstrap_variance_of_a_mean():
    cars = r.data("cars")
    r.set_seed(1)
    table = r.bias_variance("dist ~ 1", data=cars, test=cars, reps=400).table
    assert is_near(table, "variance", cars.dist.var(ddof=0) / 50)
    assert_allclose(table["bias2_plus_noise"], cars.dist.var(ddof=0), rtol=1e-3)


def test_without_a_test_set_the_bootstrap_judges_the_rows_left_out():
    r.set_seed(1)
    table = r.bias_variance("Species ~ .", data=r.data("iris"), method=r.knn, reps=30).table
    assert 0.03 < table["error_rate"].iloc[0] < 0.07  # On its own rows, it would be 0.


def test_one_neighbour_errs_at_twice_p_times_q():
    r.set_seed(1)
    table = r.bias_variance("y ~ x", method=r.knn, truth=0.8, x=r.runif, n=30, reps=200).table
    assert_allclose(table["bayes_rate"], 0.2)
    assert is_near(table, "error_rate", 2 * 0.8 * 0.2)


def test_several_predictors_reach_the_truth_by_name():
    r.set_seed(1)
    world = {"truth": lambda a, b: a - b, "x": lambda n: {"a": r.rnorm(n), "b": r.rnorm(n)}, "sigma": 0}
    table = r.bias_variance(["y ~ a", "y ~ ."], n=50, reps=50, **world).table
    assert is_near(table[:1], "bias2", 1)
    assert table["mse"].iloc[1] < 1e-20


def test_failed_estimates_are_reported():
    r.set_seed(1)
    with pytest.warns(r.RparityWarning, match="positive in draw 1: IndexError"):
        study = r.estimator_bias({"positive": lambda x: x[x > 0][0]}, r.rnorm, 0, 20, n=1)
    assert len(study.failures) == study.estimates["positive"].isna().sum()


@pytest.mark.parametrize("formula", ["mpg ~ wt + hp", "mpg ~ 0 + wt", "mpg ~ wt + offset(qsec)"])
def test_the_sums_of_squares_are_those_of_summary(formula):
    fit = r.lm(formula, r.data("mtcars"), weights="cyl")
    parts, summary = r.decompose(fit), r.summary(fit)
    assert_allclose([parts.f, parts.df_regression, parts.df_residual], summary.fstatistic)
    assert parts.r_squared == pytest.approx(summary.r_squared)


CHECKS = {
    "collinearity": lambda out: out["inflation"] == pytest.approx(out["vif"], rel=0.25),
    "degree_table": lambda out: out["curve"].best_1se == 7,
    "estimators": lambda out: is_near(out["study"].table, "bias", [0, -1 / 8, -2 / 9]),
    "neighbours": lambda out: out["curve"].bayes_rate < out["curve"].table["test_error"].min(),
    "quadratic": lambda out: out["wild"].rank < 100 and out["crossed"].iloc[4] == pytest.approx(1, abs=0.05),
    "splines": lambda out: 3 < out["study"].best < 25,
    "two_points": lambda out: (
        is_near(out["study"].table, "bias2", [0.5, 0.21])
        and is_near(out["study"].table, "variance", [0.25, 1.68])
    ),
}


@pytest.mark.filterwarnings("ignore:Prediction from a rank-deficient")
@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_an_example_shows_what_it_says(path):
    out = runpy.run_path(str(path))
    assert CHECKS[path.stem](out)
    assert all(len(layer_data(figure)) for figure in out["FIGURES"].values())
