"""Analysis of variance with `Error()`: a separate least-squares fit in each stratum of the error model."""

import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity import generics
from rparity.arrays import Floats, Ints
from rparity.base.labelled import name_index, named_vector
from rparity.errors import ArgumentError, FormulaError
from rparity.formula.calls import ModelCall
from rparity.formula.coding import DesignSpec
from rparity.formula.design import encode
from rparity.formula.formula import Formula, make_formula
from rparity.formula.frame import ModelFrame, build_frame
from rparity.formula.rewrite import formula_of
from rparity.formula.syntax import Node, function_name, infix
from rparity.formula.terms import Terms, expand
from rparity.generics import Result, as_method, frozen
from rparity.models.fit import FRAME_ARGUMENTS
from rparity.numerics.least_squares import TOLERANCE, Solution, select, solve
from rparity.numerics.triangle import triangle_of, upper_factor


class Stratum(NamedTuple):
    """The fit to the design's `columns` that vary in a stratum."""

    columns: Ints
    solution: Solution
    df_residual: int


@frozen
class StratifiedAnalysis(Result):
    """R's "aovlist". `strata` go from the intercept's, if there is one, to "Within"."""

    call: ModelCall
    spec: DesignSpec
    strata: Mapping[str, Stratum]

    summary = as_method(generics.summary)
    coef = as_method(generics.coef)


def has_error_term(formula: Formula) -> bool:
    """Whether the formula calls `Error()`."""
    return any(function_name(node) == "Error" for node in expand(formula, ["."]).variables)


def _split(formula: Formula) -> tuple[Terms, Terms]:
    """The treatment model and the error model."""
    terms = expand(formula)
    errors = [at for at, node in enumerate(terms.variables) if function_name(node) == "Error"]
    inner: tuple[Node, ...] = terms.variables[errors[0]].children()[1:]
    if len(inner) != 1 or [term for term in terms.terms if set(errors) & set(term)] != [(errors[0],)]:
        raise FormulaError("Add one Error() as a term of its own, as in y ~ a * b + Error(subject/a).")
    fixed = ([terms.variables[at] for at in term] for term in terms.terms if term != (errors[0],))
    offsets = (terms.variables[at] for at in terms.offsets)
    return (
        expand(formula_of(formula.response, fixed, terms.intercept, offsets)),
        dataclasses.replace(expand(make_formula(None, inner[0])), intercept=terms.intercept),
    )


def _part(frame: ModelFrame, terms: Terms) -> ModelFrame:
    """The frame of some of the variables, on the same rows."""
    places = [frame.terms.variables.index(node) for node in terms.variables]
    given = frame.contrasts or {}
    return dataclasses.replace(
        frame,
        terms=terms,
        values=tuple(frame.values[at] for at in places),
        recipes=tuple(frame.recipes[at] for at in places),
        contrasts={new: given[old] for new, old in enumerate(places) if old in given},
    )


def fit_strata(
    call: ModelCall,
    formula: Formula,
    data: Any,
    variables: Mapping[str, Any] | None,
    settings: Mapping[str, Any],
) -> StratifiedAnalysis:
    """In the triangle of `[error design, design, response]`, each stratum has rows of its own."""
    if "weights" in settings:
        raise ArgumentError("`weights` are not supported with Error(), as in R.")
    fixed, error = _split(formula)
    both = make_formula(formula.response, infix(fixed.formula.predictors, "+", error.formula.predictors))
    rows = {name: settings[name] for name in FRAME_ARGUMENTS if name in settings}
    frame = build_frame(both, data, variables, **rows)
    design, blocks = encode(_part(frame, fixed), settings.get("contrasts")), encode(_part(frame, error))
    if (response := frame.numeric_response()).size != len(frame):
        raise ArgumentError("aov() takes one response. For several, use lm() and anova().")
    response = response.ravel() - (0 if frame.offset is None else frame.offset)
    triangle, width = triangle_of(blocks, np.column_stack([design.matrix(), response])), blocks.shape[1]
    kept = solve(select(triangle, range(width))).kept
    rotated = select(triangle, [*kept, *range(width, width + design.shape[1])])[:, len(kept) :]
    lengths, owners = np.hypot.reduce(rotated[:, :-1], axis=0), np.array(blocks.spec.assign)[kept]
    strata = {
        name: _stratum(own, len(own), lengths)
        for number, name in enumerate(("(Intercept)", *error.term_labels))
        if len(own := rotated[: len(kept)][owners == number])
    }
    if len(frame) > len(kept):
        strata["Within"] = _stratum(rotated[len(kept) :], len(frame) - len(kept), lengths)
    return StratifiedAnalysis(call, design.spec, strata)


def _stratum(rows: Floats, df: int, lengths: Floats) -> Stratum:
    columns = np.flatnonzero(np.hypot.reduce(rows[:, :-1], axis=0, initial=0.0) > TOLERANCE * lengths)
    solution = solve(upper_factor(rows[:, [*columns, -1]]))
    return Stratum(columns, solution, df - solution.rank)


@generics.coef.register(StratifiedAnalysis)
def _coef(fit: StratifiedAnalysis) -> "dict[str, pd.Series[float]]":
    return {
        name: named_vector(
            solution.estimates.copy(), name_index([fit.spec.names[at] for at in columns[solution.kept]])
        )
        for name, (columns, solution, _) in fit.strata.items()
        if solution.rank
    }
