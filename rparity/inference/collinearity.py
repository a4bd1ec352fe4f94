"""How far a design's columns determine each other: nearly (`vif`) or exactly (`alias`)."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import match_arg, r_function
from rparity.arrays import Floats
from rparity.base.labelled import frame_of, name_index, named_matrix, named_vector
from rparity.errors import InputError, warn
from rparity.formula.formula import Formula
from rparity.generics import Result, frozen
from rparity.inference.likelihood import one_fit
from rparity.inference.linear_arguments import fit_or_formula
from rparity.models.fit import LinearFit
from rparity.models.glm import GeneralizedLinearModel
from rparity.numerics.least_squares import select

_GVIF_COLUMNS = ("GVIF", "Df", "GVIF^(1/(2*Df))")


@r_function
def vif(mod: Any, type: str = "terms") -> Any:
    """Variance inflation factors; if a term has several columns, a table of the generalized ones.

    R: `car::vif`. With `type="predictor"`, each predictor is taken together with those it interacts with.

    >>> r.vif(r.lm("mpg ~ wt + hp + qsec", r.data("mtcars"))).round(2).to_dict()
    {'wt': 2.53, 'hp': 4.92, 'qsec': 2.87}
    """
    fit, by_predictor = one_fit(mod, "vif"), match_arg(type, ("terms", "predictor"), "type") == "predictor"
    terms, columns = fit.terms, fit.design.shape[1]
    if fit.rank < columns:
        aliased = ", ".join(fit.coefficients.index[fit.coefficients.isna()])
        raise InputError(f"The other columns determine {aliased}, so the inflation is infinite. See alias().")
    if len(terms.terms) < 2:
        raise InputError("vif() needs a model with at least 2 terms.")
    if not terms.intercept:
        warn("The model has no intercept, so its inflation factors may not be sensible.")
    if any(len(term) > 1 for term in terms.terms):
        if by_predictor and fit.frame.weights is None and not isinstance(fit, GeneralizedLinearModel):
            return _by_predictor(fit)
        warn('Interactions inflate their own main effects. For an unweighted lm, use type="predictor".')
    labels = name_index(terms.term_labels)
    if columns - terms.intercept == len(labels):
        first = int(terms.intercept)
        lengths = np.hypot.reduce(fit.solution.factor[first:, first:], axis=0)
        return named_vector(np.square(lengths * fit.solution.unscaled_errors[first:]), labels)
    table = np.array([_inflation(fit, [term]) for term in range(len(labels))])
    return named_matrix(table, labels, name_index(_GVIF_COLUMNS))


def _inflation(fit: LinearFit, terms: Sequence[int]) -> tuple[float, int, float]:
    """Fox and Monette's (1992) factor for some terms together, their df, and the factor for one dimension."""
    solution = fit.solution
    columns = [at for at, term in enumerate(fit.design.spec.assign) if term - 1 in terms]
    centred, directions = solution.factor[int(fit.terms.intercept) :, columns], solution.inverse[columns]
    logarithm = np.linalg.slogdet((centred.T @ centred) @ (directions @ directions.T))[1]
    return math.exp(logarithm), len(columns), math.exp(logarithm / (2 * len(columns)))


def _by_predictor(fit: LinearFit) -> pd.DataFrame:
    terms, names, predictors = fit.terms.terms, fit.terms.variable_labels, fit.terms.predictors
    rows, partners, others = [], [], []
    for own in predictors:
        related = list(dict.fromkeys(at for term in terms if own in term for at in term))
        rows.append(_inflation(fit, [at for at, term in enumerate(terms) if set(term) <= set(related)]))
        partners.append(", ".join(names[at] for at in related if at != own) or "--  ")
        others.append(", ".join(names[at] for at in predictors if at not in related) or "--  ")
    return frame_of(
        [*_GVIF_COLUMNS, "Interacts With", "Other Predictors"],
        [*np.array(rows).T, name_index(partners).array.copy(), name_index(others).array.copy()],
        name_index([names[at] for at in predictors]),
    )


@frozen
class Aliases(Result):
    """`Complete` writes each aliased column in terms of the others. `Partial` correlates the estimates."""

    Model: Formula
    kept: tuple[str, ...]
    aliased: tuple[str, ...]
    combinations: Floats | None
    correlations: Floats | None

    @property
    def Complete(self) -> pd.DataFrame | None:
        return self._labelled(self.combinations, self.aliased)

    @property
    def Partial(self) -> pd.DataFrame | None:
        return self._labelled(self.correlations, self.kept)

    def _labelled(self, values: Floats | None, rows: Sequence[str]) -> pd.DataFrame | None:
        return (
            None if values is None else named_matrix(values.copy(), name_index(rows), name_index(self.kept))
        )


@r_function
def alias(object: Any, data: Any = None, *, complete: bool = True, partial: bool = False) -> Aliases:
    """The columns of a fit, or of a formula, that are exact combinations of the others.

    R: `stats::alias`. Not supported: `partial.pattern`.

    >>> r.alias("mpg ~ wt + I(wt / 2 + 1)", r.data("mtcars")).Complete.round(9).to_numpy()
    array([[1. , 0.5]])
    """
    fit = fit_or_formula(object, data, "alias")
    solution, names, kept = fit.solution, fit.design.spec.names, fit.solution.kept.tolist()
    aliased = sorted(set(range(len(names))) - set(kept))
    combinations: Any = None
    correlations = None
    if complete and aliased and kept:
        triangle = select(solution.triangle, [*kept, *aliased])[: fit.rank, :-1]
        combinations = np.linalg.solve(triangle[:, : fit.rank], triangle[:, fit.rank :]).T
        # A part that is mere rounding error, next to the column that it helps to make up, is zero.
        lengths = np.hypot.reduce(solution.triangle, axis=0)
        combinations[np.abs(combinations) * lengths[kept] < 1e-10 * lengths[aliased, None]] = 0.0
    if partial:
        directions = solution.inverse / solution.unscaled_errors[:, None]
        correlations = np.triu(directions @ directions.T, 1)
        correlations[np.abs(correlations) < 1e-6] = 0.0
    return Aliases(
        fit.formula, tuple(fit.kept_names), tuple(names[at] for at in aliased), combinations, correlations
    )
