"""Covariances of the coefficients that hold when errors have unequal variances, or come in clusters.

statsmodels would have to fit the model again, which takes longer than all of this, and it lacks HC4 to
HC5 and the clustered HC2 and HC3. Products are summed in whitened coordinates, which keeps more digits.
"""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import match_arg, r_function
from rparity.arrays import Floats, Ints
from rparity.base.cells import grouping_arguments, used_cells
from rparity.base.vectors import Factor, as_floats, to_factor
from rparity.errors import InputError, LimitError, warn
from rparity.formula.values import Columns
from rparity.inference.coefficients import covariance_table
from rparity.inference.deletion import leverages, weighted_rows, whitened_design
from rparity.inference.likelihood import one_fit
from rparity.inference.linear_arguments import further_frame, further_variable
from rparity.layout.missing import undefined
from rparity.models.fit import LinearFit
from rparity.models.flexible import is_formula
from rparity.models.glm import GeneralizedLinearModel
from rparity.models.lm import LinearModel
from rparity.numerics.blocks import map_blocks, single_threaded_blas

MOST_CLUSTERINGS = 8
_NEARLY_ONE = 1 - 1.5e-8
# The power of 1 - leverage that divides a squared residual, given the leverages over their mean.
_POWERS: dict[str, Callable[[Floats], Any]] = {
    "HC2": lambda _: 1,
    "HC3": lambda _: 2,
    "HC4": lambda ratios: np.minimum(ratios, 4),
    "HC4m": lambda ratios: np.minimum(ratios, 1) + np.minimum(ratios, 1.5),
    "HC5": lambda ratios: np.minimum(ratios, max(4, 0.7 * ratios.max())) / 2,
}


def _score_residuals(fit: LinearFit) -> Floats:
    """What multiplies each row of the design in the estimating equations."""
    residuals, weights = fit.residuals_of("working"), fit.solve_weights
    return residuals if weights is None else residuals * weights


def _covariance(fit: LinearFit, meat: Floats, sandwich: bool) -> pd.DataFrame:
    """The result, from the sum of the products of whitened scores."""
    outer = fit.solution.inverse
    if not sandwich:
        scale = 1.0
        if isinstance(fit, GeneralizedLinearModel) and not fit.has_fixed_dispersion:
            scale = np.square(_score_residuals(fit)).sum() / fit.solve_weights.sum()
        outer = fit.solution.factor.T / (scale * math.sqrt(fit.row_count))
    with np.errstate(all="ignore"):
        covariance = outer @ meat @ outer.T
    return covariance_table(fit, undefined((covariance + covariance.T) / 2), complete=False)


@r_function
def vcovHC(x: Any, type: str = "HC3", omega: Any = None, sandwich: bool = True) -> pd.DataFrame:
    """The covariance of the coefficients under heteroskedasticity.

    R: `sandwich::vcovHC`. `type` is "const", "HC0" (or "HC") to "HC5", or "HC4m". `omega` replaces it with
    a variance for each row, or with a function of `(residuals, diaghat, df)` that gives them.

    >>> r.vcovHC(r.lm("dist ~ speed", r.data("cars"))).round(3).to_numpy()
    array([[35.186, -2.39 ],
           [-2.39 ,  0.183]])
    """
    fit, kind = one_fit(x, "vcovHC"), match_arg(type, ("const", "HC", "HC0", "HC1", *_POWERS), "type")
    variances = _row_variances(fit, kind) if omega is None else _given_variances(fit, omega)

    def products(block: Floats, rows: slice) -> Floats:
        whitened = fit.solution.inverse.T @ block.T
        return np.asarray((whitened * variances[rows]) @ whitened.T)

    with np.errstate(all="ignore"):
        meat = np.asarray(sum(map_blocks(products, fit.design, fit.solution.kept)))
    return _covariance(fit, meat, sandwich)


@np.errstate(all="ignore")
def _row_variances(fit: LinearFit, kind: str) -> Floats:
    squares, df = np.square(_score_residuals(fit)), np.float64(fit.df_residual)
    if kind == "const":
        counted = weighted_rows(fit)
        return np.asarray(squares.sum() / df * (np.ones(len(squares)) if counted is None else counted))
    hat = leverages(fit)
    if hat.max() > _NEARLY_ONE:
        effect = "undefined or unstable" if kind in _POWERS else "nearly singular"
        row = fit.frame.labels[int(hat.argmax())]
        warn(f"Row {row} has a leverage of 1, or nearly, so the {kind} covariance is {effect}.")
    if kind not in _POWERS:
        return squares * (fit.row_count / df) if kind == "HC1" else squares
    variances = squares / (1 - hat) ** _POWERS[kind](hat * (fit.row_count / max(fit.rank, 1)))
    return np.where(hat == 1, np.nan, variances)


def _given_variances(fit: LinearFit, omega: Any) -> Floats:
    if callable(omega):
        omega = omega(_score_residuals(fit).copy(), leverages(fit).copy(), fit.df_residual)
    values, count = as_floats(omega, "omega"), fit.design.shape[0]
    if values.shape not in ((1,), (count,)):
        raise InputError(f"`omega` must give one variance or {count}, not {values.size}.")
    return np.broadcast_to(values, count)


