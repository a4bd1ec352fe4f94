"""The cross-validated prediction error of a generalized linear model."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import one_number, r_function
from rparity.arrays import Bools, Floats, Ints
from rparity.base.frames import as_frame
from rparity.distributions.sampling import sample_indexes
from rparity.errors import ArgumentError, InputError, RparityError, warn
from rparity.formula.calls import ModelCall, record_call
from rparity.formula.row_dependence import spans_alike
from rparity.generics import Result, frozen
from rparity.inference.deletion import held_out_residuals
from rparity.inference.repetition import repeat, worker_count
from rparity.layout.missing import undefined
from rparity.models.glm import GeneralizedLinearModel, fit_generalized
from rparity.models.glm_rows import estimate
from rparity.models.irls import control_from
from rparity.models.lm import LinearModel
from rparity.models.predictions import linear_prediction
from rparity.models.separation import is_troubled
from rparity.numerics.blocks import DenseRows

Cost = Callable[[Floats, Floats], Any]

_POSITIONS = ("data", "glmfit", "cost", "K")
_STARTS = ("start", "etastart", "mustart")


@frozen
class CrossValidation(Result):
    """`delta` holds the error, and the error adjusted for the folds' being fitted to fewer rows."""

    call: ModelCall
    K: int
    delta: Floats


@r_function
def cv_glm(
    data: Any, glmfit: Any, cost: Cost | None = None, K: int | None = None, *, n_jobs: int | None = None
) -> CrossValidation:
    """Cross-validate a fit in `K` folds, which are R's for the same seed; by default, leave one out.

    R: `boot::cv.glm`. `cost(observed, predicted)` is the mean squared error by default.

    >>> cars = r.data("cars")
    >>> r.cv_glm(cars, r.glm("dist ~ speed", data=cars)).delta.round(2)
    array([246.41, 246.21])
    """
    if cost is not None and not callable(cost):
        raise ArgumentError(
            "`cost` must be a function of two vectors. To set the number of folds, pass `K=`."
        )
    call = record_call("cv_glm", _POSITIONS, {"data": data, "glmfit": glmfit, "cost": cost, "K": K})
    table = as_frame(data)
    fit, count = _fit_to(table, glmfit), len(table)
    worker_count(n_jobs)  # A bad value is refused even if no refit turns out to be needed.
    fold_count = _fold_count(count, count if K is None else K)
    folds = draw_folds(count, fold_count)
    refits = _Refits(fit, table, folds, cost or _squared_error)
    if fold_count == count and (costs := refits.by_leverage()) is not None:
        shares = np.full(count, 1 / count)
    else:
        used, sizes = np.unique(folds, return_counts=True)
        costs, shares = np.array(repeat(refits, used.tolist(), n_jobs, label="cv_glm")).T, sizes / count
    error, on_all_rows = costs @ shares
    apparent = refits.costs(fit.fitted_array, np.ones(count, dtype=bool))[0]
    return CrossValidation(call, fold_count, undefined([error, error + apparent - on_all_rows]))


def draw_folds(count: int, fold_count: int) -> Ints:
    """Each row's fold, from 0, as `cv.glm` draws it."""
    return sample_indexes(fold_count * math.ceil(count / fold_count), count) % fold_count


