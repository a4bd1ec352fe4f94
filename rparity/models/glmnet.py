"""Ridge regression, the lasso and the elastic net."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import match_arg, r_function
from rparity.arrays import Floats, Ints
from rparity.base.frames import as_matrix, unnamed_axis
from rparity.base.labelled import name_index, named_matrix, named_vector
from rparity.base.printed_matrix import PrintedMatrix
from rparity.errors import ArgumentError, InputError
from rparity.formula.calls import ModelCall, record_call
from rparity.generics import Result, coef, frozen, predict
from rparity.layout.numbers import format_numbers
from rparity.models.given_arguments import defaults_of, given_arguments
from rparity.models.glmnet_penalty import checked_penalty, penalties
from rparity.models.observations import Observations
from rparity.numerics.penalised import Path, Penalty, fit_path


class SparseCoefficients(PrintedMatrix):
    """A `DataFrame` that prints as R's sparse matrix, with a dot for each zero."""


@frozen
class Glmnet(Result):
    """The fits along a path of falling penalties, `lambda_`. `triangle` stands for the data."""

    call: ModelCall
    names: tuple[str, ...]
    nobs: int
    path: Path
    penalty: Penalty
    triangle: Floats

    @property
    def lambda_(self) -> Floats:
        return self.path.lambdas.copy()

    @property
    def step_names(self) -> list[str]:
        return [f"s{step}" for step in range(len(self.path.lambdas))]

    @property
    def a0(self) -> "pd.Series[float]":
        return named_vector(self.path.coefficients[:, 0].copy(), name_index(self.step_names))

    @property
    def beta(self) -> SparseCoefficients:
        return SparseCoefficients.build(self.path.coefficients[:, 1:].T.copy(), self.names, self.step_names)

    @property
    def df(self) -> Ints:
        return np.asarray(np.count_nonzero(self.path.coefficients[:, 1:], axis=1))

    @property
    def dim(self) -> Ints:
        return np.array([len(self.names), len(self.path.lambdas)])

    @property
    def dev_ratio(self) -> Floats:
        return self.path.dev_ratio.copy()

    @property
    def nulldev(self) -> float:
        return self.path.null_deviance

    def coef(self, *args: Any, **kwargs: Any) -> Any:
        return coef(self, *args, **kwargs)

    def predict(self, *args: Any, **kwargs: Any) -> Any:
        return predict(self, *args, **kwargs)


def fit_glmnet(call: ModelCall, data: Observations, triangle: Floats, penalty: Penalty) -> Glmnet:
    return Glmnet(call, data.names, len(data.y), fit_path(triangle, len(data.y), penalty), penalty, triangle)


@r_function
def glmnet(
    x: Any,
    y: Any,
    family: Any = "gaussian",
    weights: Any = None,
    *,
    alpha: float = 1,
    nlambda: int = 100,
    lambda_min_ratio: float | None = None,
    lambda_: Any = None,
    standardize: bool = True,
    intercept: bool = True,
    thresh: float = 1e-7,
    dfmax: int | None = None,
    exclude: Any = None,
    penalty_factor: Any = None,
    maxit: int = 100_000,
    control: Mapping[str, Any] | None = None,
) -> Glmnet:
    """Fit the lasso (`alpha=1`), ridge regression (`alpha=0`) or a mixture, for a path of penalties.

    R: `glmnet::glmnet`. Not supported: families other than "gaussian", `offset`, `pmax`, `lower.limits`,
    `upper.limits`, `type.gaussian`, `relax`, `trace.it`, `type.logistic`, `standardize.response`,
    `type.multinomial`, `cox.ties`. Each fit converges fully, which meets any `thresh` and `maxit`. `control`
    takes those two, `fdev`, `devmax`, `mnlam` and `dfmax`.

    >>> cars = r.data("mtcars")
    >>> r.glmnet(cars[["wt", "hp", "gear"]], cars["mpg"], lambda_=[4.5, 2]).df
    array([1, 2])
    """
    values = dict(locals())
    data = Observations(x, y, weights)
    penalty, (given, _) = checked_penalty(len(data.names), values), given_arguments(glmnet, values)
    in_order = {name: given[name] for name in defaults_of(glmnet) if name in given}
    call = record_call("glmnet", ("x", "y", "family", "weights"), in_order)
    return fit_glmnet(call, data, data.triangle(), penalty)


