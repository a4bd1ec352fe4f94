"""Analysis of deviance: the terms of one generalized linear model in turn, or several against each other."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from rparity import generics
from rparity.arguments import match_arg
from rparity.arrays import Floats
from rparity.base.anova_table import AnovaTable
from rparity.base.frames import row_numbers
from rparity.base.labelled import name_index
from rparity.errors import ArgumentError, InputError, warn
from rparity.inference.anova import check_comparable, comparison_tests, drops, model_list
from rparity.inference.glm_summary import dispersion_and_df
from rparity.models.glm import GeneralizedLinearModel

_TITLE = "Analysis of Deviance Table\n"


@generics.anova.register(GeneralizedLinearModel)
def _anova(
    fit: GeneralizedLinearModel, *others: Any, dispersion: float | None = None, test: str | bool | None = None
) -> AnovaTable:
    fits = [fit, *others]
    if others:
        _check_alike(fits)
    largest = min(fits, key=lambda one: one.df_residual)
    scale, df_scale = dispersion_and_df(largest, dispersion)
    name = _test_name(test, df_scale)
    if others:
        dfs, deviances = np.array([(one.df_residual, one.deviance) for one in fits]).T
        columns = {"Resid. Df": dfs, "Resid. Dev": deviances, "Df": drops(dfs), "Deviance": drops(deviances)}
        scores = _scores_between(fits) if name == "Rao" else None
        rows, heading = row_numbers(len(fits)), (_TITLE, model_list(fits))
    else:
        dfs, deviances, scores = _sequence(fit, name == "Rao")
        gains = np.maximum(drops(deviances), 0.0)
        columns = {"Df": drops(dfs), "Deviance": gains, "Resid. Df": dfs, "Resid. Dev": deviances}
        rows, heading = name_index(["NULL", *fit.terms.term_labels]), (_heading(fit),)  # type: ignore[assignment]
    if name is not None:
        if scores is not None:
            columns["Rao"] = scores
        changes = columns["Deviance"] if scores is None else scores
        # The tests take running totals, whose drops are these changes.
        totals = deviances if name == "Cp" else _totals(changes, deviances)
        columns |= comparison_tests(
            "Chisq" if name == "Rao" else name, dfs, totals, scale, df_scale, len(largest.frame)
        )
    return AnovaTable.build(np.array(list(columns.values())).T, rows, name_index(list(columns)), heading)


def _totals(changes: Floats, deviances: Floats) -> Floats:
    is_plain = np.array_equal(changes[1:], drops(deviances)[1:], equal_nan=True)
    return deviances if is_plain else -np.nancumsum(changes)


def _test_name(test: str | bool | None, df_scale: float) -> str | None:
    if test is None:
        return "Chisq" if df_scale == math.inf else "F"
    if test is False:
        return None
    name = match_arg(test, ("Chisq", "LRT", "Rao", "F", "Cp"), "test")
    if name == "F" and df_scale == math.inf:
        warn('An F test does not suit a dispersion that is fixed. Use test="Chisq".')
    return name


def _heading(fit: GeneralizedLinearModel) -> str:
    return (
        f"{_TITLE}\nModel: {fit.family.family}, link: {fit.family.link}\n\n"
        f"Response: {fit.terms.variable_names[0]}\n\nTerms added sequentially (first to last)\n\n"
    )


def _sequence(fit: GeneralizedLinearModel, with_scores: bool) -> tuple[Floats, Floats, Floats | None]:
    """The residual df and deviance of the null model and after each term; and Rao's statistic for each."""
    count = len(fit.terms.term_labels)
    columns = [np.flatnonzero(fit.assign <= term) for term in range(count + 1)]
    steps = [*(fit.refit_on(columns=own) for own in columns[1:-1]), fit.estimate][:count]
    dfs, deviances = np.array(
        [(fit.df_null, fit.null_deviance), *((step.df_residual, step.deviance) for step in steps)]
    ).T
    if not with_scores:
        return dfs, deviances, None
    pairs = itertools.pairwise([fit.refit_on(columns=columns[0]), *steps])
    return (
        dfs,
        deviances,
        np.array([np.nan, *(small.score_statistic(large.design) for small, large in pairs)]),
    )


def _scores_between(fits: Sequence[GeneralizedLinearModel]) -> Floats:
    scores = [np.nan]
    for first, second in itertools.pairwise(fits):
        grows = first.df_residual > second.df_residual
        small, large = (first, second) if grows else (second, first)
        score = small.estimate.score_statistic(large.design)
        scores.append(score if first.df_residual >= second.df_residual else -score)
    return np.array(scores)


def _check_alike(fits: Sequence[Any]) -> None:
    for number, fit in enumerate(fits, 1):
        if not isinstance(fit, GeneralizedLinearModel):
            raise ArgumentError(
                f"anova() compares fits of one kind, but got a glm and a {type(fit).__name__}."
            )
        if fit.family.spread.name != fits[0].family.spread.name:
            raise InputError(
                f"Model 1 is of the {fits[0].family.family} family and model {number} of the "
                f"{fit.family.family} family, so their deviances cannot be compared. Use AIC()."
            )
        if fit.family.link != fits[0].family.link:
            warn(f"Models 1 and {number} have different links, so the test between them is not valid.")
    check_comparable(fits)
