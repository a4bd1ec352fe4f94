"""The summary of a generalized linear model."""

import math
from typing import Any

import pandas as pd

from rparity import generics
from rparity.arguments import one_number
from rparity.errors import warn
from rparity.generics import frozen
from rparity.inference.coefficients import covariance_table
from rparity.inference.lm_summary import FitSummary
from rparity.models.glm import GeneralizedLinearModel


def _from_fit(name: str) -> Any:
    return property(lambda summary: getattr(summary.fit, name))


@frozen
class GeneralizedSummary(FitSummary):
    """R's `summary.glm`."""

    fit: GeneralizedLinearModel

    family = _from_fit("family")
    deviance = _from_fit("deviance")
    null_deviance = _from_fit("null_deviance")
    aic = _from_fit("aic")
    df_residual = _from_fit("df_residual")
    df_null = _from_fit("df_null")
    iter = _from_fit("iter")
    contrasts = _from_fit("contrasts")

    @property
    def deviance_resid(self) -> Any:
        return generics.residuals(self.fit)

    @property
    def cov_scaled(self) -> pd.DataFrame:
        return self.cov_unscaled * self.dispersion


def dispersion_and_df(fit: GeneralizedLinearModel, dispersion: float | None) -> tuple[float, float]:
    """The dispersion that tests use, and its degrees of freedom: infinite if it is given or known."""
    if dispersion is not None:
        return one_number(dispersion, "dispersion", 0), math.inf
    return fit.dispersion, math.inf if fit.has_fixed_dispersion else fit.df_residual


@generics.summary.register(GeneralizedLinearModel)
def _summary(
    fit: GeneralizedLinearModel, dispersion: float | None = None, correlation: bool = False
) -> GeneralizedSummary:
    dispersion, df = dispersion_and_df(fit, dispersion)
    if df < math.inf and fit.row_count < len(fit.frame):
        warn("Rows with a weight of zero are not used for the dispersion.")
    return GeneralizedSummary(fit, dispersion, df, correlation)


@generics.vcov.register(GeneralizedLinearModel)
def _vcov(
    fit: GeneralizedLinearModel, complete: bool = True, dispersion: float | None = None
) -> pd.DataFrame:
    scale = dispersion_and_df(fit, dispersion)[0]
    return covariance_table(fit, scale * fit.solution.unscaled_covariance(), complete)


@generics.vcov.register(GeneralizedSummary)
def _vcov_of_summary(summary: GeneralizedSummary, complete: bool = True) -> pd.DataFrame:
    return _vcov(summary.fit, complete, None if math.isnan(summary.dispersion) else summary.dispersion)
