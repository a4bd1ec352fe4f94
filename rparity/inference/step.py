"""Stepwise selection of terms by AIC."""

import dataclasses
import math
from collections import ChainMap
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity import generics
from rparity.arguments import match_arg, one_number, r_function, whole_number
from rparity.base.anova_table import AnovaTable
from rparity.base.frames import row_numbers
from rparity.base.labelled import frame_of, name_index
from rparity.errors import ArgumentError, InputError
from rparity.formula.terms import Terms
from rparity.inference.likelihood import equivalent_df, least_squares_misfit, one_fit, penalised_misfit
from rparity.inference.single_terms import NONE, Comparison, known_test
from rparity.inference.submodels import DataSource, Submodels, fitted_to, submodels_of, submodels_within
from rparity.inference.term_scope import Variables, addable, changed, droppable, labelled_terms, scope_terms
from rparity.layout.numbers import format_number
from rparity.layout.rounding import round_number
from rparity.layout.text import escape_controls
from rparity.models.fit import LinearFit
from rparity.models.glm import GeneralizedLinearModel
from rparity.models.update import current_source

# A scope with more terms is not encoded at once, but as far as the search gets.
_MOST_TERMS_AT_ONCE = 500
# Criteria that agree to this many decimals are tied, and keep the order of their terms.
_TIE_DECIMALS = 8
_LEAST_WORSENING = 1e-7


class StepPath(generics.Result, pd.DataFrame):
    """The steps that were taken, which R keeps as `$anova`. A call does what any fit's `anova()` does."""

    _metadata = ["_fit"]  # noqa: RUF012  (pandas pickles the attributes that are listed here.)

    def __call__(self, *others: Any, **kwargs: Any) -> Any:
        return generics.anova(self._fit, *others, **kwargs)


class _Stop(NamedTuple):
    """A model on the path, and the move that led to it."""

    move: str
    rank: int
    deviance: float
    criterion: float


class _Search:
    """The current model. A glm is fitted at each stop; least squares needs only a triangle until the end."""

    def __init__(
        self,
        fit: LinearFit,
        lower: Mapping[Variables, str] | None,
        upper: Mapping[Variables, str],
        source: DataSource,
        scale: float,
        k: float,
    ) -> None:
        self.fit, self.terms, self.own = fit, fit.terms, labelled_terms(fit.terms)
        self.lower, self.upper, self.source, self.scale, self.k = lower, upper, source, scale, k
        self.count, self.designs = fit.design.shape[0], [submodels_of(fit)]
        further = [label for term, label in upper.items() if term not in self.own]
        if 0 < len(further) <= _MOST_TERMS_AT_ONCE:
            self._holding(changed(self.terms, "+", further))

    def _holding(self, terms: Terms) -> Submodels:
        """A design with the columns of these terms. The first two are the widest, and are kept."""
        for models in self.designs:
            if models.holds(terms):
                return models
        models = submodels_within(self.fit, terms, self.source)
        self._check_rows(models.count, terms)
        self.designs[2:] = [models]
        return models

    def _check_rows(self, count: int, terms: Terms) -> None:
        if count != self.count:
            raise InputError(
                f"The first model has {self.count} rows, but `{terms.formula!r}` has {count}, so their AICs "
                "do not compare. Drop the rows with a missing value in any variable of the search first."
            )

    def fitted(self) -> LinearFit:
        """The current model as a fit."""
        if self.fit.terms is not self.terms:
            self.fit = fitted_to(self.fit, self.terms, self.source)
            self._check_rows(self.fit.design.shape[0], self.terms)
        return self.fit

    def stop(self, move: str) -> _Stop:
        """Make a move, such as "- x", and measure the model that it leads to."""
        if move:
            self.terms = changed(self.terms, move[0], [move[2:]])
            self.own = labelled_terms(self.terms)
        if not move or isinstance(self.fit, GeneralizedLinearModel):
            fit = self.fitted()
            self.designs[0] = submodels_of(fit)
            return _Stop(move, fit.rank, generics.deviance(fit), penalised_misfit(fit, self.scale, self.k))
        rank, rss = self._holding(self.terms).dropping(list(self.own), [])[:2]
        penalty = self.k * (equivalent_df(self.fit) - self.fit.rank + rank)
        return _Stop(move, rank, rss, least_squares_misfit(rss, self.count, self.scale) + penalty)

    def best_move(self, trace: bool, test: str) -> str | None:
        """The move that lowers the criterion most, if any does. An aliased term goes before all others."""
        own, parts = list(self.own), []
        if self.lower is not None and (drops := droppable(term for term in own if term not in self.lower)):
            trials = self._holding(self.terms).dropping(own, drops, test == "Rao")
            moves = [f"- {self.own[term]}" for term in drops]
            if aliased := [move for move, (df, _) in zip(moves, trials.changes, strict=True) if not df]:
                return aliased[-1]
            parts.append((moves, Comparison(self.fit, trials, -1, self.count, self.scale, self.k)))
        if adds := addable([term for term in self.upper if term not in self.own]):
            labels = [self.upper[term] for term in adds]
            trials = self._holding(changed(self.terms, "+", labels)).adding(own, adds, test == "Rao")
            moves = [f"+ {label}" for label in labels]
            parts.append((moves, Comparison(self.fit, trials, 1, self.count, self.scale, self.k)))
        if not parts:
            return None
        labels = [NONE, *(move for moves, _ in parts for move in moves)]
        tables = [comparison.columns() | comparison.tests(test) for _, comparison in parts]
        rows = np.vstack([np.array(list(table.values())).T[at:] for at, table in enumerate(tables)])
        criteria = np.concatenate([comparison.criteria[at:] for at, (_, comparison) in enumerate(parts)])
        order = np.argsort(criteria.round(_TIE_DECIMALS), kind="stable")
        order = order[rows[order, 0] != 0]
        if trace:
            index = name_index([labels[at] for at in order.tolist()])
            print(AnovaTable.build(rows[order], index, name_index(list(tables[0])), ()))
        return labels[order[0]] if order[0] else None