@r_function
def vcovCL(
    x: Any,
    cluster: Any = None,
    type: str | None = None,
    sandwich: bool = True,
    fix: bool = False,
    *,
    cadjust: bool = True,
    multi0: bool = False,
) -> pd.DataFrame:
    """The covariance of the coefficients when errors are correlated within clusters.

    R: `sandwich::vcovCL`. `cluster` is a vector, a list or frame of several, or a formula such as
    `"~ firm + year"`. `type` is "HC0" to "HC3"; by default "HC1" for `lm`, and "HC0" otherwise.

    >>> r.vcovCL(r.lm("mpg ~ wt", r.data("mtcars")), "~ carb").round(3).to_numpy()
    array([[ 9.834, -2.651],
           [-2.651,  0.718]])
    """
    fit = one_fit(x, "vcovCL")
    default = "HC1" if fit.__class__ is LinearModel else "HC0"
    kind = default if type is None else match_arg(type, ("HC", "HC0", "HC1", "HC2", "HC3"), "type")
    whitened, residuals, weights = whitened_design(fit), _score_residuals(fit), fit.solve_weights
    factors, counted = _cluster_factors(fit, cluster), weighted_rows(fit)
    if counted is not None and weights is not None:
        whitened, residuals, weights = whitened[:, counted], residuals[counted], weights[counted]
        factors = [factor[counted] for factor in factors]

    def one_way(codes: Ints, kind: str, cadjust: bool) -> Floats:
        count = int(codes.max()) + 1
        if count < 2:
            raise InputError("`cluster` must divide the fitted rows into at least 2 clusters.")
        scale, adjusted = count / (count - 1) if cadjust else 1.0, residuals
        if kind in ("HC2", "HC3"):
            adjusted = _unshrunk(whitened, residuals, weights, codes, -0.5 if kind == "HC2" else -1.0)
            scale *= (count - 1) / count
        elif kind == "HC1":
            scale *= (fit.row_count - 1) / fit.df_residual if fit.df_residual else math.nan
        sums = np.reshape([np.bincount(codes, column * adjusted, count) for column in whitened], (-1, count))
        return np.asarray(scale * (sums @ sums.T))

    # Cameron, Gelbach and Miller (2011): add the odd crossings of the factors, and subtract the even ones.
    rows, meat = np.arange(len(residuals)), np.zeros((fit.rank, fit.rank))
    with single_threaded_blas(len(rows)):
        for size in range(1, len(factors) + 1):
            for crossed in itertools.combinations(factors, size):
                is_plain = multi0 and 1 < size == len(factors)
                part = (
                    one_way(rows, "HC0", False)
                    if is_plain
                    else one_way(used_cells(crossed)[0], kind, cadjust)
                )
                meat += part if size % 2 else -part
        table = _covariance(fit, meat if factors else one_way(rows, kind, cadjust), sandwich)
    return covariance_table(fit, _without_negative_variances(table.to_numpy()), False) if fix else table


def _cluster_factors(fit: LinearFit, cluster: Any) -> list[Factor]:
    if cluster is None:
        return []
    if is_formula(cluster):
        frame = further_frame(fit, cluster, None, "cluster")
        variables = [frame.values[at] for at in frame.terms.predictors]
    else:
        given = grouping_arguments(cluster, "cluster")
        variables = [further_variable(fit, values, name) for name, values in given.items()]
    columns = [
        column for each in variables for column in (each.values.T if isinstance(each, Columns) else [each])
    ]
    if len(columns) > MOST_CLUSTERINGS:
        raise LimitError(f"`cluster` has {len(columns)} variables, and the limit is {MOST_CLUSTERINGS}.")
    return [to_factor(column) for column in columns]


def _unshrunk(
    whitened: Floats, residuals: Floats, weights: Floats | None, codes: Ints, power: float
) -> Floats:
    """Each cluster's residuals, times a power of I - H for its block H of the hat matrix.

    Bell and McCaffrey (2002). H is never formed, and clusters of one size are decomposed together.
    """
    roots = np.ones(len(codes)) if weights is None else np.sqrt(weights)
    sizes, adjusted = np.bincount(codes)[codes], residuals.copy()
    order = np.lexsort((codes, sizes))
    for run in np.split(order, np.flatnonzero(np.diff(sizes[order])) + 1):
        rows = run.reshape(-1, sizes[run[0]])
        directions, lengths, _ = np.linalg.svd(whitened.T[rows] * roots[rows, None], full_matrices=False)
        if lengths.max(initial=0) ** 2 > _NEARLY_ONE:
            raise InputError(
                "One cluster alone determines a coefficient, as it does when the clusters are a term of the "
                'model, so HC2 and HC3 are undefined. Use type="HC1".'
            )
        parts = np.einsum("gmk,gm->gk", directions, residuals[rows] * roots[rows])
        parts *= (1 - lengths**2) ** power - 1
        adjusted[rows] += np.einsum("gmk,gk->gm", directions, parts) / roots[rows]
    return adjusted


def _without_negative_variances(covariance: Floats) -> Floats:
    if np.isfinite(covariance).all():
        variances, directions = np.linalg.eigh(covariance)
        if variances.min(initial=0) < 0:
            return np.asarray((directions * np.maximum(variances, 0)) @ directions.T)
    return covariance.copy()
