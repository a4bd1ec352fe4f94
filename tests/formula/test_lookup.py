"""Which variable or function a name in a formula means."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from math import log  # noqa: F401
from subprocess import run  # noqa: F401

import numpy as np
import pytest

import rparity as r
from rparity.errors import FormulaError, NotFoundError

CARS = r.data("cars")
SLOPE = 3.9324087591240877  # R's, for dist ~ speed.


def slope(fit):
    return fit.coefficients.iloc[1]


def test_the_data_come_before_the_callers_variables():
    speed = np.zeros(50)  # noqa: F841
    assert slope(r.lm("dist ~ speed", CARS)) == pytest.approx(SLOPE)


def test_a_comprehension_sees_its_functions_variables():
    x, y = CARS["speed"], CARS["dist"]  # noqa: F841
    assert [r.lm("y ~ poly(x, degree)").rank for degree in (1, 3)] == [2, 4]


def test_env_replaces_the_callers_variables():
    k = 1  # noqa: F841
    assert slope(r.lm("dist ~ I(k * speed)", CARS, env={"k": 2})) == pytest.approx(SLOPE / 2)
    with pytest.raises(NotFoundError, match="`k`"):
        r.lm("dist ~ I(k * speed)", CARS, env={})


def test_the_callers_function_gets_a_copy():
    def halve(x):
        x /= 2
        return x

    data = CARS.astype(float)
    assert slope(r.lm("dist ~ halve(speed)", data)) == pytest.approx(2 * SLOPE)
    assert data["speed"].sum() == 770


def test_an_imported_function_does_not_hide_rs():
    assert slope(r.lm("dist ~ log(speed)", CARS)) == slope(r.lm("dist ~ np.log(speed)", CARS))


@pytest.mark.parametrize("call", ['system("ls")', 'run("ls")', 'np.load("x")', 'eval("1")', "CARS$speed(1)"])
def test_nothing_else_can_be_called(call):
    with pytest.raises(FormulaError, match="not a formula function"):
        r.lm(f"dist ~ {call}", CARS)


def test_a_misspelt_name_gets_the_nearest():
    with pytest.raises(NotFoundError, match="Did you mean `speed`"):
        r.lm("dist ~ Speed", CARS)


def test_a_matrix_in_a_dict_is_one_variable():
    fit = r.lm(
        "y ~ X", {"y": CARS["dist"].to_numpy(), "X": np.column_stack([CARS["speed"], CARS["speed"] ** 2])}
    )
    assert list(fit.coefficients.index) == ["(Intercept)", "X1", "X2"]
    assert r.predict(fit, {"X": np.ones((1, 2))}).item() == pytest.approx(fit.coefficients.sum())


def test_a_long_sum_inside_a_function():
    fit = r.lm("dist ~ I(" + " + ".join(["speed"] * 2000) + ")", CARS)
    np.testing.assert_allclose(r.predict(fit, CARS), r.fitted(r.lm("dist ~ speed", CARS)))


FACTORS = [2.0]


def stretch(x):
    return x * FACTORS[0]


def test_a_fit_keeps_the_variables_that_its_functions_read():
    shift = 1

    def moved(x, times=1):
        return moved(x, times - 1) + shift if times else stretch(x)

    fit = r.lm("dist ~ moved(speed)", CARS)
    shift, FACTORS[0] = 100, 5.0
    try:
        for twin in (fit, pickle.loads(pickle.dumps(fit))):
            assert r.predict(twin, {"speed": [10, 20]}).tolist() == pytest.approx([21.744993, 61.069080])
        assert slope(r.lm("dist ~ moved(speed)", CARS)) == pytest.approx(SLOPE / 5)
    finally:
        FACTORS[0] = 2.0


POWER = 1


def fitter(POWER):
    return lambda: r.lm("dist ~ poly(speed, POWER)", CARS)


def test_a_global_never_stands_in_for_a_lost_outer_variable():
    with pytest.raises(NotFoundError, match="`POWER` belongs to an enclosing function"):
        fitter(3)()
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(lambda: r.lm("dist ~ poly(speed, POWER)", CARS).rank).result() == 2


@pytest.mark.parametrize("make", [iter, lambda values: dict(enumerate(values)).values()])
def test_weights_from_an_iterator_or_a_view(make):
    fit = r.lm("dist ~ speed", CARS, weights=make(2.0 for _ in range(50)))
    assert slope(r.update(pickle.loads(pickle.dumps(fit)))) == pytest.approx(SLOPE)


def test_a_number_beyond_a_double_is_our_error():
    with pytest.raises(r.RparityError, match="`x` holds a whole number above"):
        r.lm("y ~ x", {"y": [1, 2, 3], "x": [1, 2, 10**400]})


@pytest.mark.parametrize("own", [lambda v: v - v.mean(), lambda v: v / v.max(), lambda v: v > np.median(v)])
def test_a_function_that_mixes_rows_cannot_predict_new_ones(own):
    fit = r.lm("dist ~ own(speed)", CARS)
    np.testing.assert_allclose(r.predict(fit, CARS), r.fitted(fit))
    with pytest.raises(r.RparityError, match="depends on the fitted rows"):
        r.predict(fit, CARS.head(5))


@pytest.mark.parametrize(
    "own", [np.sqrt, lambda v: np.where(v > 12, "fast", "slow"), lambda v: np.column_stack([v, np.sin(v)])]
)
def test_a_function_of_each_row_can(own):
    fit = r.lm("dist ~ own(speed)", CARS)
    np.testing.assert_allclose(r.predict(fit, CARS.head(5)), r.fitted(fit).head(5))
