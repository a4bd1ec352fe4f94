"""The log-likelihood of a fit, and the information criteria that penalise it."""

import math
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd

from rparity import generics
from rparity.arguments import one_number, r_function
from rparity.arrays import Floats
from rparity.base.labelled import frame_of, name_index
from rparity.errors import ArgumentError, warn
from rparity.formula.calls import argument_labels
from rparity.generics import Result
from rparity.models.fit import LinearFit
from rparity.models.glm import GeneralizedLinearModel
from rparity.models.lm import LinearModel


class LogLik(Result, float):
    """A number that also knows its count of parameters, `df`, and of observations, `nobs`."""

    df: int
    nobs: int

    def __new__(cls, value: float, df: int = 0, nobs: int = 0) -> Self:
        self = float.__new__(cls, value)
        self.df, self.nobs = df, nobs
        return self


@generics.logLik.register(LinearModel)
def _least_squares(fit: LinearModel, REML: bool = False) -> LogLik:
    count, rss = fit.row_count - (fit.rank if REML else 0), fit.solution.rss
    value = -count / 2 * (math.log(2 * math.pi * rss / count) + 1) if rss and fit.df_residual else math.inf
    value += fit.log_weight_sum / 2
    if REML:
        value -= float(np.log(np.abs(fit.solution.factor.diagonal())).sum())
    return LogLik(value, fit.rank + 1, count)


@generics.logLik.register(GeneralizedLinearModel)
def _generalized(fit: GeneralizedLinearModel) -> LogLik:
    df = fit.rank + (not fit.has_fixed_dispersion)
    return LogLik(df - fit.aic / 2, df, fit.design.shape[0])


def least_squares_misfit(rss: Any, count: int, scale: float) -> Any:
    """Minus twice the log-likelihood, up to a constant. With a known variance `scale`, Mallows' form."""
    with np.errstate(divide="ignore"):
        return rss / scale - count if scale else count * np.log(rss / count)


def equivalent_df(fit: LinearFit) -> int:
    """The number of coefficients, to which R adds that of the rows with a weight of zero."""
    return fit.design.shape[0] - fit.df_residual


def penalised_misfit(fit: LinearFit, scale: float, k: float) -> float:
    """The criterion that `extractAIC` gives."""
    if isinstance(fit, GeneralizedLinearModel):
        return fit.aic + (k - 2) * equivalent_df(fit)
    rss = fit.solution.rss if fit.df_residual else 0.0
    return float(least_squares_misfit(rss, fit.design.shape[0], scale)) + k * equivalent_df(fit)


def one_fit(fit: object, function: str) -> LinearFit:
    """The fit, if it is one of lm, aov or glm with a single response."""
    if not isinstance(fit, LinearFit):
        raise ArgumentError(
            f"{function}() takes a fit of lm, aov or glm with one response, not a {type(fit).__name__}."
        )
    return fit


@r_function
def extractAIC(fit: Any, scale: float = 0, k: float = 2) -> Floats:
    """The number of coefficients and the criterion that `step` minimises.

    R: `stats::extractAIC`. For least squares it differs from `AIC` by a constant, and with a known residual
    variance `scale` it is Mallows' Cp.

    >>> r.extractAIC(r.lm("dist ~ speed", r.data("cars"))).round(2)
    array([  2.  , 275.26])
    """
    fit = one_fit(fit, "extractAIC")
    criterion = penalised_misfit(fit, one_number(scale, "scale", 0), one_number(k, "k"))
    return np.array([equivalent_df(fit), criterion])


@r_function
def AIC(object: Any, *others: Any, k: float = 2) -> Any:
    """Akaike's information criterion of a fit, or a table of it for several.

    R: `stats::AIC`.

    >>> round(r.AIC(r.lm("dist ~ speed", r.data("cars"))), 2)
    419.16
    """
    penalty = one_number(k, "k")
    return _criterion("AIC", (object, *others), lambda _: penalty)


@r_function
def BIC(object: Any, *others: Any) -> Any:
    """Schwarz's Bayesian information criterion of a fit, or a table of it for several.

    R: `stats::BIC`.

    >>> round(r.BIC(r.lm("dist ~ speed", r.data("cars"))), 2)
    424.89
    """
    return _criterion("BIC", (object, *others), math.log)


def _criterion(name: str, fits: tuple[Any, ...], penalty: Callable[[int], float]) -> float | pd.DataFrame:
    likelihoods: list[LogLik] = [fit if isinstance(fit, LogLik) else generics.logLik(fit) for fit in fits]
    rows = [(each.df, penalty(each.nobs) * each.df - 2 * each) for each in likelihoods]
    if len(rows) == 1:
        return rows[0][1]
    if len({each.nobs for each in likelihoods}) > 1:
        warn(f"The models are not all fitted to the same number of rows, so their {name}s do not compare.")
    given = {f"Model {number}": fit for number, fit in enumerate(fits, 1)}
    labels = argument_labels(name, list(given), given)
    columns = [np.array(column) for column in zip(*rows, strict=True)]
    return frame_of(("df", name), columns, name_index(list(labels.values())))
