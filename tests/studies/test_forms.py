"""The forms that a study's arguments take, and the figures of awkward studies."""

import functools
import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.tree import DecisionTreeRegressor

import rparity as r
from rparity.cli import run

CARS, MTCARS = r.data("cars"), r.data("mtcars")
FOLDS = np.arange(32) % 4
DESIGN = {"x": [0.0, 1, 2, 3, 4], "z": [1.0, 0, 0, 1, 3]}


@pytest.mark.parametrize(
    "truth",
    [
        lambda x: x["x"] + 2 * x["z"],
        lambda x: x.x + 2 * x.z,
        lambda x: x @ [1, 2],
        lambda rows: rows[:, 0] + 2 * rows[:, 1],
        lambda z, x: x + 2 * z,
    ],
)
@pytest.mark.parametrize("at", [{"x": [1], "z": [5]}, np.array([[1, 5]]), lambda n: {"x": [1], "z": [5]}])
def test_the_truth_takes_rows_in_any_form(truth, at):
    study = r.bias_variance("y ~ x + z", truth=truth, x=DESIGN, at=at, sigma=0, reps=2)
    assert_allclose(study.truth, [11])
    assert_allclose(study.predictions, 11)


def test_a_truth_that_takes_no_form_is_named():
    with pytest.raises(r.RparityError, match=r"(?s)`truth` must take all rows.*KeyError: 'w'"):
        r.bias_variance("y ~ x", truth=lambda rows: rows["w"], x=DESIGN, sigma=1)


@pytest.mark.parametrize(
    ("formula", "column", "second"),
    [
        ("am ~ wt", MTCARS.am, 1),
        ("am ~ wt", MTCARS.am.astype("category"), 1),
        ("am ~ wt", MTCARS.am == 1, True),
        ("am > 0 ~ wt", MTCARS.am, True),
        ("factor(am) ~ wt", MTCARS.am, "1"),
    ],
)
def test_a_loss_gets_classes_as_the_data_hold_them(formula, column, second):
    data = MTCARS.assign(am=column)
    study = r.cross_validate(formula, data, FOLDS, method=r.lda, loss=lambda y, _: y == second)
    assert study.error == pytest.approx(13 / 32)


def test_a_function_may_classify_zeros_and_ones():
    direct = r.cross_validate("am ~ wt", MTCARS, FOLDS, method=r.lda)
    assert r.cross_validate("am ~ wt", MTCARS, FOLDS, method=lambda f, d: r.lda(f, d)).error == direct.error


@pytest.mark.parametrize(
    ("formula", "method"),
    [
        ("mpg ~ poly(wt, degree)", r.FormulaEstimator("~ poly(wt, degree)", degree=7)),
        ("mpg ~ poly(wt, degree)", functools.partial(r.glm, family=r.gaussian)),
        ("mpg ~ poly(wt, degree)", lambda formula, data, degree: r.lm(formula, data)),
        ("mpg ~ wt", make_pipeline(PolynomialFeatures(), LinearRegression())),
        (
            "mpg ~ hp + wt",
            make_pipeline(make_column_transformer((PolynomialFeatures(), ["wt"])), LinearRegression()),
        ),
    ],
)
def test_methods_that_fit_the_same_polynomials(formula, method):
    over, columns = {"degree": [1, 2]}, ["train_error", "test_error"]
    plain = r.flexibility_curve("mpg ~ poly(wt, degree)", MTCARS, over, folds=FOLDS)
    other = r.flexibility_curve(formula, MTCARS, over, folds=FOLDS, method=method)
    assert_frame_equal(other.table[columns], plain.table[columns])


def test_the_best_setting_is_the_value_and_not_its_label():
    over = {"max_depth": [1, None]}
    curve = r.flexibility_curve("mpg ~ wt", MTCARS, over, MTCARS, method=DecisionTreeRegressor())
    assert curve.best is None
    assert "error: max_depth = None" in repr(curve)
    families = {"family": [r.gaussian, r.Gamma("log")]}
    curve = r.flexibility_curve("mpg ~ wt", MTCARS, families, MTCARS, method=r.glm)
    assert curve.table.index.tolist() == ["gaussian", "Gamma(log)"]


