"""Wald tests of linear hypotheses about a fit's coefficients."""

from typing import Any

import numpy as np

from rparity.arguments import match_arg, r_function
from rparity.arrays import Floats
from rparity.base.anova_table import AnovaTable
from rparity.base.frames import row_numbers
from rparity.base.labelled import name_index
from rparity.base.vectors import as_floats
from rparity.distributions.tails import chisq_upper, f_upper
from rparity.errors import ArgumentError, InputError
from rparity.formula.deparse import deparse_lines
from rparity.inference.constraints import constraint_text, read_constraints
from rparity.inference.likelihood import one_fit
from rparity.inference.sandwich import vcovHC
from rparity.models.fit import LinearFit
from rparity.models.lm import LinearModel
from rparity.numerics.triangle import upper_factor


def given_covariance(fit: LinearFit, vcov_: Any, white_adjust: bool | str) -> Floats | None:
    """The covariance of the kept coefficients that these arguments ask for, if it is not the fit's own."""
    if white_adjust:
        if vcov_ is not None or not isinstance(fit, LinearModel):
            raise ArgumentError("`white_adjust` is for a linear model without `vcov_`. Pass `vcov_` alone.")
        kinds = ("hc3", "hc0", "hc1", "hc2", "hc4")
        kind = "hc3" if white_adjust is True else match_arg(white_adjust, kinds, "white_adjust")
        vcov_ = vcovHC(fit, type=kind.upper())
    if vcov_ is None:
        return None
    if isinstance(vcov_, str):
        raise ArgumentError("`vcov_` must be a matrix, or a function such as r.vcovHC, not text.")
    matrix, width = np.array(vcov_(fit) if callable(vcov_) else vcov_, dtype=np.float64), fit.design.shape[1]
    if matrix.shape == (width, width):
        matrix = matrix[np.ix_(fit.solution.kept, fit.solution.kept)]
    if matrix.shape != (fit.rank, fit.rank):
        raise InputError(f"`vcov_` must be {fit.rank} by {fit.rank}, as the fit has {fit.rank} coefficients.")
    return matrix


def wald_statistic(fit: LinearFit, matrix: Floats, constants: Any, covariance: Floats | None) -> float:
    """The chi-squared statistic of `matrix @ coefficients = constants`, whose rows must be independent."""
    if not len(matrix):
        return 0.0
    gaps = matrix @ fit.solution.estimates - constants
    try:
        if covariance is not None:
            return float(gaps @ np.linalg.solve(matrix @ covariance @ matrix.T, gaps))
        # A factor of the covariance, since forming the covariance itself would cost half the digits.
        scores = np.linalg.solve(upper_factor((matrix @ fit.solution.inverse).T).T, gaps)
    except np.linalg.LinAlgError:
        raise InputError(
            "The covariance of the tested coefficients is singular, so there is no test."
        ) from None
    with np.errstate(all="ignore"):
        return float(scores.dot(scores) / np.float64(fit.dispersion))


def check_not_aliased(fit: LinearFit) -> None:
    """Refuse a fit with aliased coefficients."""
    if fit.rank < fit.design.shape[1]:
        aliased = ", ".join(fit.coefficients.index[fit.coefficients.isna()])
        raise InputError(
            f"The model has aliased coefficients: {aliased}. Drop them, or pass singular_ok=True."
        )


def _texts(hypothesis: Any) -> list[str]:
    items = np.asarray(hypothesis, dtype=object).ravel().tolist()
    return items if all(isinstance(item, str) for item in items) else []


def _equations(hypothesis: Any, matrix: Floats, constants: Floats, names: list[str]) -> list[str]:
    """The hypothesis in standard form. If its names hold operators, car leaves it as typed."""
    if any(set(names[at]) & set("+-*/") for at in np.flatnonzero(matrix.any(axis=0))):
        return _texts(hypothesis) or [""]
    return [constraint_text(*row, names) for row in zip(matrix.tolist(), constants.tolist(), strict=True)]