def _refitted(fit: Glmnet, lambdas: Floats, x: Any, y: Any, weights: Any) -> Path:
    """The path through `lambdas`, for the fitted data unless others are given."""
    penalty = fit.penalty._replace(lambdas=np.union1d(fit.path.lambdas, lambdas)[::-1])
    if x is None and y is None and weights is None:
        return fit_path(fit.triangle, fit.nobs, penalty)
    if x is None or y is None:
        raise ArgumentError("Give both `x` and `y`, or neither: the fit remembers its data.")
    data = Observations(_predictors(fit, x, "x")[0], y, weights)
    return fit_path(data.triangle(), len(data.y), penalty)


def _coefficients(fit: Glmnet, s: Any, exact: bool, x: Any, y: Any, weights: Any) -> tuple[Floats, list[str]]:
    """A row of coefficients for each penalty, and R's names for the penalties."""
    if not exact and not (x is None and y is None and weights is None):
        raise ArgumentError("`x`, `y` and `weights` go with exact=True. New rows go in `newx`.")
    if s is None:
        return fit.path.coefficients.copy(), fit.step_names
    if isinstance(s, Mapping):
        lambdas, names = penalties(list(s.values()), "s"), list(map(str, s))
    else:
        lambdas = penalties(s, "s")
        names = [f"s={text}" for text in format_numbers(lambdas)]
    return (_refitted(fit, lambdas, x, y, weights) if exact else fit.path).at(lambdas), names


def _predictors(fit: Glmnet, given: Any, name: str) -> tuple[Floats, "pd.Index[Any] | None"]:
    """A matrix with the fitted columns in the fitted order, and the labels of its rows."""
    if given is None:
        raise ArgumentError(f"The argument `{name}`, the matrix of predictors, is missing.")
    values, rows, columns = as_matrix(given, name)
    if values.shape == (len(fit.names), 1):  # One observation.
        values, rows, columns = values.T, None, rows
    if values.shape[1] != len(fit.names):
        raise InputError(f"`{name}` must have the {len(fit.names)} fitted columns, not {values.shape[1]}.")
    labels = fit.names if columns is None else tuple(map(str, columns.tolist()))
    if labels != fit.names and sorted(labels) == sorted(fit.names):
        values = values[:, [labels.index(fitted) for fitted in fit.names]]
    return values, rows


@coef.register(Glmnet)
def _coef(
    fit: Glmnet, s: Any = None, exact: bool = False, *, x: Any = None, y: Any = None, weights: Any = None
) -> SparseCoefficients:
    values, names = _coefficients(fit, s, exact, x, y, weights)
    return SparseCoefficients.build(values.T, ("(Intercept)", *fit.names), names)


@predict.register(Glmnet)
def _predict(
    fit: Glmnet,
    newx: Any = None,
    s: Any = None,
    type: str = "link",
    exact: bool = False,
    *,
    x: Any = None,
    y: Any = None,
    weights: Any = None,
) -> Any:
    type = match_arg(type, ("link", "response", "coefficients", "nonzero"), "type")
    if type == "coefficients":
        return _coef(fit, s, exact, x=x, y=y, weights=weights)
    values, names = _coefficients(fit, s, exact, x, y, weights)
    if type == "nonzero":
        return {name: np.flatnonzero(row[1:]) + 1 for name, row in zip(names, values, strict=True)}
    predictors, rows = _predictors(fit, newx, "newx")
    used = values[:, 1:].any(axis=0)
    if not used.all():  # A missing value matters only in a column that is used.
        predictors, values = predictors[:, used], values[:, np.append(True, used)]
    with np.errstate(invalid="ignore"):
        predictions = predictors @ values[:, 1:].T + values[:, 0]
    return named_matrix(
        predictions, unnamed_axis(len(predictors)) if rows is None else rows, name_index(names)
    )
