"""The choice of glmnet's penalty by cross-validation."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import bad_call, match_arg, r_function, whole_number
from rparity.arrays import Floats, Ints
from rparity.base.frames import unnamed_axis
from rparity.base.labelled import name_index, named_matrix, named_vector
from rparity.base.vectors import as_floats
from rparity.distributions.sampling import sample_indexes
from rparity.errors import InputError, warn
from rparity.formula.calls import ModelCall, record_call
from rparity.generics import Result, coef, frozen, predict
from rparity.models.given_arguments import defaults_of, given_arguments
from rparity.models.glmnet import Glmnet, fit_glmnet, glmnet
from rparity.models.glmnet_penalty import checked_penalty
from rparity.models.observations import Observations
from rparity.numerics.penalised import fit_path, without_blas_threads
from rparity.numerics.triangle import upper_factor

_MEASURES = {
    "default": "Mean-Squared Error",
    "mse": "Mean-Squared Error",
    "deviance": "Mean-squared Error",
    "mae": "Mean Absolute Error",
}
_R_ORDER = ("x", "y", "weights", "lambda_", "type_measure", "nfolds", "foldid", "grouped", "keep", "control")


@frozen
class CvGlmnet(Result):
    """The cross-validated error `cvm` at each penalty, with its standard error `cvsd`."""

    call: ModelCall
    name: str
    glmnet_fit: Glmnet
    cvm: Floats
    cvsd: Floats
    foldid: Ints
    fit_preval: pd.DataFrame | None

    @property
    def lambda_(self) -> Floats:
        return self.glmnet_fit.lambda_

    @property
    def cvup(self) -> Floats:
        return self.cvm + self.cvsd

    @property
    def cvlo(self) -> Floats:
        return self.cvm - self.cvsd

    @property
    def nzero(self) -> "pd.Series[int]":
        return named_vector(self.glmnet_fit.df, name_index(self.glmnet_fit.step_names))

    @property
    def chosen(self) -> list[int]:
        """The positions, from 0, of `lambda_min` and `lambda_1se`."""
        best = int(self.cvm.argmin())
        return [best, int((self.cvm <= self.cvup[best]).argmax())]

    @property
    def index(self) -> pd.DataFrame:
        return named_matrix(np.array([self.chosen]).T + 1, name_index(["min", "1se"]), name_index(["Lambda"]))

    @property
    def lambda_min(self) -> float:
        return float(self.lambda_[self.chosen[0]])

    @property
    def lambda_1se(self) -> float:
        return float(self.lambda_[self.chosen[1]])

    def coef(self, *args: Any, **kwargs: Any) -> Any:
        return coef(self, *args, **kwargs)

    def predict(self, *args: Any, **kwargs: Any) -> Any:
        return predict(self, *args, **kwargs)


def _fold_numbers(foldid: Any, nfolds: Any, count: int) -> Ints:
    """The fold of each row, from 1."""
    if foldid is None:
        return sample_indexes(count) % whole_number(nfolds, "nfolds", 3) + 1
    given = as_floats(foldid, "foldid")
    if given.shape != (count,):
        raise InputError(f"`foldid` must have one value for each of {count} rows, not {given.size}.")
    used = np.unique(given)
    if len(used) < 3 or (used != np.arange(1, len(used) + 1)).any():
        raise InputError("`foldid` must number 3 or more folds from 1, as in R, with none left out.")
    return given.astype(np.int64)


def _mean_and_error(errors: Floats, weights: Floats) -> tuple[Floats, Floats]:
    shares = weights / weights.sum()
    means = shares @ errors
    return means, np.sqrt(shares @ (errors - means) ** 2 / (len(errors) - 1))


def _calls(values: dict[str, Any]) -> tuple[ModelCall, ModelCall]:
    """The user's call, and the call of `glmnet` that it implies."""
    given, _ = given_arguments(cv_glmnet, values)
    call = record_call(
        "cv_glmnet", _R_ORDER[:3], {name: given[name] for name in _R_ORDER if name in given} | given
    )
    passed_on = {name: node for name, node in call.arguments.items() if name in defaults_of(glmnet)}
    return call, ModelCall("glmnet", passed_on)


def _fold_coefficients(fit: Glmnet, parts: list[Floats], sizes: list[int]) -> list[Floats]:
    """Without each fold in turn, the coefficients at the penalties of the whole fit."""
    with without_blas_threads(len(fit.names)):
        others = (upper_factor(np.vstack(parts[:at] + parts[at + 1 :])) for at in range(len(parts)))
        paths = (
            fit_path(rest, fit.nobs - size, fit.penalty) for rest, size in zip(others, sizes, strict=True)
        )
        return [path.at(fit.path.lambdas) for path in paths]