def test_more_neighbours_are_simpler_though_the_errors_tie():
    apart = pd.DataFrame({"x": [*range(10), *range(50, 60)], "g": ["a"] * 10 + ["b"] * 10})
    curve = r.flexibility_curve("g ~ x", apart, {"k": [1, 3, 5]}, apart, method=r.knn)
    assert (curve.best, curve.best_1se) == (5, 5)


@pytest.mark.parametrize("degrees", [[1, 2, 14], [2]])
def test_a_curve_is_drawn_if_errors_explode_or_there_is_one_setting(degrees, recwarn):
    figure = r.flexibility_curve("mpg ~ poly(hp, d)", MTCARS, {"d": degrees}, folds=FOLDS).plot().draw()
    assert figure.axes[0].get_xticks().tolist() == degrees
    assert not recwarn.list


def test_long_labels_do_not_overlap():
    formulas = {f"a rather long label for model number {d}": f"dist ~ poly(speed, {d})" for d in range(1, 5)}
    figure = r.flexibility_curve(formulas, CARS, test=CARS).plot().draw()
    figure.draw_without_rendering()
    boxes = [label.get_window_extent() for label in figure.axes[0].get_xticklabels()]
    assert len(boxes) == 4
    assert boxes[1].count_overlaps(boxes) == 1


def test_the_command_takes_words_and_a_family(capsys):
    curve = ["curve", "mpg ~ wt", "mtcars", "--json"]
    assert run([*curve, "--method", "glm", "--over", "family=gaussian,Gamma"]) == 0
    rows = json.loads(capsys.readouterr().out)["table"]
    assert [row["family"] for row in rows] == ["gaussian", "Gamma"]
    assert run([*curve, "--family", "Gamma", "--over", "maxit=25"]) == 0
    assert json.loads(capsys.readouterr().out)["table"][0]["test_error"] == rows[1]["test_error"]
    assert run([*curve, "--over", "degree=1-3"]) == 2
    assert "with a colon" in capsys.readouterr().err


@pytest.mark.parametrize("loss", [lambda y, p: (y - p) ** 2, lambda y, p: np.mean((y - p) ** 2)])
@pytest.mark.parametrize(
    "source",
    [{"truth": "sin(speed)", "x": {"speed": range(9)}, "sigma": 2}, {"data": CARS, "test": CARS[::5]}],
)
def test_a_squared_loss_gives_the_usual_parts(loss, source):
    tables = []
    for given in (None, loss):
        r.set_seed(1)
        study = r.bias_variance("dist ~ speed", reps=20, loss=given, **source)
        tables.append(study.table[study.parts])
    assert_allclose(*tables)


def test_the_absolute_loss_of_a_mean():
    r.set_seed(1)
    study = r.bias_variance("y ~ 1", truth=0, x=range(4), sigma=1, reps=400, loss=lambda y, p: abs(y - p))
    row = study.table.iloc[0]
    assert row["noise"] == pytest.approx(np.sqrt(2 / np.pi), rel=0.005)
    assert row["error"] == pytest.approx(np.sqrt(2 / np.pi * 1.25), abs=3 * row["error_se"])
    assert 0 < row["error_se"] < 0.01
    assert study.plot().labels.y == "Loss"


def test_unequal_costs_move_the_best_class():
    def cost(observed, predicted):
        return 9 * (observed > predicted) + (observed < predicted)

    def always_zero(formula, data):
        return lambda rows: np.zeros(len(rows))

    study = r.bias_variance("y ~ x", truth=0.2, x=range(5), method=always_zero, loss=cost, reps=2)
    assert_allclose(study.table[["bias", "variance", "noise", "error"]], [[1, 0, 0.8, 1.8]], atol=1e-12)
