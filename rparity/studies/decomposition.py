"""The total sum of squares of a least-squares fit, as its explained and unexplained parts."""

import math
from typing import Any

import numpy as np

from rparity import generics
from rparity.arguments import r_function
from rparity.arrays import Floats
from rparity.base.anova_table import AnovaTable
from rparity.base.labelled import name_index
from rparity.distributions.tails import f_upper
from rparity.errors import ArgumentError
from rparity.generics import Result, as_method, frozen
from rparity.models.lm import LinearModel


@frozen
class Decomposition(Result):
    """`sst = ssr + sse`. Distances are taken from the `baseline`: the mean, or 0 without an intercept."""

    fit: LinearModel
    baseline: Floats
    ssr: float
    sse: float
    df_regression: int
    df_residual: int

    plot = as_method(generics.plot)

    @property
    def sst(self) -> float:
        return self.ssr + self.sse

    @property
    def df_total(self) -> int:
        return self.df_regression + self.df_residual

    @property
    def msr(self) -> float:
        return _ratio(self.ssr, self.df_regression)

    @property
    def mse(self) -> float:
        return _ratio(self.sse, self.df_residual)

    @property
    def f(self) -> float:
        return _ratio(self.msr, self.mse)

    @property
    def r_squared(self) -> float:
        return _ratio(self.ssr, self.sst)

    @property
    def table(self) -> AnovaTable:
        p_value = math.nan if math.isnan(self.f) else f_upper(self.f, self.df_regression, self.df_residual)
        rows = [
            (self.df_regression, self.ssr, self.msr, self.f, p_value),
            (self.df_residual, self.sse, self.mse, math.nan, math.nan),
            (self.df_total, self.sst, math.nan, math.nan, math.nan),
        ]
        return AnovaTable.build(
            np.array(rows, dtype=float),
            name_index(("Regression", "Residual", "Total")),
            name_index(("Df", "Sum Sq", "Mean Sq", "F value", "Pr(>F)")),
            ["Decomposition of the sum of squares\n", f"Response: {self.fit.terms.variable_labels[0]}"],
        )


@generics.tidy.register(Decomposition)
def _tidy(parts: Decomposition) -> Any:
    return generics.tidy(parts.table)


def _ratio(above: float, below: float) -> float:
    return above / below if below else math.inf if above > 0 else math.nan


@r_function
def decompose(fit: Any) -> Decomposition:
    """Split a linear fit's total sum of squares: SST = SSR + SSE, with MSR, MSE and F.

    This is not R's `stats::decompose`, which is for time series. Weights and offsets count as in `summary`.

    >>> parts = r.decompose(r.lm("dist ~ speed", r.data("cars")))
    >>> round(parts.ssr), round(parts.sse), round(parts.f, 2)
    (21185, 11354, 89.57)
    """
    if not isinstance(fit, LinearModel):
        raise ArgumentError(f"decompose() takes a fit of lm() with one response, not a {type(fit).__name__}.")
    weights, offset, has_mean = fit.frame.weights, fit.frame.offset, fit.design.has_intercept
    offset = np.zeros(len(fit.frame)) if offset is None else offset
    baseline = offset + (np.average(fit.response_values - offset, weights=weights) if has_mean else 0.0)
    df, explained = fit.rank - has_mean, fit.fitted_array - baseline
    ssr = float(explained @ (explained if weights is None else weights * explained)) if df else 0.0
    return Decomposition(
        fit, baseline, ssr, fit.solution.rss if fit.df_residual else 0.0, df, fit.df_residual
    )
