"""The effect of dropping each term from a model, or of adding each of some others."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rparity.arguments import match_arg, one_number, r_function
from rparity.arrays import Floats
from rparity.base.anova_table import AnovaTable
from rparity.base.labelled import name_index
from rparity.distributions.tails import chisq_upper, f_upper
from rparity.errors import InputError, NotFoundError, did_you_mean, warn
from rparity.formula.deparse import deparse_lines
from rparity.inference.likelihood import least_squares_misfit, one_fit, penalised_misfit
from rparity.inference.lm_summary import warn_if_perfect
from rparity.inference.submodels import Trials, submodels_of, submodels_within
from rparity.inference.term_scope import (
    addable,
    changed,
    droppable,
    is_formula,
    labelled_terms,
    named_terms,
    scope_terms,
)
from rparity.layout.missing import undefined
from rparity.layout.numbers import format_number
from rparity.models.fit import LinearFit
from rparity.models.glm import GeneralizedLinearModel
from rparity.models.lm import LinearModel
from rparity.models.update import current_source

NONE = "<none>"


class Comparison:
    """A model, in the first row, and its neighbours on `count` rows. `sign` is 1 for larger ones, else -1."""

    @np.errstate(all="ignore")
    def __init__(self, fit: LinearFit, trials: Trials, sign: int, count: int, scale: float, k: float) -> None:
        self.fit, self.trials, self.sign, self.scale = fit, trials, sign, scale
        self.df, self.gains = np.array([(0, 0.0), *trials.changes]).T
        self.df_residual = fit.row_count - (fit.design.shape[0] - count) - trials.rank
        self.deviances = np.maximum(trials.deviance - sign * self.gains, 0.0)
        if isinstance(fit, GeneralizedLinearModel) and fit.family.family != "gaussian":
            self.misfits = self.deviances / (scale or fit.dispersion)
        else:
            self.misfits = least_squares_misfit(self.deviances, count, scale)
        self.criteria = self.misfits + k * (trials.rank + sign * self.df)
        if isinstance(fit, GeneralizedLinearModel):
            self.criteria += penalised_misfit(fit, scale, k) - self.criteria[0]

    def columns(self) -> dict[str, Floats]:
        """The table without its tests."""
        if not isinstance(self.fit, GeneralizedLinearModel):
            sums = {"Df": _blank_first(self.df), "Sum of Sq": _blank_first(self.gains), "RSS": self.deviances}
            return sums | {"Cp" if self.scale else "AIC": self.criteria}
        columns = {"Df": _blank_first(self.df), "Deviance": self.deviances}
        return columns if np.isnan(self.criteria).all() else columns | {"AIC": self.criteria}

    @np.errstate(all="ignore")
    def tests(self, test: str) -> dict[str, Floats]:
        """The columns of a test."""
        if test == "none":
            return {}
        fit, df = self.fit, np.where(self.df > 0, self.df, np.nan)
        if test == "F":
            if fit.has_fixed_dispersion:
                warn("The F test estimates a dispersion, as the quasi form of this family would.")
            is_adding = self.sign > 0
            df_larger = self.df_residual - is_adding * df
            f = self.gains / df / ((self.deviances if is_adding else self.deviances[0]) / df_larger)
            f = np.where(self.df > 0, undefined(np.maximum(f, 0.0)), np.nan)
            return {"F value": f, "Pr(>F)": np.where(np.isnan(f), f, f_upper(f, df, df_larger))}
        dispersion = self.scale or fit.dispersion
        if test == "Rao":
            statistic = np.array([np.nan, *(self.trials.scores or ())]) / dispersion
            name = "Rao score" if dispersion == 1 else "scaled Rao sc."
        else:
            statistic = _blank_first(np.maximum(self.sign * (self.misfits[0] - self.misfits), 0.0))
            name = "LRT" if dispersion == 1 else "scaled dev."
        p = {"Pr(>Chi)": chisq_upper(statistic, df)}
        return {name: statistic} | p if isinstance(fit, GeneralizedLinearModel) else p

    def table(self, labels: Sequence[str], test: str) -> AnovaTable:
        """What `drop1` and `add1` return."""
        columns = self.columns() | self.tests(test)
        heading = [
            f"Single term {'additions' if self.sign > 0 else 'deletions'}",
            "\nModel:",
            *deparse_lines(self.fit.formula.node),
            *([f"\nscale:  {format_number(self.scale)} \n"] if self.scale else []),
        ]
        values = np.array(list(columns.values())).T
        return AnovaTable.build(values, name_index([NONE, *labels]), name_index(list(columns)), heading)


def _blank_first(values: Floats) -> Floats:
    blanked = values.copy()
    blanked[0] = np.nan
    return blanked


def known_test(fit: LinearFit, test: str) -> str:
    """The full name of a test that applies to this kind of fit."""
    tests = ("none", "Chisq", "LRT", "F")
    return match_arg(test, tests if isinstance(fit, LinearModel) else (*tests, "Rao"), "test")


def _checked(fit: LinearFit, scale: float, test: str, k: float) -> tuple[float, str, float]:
    if isinstance(fit, LinearModel):
        warn_if_perfect(fit)
    return one_number(scale, "scale", 0), known_test(fit, test), one_number(k, "k")


@r_function
def drop1(
    object: Any, scope: Any = None, scale: float = 0, *, test: str = "none", k: float = 2
) -> AnovaTable:
    """The fit without each term in turn: by default, each that is no margin of an interaction.

    R: `stats::drop1`. Not supported: `all.cols`, `trace`. `scope` is a formula or term labels. `test` is "F",
    "Chisq" or "LRT", and for a glm also "Rao".

    >>> r.drop1(r.lm("mpg ~ wt + hp", r.data("mtcars")))
    Single term deletions
    <BLANKLINE>
    Model:
    mpg ~ wt + hp
           Df Sum of Sq    RSS    AIC
    <none>              195.05 63.840
    wt      1   252.627 447.67 88.427
    hp      1    83.274 278.32 73.217
    """
    fit = one_fit(object, "drop1")
    scale, test, k = _checked(fit, scale, test, k)
    own = labelled_terms(fit.terms)
    if scope is None:
        chosen = {term: own[term] for term in droppable(own)}
    else:
        chosen = scope_terms(fit.terms, scope) if is_formula(scope) else named_terms(scope)
    for term, label in chosen.items():
        if term not in own:
            raise NotFoundError(
                f"`scope` has `{label}`, which is not a term of the model.{did_you_mean(label, own.values())}"
            )
    trials = submodels_of(fit).dropping(list(own), list(chosen), test == "Rao")
    return Comparison(fit, trials, -1, fit.design.shape[0], scale, k).table(list(chosen.values()), test)


@r_function
def add1(
    object: Any,
    scope: Any,
    scale: float = 0,
    test: str = "none",
    *,
    k: float = 2,
    env: Mapping[str, Any] | None = None,
) -> AnovaTable:
    """The fit with each further term of `scope` in turn, if the model has its margins.

    R: `stats::add1`. Not supported: `x`, `trace`. `scope` is a formula, a fit or term labels. `test` is "F",
    "Chisq" or "LRT", and for a glm also "Rao".

    >>> r.add1(r.lm("mpg ~ wt", r.data("mtcars")), "~ . * hp + qsec")["AIC"].round(1).to_dict()
    {'<none>': 73.2, 'hp': 63.8, 'qsec': 63.9}
    """
    fit = one_fit(object, "add1")
    scale, test, k = _checked(fit, scale, test, k)
    own = labelled_terms(fit.terms)
    if is_formula(scope):
        upper = scope_terms(fit.terms, scope)
        chosen = {term: upper[term] for term in addable([term for term in upper if term not in own])}
    else:
        chosen = named_terms(scope)
    if not chosen:
        raise InputError('`scope` has no term that the model lacks. Name some, as in "~ . + x".')
    models = submodels_within(fit, changed(fit.terms, "+", chosen.values()), current_source(fit, env))
    if models.count != (count := fit.design.shape[0]):
        warn(f"All models are fitted to the {models.count} rows that are complete; the fit has {count}.")
    trials = models.adding(list(own), list(chosen), test == "Rao")
    return Comparison(fit, trials, 1, models.count, scale, k).table(list(chosen.values()), test)
