"""Tables of the effects and the means of each term of an analysis of variance."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from rparity.arguments import match_arg, r_function
from rparity.arrays import Floats, Ints
from rparity.base.tables import MOST_CELLS, Table
from rparity.base.vectors import Factor, to_factor
from rparity.errors import ArgumentError, InputError, LimitError, NotFoundError, did_you_mean, warn
from rparity.formula.values import Columns
from rparity.generics import Result, frozen
from rparity.models.aov import AnalysisOfVariance


@frozen
class ModelTables(Result):
    """`tables` and their counts `n` by term. `se` is by term too, if it was asked for and all is balanced."""

    type: str
    tables: dict[str, Any]
    n: dict[str, Any]
    se: dict[str, float] | None = None


def one_aov(x: object, function: str) -> AnalysisOfVariance:
    """The fit, if it is one of `aov` with a single stratum."""
    if not isinstance(x, AnalysisOfVariance):
        raise ArgumentError(f"{function}() takes a fit of aov() without Error(), not a {type(x).__name__}.")
    if x.row_count < x.design.shape[0]:
        raise InputError(
            f"{function}() cannot count rows that have a weight of zero. Leave them out of the fit."
        )
    return x


def cell_variance(fit: AnalysisOfVariance) -> float:
    """The variance of one row. Cells are counted without weights, so residuals are too, as in R."""
    if fit.frame.weights is None or not fit.df_residual:
        return fit.dispersion
    return float(fit.residual_array.dot(fit.residual_array)) / fit.df_residual


def is_categorical(fit: AnalysisOfVariance, term: int) -> bool:
    """Whether a term, counted from 0, has only factors."""
    return not fit.design.spec.codings[term].numerics


def chosen_terms(fit: AnalysisOfVariance, labels: Any, argument: str) -> list[int]:
    """The positions of the terms that have these labels, or of all. Wholly aliased terms have no table."""
    assign, known = fit.design.spec.assign, fit.terms.term_labels
    estimable = {known[assign[at] - 1]: assign[at] - 1 for at in fit.solution.kept.tolist() if assign[at]}
    if labels is None:
        return list(estimable.values())
    labels = np.ravel(np.asarray(labels, dtype=object)).tolist()
    for label in labels:
        if label not in estimable:
            raise NotFoundError(
                f"`{argument}` names `{label}`, which is not a term that the fit estimates."
                + did_you_mean(str(label), estimable)
            )
    return [estimable[label] for label in labels]


def term_table(fit: AnalysisOfVariance, term: int, with_margins: bool) -> tuple[Table, Table]:
    """The mean in each of a term's cells of its part of the fit, and the cells' counts.

    The parts are sequential, as the sums of squares are. Those of the margins turn effects into means.
    """
    terms, solution = fit.terms, fit.solution
    own = set(terms.terms[term])
    margins = [number for number, other in enumerate(((), *terms.terms)) if own.issuperset(other)]
    is_included = np.isin(fit.assign[solution.kept], margins if with_margins else term + 1)
    part = fit.design.times(solution.spread(solution.inverse @ (solution.effects * is_included), 0.0))
    factors = [_classifier(fit, at) for at in terms.terms[term]]
    shape = tuple(len(factor.levels) for factor in factors)
    if math.prod(shape) > MOST_CELLS:
        raise LimitError(f"The table of `{terms.term_labels[term]}` would have over {MOST_CELLS:,} cells.")
    cells: Ints = np.ravel_multi_index([factor.codes for factor in factors], shape)
    counts = np.bincount(cells, minlength=math.prod(shape))
    means: Floats = np.bincount(cells, part, len(counts)) / np.where(counts, counts, np.nan)
    levels = tuple(factor.levels for factor in factors)
    names = tuple(terms.variable_names[at] for at in terms.terms[term])
    return Table(means.reshape(shape), levels, names), Table(counts.reshape(shape), levels, names)


def _classifier(fit: AnalysisOfVariance, variable: int) -> Factor:
    value = fit.frame.values[variable]
    if isinstance(value, Columns):
        raise InputError(
            f"`{fit.terms.variable_labels[variable]}` is a matrix, which has no table. "
            "Name the other terms in `cterms`."
        )
    return to_factor(value)


def warn_of_covariates(fit: AnalysisOfVariance, terms: Sequence[int]) -> None:
    """R's warning that cells are counted by factors alone."""
    if covariates := [fit.terms.term_labels[term] for term in terms if not is_categorical(fit, term)]:
        warn(f"Terms that are not factors have no replications, and are ignored: {', '.join(covariates)}.")


@r_function
def model_tables(x: Any, type: str = "effects", se: bool = False, cterms: Any = None) -> ModelTables:
    """Tables of the "effects" or the "means" of each term of an `aov` fit.

    R: `stats::model.tables`. Not supported: fits with `Error()`.

    >>> r.model_tables(r.aov("weight ~ group", r.data("PlantGrowth")), "means").tables["group"]
    group
     ctrl  trt1  trt2
    5.032 4.661 5.526
    """
    fit, kind = one_aov(x, "model_tables"), match_arg(type, ("effects", "means"), "type")
    terms = sorted(chosen_terms(fit, cterms, "cterms"))
    warn_of_covariates(fit, terms)
    tables: dict[str, Any] = {}
    counts: dict[str, Any] = {}
    if kind == "means" and fit.terms.intercept:
        tables["Grand mean"] = float(fit.solution.effects[0] / fit.solution.factor[0, 0])
    for term in terms:
        label = fit.terms.term_labels[term]
        tables[label], count = term_table(fit, term, kind == "means")
        if is_categorical(fit, term):
            counts[label] = count.max().item() if count.min() == count.max() else count
    if se and any(isinstance(count, Table) for count in counts.values()):
        warn("The design is unbalanced, so its terms have no single standard error.")
    elif se:
        variance = cell_variance(fit) * (2 if kind == "means" else 1)
        return ModelTables(
            kind, tables, counts, {term: math.sqrt(variance / n) for term, n in counts.items()}
        )
    return ModelTables(kind, tables, counts)
