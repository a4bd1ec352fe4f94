"""The models whose columns are among those of one design, which `drop1`, `add1`, `step` and `Anova` compare.

Least-squares models are solved from the design's triangle, without its rows. Generalized ones are refitted.
"""

import dataclasses
import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rparity.formula.coding import DesignSpec, coded_in_full
from rparity.formula.design import Design
from rparity.formula.terms import Terms
from rparity.inference.term_scope import Variables, labelled_terms
from rparity.models.fit import LinearFit
from rparity.models.glm import GeneralizedLinearModel
from rparity.models.glm_rows import ChosenColumns, Estimate, prepared
from rparity.models.update import refit
from rparity.numerics.column_changes import Group, with_each, without_each
from rparity.numerics.least_squares import Solution, select, solve

DataSource = tuple[Any, Mapping[str, Any]]
"""The data and the variables that new formulas are evaluated in."""


class Trials(NamedTuple):
    """A model, and what some terms are worth to it: in degrees of freedom, deviance and Rao's score."""

    rank: int
    deviance: float
    changes: list[tuple[int, float]]
    scores: list[float] | None = None


def _coded_terms(terms: Terms, spec: DesignSpec) -> list[tuple[Variables, Variables]]:
    """Each term with its factors that get a column for every level, which depends on the other terms."""
    factors = {at for at, name in enumerate(terms.variable_names) if name in spec.levels}
    in_full = (frozenset([terms.variable_labels[at] for at in own]) for own in coded_in_full(terms, factors))
    return list(zip(labelled_terms(terms), in_full, strict=True))


class Submodels:
    """The models within `design`, with the response, weights and offset of `fit`."""

    def __init__(self, fit: LinearFit, design: Design) -> None:
        spec = design.spec
        self.fit, self.design, self.spec, self.count = fit, design, spec, design.shape[0]
        spans = (range(coding.columns.start, coding.columns.stop) for coding in spec.codings)
        self._spans = dict(zip(_coded_terms(spec.terms, spec), spans, strict=True))
        self.groups = {term: span for (term, _), span in self._spans.items()}

    def holds(self, terms: Terms) -> bool:
        """Whether a model of these terms would have the very columns that they have here."""
        return all(coded in self._spans for coded in _coded_terms(terms, self.spec))

    def _columns(self, terms: Sequence[Variables]) -> list[int]:
        return [*range(self.spec.terms.intercept), *itertools.chain(*map(self.groups.__getitem__, terms))]

    def dropping(self, terms: Sequence[Variables], each: Sequence[Variables], rao: bool = False) -> Trials:
        """The model of `terms`, against that without `each` of them in turn."""
        raise NotImplementedError

    def adding(self, terms: Sequence[Variables], each: Sequence[Variables], rao: bool = False) -> Trials:
        """The model of `terms`, against that with `each` other term in turn."""
        raise NotImplementedError


class _LeastSquares(Submodels):
    def _solved(self, columns: Group) -> Solution:
        whole = self.fit.solution
        is_whole = columns == list(range(self.design.shape[1]))
        return whole if is_whole else solve(select(whole.triangle, columns))

    def dropping(self, terms: Sequence[Variables], each: Sequence[Variables], rao: bool = False) -> Trials:
        columns = self._columns(terms)
        solution, place = self._solved(columns), {column: at for at, column in enumerate(columns)}
        groups = [[place[column] for column in self.groups[term]] for term in each]
        return Trials(solution.rank, solution.rss, without_each(solution, groups))

    def adding(self, terms: Sequence[Variables], each: Sequence[Variables], rao: bool = False) -> Trials:
        columns = self._columns(terms)
        solution, groups = self._solved(columns), [self.groups[term] for term in each]
        base = [columns[at] for at in solution.kept.tolist()]
        return Trials(solution.rank, solution.rss, with_each(self.fit.solution.triangle, base, groups))


class _Generalized(Submodels):
    fit: GeneralizedLinearModel

    def __init__(self, fit: GeneralizedLinearModel, design: Design) -> None:
        super().__init__(fit, design)
        self._rows = prepared(design)

    def _design(self, terms: Sequence[Variables]) -> ChosenColumns:
        return ChosenColumns(self._rows, np.array(sorted(self._columns(terms)), dtype=np.intp))

    def _fitted(self, terms: Sequence[Variables]) -> Estimate:
        is_own = self.design is self.fit.design and len(terms) == len(self.groups)
        return self.fit.estimate if is_own else self.fit.refit_on(self._design(terms))

    def dropping(self, terms: Sequence[Variables], each: Sequence[Variables], rao: bool = False) -> Trials:
        large, changes, scores = self._fitted(terms), [], []
        for term in each:
            small = self._fitted([other for other in terms if other != term])
            changes.append(_worth(small, large))
            scores.append(small.score_statistic(self._design(terms)) if rao and changes[-1][0] else 0.0)
        return Trials(large.rank, large.deviance, changes, scores)

    def adding(self, terms: Sequence[Variables], each: Sequence[Variables], rao: bool = False) -> Trials:
        small, changes, scores = self._fitted(terms), [], []
        for term in each:
            larger = [*terms, term]
            changes.append(_worth(small, self._fitted(larger)))
            scores.append(small.score_statistic(self._design(larger)) if rao and changes[-1][0] else 0.0)
        return Trials(small.rank, small.deviance, changes, scores)


def _worth(small: Estimate, large: Estimate) -> tuple[int, float]:
    df = large.rank - small.rank
    return df, small.deviance - large.deviance if df else 0.0


def submodels_of(fit: LinearFit) -> Submodels:
    """The models within a fit's own design."""
    if isinstance(fit, GeneralizedLinearModel):
        return _Generalized(fit, fit.design)
    return _LeastSquares(fit, fit.design)


def submodels_within(fit: LinearFit, terms: Terms, source: DataSource) -> Submodels:
    """The models like `fit` within the design of other terms. Missing values may leave it other rows."""
    if not isinstance(fit, GeneralizedLinearModel):
        return submodels_of(fitted_to(fit, terms, source, singular_ok=True))
    # The model of all the terms is not compared, and may well not converge.
    like = dataclasses.replace(fit, settings=_settings_for(fit, terms))
    return _Generalized(*like.on_rows_of(terms.formula, *source))


def fitted_to(fit: LinearFit, terms: Terms, source: DataSource, **changes: Any) -> LinearFit:
    """The same kind of fit, with other terms."""
    like = dataclasses.replace(fit, settings=_settings_for(fit, terms) | changes)
    found: LinearFit = refit(like, terms.formula, *source)
    return found


def _settings_for(fit: LinearFit, terms: Terms) -> dict[str, Any]:
    """The fit's settings, but for those that suit only its own terms."""
    settings = {name: value for name, value in fit.settings.items() if name != "start"}
    if given := settings.get("contrasts"):
        settings["contrasts"] = {name: given[name] for name in given if name in terms.variable_names}
    return settings
