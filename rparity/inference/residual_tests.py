"""Tests of a linear model's residuals, for unequal variance and for autocorrelation.

statsmodels' Breusch-Pagan test fits its own regression to the whole design, and takes several times as long.
"""

import dataclasses
import math
from typing import Any

import numpy as np
from scipy import special

from rparity.arguments import match_arg, r_function
from rparity.arrays import Floats
from rparity.base.vectors import Factor
from rparity.distributions.tails import chisq_upper
from rparity.errors import InputError, LimitError, warn
from rparity.formula.calls import argument_labels
from rparity.formula.deparse import deparse
from rparity.formula.design import Design, encode
from rparity.formula.formula import as_formula
from rparity.formula.values import Columns
from rparity.inference.deletion import weighted_rows, whitened_design
from rparity.inference.htest.result import HTest
from rparity.inference.linear_arguments import fit_or_formula, further_frame, further_variable
from rparity.models.fit import LinearFit
from rparity.models.flexible import is_formula
from rparity.models.glm import GeneralizedLinearModel
from rparity.models.lm import LinearModel
from rparity.numerics.blocks import single_threaded_blas
from rparity.numerics.least_squares import least_squares, solve
from rparity.numerics.quadratic_forms import sign_probabilities
from rparity.numerics.triangle import triangle_of

MOST_EXACT_ROWS = 3_000
_ALTERNATIVES = {"greater": "greater than", "two.sided": "not", "less": "less than"}


def _tested_fit(given: Any, data: Any, function: str, **settings: Any) -> tuple[LinearFit, str]:
    """The least-squares fit to test, and what the user called it."""
    fit = fit_or_formula(given, data, function, **settings)
    if isinstance(fit, GeneralizedLinearModel):
        if not fit.family.is_least_squares:
            warn(f"{function}() tests the least-squares fit of this response and design, not the glm.")
        frame, response = fit.frame, fit.response_values
        design = Design(fit.design.spec, dataclasses.replace(frame, values=(response, *frame.values[1:])))
        shifted = response if frame.offset is None else response - frame.offset
        fit = LinearModel(fit.call, fit.settings, design, least_squares(design, shifted, frame.weights))
    if not (fit.df_residual and fit.solution.rss and fit.residuals_of("pearson").any()):
        raise InputError(f"The fit is exact, so {function}() has no residuals to test.")
    if is_formula(given):
        return fit, deparse(as_formula(given).node)
    return fit, argument_labels(function, ("model",), {"model": given})["model"]


@r_function
def bptest(
    formula: Any, varformula: Any = None, studentize: bool = True, data: Any = None, weights: Any = None
) -> HTest:
    """The Breusch-Pagan test of whether the error variance depends on the predictors, or on `varformula`.

    R: `lmtest::bptest`. `formula` is a fit or a formula. A weighted fit is tested on its weighted residuals.

    >>> round(r.bptest(r.lm("dist ~ speed", r.data("cars"))).p_value, 4)
    0.073
    """
    fit, name = _tested_fit(formula, data, "bptest", weights=weights)
    design = fit.design if varformula is None else encode(further_frame(fit, varformula, data, "varformula"))
    excess = np.square(fit.residuals_of("pearson")) * (fit.row_count / fit.solution.rss) - 1
    counted = weighted_rows(fit)
    auxiliary = solve(triangle_of(design, excess, None if counted is None else counted.astype(np.float64)))
    if auxiliary.rank < 2:
        raise InputError("The model for the variance needs an intercept and a predictor. Pass `varformula`.")
    explained, df = float(auxiliary.effects @ auxiliary.effects), auxiliary.rank - 1
    total = explained + auxiliary.rss
    statistic = fit.row_count * explained / total if studentize and total else explained / 2
    method = "studentized Breusch-Pagan test" if studentize else "Breusch-Pagan test"
    return HTest(method, name, float(chisq_upper(statistic, df)), {"BP": statistic}, {"df": df})