def _limits(fit: LinearFit, scope: Any) -> tuple[dict[Variables, str], dict[Variables, str]]:
    """The terms that must stay, and those that may be added."""
    own = labelled_terms(fit.terms)
    if scope is None:
        return {}, own
    given = scope if isinstance(scope, Mapping) else {"upper": scope}
    if not given.keys() <= {"lower", "upper"}:
        raise ArgumentError(f'`scope` takes the keys "lower" and "upper", not {", ".join(map(repr, given))}.')
    lower, upper = (
        None if given.get(key) is None else scope_terms(fit.terms, given[key]) for key in ("lower", "upper")
    )
    for term in (lower or {}).keys() - own.keys():
        raise InputError(f"The lower scope has `{(lower or {})[term]}`, which the first model must have too.")
    for term in own.keys() - (own if upper is None else upper).keys():
        raise InputError(f'The upper scope lacks `{own[term]}` of the first model. Start it with "~ . +".')
    return lower or {}, upper or {}


def _fitted_source(fit: LinearFit, env: Mapping[str, Any] | None) -> DataSource:
    """The data as they were fitted, whatever has become of them. Only functions come from the caller."""
    variables: Any = current_source(fit, env)[1]
    return fit.frame.source.data, ChainMap(fit.frame.source.variables, variables)


def _announce(title: str, stop: _Stop, terms: Terms) -> None:
    criterion = format_number(round_number(stop.criterion, 2))
    print(f"{title}:  AIC={criterion}\n{escape_controls(repr(terms.formula))}\n")


def _with_path(fit: LinearFit, stops: list[_Stop], scale: float) -> LinearFit:
    ranks, deviances, criteria = np.array([stop[1:] for stop in stops]).T
    df = np.diff(-ranks, prepend=np.nan)
    is_cp = scale and df[1:].any() and not isinstance(fit, GeneralizedLinearModel)
    columns = {
        "Step": pd.array([stop.move for stop in stops], dtype="str"),
        "Df": df,
        "Deviance": np.abs(np.diff(deviances, prepend=np.nan)) * (df != 0),
        "Resid. Df": fit.row_count - ranks,
        "Resid. Dev": deviances,
        "Cp" if is_cp else "AIC": criteria,
    }
    path = StepPath(frame_of(list(columns), list(columns.values()), row_numbers(len(stops))))
    call = dataclasses.replace(fit.call, arguments={**fit.call.arguments, "formula": fit.formula.node})
    result = dataclasses.replace(fit, call=call)
    vars(path)["_fit"], vars(result)["anova"] = fit, path
    return result


@r_function
def step(
    object: Any,
    scope: Any = None,
    scale: float = 0,
    direction: str | None = None,
    trace: int = 1,
    *,
    steps: int = 1000,
    k: float = 2,
    test: str = "none",
    env: Mapping[str, Any] | None = None,
) -> Any:
    """Drop or add one term at a time while that lowers the AIC. The result's `anova` lists the steps.

    R: `stats::step`. Not supported: `keep`. `scope` is the largest model, as a formula or a fit, or a dict
    of "lower" and "upper". `direction` is "both", "backward" (the default without a scope) or "forward".
    `test` adds columns to the tables of the trace, as for `drop1`.

    >>> r.step(r.lm("mpg ~ .", r.data("mtcars")), trace=0).formula
    mpg ~ wt + qsec + am
    """
    fit, scale, k = one_fit(object, "step"), one_number(scale, "scale", 0), one_number(k, "k")
    if direction is None:
        direction = "backward" if scope is None else "both"
    direction = match_arg(direction, ("both", "backward", "forward"), "direction")
    test = known_test(fit, test)
    most_steps = whole_number(min(one_number(steps, "steps", 0), 2**53), "steps")
    if not math.isfinite(first := penalised_misfit(fit, scale, k)):
        cause = (
            "undefined for a quasi family"
            if math.isnan(first)
            else "infinite (no residuals, or zero weights)"
        )
        raise InputError(f"step() cannot start, because the model's AIC is {cause}.")
    lower, upper = _limits(fit, scope)
    upper = {} if direction == "backward" else upper
    needs_more = not frozenset().union(*upper).issubset(fit.terms.variable_labels)
    source = current_source(fit, env) if needs_more else _fitted_source(fit, env)
    search = _Search(fit, None if direction == "forward" else lower, upper, source, scale, k)
    stops = [search.stop("")]
    if trace:
        _announce("Start", stops[0], search.terms)
    while len(stops) <= most_steps and (move := search.best_move(bool(trace), test)):
        stop = search.stop(move)
        if trace:
            _announce("\nStep", stop, search.terms)
        # A table's criteria can be approximate: for a glm they hold the dispersion fixed.
        if stop.criterion >= stops[-1].criterion + _LEAST_WORSENING:
            break
        stops.append(stop)
    return _with_path(search.fitted(), stops, scale)
