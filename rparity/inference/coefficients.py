"""What is known of a fit's coefficients: their covariance, tests and confidence intervals."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity import generics
from rparity.arguments import one_number, r_function
from rparity.arrays import Floats
from rparity.base.labelled import name_index, named_matrix
from rparity.distributions.tails import t_quantile, t_two_sided
from rparity.layout.missing import undefined
from rparity.layout.numbers import format_numbers
from rparity.models.fit import LinearFit
from rparity.models.lm import LinearModel, MultipleLinearModel
from rparity.models.predictions import pick_names
from rparity.options import options

_T_COLUMNS = ("Estimate", "Std. Error", "t value", "Pr(>|t|)")
_Z_COLUMNS = ("Estimate", "Std. Error", "z value", "Pr(>|z|)")


def wald_tests(estimates: Floats, errors: Floats, df: float) -> Floats:
    """The four columns of a coefficient table. Infinite `df` gives z tests."""
    table = np.empty((4, len(estimates)))
    table[0], table[1] = estimates, errors
    if 0 < df and all(0 < error < math.inf for error in errors.tolist()):  # noqa: SIM300
        table[3] = t_two_sided(np.divide(estimates, errors, table[2]), df)
        return table.T
    with np.errstate(all="ignore"):
        table[3] = t_two_sided(np.divide(estimates, errors, table[2]), df)
    return np.where(np.isnan(estimates), np.nan, undefined(table)).T


def wald_columns(df: float) -> tuple[str, ...]:
    """The headings of a coefficient table."""
    return _Z_COLUMNS if df == math.inf else _T_COLUMNS


def limit_labels(level: float) -> "pd.Index[str]":
    """R's headings for the ends of an interval, such as "2.5 %"."""
    tail = (1 - level) / 2
    with options(scipen=100):
        return name_index([f"{text.strip()} %" for text in format_numbers([100 * tail, 100 * (1 - tail)], 3)])


def wald_intervals(
    estimates: Floats, errors: Floats, names: Sequence[str], df: float, parm: Any, level: float
) -> pd.DataFrame:
    """Intervals from the t distribution, for the coefficients that `parm` names or numbers."""
    level = one_number(level, "level", 0, 1)
    chosen = list(range(len(names))) if parm is None else pick_names(parm, list(names), "parm")
    reach = -t_quantile((1 - level) / 2, df) * errors[chosen]
    limits = np.array([estimates[chosen] - reach, estimates[chosen] + reach])
    limits = np.where(np.isnan(estimates[chosen]), np.nan, undefined(limits))
    return named_matrix(limits.T, name_index([names[place] for place in chosen]), limit_labels(level))


def covariance_table(fit: LinearFit, covariance: Floats, complete: bool) -> pd.DataFrame:
    """A covariance of the kept coefficients with their names; if `complete`, with `NA` for the aliased."""
    if complete:
        covariance = fit.solution.spread(fit.solution.spread(covariance).T)
    names = name_index(fit.design.spec.names if complete else fit.kept_names)
    return named_matrix(covariance, names, names)


@generics.vcov.register(LinearFit)
def _vcov(fit: LinearFit, complete: bool = True) -> pd.DataFrame:
    return covariance_table(fit, fit.dispersion * fit.solution.unscaled_covariance(), complete)


def _estimates_and_errors(fit: LinearModel) -> tuple[Floats, Floats]:
    solution = fit.solution
    return solution.spread(solution.estimates), solution.spread(
        math.sqrt(fit.dispersion) * solution.unscaled_errors
    )


@generics.confint.register(LinearModel)
def _confint(fit: LinearModel, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    return wald_intervals(*_estimates_and_errors(fit), fit.design.spec.names, fit.df_residual, parm, level)


def _stacked_names(fit: MultipleLinearModel) -> list[str]:
    responses = fit.response_names or [""] * len(fit.fits)
    return [f"{response}:{name}" for response in responses for name in fit.design.spec.names]


def residual_products(fit: MultipleLinearModel) -> Floats:
    """The weighted sums of squares and products of the responses' residuals."""
    residuals = np.array([one.residuals_of("pearson") for one in fit.fits])
    return np.asarray(residuals @ residuals.T)


@generics.vcov.register(MultipleLinearModel)
def _vcov_of_several(fit: MultipleLinearModel) -> pd.DataFrame:
    solution, names = fit.fits[0].solution, name_index(_stacked_names(fit))
    unscaled = solution.spread(solution.spread(solution.unscaled_covariance()).T)
    return named_matrix(np.kron(residual_products(fit) / (fit.df_residual or np.nan), unscaled), names, names)


@generics.confint.register(MultipleLinearModel)
def _confint_of_several(fit: MultipleLinearModel, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    estimates, errors = np.hstack([_estimates_and_errors(one) for one in fit.fits])
    return wald_intervals(estimates, errors, _stacked_names(fit), fit.df_residual, parm, level)


@r_function
def confint_default(object: Any, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    """Wald intervals from the normal distribution, for any fit that has `coef` and `vcov`.

    R: `stats::confint.default`.

    >>> r.confint_default(r.lm("dist ~ speed", r.data("cars")), "speed").round(3).to_numpy()
    array([[3.118, 4.747]])
    """
    estimates, errors = generics.coef(object), np.sqrt(np.diag(generics.vcov(object)))
    return wald_intervals(estimates.to_numpy(), errors, list(estimates.index), math.inf, parm, level)
