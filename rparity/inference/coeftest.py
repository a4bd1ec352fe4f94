"""Tests of the coefficients, with any covariance."""

import math
from typing import Any, Self

import numpy as np
import pandas as pd

from rparity import generics
from rparity.arguments import one_number, r_function
from rparity.arrays import Floats
from rparity.base.frames import as_matrix
from rparity.base.printed_matrix import PrintedMatrix
from rparity.errors import ArgumentError, InputError
from rparity.inference.coefficients import wald_columns, wald_intervals, wald_tests
from rparity.inference.likelihood import one_fit
from rparity.models.fit import FormulaFit
from rparity.models.glm import GeneralizedLinearModel
from rparity.models.lm import MultipleLinearModel


class CoefficientTests(PrintedMatrix):
    """A `DataFrame` that prints as R's coefficient table. `df` is infinite for z tests."""

    _metadata = ["df", "fit"]  # noqa: RUF012  (pandas pickles the attributes that are listed here.)
    df: float
    fit: FormulaFit

    @classmethod
    def of(cls, fit: FormulaFit, tests: Floats, names: list[str], df: float) -> Self:
        table = cls.build(tests, names, wald_columns(df))
        vars(table).update(df=df, fit=fit)
        return table

    def copy(self, deep: bool = True) -> Self:  # type: ignore[misc]  # Only pandas' stubs call it final.
        return self.of(self.fit, self.to_numpy(copy=True), self.index.tolist(), self.df)


@r_function
def coeftest(x: Any, vcov_: Any = None, df: float | None = None, **arguments: Any) -> CoefficientTests:
    """The coefficient table, with standard errors from `vcov_`: a matrix, or a function of the fit.

    R: `lmtest::coeftest`. Not supported: `save`. Other arguments go to the function, and `vcov` may stand for
    `vcov_`. The tests are t tests for `lm`, and z tests for `glm` or an infinite `df`.

    >>> fit = r.lm("dist ~ speed", r.data("cars"))
    >>> r.coeftest(fit, r.vcovHC, type="HC1")["Std. Error"].round(3).tolist()
    [5.656, 0.407]
    """
    given = arguments.pop("vcov", None) if vcov_ is None else vcov_
    if arguments and not callable(given):
        raise ArgumentError(
            f"The argument `{next(iter(arguments))}` is not supported by coeftest(), unless `vcov_` is a "
            "function that takes it."
        )
    if isinstance(x, MultipleLinearModel):
        fit: Any = x
        names, estimates = generics.vcov(x).index.tolist(), x.coefficients.to_numpy().ravel("F")
    else:
        fit = one_fit(x, "coeftest")
        names, estimates = list(fit.design.spec.names), fit.solution.spread(fit.solution.estimates)
    if given is None and not isinstance(fit, MultipleLinearModel):
        places = list(range(len(names)))
        variances = fit.solution.spread(fit.dispersion * fit.solution.unscaled_errors**2)
    else:
        given = generics.vcov if given is None else given
        covariance = given(fit, **arguments) if callable(given) else given
        places, variances = _matched_variances(covariance, names, estimates)
    if df is None:
        df = math.inf if isinstance(fit, GeneralizedLinearModel) else fit.df_residual
    df = one_number(df, "df", 0) or math.inf
    with np.errstate(invalid="ignore"):
        tests = wald_tests(estimates[places], np.sqrt(variances), df)
    return CoefficientTests.of(fit, tests, [names[place] for place in places], df)


def _matched_variances(covariance: Any, names: list[str], estimates: Floats) -> tuple[list[int], Floats]:
    """The places of the coefficients that a covariance covers, and their variances."""
    values, _, columns = as_matrix(covariance, "vcov_")
    if values.shape[0] != values.shape[1]:
        raise InputError(f"`vcov_` must be a square matrix, not {values.shape[0]} by {values.shape[1]}.")
    labels = [] if columns is None else columns.tolist()
    if labels != names and labels and isinstance(labels[0], str):
        column_of = {label: at for at, label in enumerate(labels)}
        if not (places := [at for at, name in enumerate(names) if name in column_of]):
            raise InputError(f"`vcov_` is for {', '.join(labels)}, but the fit has no such coefficient.")
        return places, values.diagonal()[[column_of[names[at]] for at in places]]
    places = (
        list(range(len(names)))
        if len(values) == len(names)
        else np.flatnonzero(estimates == estimates).tolist()
    )
    if len(places) != len(values):
        raise InputError(f"`vcov_` has {len(values)} rows, but the fit has {len(places)} coefficients.")
    return places, values.diagonal()


@generics.coef.register(CoefficientTests)
def _coef(tests: CoefficientTests) -> "pd.Series[float]":
    return tests["Estimate"].rename(None)


@generics.confint.register(CoefficientTests)
def _confint(tests: CoefficientTests, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
    estimates, errors = tests.to_numpy().T[:2]
    return wald_intervals(estimates, errors, tests.index.tolist(), tests.df, parm, level)
