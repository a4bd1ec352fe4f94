"""The model frame: a formula's variables, evaluated on the rows that the model uses."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.arrays import Array, Floats, Ints
from rparity.base.call_site import CallerVariables
from rparity.base.frames import as_frame, row_numbers
from rparity.base.labelled import named_matrix, named_vector
from rparity.base.vectors import Factor, Text, is_missing
from rparity.errors import ArgumentError, FormulaError, InputError, warn
from rparity.formula.deparse import quote_name
from rparity.formula.evaluate import Evaluator
from rparity.formula.formula import as_formula
from rparity.formula.missing import Omitted, action_name
from rparity.formula.operators import take
from rparity.formula.recipes import Read, Recipe, steps
from rparity.formula.rows import check_finite, check_lengths, complete_rows, row_argument, subset_rows
from rparity.formula.scope import Scope
from rparity.formula.strays import check_strays
from rparity.formula.terms import Terms, expand, has_dot
from rparity.formula.values import VALUE_TYPES, Value, as_variable, numbers
from rparity.generics import frozen


@frozen
class Source:
    """What a frame was made from, as it was then. `variables` are the caller's that were read."""

    data: pd.DataFrame | None
    variables: dict[str, Any]
    row_count: int


@frozen
class ModelFrame:
    """A value for each of `terms.variables`, and the recipe that computes it for new rows.

    `positions` are the places of its rows in the source, or `None` if it has them all. `offset` is the
    sum of the `offset()` terms and the argument, whose recipe is `offset_recipe`.
    """

    terms: Terms
    values: tuple[Value, ...]
    recipes: tuple[Recipe, ...]
    labels: "pd.Index[Any]"
    source: Source
    positions: Ints | None = None
    omitted: Omitted | None = None
    weights: Floats | None = None
    offset: Floats | None = None
    offset_recipe: Recipe | None = None
    contrasts: Mapping[int, Any] | None = None

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def response(self) -> Value:
        if not self.terms.response:
            raise FormulaError(f'The formula needs a response on its left, as in "y {self.terms.formula!r}".')
        return self.values[0]

    def numeric_response(self) -> Floats:
        """The response of a model for numbers."""
        response, name = self.response, self.terms.variable_labels[0]
        if isinstance(response, Factor):
            raise InputError(
                f"The response `{name}` must be numeric, but it is {'text' if isinstance(response, Text) else 'a factor'}. "
                f'To model one of its levels, write {name} == "{response.levels[-1]}".'
            )
        return numbers(response)

    def inputs(self) -> dict[str, Value]:
        """The variables that the predictors are computed from (`x` for `poly(x, 2)`), on the frame's rows."""
        reads = (step for at in self.terms.predictors for step in steps(self.recipes[at]))
        return {
            step.name: step.value if self.positions is None else step.value[self.positions]
            for step in reads
            if isinstance(step, Read)
            and isinstance(step.value, VALUE_TYPES)
            and len(step.value) == self.source.row_count
        }

    def by_row(self, values: Array, columns: "pd.Index[Any] | None" = None, fill: float = np.nan) -> Any:
        """A copy of results by row, as a Series or a frame with the rows' labels, padded for `na_exclude`."""
        if self.omitted and self.omitted.is_padded:
            values, labels = self.omitted.pad(values, fill), self.omitted.labels
        else:
            values, labels = values.copy(order="K"), self.labels
        return (
            named_vector(values, labels.view()) if columns is None else named_matrix(values, labels, columns)
        )


