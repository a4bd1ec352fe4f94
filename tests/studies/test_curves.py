import functools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeClassifier

import rparity as r
from rparity.cli import run

CARS, IRIS, MTCARS = r.data("cars"), r.data("iris"), r.data("mtcars")


def refit(formula, data):
    return r.lm(formula, data)


def test_the_degree_table_equals_the_loop():
    train, test = MTCARS[::2], MTCARS[1::2]
    curve = r.flexibility_curve("mpg ~ poly(wt, degree)", train, {"degree": range(1, 6)}, test)
    for degree, row in curve.table.iterrows():
        fit = r.lm("mpg ~ poly(wt, degree)", train, env={"degree": degree})
        predicted = r.predict(fit, test)
        squares = (predicted - test.mpg) ** 2
        training = (fit.residuals**2).mean()
        spreads = [r.var(fit.fitted_values), r.var(predicted)]
        of_fit = [r.summary(fit).adj_r_squared, r.sigma(fit) ** 2]
        assert_allclose(row, [training, squares.mean(), r.sd(squares) / 4, *spreads, *of_fit], rtol=1e-9)


@settings(max_examples=20)
@given(st.integers(0, 1000), st.sampled_from(["", ", raw = TRUE"]), st.sampled_from([0, 30]))
@pytest.mark.filterwarnings("ignore::rparity.RparityWarning")
def test_the_short_cut_equals_refitting(seed, raw, centre):
    r.set_seed(seed)
    d = r.data_frame(x=r.runif(40) + centre, y=r.rnorm(40))
    study = functools.partial(r.flexibility_curve, f"y ~ poly(x, p{raw})", d[:30], {"p": [1, 2, 6]}, d[30:])
    assert_frame_equal(study().table, study(method=refit).table, rtol=1e-6)


@pytest.mark.parametrize("method", [r.lm, r.glm, refit, LinearRegression()])
def test_leave_one_out_is_press(method):
    fit = r.lm("mpg ~ poly(wt, 2) + factor(cyl)", MTCARS)
    press = ((fit.residuals / (1 - r.hatvalues(fit))) ** 2).sum()
    assert r.cross_validate(fit.formula, MTCARS, "loo", method=method).error == pytest.approx(press / 32)


def test_folds_are_those_of_the_loop_and_knots_come_from_the_training_rows():
    r.set_seed(3)
    study = r.cross_validate("mpg ~ ns(wt, 3)", MTCARS, 5)
    r.set_seed(3)
    folds = r.sample(r.rep([1, 2, 3, 4, 5], length_out=32))
    for fold in range(1, 6):
        held, fit = MTCARS[folds == fold], r.lm("mpg ~ ns(wt, 3)", MTCARS[folds != fold])
        assert_allclose(study.table.loc[fold], [len(held), ((r.predict(fit, held) - held.mpg) ** 2).mean()])


@pytest.mark.parametrize("method", [r.lm, refit])
def test_workers_see_the_callers_names(method):
    def bend(x):
        return x**1.5

    power, z = 2, np.arange(50.0)  # noqa: F841
    tables = []
    for n_jobs in (1, 2):
        r.set_seed(1)
        formula = "dist ~ bend(speed) + I(z^power)"
        tables.append(r.cross_validate(formula, CARS, method=method, n_jobs=n_jobs).table)
    assert_frame_equal(*tables)


@pytest.mark.parametrize(
    "method", [r.knn, r.lda, r.qda, r.naiveBayes, DecisionTreeClassifier(max_features=1)]
)
def test_classifiers_depend_on_the_seed_alone(method):
    errors = []
    for _ in range(2):
        r.set_seed(1)
        errors.append(r.cross_validate("Species ~ .", IRIS, 5, method=method).error)
    assert 0 < errors[0] == errors[1] < 0.15


def test_a_binomial_fit_of_a_factor_has_an_error_rate():
    curve = r.flexibility_curve(["factor(am) ~ wt"], MTCARS, test=MTCARS, method=r.glm, family="binomial")
    wrong = (r.fitted(r.glm("am ~ wt", "binomial", MTCARS)) > 0.5) != MTCARS.am
    assert curve.table["test_error"].iloc[0] == wrong.mean()


def test_a_lasso_without_penalty_is_least_squares():
    study = functools.partial(r.cross_validate, "mpg ~ wt + hp", MTCARS, np.arange(32) % 4)
    assert study(method=r.glmnet, lambda_=0).error == pytest.approx(study().error, rel=1e-3)


