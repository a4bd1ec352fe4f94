"""The summary of a linear model."""

import dataclasses
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity import generics
from rparity.arguments import r_function
from rparity.arrays import Floats, Ints
from rparity.base.labelled import name_index, named_matrix, named_vector
from rparity.errors import ArgumentError, warn
from rparity.formula.calls import ModelCall
from rparity.formula.deparse import deparse
from rparity.formula.formula import make_formula
from rparity.formula.syntax import Name, function_name
from rparity.formula.terms import Terms
from rparity.generics import Result, frozen
from rparity.inference.coefficients import covariance_table, wald_columns, wald_tests
from rparity.layout.missing import NAN
from rparity.models.fit import LinearFit
from rparity.models.lm import LinearModel, MultipleLinearModel


@frozen
class FitSummary(Result):
    """What the summaries of `lm` and `glm` share."""

    fit: LinearFit
    dispersion: float
    test_df: float
    with_correlation: bool

    @property
    def tests(self) -> Floats:
        """The coefficient table, with a row for each coefficient that is kept."""
        solution = self.fit.solution
        return wald_tests(
            solution.estimates, math.sqrt(self.dispersion) * solution.unscaled_errors, self.test_df
        )

    @property
    def call(self) -> ModelCall:
        return self.fit.call

    @property
    def terms(self) -> Terms:
        return self.fit.terms

    @property
    def coefficients(self) -> pd.DataFrame:
        return named_matrix(self.tests, self.fit.kept_names, wald_columns(self.test_df))

    @property
    def aliased(self) -> "pd.Series[bool]":
        return self.fit.coefficients.isna()

    @property
    def df(self) -> Ints:
        return np.array([self.fit.rank, self.fit.df_residual, self.fit.design.shape[1]])

    @property
    def cov_unscaled(self) -> pd.DataFrame:
        return covariance_table(self.fit, self.fit.solution.unscaled_covariance(), complete=False)

    @property
    def correlation(self) -> pd.DataFrame | None:
        if not self.with_correlation:
            return None
        directions = self.fit.solution.inverse / self.fit.solution.unscaled_errors[:, None]
        return covariance_table(self.fit, directions @ directions.T, complete=False)

    @property
    def na_action(self) -> "pd.Series[int] | None":
        return self.fit.na_action


@frozen
class LinearSummary(FitSummary):
    """R's `summary.lm`. `f_value` is `None` for a model with no term."""

    fit: LinearModel
    sigma: float
    r_squared: float
    adj_r_squared: float
    f_value: float | None

    @property
    def residuals(self) -> "pd.Series[float]":
        return self.fit.weighted_residuals

    @property
    def weights(self) -> Floats | None:
        return self.fit.weights

    @property
    def fstatistic(self) -> "pd.Series[float] | None":
        if self.f_value is None:
            return None
        values = np.array([self.f_value, self.fit.rank - self.fit.terms.intercept, self.fit.df_residual])
        return named_vector(values, name_index(("value", "numdf", "dendf")))


@frozen
class MultipleSummary(Result, Mapping[str, LinearSummary]):
    """The summary of each response, under R's name for it, such as "Response mpg", or by position."""

    summaries: dict[str, LinearSummary]

    def __getitem__(self, key: str | int) -> LinearSummary:
        return self.summaries[list(self.summaries)[key] if isinstance(key, int) else key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.summaries)

    def __len__(self) -> int:
        return len(self.summaries)


def ratio(numerator: float, denominator: float) -> float:
    """Division as R does it, for numbers that are not negative."""
    if denominator:
        return numerator / denominator
    return math.inf if numerator > 0 else NAN


def warn_if_perfect(fit: LinearModel) -> None:
    """Warn where the residuals are no more than rounding errors."""
    effects = fit.solution.effects
    if fit.df_residual and fit.solution.rss <= 1e-29 * effects.dot(effects):
        warn("The fit is essentially perfect, so its standard errors and tests may be unreliable.")


@generics.summary.register(LinearModel)
def summarise(fit: LinearModel, correlation: bool = False) -> LinearSummary:
    """R's `summary.lm`."""
    solution, df, intercept = fit.solution, fit.df_residual, int(fit.design.has_intercept)
    warn_if_perfect(fit)
    variance, model_df = fit.dispersion, solution.rank - intercept
    sigma = math.sqrt(variance)
    if not model_df:
        return LinearSummary(fit, variance, df, correlation, sigma, 0.0, 0.0, None)
    effects = solution.effects[intercept:]
    explained = float(effects.dot(effects))
    r_squared = ratio(explained, explained + solution.rss)
    adjusted = 1 - (1 - r_squared) * (fit.row_count - intercept) / df if df else NAN
    return LinearSummary(
        fit, variance, df, correlation, sigma, r_squared, adjusted, ratio(explained / model_df, variance)
    )


@r_function
def summary_lm(object: Any, correlation: bool = False) -> LinearSummary:
    """The coefficients and their tests, also for a fit of `aov`, whose `summary` is its table.

    R: `stats::summary.lm`. Not supported: `symbolic.cor`.

    >>> round(r.summary_lm(r.aov("weight ~ group", r.data("PlantGrowth"))).r_squared, 4)
    0.2641
    """
    if not isinstance(object, LinearModel):
        raise ArgumentError(
            f"summary_lm() takes a fit of lm or aov with one response, not a {type(object).__name__}."
        )
    return summarise(object, correlation)


@generics.summary.register(MultipleLinearModel)
def _summarise_each(fit: MultipleLinearModel, correlation: bool = False) -> MultipleSummary:
    summaries = {}
    for name, one in zip(_response_names(fit), fit.fits, strict=True):
        formula = make_formula(Name(name), fit.formula.predictors)
        call = dataclasses.replace(fit.call, arguments={**fit.call.arguments, "formula": formula.node})
        summaries[f"Response {name}"] = summarise(dataclasses.replace(one, call=call), correlation)
    return MultipleSummary(summaries)


def _response_names(fit: MultipleLinearModel) -> Sequence[str]:
    """Where no column has a name, the arguments of `cbind` stand in."""
    response = fit.terms.variables[0]
    typed = response.children()[1:] if function_name(response) == "cbind" else ()
    names = fit.response_names or (list(map(deparse, typed)) if len(typed) == len(fit.fits) else ())
    return [name or f"Y{number}" for number, name in enumerate(names or [""] * len(fit.fits), 1)]


@generics.coef.register(FitSummary)
def _coefficient_table(summary: FitSummary) -> pd.DataFrame:
    return summary.coefficients


@generics.residuals.register(LinearSummary)
def _weighted_residuals(summary: LinearSummary) -> "pd.Series[float]":
    return summary.residuals


@generics.vcov.register(LinearSummary)
def _vcov(summary: LinearSummary, complete: bool = True) -> pd.DataFrame:
    table: pd.DataFrame = generics.vcov(summary.fit, complete=complete)
    return table
