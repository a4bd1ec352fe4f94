"""The linear model, seen as an analysis of variance."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import pandas as pd

from rparity import generics
from rparity.arguments import r_function
from rparity.base.call_site import typed_arguments
from rparity.errors import ArgumentError
from rparity.formula.calls import ModelCall, record_call
from rparity.formula.formula import as_formula
from rparity.formula.python_source import translate
from rparity.formula.scope import snapshot
from rparity.generics import frozen
from rparity.models.fit import given_settings
from rparity.models.lm import LinearModel, fit_least_squares
from rparity.models.strata import fit_strata, has_error_term
from rparity.models.update import current_source


def fit_aov(
    call: ModelCall,
    formula: object,
    data: Any,
    variables: Mapping[str, Any] | None,
    settings: Mapping[str, Any],
) -> Any:
    """An `AnalysisOfVariance`, or a `StratifiedAnalysis` if the formula has an `Error()`."""
    if has_error_term(formula := as_formula(formula)):
        return fit_strata(call, formula, data, variables, settings)
    fit = fit_least_squares(call, formula, data, variables, settings)
    if not isinstance(fit, LinearModel):
        raise ArgumentError("aov() takes one response. For several, use lm() and anova().")
    return _by_terms(fit, fit.call)


def _by_terms(fit: LinearModel, call: ModelCall) -> "AnalysisOfVariance":
    fields = {field.name: getattr(fit, field.name) for field in dataclasses.fields(fit)}
    fields["call"] = call
    return AnalysisOfVariance(**fields)


@frozen
class AnalysisOfVariance(LinearModel):
    """A linear model that prints, and is summarised, by its terms rather than its coefficients."""

    fitter = staticmethod(fit_aov)
    argument_order = ("formula", "data", "contrasts", "subset", "weights", "na_action", "offset")


@r_function
def aov(
    formula: Any,
    data: Any = None,
    *,
    contrasts: Mapping[str, Any] | None = None,
    subset: Any = None,
    weights: Any = None,
    na_action: Any = None,
    offset: Any = None,
    env: Mapping[str, Any] | None = None,
) -> Any:
    """Fit an analysis of variance. An `Error()` term gives it strata, as for repeated measures.

    R: `stats::aov`. Not supported: `projections`, `qr`, several responses. A fit of `lm` may stand for the
    formula.

    >>> r.summary(r.aov("weight ~ group", r.data("PlantGrowth")))[0]["F value"].round(3).tolist()
    [4.846, nan]
    """
    settings = given_settings(
        contrasts=contrasts, subset=subset, weights=weights, na_action=na_action, offset=offset
    )
    call = record_call("aov", ("formula", "data"), {"formula": formula, "data": data, **settings})
    if isinstance(formula, LinearModel):
        typed = typed_arguments("aov", ("formula", "data"), {"formula": formula})["formula"]
        named = {"formula": translate(typed)} if typed else {}
        call = dataclasses.replace(call, arguments={**call.arguments, **named})
        if data is None and not settings:
            return _by_terms(formula, call)
        own, env = current_source(formula, env)
        data, settings = own if data is None else data, {**formula.settings, **settings}
    return fit_aov(call, formula, data, env, snapshot(settings))


@generics.coef.register(AnalysisOfVariance)
def _coef(fit: AnalysisOfVariance, complete: bool = False) -> "pd.Series[float]":
    return fit.coefficients if complete else fit.coefficients.iloc[fit.solution.kept]