def test_weights_subsets_and_missing_rows_follow_the_split():
    air, folds = r.data("airquality"), np.arange(153) % 3
    study = r.cross_validate("Ozone ~ Temp", air, folds, weights=air.Wind, subset="Month > 5")
    kept = (air.Ozone.notna() & (air.Month > 5)).to_numpy()
    assert_frame_equal(
        study.table, r.cross_validate("Ozone ~ Temp", air[kept], folds[kept], weights="Wind").table
    )
    assert "32 rows deleted" in repr(study)


def test_a_loss_may_average_or_not():
    study = functools.partial(r.flexibility_curve, ["dist ~ speed"], CARS[::2], test=CARS[1::2])
    assert_frame_equal(
        study(loss=lambda y, p: abs(y - p)).table, study(loss=lambda y, p: abs(y - p).mean()).table
    )


def test_failed_fits_are_reported_and_cannot_win():
    with pytest.warns(r.RparityWarning, match="failed, for d = 30"):
        curve = r.flexibility_curve("dist ~ poly(speed, d)", CARS, {"d": [1, 30]})
    assert (curve.best, set(curve.failures["d"])) == (1, {30})
    assert "failed" in repr(curve)


def test_rows_without_a_prediction_are_reported():
    with pytest.warns(r.RparityWarning, match="lack the level"):
        study = r.cross_validate("mpg ~ factor(carb)", MTCARS, "loo")
    assert study.failures["rows"].tolist() == [["Ferrari Dino"], ["Maserati Bora"]]
    with pytest.warns(r.RparityWarning, match="training range"):
        curve = r.flexibility_curve("dist ~ speed", CARS[2:], {"span": [0.75]}, CARS, method=r.loess)
    assert curve.failures["rows"].tolist() == [[1, 2]]


def test_a_learning_curve_trains_on_the_leading_rows():
    curve = r.learning_curve("mpg ~ wt", MTCARS[:24], [6, 24], MTCARS[24:], shuffle=False)
    fit = r.lm("mpg ~ wt", MTCARS[:6])
    misses = r.predict(fit, MTCARS[24:]) - MTCARS.mpg[24:]
    assert_allclose(curve.table.iloc[0, :2], [(fit.residuals**2).mean(), (misses**2).mean()])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"over": {"dd": [1]}}, "Did you mean `d`"),
        ({"over": {"speed": [1]}}, "hides it"),
        ({"over": [1, 2]}, "one name"),
        ({"over": {"d": [40]}}, "d = 40.*distinct points"),
        ({"method": r.FormulaEstimator("dist ~ speed")}, "is not the study's"),
        ({"folds": 51}, "too few"),
        ({"method": r.lowess}, "no predictions"),
        ({"wieghts": "speed"}, "Did you mean `weights`"),
        ({"test": pd.DataFrame({"speed": [1]})}, "needs a column `dist`"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(r.RparityError, match=message):
        r.flexibility_curve("dist ~ poly(speed, d)", CARS, **{"over": {"d": [1]}, **arguments})


def test_the_command_prints_the_librarys_curve(capsys, tmp_path):
    path = tmp_path / "curve.png"
    assert run(["curve", "dist ~ poly(speed, d)", "cars", "--over", "d=1:3", "--plot", str(path)]) == 0
    r.set_seed(1)
    assert (
        capsys.readouterr().out == f"{r.flexibility_curve('dist ~ poly(speed, d)', CARS, {'d': [1, 2, 3]})}\n"
    )
    assert path.read_bytes().startswith(b"\x89PNG")


def test_a_misspelt_column_gets_the_nearest():
    with pytest.raises(r.RparityError, match="Did you mean `speed`"):
        r.cross_validate("dist ~ sped", CARS)


def test_studies_are_tidy():
    curve = r.flexibility_curve("mpg ~ poly(hp, d)", MTCARS, {"d": [1, 2]}, folds="loo")
    assert r.tidy(curve)["d"].tolist() == [1, 2]
    assert r.glance(curve)["best"].item() == 2
    assert r.glance(r.cross_validate("dist ~ speed", CARS))["failures"].item() == 0
    assert r.tidy(r.decompose(r.lm("dist ~ speed", CARS)))["df"].tolist() == [1, 48, 49]


def test_text_and_dates_survive_the_split():
    days = pd.date_range("2020-01-01", periods=50, tz="UTC")
    d = CARS.assign(day=days, g=["a", "b"] * 25, count=np.arange(50))
    errors = [r.cross_validate(f"dist ~ {time} + g", d, np.arange(50) % 5).error for time in ("day", "count")]
    assert errors[0] == pytest.approx(errors[1])
