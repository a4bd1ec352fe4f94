"""`glance` of fits: one row that says how well each fits."""

import math
from typing import Any

import pandas as pd

from rparity.distributions.tails import f_upper
from rparity.generics import glance, logLik
from rparity.inference.broom.coefficients import by_response
from rparity.inference.broom.table import one_row
from rparity.inference.coeftest import CoefficientTests
from rparity.inference.glm_summary import GeneralizedSummary
from rparity.inference.likelihood import AIC, BIC, one_fit
from rparity.inference.lm_summary import LinearSummary, summarise
from rparity.models.aov import AnalysisOfVariance
from rparity.models.fit import LinearFit
from rparity.models.glm import GeneralizedLinearModel
from rparity.models.lm import LinearModel, MultipleLinearModel


def criteria(fit: LinearFit) -> dict[str, Any]:
    """The log-likelihood and the information criteria."""
    likelihood = logLik(fit)
    return {"logLik": float(likelihood), "AIC": AIC(likelihood), "BIC": BIC(likelihood)}


def _explained(result: LinearSummary) -> dict[str, Any]:
    fit, has_terms = result.fit, result.f_value is not None
    statistic, df = (result.f_value, fit.rank - fit.terms.intercept) if has_terms else (math.nan, math.nan)
    return {
        "r.squared": result.r_squared,
        "adj.r.squared": result.adj_r_squared,
        "sigma": result.sigma,
        "statistic": statistic,
        "p.value": f_upper(statistic, df, fit.df_residual),
        "df": float(df),
    }


def _counts(fit: LinearFit) -> dict[str, int]:
    return {"df.residual": fit.df_residual, "nobs": fit.row_count}


@glance.register(LinearModel)
def _linear(fit: LinearModel) -> pd.DataFrame:
    return one_row(_explained(summarise(fit)) | criteria(fit) | {"deviance": fit.solution.rss} | _counts(fit))


@glance.register(LinearSummary)
def _linear_summary(result: LinearSummary) -> pd.DataFrame:
    return one_row(_explained(result) | _counts(result.fit))


@glance.register(MultipleLinearModel)
def _several(fit: MultipleLinearModel) -> pd.DataFrame:
    return by_response(fit, [_linear(one) for one in fit.fits])


@glance.register(AnalysisOfVariance)
def _analysis_of_variance(fit: AnalysisOfVariance) -> pd.DataFrame:
    rest = {"deviance": fit.solution.rss, "nobs": fit.row_count, "r.squared": summarise(fit).r_squared}
    return one_row(criteria(fit) | rest)


@glance.register(GeneralizedLinearModel)
def _generalized(fit: GeneralizedLinearModel) -> pd.DataFrame:
    null = {"null.deviance": fit.null_deviance, "df.null": fit.df_null}
    return one_row(null | criteria(fit) | {"deviance": fit.deviance} | _counts(fit))


@glance.register(GeneralizedSummary)
def _generalized_summary(result: GeneralizedSummary) -> pd.DataFrame:
    return _generalized(result.fit)


@glance.register(CoefficientTests)
def _tested(tests: CoefficientTests) -> pd.DataFrame:
    fit = one_fit(tests.fit, "glance")
    return one_row(criteria(fit) | {"nobs": fit.row_count})