def _held_out(data: Observations, folds: list[Ints], coefficients: list[Floats]) -> Floats:
    predictions = np.empty((len(data.y), len(coefficients[0])))
    for fold, fitted in zip(folds, coefficients, strict=True):
        predictions[fold] = data.x[fold] @ fitted[:, 1:].T + fitted[:, 0]
    return predictions


@r_function
def cv_glmnet(
    x: Any,
    y: Any,
    weights: Any = None,
    *,
    lambda_: Any = None,
    type_measure: str = "default",
    nfolds: int = 10,
    foldid: Any = None,
    grouped: bool = True,
    keep: bool = False,
    **settings: Any,
) -> CvGlmnet:
    """Cross-validate `glmnet`, which takes the other `settings`, to find `lambda_min` and `lambda_1se`.

    R: `glmnet::cv.glmnet`. Not supported: `offset`, `alignment`, `parallel`, `gamma`, `relax`, `trace.it`.

    >>> cars = r.data("mtcars")
    >>> r.set_seed(1)
    >>> round(r.cv_glmnet(cars.loc[:, "cyl":"wt"], cars["mpg"]).lambda_1se, 4)
    1.1617
    """
    values = {name: value for name, value in locals().items() if name != "settings"} | settings
    if settings.keys() - defaults_of(glmnet).keys():
        raise bad_call("cv_glmnet", glmnet, settings, TypeError())
    measure, data = match_arg(type_measure, tuple(_MEASURES), "type_measure"), Observations(x, y, weights)
    count, penalty = len(data.y), checked_penalty(len(data.names), defaults_of(glmnet) | values)
    if penalty.lambdas is not None and len(penalty.lambdas) < 2:
        raise InputError("Cross-validation needs more than one value of `lambda_`.")
    numbers, (call, inner_call) = _fold_numbers(foldid, nfolds, count), _calls(values)
    folds = [np.flatnonzero(numbers == number + 1) for number in range(numbers.max())]
    if grouped and count < 3 * len(folds):
        warn("Using grouped=False, as there are under 3 observations in a fold.")
        grouped = False
    # Each row is read once: the fits combine the triangles of the folds.
    parts = [data.triangle(fold) for fold in folds]
    with without_blas_threads(len(data.names)):
        fit = fit_glmnet(inner_call, data, upper_factor(np.vstack(parts)), penalty)
    coefficients = _fold_coefficients(fit, parts, list(map(len, folds)))
    shares, kept = np.ones(count) if data.weights is None else data.weights, None
    if grouped and measure != "mae" and not keep:
        misses = (
            part[:, :-1] @ fitted.T - part[:, -1:] for part, fitted in zip(parts, coefficients, strict=True)
        )
        errors = np.array([np.square(each).sum(axis=0) for each in misses])
    else:
        predictions = _held_out(data, folds, coefficients)
        errors = np.abs(predictions - data.y[:, None]) ** (1 if measure == "mae" else 2)
        errors = np.array([shares[fold] @ errors[fold] for fold in folds]) if grouped else errors
        rows = unnamed_axis(count) if data.row_labels is None else data.row_labels
        kept = named_matrix(predictions, rows, name_index(fit.step_names)) if keep else None
    if grouped:
        shares = np.bincount(numbers - 1, shares).astype(np.float64)
        errors /= np.where(shares > 0, shares, 1)[:, None]
    return CvGlmnet(call, _MEASURES[measure], fit, *_mean_and_error(errors, shares), numbers, kept)


def _named_penalty(cv: CvGlmnet, s: Any) -> Any:
    if not isinstance(s, str):
        return s
    name = match_arg(s.replace("_", "."), ("lambda.1se", "lambda.min"), "s")
    return {name: cv.lambda_min if name == "lambda.min" else cv.lambda_1se}


@coef.register(CvGlmnet)
def _coef(cv: CvGlmnet, s: Any = "lambda.1se", **options: Any) -> Any:
    return coef(cv.glmnet_fit, _named_penalty(cv, s), **options)


@predict.register(CvGlmnet)
def _predict(cv: CvGlmnet, newx: Any = None, s: Any = "lambda.1se", **options: Any) -> Any:
    return predict(cv.glmnet_fit, newx, _named_penalty(cv, s), **options)