@r_function
def dwtest(
    formula: Any,
    order_by: Any = None,
    alternative: str = "greater",
    *,
    exact: bool | None = None,
    data: Any = None,
) -> HTest:
    """The Durbin-Watson test of whether neighbouring errors are correlated.

    R: `lmtest::dwtest`. Not supported: `iterations`, `tol`. `formula` is a fit or a formula, and `order_by` a
    vector or a formula. The p-value is exact for fewer than 100 rows, and otherwise from a normal curve.

    >>> round(r.dwtest(r.lm("dist ~ speed", r.data("cars"))).p_value, 4)
    0.0952
    """
    alternative = match_arg(alternative, list(_ALTERNATIVES), "alternative")
    fit, name = _tested_fit(formula, data, "dwtest")
    if fit.frame.weights is not None and (fit.frame.weights != 1).any():
        raise InputError("dwtest() does not apply to a fit with `weights`.")
    residuals, basis = fit.residuals_of("pearson"), whitened_design(fit)
    if order_by is not None:
        order = np.argsort(_sort_key(fit, order_by, data), kind="stable")
        residuals, basis = residuals[order], basis[:, order]
    steps = np.diff(residuals)
    with single_threaded_blas(len(steps)):
        statistic = float(steps @ steps / (residuals @ residuals))
        is_exact = len(residuals) < 100 if exact is None else exact
        below, above = (_exact_tails if is_exact else _normal_tails)(basis, statistic)
    p = {"greater": below, "less": above, "two.sided": min(2 * below, 2 * above, 1.0)}[alternative]
    hypothesis = f"true autocorrelation is {_ALTERNATIVES[alternative]} 0"
    return HTest("Durbin-Watson test", name, p, {"DW": statistic}, alternative=hypothesis)


def _sort_key(fit: LinearFit, order_by: Any, data: Any) -> Any:
    if is_formula(order_by):
        frame = further_frame(fit, order_by, data, "order_by")
        keys = [frame.values[at] for at in frame.terms.predictors]
    else:
        keys = [further_variable(fit, order_by, "order_by")]
    if len(keys) > 1 or isinstance(keys[0], Columns):
        raise InputError("`order_by` must give a single variable.")
    return keys[0].codes if isinstance(keys[0], Factor) else keys[0]


def _exact_tails(basis: Floats, statistic: float) -> tuple[float, float]:
    """The statistic is a mean of the eigenvalues of differencing in the residual space, with χ² weights."""
    rank, count = basis.shape
    if count > MOST_EXACT_ROWS:
        raise LimitError(f"The exact p-value is limited to {MOST_EXACT_ROWS:,} rows. Pass exact=False.")
    if count - rank < 2:  # The statistic has only one possible value.
        return 1.0, 1.0
    steps = np.diff(np.linalg.qr(basis.T, mode="complete")[0][:, rank:], axis=0)
    return sign_probabilities(np.linalg.eigvalsh(steps.T @ steps) - statistic)


def _normal_tails(basis: Floats, statistic: float) -> tuple[float, float]:
    """From the statistic's exact mean and variance (Durbin and Watson, 1950)."""
    (rank, count), steps = basis.shape, np.diff(basis)
    df = count - rank
    if count < 5 or df < 2:
        warn("There are too few rows for an approximate p-value, so it is set to 1.")
        return 1.0, 1.0
    products = steps @ steps.T
    # The squared length of the second differences, with the first and last steps at their ends.
    bends = 2 * np.trace(products) - 2 * np.einsum("ij,ij", steps[:, 1:], steps[:, :-1])
    total = 2 * (count - 1) - np.trace(products)
    squares = 2 * (3 * count - 4) - 2 * bends + np.square(products).sum()
    z = (statistic - total / df) / math.sqrt(2 * (squares - total**2 / df) / (df * (df + 2)))
    return float(special.ndtr(z)), float(special.ndtr(-z))
