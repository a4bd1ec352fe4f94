"""Multivariate analysis of variance: `anova` of a linear model with several responses."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import linalg

from rparity import generics
from rparity.arguments import match_arg
from rparity.arrays import Floats
from rparity.base.anova_table import AnovaTable
from rparity.base.frames import row_numbers
from rparity.base.labelled import name_index
from rparity.distributions.tails import f_upper
from rparity.errors import ArgumentError, InputError
from rparity.inference.anova import check_comparable, model_list
from rparity.inference.coefficients import residual_products
from rparity.models.lm import MultipleLinearModel

_TITLE = "Analysis of Variance Table\n"
_TESTS = ("Pillai", "Wilks", "Hotelling-Lawley", "Roy")
_COLUMNS = ("approx F", "num Df", "den Df", "Pr(>F)")
_NO_TEST: tuple[float, ...] = (math.nan,) * 5
_LEAST_INDEPENDENCE = 1e-10


def _tested(test: str, hypothesis: Floats, error: Floats, q: float, df: int) -> tuple[float, ...]:
    """The statistic and its F approximation, on `q` and `df` degrees of freedom."""
    roots, p = linalg.eigvalsh(hypothesis, error), len(error)
    s, m, n = min(p, q), (abs(p - q) - 1) / 2, (df - p - 1) / 2
    if test == "Pillai":
        statistic = np.sum(roots / (1 + roots))
        odds, df1, df2 = statistic / (s - statistic), s * (2 * m + s + 1), s * (2 * n + s + 1)
    elif test == "Wilks":
        statistic = np.prod(1 / (1 + roots))
        t = math.sqrt((p * p * q * q - 4) / (p * p + q * q - 5)) if p * p + q * q > 5 else 1
        odds, df1, df2 = statistic ** (-1 / t) - 1, p * q, (df - (p - q + 1) / 2) * t - (p * q - 2) / 2
    elif test == "Hotelling-Lawley":
        statistic = roots.sum()
        odds, df1, df2 = statistic / s, s * (2 * m + s + 1), 2 * (s * n + 1)
    else:
        statistic = roots.max()
        odds, df1, df2 = statistic, max(p, q), df - max(p, q) + q
    f = odds * df2 / df1
    return statistic, f, df1, df2, f_upper(f, df1, df2)


def _error_products(fit: MultipleLinearModel) -> Floats:
    products = residual_products(fit)
    lengths = np.sqrt(products.diagonal())
    is_regular = fit.df_residual >= len(products) and lengths.all()
    if not is_regular or linalg.eigvalsh(products / np.outer(lengths, lengths))[0] < _LEAST_INDEPENDENCE:
        raise InputError("The residuals of some responses determine those of another. Test fewer responses.")
    return products


@generics.anova.register(MultipleLinearModel)
def _anova(fit: MultipleLinearModel, *others: Any, test: str = "Pillai") -> AnovaTable:
    test = match_arg(test, _TESTS, "test")
    if others:
        return _compare([fit, *others], test)
    error, df = _error_products(fit), fit.df_residual
    effects = np.column_stack([one.solution.effects for one in fit.fits])
    owners, rows = fit.assign[fit.fits[0].solution.kept], {}
    for number, label in enumerate(("(Intercept)", *fit.terms.term_labels)):
        if len(own := effects[owners == number]):
            rows[label] = len(own), *_tested(test, own.T @ own, error, len(own), df)
    values = np.array([*rows.values(), (df, *_NO_TEST)])
    columns = name_index(("Df", test, *_COLUMNS))
    return AnovaTable.build(values, name_index([*rows, "Residuals"]), columns, (_TITLE,))


def _compare(fits: Sequence[Any], test: str) -> AnovaTable:
    if not all(isinstance(fit, MultipleLinearModel) and len(fit.fits) == len(fits[0].fits) for fit in fits):
        raise ArgumentError("anova() compares fits of one kind, with the same responses.")
    check_comparable([fit.fits[0] for fit in fits])
    if not all(
        np.array_equal(fit.frame.numeric_response(), fits[0].frame.numeric_response()) for fit in fits
    ):
        raise InputError("The models have different responses. Fit the same in all.")
    products, dfs = [_error_products(fit) for fit in fits], [fit.df_residual for fit in fits]
    error, rows = products[dfs.index(min(dfs))], []
    for at, (own, df) in enumerate(zip(products, dfs, strict=True)):
        change, tests = df - dfs[at - 1] if at else math.nan, _NO_TEST
        if at and change:
            hypothesis = (own - products[at - 1]) * math.copysign(1, change)
            tests = _tested(test, hypothesis, error, abs(change), min(dfs))
        rows.append((df, change, math.exp(np.linalg.slogdet(own / df)[1] / len(own)), *tests))
    columns = name_index(("Res.Df", "Df", "Gen.var.", test, *_COLUMNS))
    return AnovaTable.build(np.array(rows), row_numbers(len(fits)), columns, (_TITLE, model_list(fits)))