def build_frame(
    formula: object,
    data: Any = None,
    variables: Mapping[str, Any] | None = None,
    *,
    subset: Any = None,
    weights: Any = None,
    offset: Any = None,
    na_action: Any = None,
    drop_unused_levels: bool = True,
    finite: bool = True,
) -> ModelFrame:
    """Evaluate a formula on all rows, then apply `subset`, then `na_action`, as R does.

    `variables` replaces the caller's. With `finite`, a row that is left with `Inf` or `NA` is an error.
    """
    if variables is not None and not isinstance(variables, Mapping):
        raise ArgumentError(f"`env` must be a mapping of names to values, not a {type(variables).__name__}.")
    table = None if data is None else as_frame(data).copy(deep=False)
    scope = Scope(table, CallerVariables() if variables is None else variables)
    terms, action = _terms(formula, table), action_name(na_action)
    with np.errstate(all="ignore"):
        evaluator = Evaluator(scope, terms.formula.text)
        evaluated = [evaluator.evaluate(node) for node in terms.variables]
        names, recipes = terms.variable_names, tuple([recipe for _, recipe in evaluated])
        columns = {name: as_variable(value, name) for name, (value, _) in zip(names, evaluated, strict=True)}
        given, offset_recipe = {}, None
        if weights is not None:
            given["weights"], (columns["(weights)"], _) = weights, row_argument(weights, "weights", scope)
        if offset is not None:
            given["offset"], (columns["(offset)"], offset_recipe) = (
                offset,
                row_argument(offset, "offset", scope),
            )
        count = check_lengths(columns, table)
        labels = scope.row_labels(count, **given)
        labels = row_numbers(count) if labels is None else labels
        contrasts = {
            at: value.contrasts for at, (value, _) in enumerate(evaluated) if hasattr(value, "contrasts")
        }
        positions = None if subset is None else subset_rows(subset, scope, labels)
        if positions is not None:
            columns = {name: take(value, positions) for name, value in columns.items()}
            labels = labels[positions]
        suspects = {name: value for name, value in columns.items() if not _is_clean(value)}
    omitted = None
    if suspects:
        _warn_of_new_gaps(evaluated, terms)
        is_complete = complete_rows(suspects, labels, action)
        if not is_complete.all():
            omitted, kept = Omitted(is_complete, labels, action == "exclude"), np.flatnonzero(is_complete)
            columns, labels = {name: value[kept] for name, value in columns.items()}, labels[kept]
            positions = kept if positions is None else positions[kept]
        unused = set(names) - {names[at] for at in (0, *terms.predictors, *terms.offsets) if names}
        if finite:
            check_finite({name: columns[name] for name in suspects if name not in unused}, labels)
    if not len(labels):
        raise InputError("The data have no rows." if subset is None else "`subset` leaves no rows.")

    values = [columns[name] for name in names]
    for at, value in enumerate(values):
        if isinstance(value, Factor):
            if isinstance(value, Text) and (at in terms.predictors or (at == 0 and terms.response)):
                check_strays(value.without_unused_levels(), quote_name(names[at]), labels)
            if drop_unused_levels or isinstance(value, Text):
                values[at] = value.without_unused_levels()
    offsets = [
        columns[name] for name in (*(names[at] for at in terms.offsets), "(offset)") if name in columns
    ]
    return ModelFrame(
        terms,
        tuple(values),
        recipes,
        labels,
        Source(table, scope.used, count),
        positions,
        omitted,
        None if weights is None else _checked_weights(numbers(columns["(weights)"]), labels),
        total_offset(offsets),
        offset_recipe,
        contrasts,
    )


def total_offset(offsets: list[Value]) -> Floats | None:
    """The sum of a model's offsets, if it has any."""
    parts = [numbers(offset).reshape(len(offset)) for offset in offsets]
    return sum(parts[1:], parts[0]) if parts else None


def _terms(formula: object, table: pd.DataFrame | None) -> Terms:
    if isinstance(formula, Terms):
        return formula
    parsed = as_formula(formula)
    terms = expand(parsed, map(str, table.columns.tolist()) if table is not None and has_dot(parsed) else ())
    for message in terms.warnings:
        warn(message)
    return terms


def _is_clean(value: Value) -> bool:
    """Whether one quick pass shows that there is no `NA` and no `Inf`."""
    if isinstance(value, Factor) or (isinstance(value, np.ndarray) and value.dtype.kind != "f"):
        return not is_missing(value).any()
    flat = numbers(value).ravel(order="K")
    return math.isfinite(flat.dot(flat))


def _warn_of_new_gaps(evaluated: list[tuple[Any, Recipe]], terms: Terms) -> None:
    """Warn where a function has made `NaN` of good values, as the log of a negative number does."""
    for (value, recipe), label in zip(evaluated, terms.variable_labels, strict=True):
        if isinstance(value, np.ndarray) and not isinstance(recipe, Read) and "NA" not in label:
            made = is_missing(value).copy()
            for step in steps(recipe):
                if isinstance(step, Read) and len(step.value) == len(made):
                    made &= ~is_missing(step.value) if isinstance(step.value, np.ndarray | Factor) else False
            if made.any():
                warn(f"NaNs produced: `{label}` has no value in {made.sum()} rows, so they count as missing.")


def _checked_weights(weights: Floats, labels: "pd.Index[Any]") -> Floats:
    if weights.min() < 0:
        first = int(np.argmax(weights < 0))
        raise InputError(f"`weights` must not be negative, but row {labels[first]} has {weights[first]:g}.")
    if not weights.any():
        raise InputError("All `weights` are zero, so no row is left to fit. Give some a positive weight.")
    return weights
