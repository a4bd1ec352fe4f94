"""The profile likelihood of a power of the response (Box and Cox, 1964)."""

from typing import Any

import numpy as np

from rparity.arguments import r_function
from rparity.arrays import Floats
from rparity.base.vectors import as_floats
from rparity.errors import ArgumentError, InputError
from rparity.generics import Result, as_method, frozen, plot
from rparity.inference.linear_arguments import fit_or_formula
from rparity.models.lm import LinearModel
from rparity.numerics.blocks import map_blocks

_SMOOTH_POINTS = 100
_POWERS_AT_ONCE = 48


@frozen
class BoxCox(Result):
    """The log-likelihood `y`, up to a constant, of each power `x`."""

    x: Floats
    y: Floats
    xlab: str = "λ"
    ylab: str = "log-Likelihood"

    plot = as_method(plot)


@r_function
def boxcox(
    object: Any,
    lambda_: Any = None,
    plotit: bool = True,
    interp: bool | None = None,
    *,
    xlab: str = "λ",
    ylab: str = "log-Likelihood",
    data: Any = None,
    subset: Any = None,
    weights: Any = None,
) -> BoxCox:
    """The likelihood of each power `lambda_` (by default -2 to 2) of the response of a fit or a formula.

    R: `MASS::boxcox`. Not supported: `eps`. `plot` draws the result. `plotit` only sets the default of
    `interp`, which puts a spline through fewer than 100 powers.

    >>> profile = r.boxcox("dist ~ speed", data=r.data("cars"))
    >>> round(float(profile.x[profile.y.argmax()]), 2)
    0.42
    """
    fit = fit_or_formula(object, data, "boxcox", subset=subset, weights=weights)
    if not isinstance(fit, LinearModel):
        raise ArgumentError(
            "boxcox() transforms the response of a linear model. Fit it with lm(), not glm()."
        )
    if fit.frame.offset is not None:
        raise InputError("An offset has no meaning once the response is transformed. Fit without it.")
    powers = -2 + 0.1 * np.arange(41) if lambda_ is None else np.array(as_floats(lambda_, "lambda_")).ravel()
    if not len(powers) or not np.isfinite(powers).all():
        raise InputError("`lambda_` must hold at least one number, and none may be missing or infinite.")
    logs = _centred_logs(fit)
    parts = [powers[at : at + _POWERS_AT_ONCE] for at in range(0, len(powers), _POWERS_AT_ONCE)]
    with np.errstate(all="ignore"):
        sums = np.concatenate([_residual_squares(fit, logs, part) for part in parts])
        likelihoods = -fit.row_count / 2 * np.log(sums)
    wants_spline = plotit and len(powers) < _SMOOTH_POINTS if interp is None else interp
    if wants_spline and np.isfinite(likelihoods).all():
        powers, likelihoods = _interpolated(powers, likelihoods)
    return BoxCox(powers, likelihoods, xlab, ylab)


def _centred_logs(fit: LinearModel) -> Floats:
    """Scaled to a geometric mean of 1, the response has a transformation whose Jacobian is 1."""
    response, weights = fit.response_values, fit.frame.weights
    if response.min() <= 0:
        row = int(response.argmin())
        raise InputError(
            f"boxcox() needs a positive response, but `{fit.terms.variable_labels[0]}` is {response[row]:g} "
            f"in row {fit.frame.labels[row]}. Add a constant to it."
        )
    logs = np.log(response)
    return np.asarray(logs - (logs if weights is None else logs[weights > 0]).mean())


def _residual_squares(fit: LinearModel, logs: Floats, powers: Floats) -> Floats:
    solution, weights = fit.solution, fit.frame.weights
    # The limit at 0, the logarithm, is reached long before this power.
    divisors = np.where(np.abs(powers) < 1e-100, 1e-100, powers)[:, None]

    def transformed(rows: slice) -> Floats:
        values = divisors * logs[rows]
        return np.divide(np.expm1(values, out=values), divisors, out=values)

    def effects(block: Floats, rows: slice) -> Floats:
        whitened = block @ solution.inverse
        return transformed(rows) @ (whitened if weights is None else whitened * weights[rows, None])

    projections = sum(map_blocks(effects, fit.design, solution.kept))

    def squares(block: Floats, rows: slice) -> Floats:
        residuals = transformed(rows)
        residuals -= projections @ (block @ solution.inverse).T
        np.square(residuals, out=residuals)
        return np.asarray(residuals.sum(axis=1) if weights is None else residuals @ weights[rows])

    return np.asarray(sum(map_blocks(squares, fit.design, solution.kept)))


def _interpolated(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Even points on the spline of Forsythe, Malcolm and Moler (1977), which is R's default.

    At each end its third derivative is that of the cubic through the last four points.
    """
    from scipy.interpolate import make_interp_spline

    x, first = np.unique(x, return_index=True)
    y, grid = y[first], np.linspace(x[0], x[-1], _SMOOTH_POINTS)
    if len(x) < 4:
        return grid, np.asarray(np.polyval(np.polyfit(x, y, len(x) - 1), grid), dtype=np.float64)
    differences = y
    for order in (1, 2, 3):
        differences = np.diff(differences) / (x[order:] - x[:-order])
    ends: Any = [(3, 6 * differences[0])], [(3, 6 * differences[-1])]
    return grid, make_interp_spline(x, y, bc_type=ends)(grid)