def _fold_count(count: int, asked: Any) -> int:
    """The nearest number of folds that are about equal in size."""
    asked = one_number(asked, "K", 2, count)
    if asked == count:
        return count
    possible = np.rint(count / np.arange(1, count // 2 + 1))
    chosen = int(possible[np.abs(possible - round(asked)).argmin()])
    if chosen != asked:
        warn(f"`K` has been set to {chosen}, so that the folds are about equal in size.")
    return chosen


def _fit_to(table: pd.DataFrame, fit: Any) -> GeneralizedLinearModel:
    """The model, fitted to these very rows."""
    if not isinstance(fit, GeneralizedLinearModel | LinearModel):
        raise ArgumentError(f"`glmfit` must be a fit of glm() or lm(), not a {type(fit).__name__}.")
    source = fit.frame.source
    if isinstance(fit, LinearModel) or source.data is None or not table.equals(source.data):
        fit = fit_generalized(fit.call, fit.terms, table, source.variables, fit.settings)
    if len(fit.frame) != len(table) or "subset" in fit.settings:
        raise InputError(
            f"`data` has {len(table)} rows, but the fit uses {len(fit.frame)}. Apply any `subset` and drop "
            "the rows with missing values first, then fit and cross-validate on what is left."
        )
    return fit  # type: ignore[no-any-return]


def _squared_error(observed: Floats, predicted: Floats) -> float:
    return float(np.mean(np.square(observed - predicted)))


class _Refits:
    """The model fitted without each fold in turn."""

    def __init__(self, fit: GeneralizedLinearModel, table: pd.DataFrame, folds: Ints, cost: Cost) -> None:
        self.fit, self.table, self.folds, self.cost = fit, table, folds, cost
        is_reusable = spans_alike(fit.frame) and fit.rank == fit.design.shape[1]
        self.matrix = fit.design.matrix() if is_reusable and fit.settings.keys().isdisjoint(_STARTS) else None

    def __call__(self, fold: int) -> tuple[float, float]:
        is_out = self.folds == fold
        try:
            eta = self.from_design(~is_out)
            eta = self.from_formula(~is_out) if eta is None else eta
        except RparityError as error:
            first = self.table.index[is_out.argmax()]
            raise type(error)(f"Without the fold that holds row {first}, the model fails. {error}") from None
        return self.costs(self.fit.family.linkinv(eta), is_out)

    def costs(self, means: Floats, is_out: Bools) -> tuple[float, float]:
        """The cost of the rows that were left out, and of all rows."""
        y = self.fit.response_values
        left_out, whole = self.cost(y[is_out], means[is_out]), self.cost(y.copy(), means.copy())
        if np.size(whole) != 1 or np.asarray(whole).dtype.kind not in "biuf":
            raise ArgumentError("`cost` must return a single number, such as a mean over its rows.")
        return float(np.asarray(left_out).item()), float(np.asarray(whole).item())

    def from_formula(self, is_in: Bools) -> Floats:
        """The linear predictor of all rows, from a fit that learns its knots and levels anew."""
        fit, table, settings = self.fit, self.table, dict(self.fit.settings)
        variables = dict(fit.frame.source.variables)
        # Whatever has a value for each row must lose the same rows as the data.
        columns = {name: value for name, value in variables.items() if np.shape(value) == (len(table),)}
        for name in ("weights", "offset"):
            if name in settings and not isinstance(settings[name], str):
                columns[f".{name}"], settings[name] = settings[name], f".{name}"
        settings |= {name: np.asarray(settings[name])[is_in] for name in _STARTS[1:] if name in settings}
        if columns:
            table = table.assign(**{name: getattr(value, "array", value) for name, value in columns.items()})
        own = fit_generalized(fit.call, fit.terms, table[is_in], variables, settings)
        return linear_prediction(own, own.design.on(table))

    def from_design(self, is_in: Bools) -> Floats | None:
        """The same from rows of the whole design, if that is bound to be equal."""
        if self.matrix is None:
            return None
        observed, rows = self.fit.estimate.observed, np.flatnonzero(is_in)
        design = DenseRows(self.matrix.T.take(rows, axis=1).T, self.fit.design.has_intercept)
        found = estimate(design, observed.take(rows), control_from(self.fit.settings))
        if found.rank < self.fit.rank or is_troubled(found):
            return None
        eta = self.matrix @ found.iterations.coefficients
        return eta if observed.offset is None else eta + observed.offset

    def by_leverage(self) -> Floats | None:
        """Both costs for leaving out each row of a least-squares fit, without refitting."""
        fit = self.fit
        if self.matrix is None or not fit.family.is_least_squares:
            return None
        if (misses := held_out_residuals(fit)) is None:
            return None
        rotated, weights = self.matrix @ fit.solution.inverse, fit.prior_weight_array
        residuals = fit.residuals_of("response")
        # Without row i, the fitted values fall by `rotated @ shifts[i]`.
        shifts, count = rotated * (weights * misses)[:, None], len(misses)
        if self.cost is not _squared_error:
            rows = np.arange(count)
            each = [self.costs(fit.fitted_array - rotated @ shifts[row], rows == row) for row in rows]
            return np.array(each).T
        growth = np.einsum("ij,ij->i", shifts, 2 * residuals @ rotated + shifts @ (rotated.T @ rotated))
        return np.array([misses * misses, (residuals @ residuals + growth) / count])