def _constraints(hypothesis: Any, rhs: Any, names: list[str]) -> tuple[Floats, Floats]:
    if texts := _texts(hypothesis):
        matrix, constants = read_constraints(texts, names)
    else:
        matrix = np.atleast_2d(as_floats(hypothesis, "hypothesis_matrix"))
        constants = np.zeros(len(matrix))
    if matrix.ndim != 2 or matrix.shape[1] != len(names) or not matrix.size:
        raise InputError(f"`hypothesis_matrix` needs a column for each of the {len(names)} coefficients.")
    if rhs is not None:
        if constants.any():
            raise ArgumentError("The hypothesis has its own right-hand side. Leave out `rhs`.")
        if (values := as_floats(rhs, "rhs").ravel()).size not in (1, len(matrix)):
            raise InputError(f"`rhs` has {values.size} values, but the hypothesis has {len(matrix)} rows.")
        constants = constants + values
    if not np.isfinite(matrix).all() or not np.isfinite(constants).all():
        raise InputError("The hypothesis has a missing or infinite number.")
    sizes = np.abs(matrix).max(axis=1, keepdims=True)
    if not sizes.all() or (len(matrix) > 1 and np.linalg.matrix_rank(matrix / sizes) < len(matrix)):
        raise InputError("One of the hypotheses is empty, or follows from the others. Leave it out.")
    return matrix, constants


@r_function
def linearHypothesis(
    model: Any,
    hypothesis_matrix: Any,
    rhs: Any = None,
    test: str | None = None,
    vcov_: Any = None,
    white_adjust: bool | str = False,
    singular_ok: bool = False,
    *,
    vcov: Any = None,
) -> AnovaTable:
    """Test linear equations in the coefficients, given as text or as a matrix and its `rhs`.

    R: `car::linearHypothesis`. Not supported: `verbose`, `coef.`, `suppress.vcov.msg`, `error.df`. `test` is
    "F" (the default for `lm`) or "Chisq" (for `glm`). `vcov_` is a covariance matrix, or a function that
    gives one for the fit; `vcov` may stand for it.

    >>> fit = r.lm("mpg ~ wt + hp", r.data("mtcars"))
    >>> r.linearHypothesis(fit, "wt = 100 * hp")["Pr(>F)"].round(3).tolist()
    [nan, 0.621]
    """
    fit = one_fit(model, "linearHypothesis")
    is_linear, names, df = isinstance(fit, LinearModel), fit.kept_names, fit.df_residual
    test = ("F" if is_linear else "Chisq") if test is None else match_arg(test, ("F", "Chisq"), "test")
    if not singular_ok:
        check_not_aliased(fit)
    if not df and not fit.has_fixed_dispersion:
        raise InputError("The fit has no residual degrees of freedom, so nothing can be tested.")
    matrix, constants = _constraints(hypothesis_matrix, rhs, names)
    covariance, count = given_covariance(fit, vcov if vcov_ is None else vcov_, white_adjust), len(matrix)
    statistic = wald_statistic(fit, matrix, constants, covariance)
    columns: dict[str, tuple[float, float]] = {"Res.Df": (df + count, df), "Df": (np.nan, count)}
    if is_linear and covariance is None:
        rss, extra = fit.solution.rss, statistic * fit.dispersion
        columns = {"Res.Df": (df + count, df), "RSS": (rss + extra, rss), "Df": (np.nan, count)}
        columns["Sum of Sq"] = np.nan, extra
    if test == "F":
        columns |= {
            "F": (np.nan, statistic / count),
            "Pr(>F)": (np.nan, f_upper(statistic / count, count, df)),
        }
    else:
        columns |= {"Chisq": (np.nan, statistic), "Pr(>Chisq)": (np.nan, chisq_upper(statistic, count))}
    heading = [
        "\nLinear hypothesis test:",
        *_equations(hypothesis_matrix, matrix, constants, names),
        "\nModel 1: restricted model\nModel 2: " + "\n".join(deparse_lines(fit.formula.node)),
        "" if covariance is None else "\nNote: Coefficient covariance matrix supplied.\n",
    ]
    values = np.array(list(columns.values()), dtype=np.float64).T
    return AnovaTable.build(values, row_numbers(2), name_index(list(columns)), heading)
