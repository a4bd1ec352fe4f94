"""Penalised paths against R run to convergence, and against the conditions for a minimum."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import rparity as r
from rparity.numerics.elastic_net import ElasticNet

CARS = r.data("mtcars")
X, Y = CARS.iloc[:, 1:], CARS["mpg"]
PATHS = {
    "lasso": {},
    "ridge": {"alpha": 0},
    "wide": {"x": X[:8], "y": Y[:8]},
    "few": {"dfmax": 5},
    "mixed": {"alpha": 0.3, "weights": X["wt"], "penalty_factor": range(10), "exclude": 3},
    "raw": {"standardize": False, "intercept": False},
}
VALIDATIONS = {
    "cv": {},
    "cv_weighted": {"alpha": 0, "nlambda": 20, "weights": X["wt"], "type_measure": "mae", "nfolds": 4},
    "cv_ungrouped": {"lambda_": [3, 1, 0.1], "grouped": False, "foldid": [1, 2, 3, 4] * 8},
}


@pytest.mark.parametrize("name", PATHS)
def test_paths(name, r_values):
    expected, fit = (
        r_values("subsets_and_shrinkage")[name],
        r.glmnet(**{"x": X, "y": Y} | PATHS[name], nlambda=9),
    )
    assert_allclose(fit.lambda_, expected["lambda"], 1e-10)
    assert_allclose(r.coef(fit), expected["coef"], 1e-10, 1e-9)
    assert_allclose(fit.dev_ratio, expected["dev_ratio"], 1e-10, 1e-14)
    assert fit.nulldev == pytest.approx(expected["nulldev"], rel=1e-10)


@pytest.mark.parametrize("name", VALIDATIONS)
def test_cross_validation(name, r_values):
    r.set_seed(3)
    expected, cv = r_values("subsets_and_shrinkage")[name], r.cv_glmnet(X, Y, **VALIDATIONS[name])
    assert_allclose([cv.cvm, cv.cvsd], [expected["cvm"], expected["cvsd"]], 1e-10)
    assert_allclose([cv.lambda_min, cv.lambda_1se], expected["chosen"], 1e-10)


@pytest.mark.parametrize("name", ["lasso", "mixed"])
def test_coordinate_descent_alone_finds_the_same_path(name, r_values, monkeypatch):
    monkeypatch.setattr(ElasticNet, "_settle", lambda self, signs, lambdas: (np.empty(0), signs))
    monkeypatch.setattr("rparity.numerics.elastic_net._LEAST_STEP", 1e9)
    fit = r.glmnet(X, Y, **PATHS[name], nlambda=9)
    assert_allclose(r.coef(fit), r_values("subsets_and_shrinkage")[name]["coef"], 1e-6, 1e-6)


@given(
    st.integers(0, 10**6),
    st.sampled_from([(30, 5), (8, 20), (3000, 3), (12, 500)]),
    st.sampled_from([1, 0.5, 0]),
    st.sampled_from([None, 0.01, 0]),
)
def test_every_fit_is_a_minimum_even_with_aliased_columns(seed, shape, alpha, penalty):
    random = np.random.default_rng(seed)
    x = random.integers(0, 3, shape) + 3.0 * random.integers(0, 2, (shape[0], 1))
    x = np.column_stack([x, x[:, 0], x[:, 0] - x[:, 1], np.ones(len(x))])
    y = x[:, 0] + random.normal(size=len(x))
    fit = r.glmnet(x, y, alpha=alpha, lambda_=penalty, nlambda=15, standardize=False)
    first = int(penalty is None)  # Ridge's first fit has an infinite penalty.
    slopes, lambdas = fit.beta.to_numpy()[:, first:], fit.lambda_[first:]
    pulls = x.T @ (y[:, None] - r.predict(fit, x).to_numpy()[:, first:]) / len(y)
    pulls -= (1 - alpha) * lambdas * slopes / y.std()
    excess = np.where(slopes, abs(pulls - alpha * lambdas * np.sign(slopes)), abs(pulls) - alpha * lambdas)
    assert excess.max() < 1e-8


def test_no_penalty_is_least_squares():
    ridge = r.glmnet(X, Y, alpha=0)
    assert_allclose(r.coef(ridge, s=0, exact=True).iloc[:, 0], r.coef(r.lm("mpg ~ .", CARS)), 1e-10)


def test_kept_predictions_give_the_error():
    cv = r.cv_glmnet(X, Y, keep=True)
    assert_allclose(cv.fit_preval.sub(Y, axis=0).pow(2).mean(), r.cv_glmnet(X, Y, foldid=cv.foldid).cvm)


def test_new_columns_are_matched_by_name():
    fit = pickle.loads(pickle.dumps(r.glmnet(X, Y)))
    expected = r.predict(fit, X, s=0.1)
    assert r.predict(fit, X.iloc[:, ::-1], s=0.1).equals(expected)
    assert r.predict(fit, X.iloc[0], s=0.1).iloc[0, 0] == pytest.approx(expected.iloc[0, 0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.glmnet(X.assign(hp=X["hp"].where(X["hp"] < 300)), Y), "`hp` is missing .* Maserati"),
        (lambda: r.glmnet(X, 0 * Y), "constant"),
        (lambda: r.glmnet(X, Y[1:]), "lengths"),
        (lambda: r.glmnet(X, Y.sort_values()), "another order"),
        (lambda: r.glmnet(X[["wt"]], Y), "2 or more"),
        (lambda: r.glmnet(X, Y, family="binomial"), "gaussian"),
        (lambda: r.glmnet(X, Y, lambda_=-1), "negative"),
        (lambda: r.glmnet(X, Y, control={"pmax": 3}), "not supported"),
        (lambda: r.predict(r.glmnet(X, Y), CARS), "10 fitted columns"),
        (lambda: r.predict(r.glmnet(X, Y), x=X), "newx"),
        (lambda: r.cv_glmnet(X, Y, foldid=[0, 1, 2, 3] * 8), "from 1"),
        (lambda: r.cv_glmnet(X, Y, alfa=1), "Did you mean `alpha`"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(r.RparityError, match=message):
        call()
