"""The model frame: a formula's variables, evaluated on the rows that the model uses."""

import dataclasses
import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.arrays import Array, Floats, Ints
from rparity.base.frames import row_numbers
from rparity.base.labelled import named_matrix, named_vector
from rparity.base.vectors import Factor, Text, as_vector, is_missing
from rparity.errors import FormulaError, InputError, warn
from rparity.formula.evaluate import Evaluator
from rparity.formula.factor_functions import CodedFactor
from rparity.formula.formula import as_formula
from rparity.formula.missing import Omitted, action_name
from rparity.formula.operators import take
from rparity.formula.recipes import Read, Recipe, steps
from rparity.formula.rows import (
    NO_WEIGHT,
    check_finite,
    check_lengths,
    check_not_negative,
    complete_rows,
    none_complete,
    row_argument,
    subset_rows,
)
from rparity.formula.scope import Scope, narrow_column
from rparity.formula.slips import CHECK_LABELS, mistyped_label
from rparity.formula.strays import check_strays
from rparity.formula.syntax import Name
from rparity.formula.terms import Terms, expand, has_dot
from rparity.formula.values import VALUE_TYPES, Columns, Value, as_variable, kind, missing_rows, numbers
from rparity.generics import frozen

_sum = np.add.reduce
# From here on, widening whole columns to 8 bytes costs memory that matters.
FEWEST_NARROW_ROWS = 100_000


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
            found = "text" if isinstance(response, Text) else "a factor"
            raise InputError(
                f"The response `{name}` must be numeric, but it is {found}. To model one of its levels, "
                f'write {name} == "{response.levels[-1]}".'
            )
        return numbers(response)

    def inputs(self) -> dict[str, Value]:
        """The variables that the predictors are computed from (`x` for `poly(x, 2)`), on the frame's rows."""
        reads = (step for at in self.terms.predictors for step in steps(self.recipes[at]))
        read = {
            step.name: step.value if self.positions is None else step.value[self.positions]
            for step in reads
            if isinstance(step, Read)
            and isinstance(step.value, VALUE_TYPES)
            and len(step.value) == self.source.row_count
        }
        return {name: as_vector(own) if kind(own) == "numeric" else own for name, own in read.items()}

    def columns(self, keep: Callable[[Value], bool], used_only: bool = False) -> dict[str, Value]:
        """By name, those of the variables, the weights and the offset that pass a test.

        `used_only` leaves out a variable that the formula names only to remove it.
        """
        terms = self.terms
        named = {
            name: value for name, value in zip(terms.variable_names, self.values, strict=True) if keep(value)
        }
        if used_only:
            used = {
                terms.variable_names[at] for at in (*range(terms.response), *terms.predictors, *terms.offsets)
            }
            named = {name: value for name, value in named.items() if name in used}
        if self.weights is not None and keep(self.weights):
            named["(weights)"] = self.weights
        if self.offset is not None and keep(self.offset):
            named["(offset)"] = self.offset
        return named

    def gap_counts(self) -> dict[str, int]:
        """The number of rows in which each variable is missing."""
        return {name: int(missing_rows(own).sum()) for name, own in self.columns(keep=_is_suspect).items()}

    def take(self, rows: Ints) -> "ModelFrame":
        """These rows, counted from 0, with the bases and levels as they are. -1 gives a missing row."""
        places = rows if self.positions is None else self.positions[rows]
        return dataclasses.replace(
            self,
            values=tuple(take(value, rows) if len(value) else value for value in self.values),
            labels=self.labels[rows],
            positions=places,
            omitted=None,
            weights=None if self.weights is None else numbers(take(self.weights, rows)),
            offset=None if self.offset is None else numbers(take(self.offset, rows)),
        )

    def complete(self, columns: Mapping[str, Value], action: str) -> "ModelFrame":
        """The rows that `na_action` keeps, given the columns that may have missing values."""
        is_complete = complete_rows(columns, self.labels, action)
        if is_complete.all():
            return self
        omitted = Omitted(is_complete, self.labels, is_padded=action == "exclude")
        return dataclasses.replace(self.take(np.flatnonzero(is_complete)), omitted=omitted)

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
    keep_narrow: bool = False,
) -> ModelFrame:
    """Evaluate a formula on all rows, then apply `subset`, then `na_action`, as R does.

    `variables` replaces the caller's. `finite` is for a fit: it refuses `Inf`, an `NA` that is left, and
    numbers that strays have turned into text. `keep_narrow` leaves long predictors of `float32` or `int32`
    as they are stored, for a design, which widens them a block at a time.
    """
    action = action_name(na_action)
    with np.errstate(all="ignore"):
        scope = Scope(data, variables)
        frame = _evaluate(model_terms(formula, scope.data), scope, weights, offset, keep_narrow)
        everything = selected = frame
        if subset is not None:
            selected = frame.take(subset_rows(subset, scope, frame.labels))
        frame = usable_rows(selected, action, finite)
        if frame is not selected:
            warn_of_new_gaps(new_gaps(everything))
    if not len(frame.labels):
        if frame.omitted:
            raise none_complete(len(selected), selected.gap_counts())
        raise InputError("The data have no rows." if subset is None else "`subset` leaves no rows.")
    if frame.weights is not None:
        check_not_negative(frame.weights, frame.labels)
        if not frame.weights.any():
            raise InputError(NO_WEIGHT)
    for value in frame.values:
        if isinstance(value, Factor):
            return _with_final_levels(frame, drop_unused_levels, finite)
    return frame


def usable_rows(frame: ModelFrame, action: str, finite: bool = True) -> ModelFrame:
    """The rows that `na_action` keeps, which may be none. NumPy's warnings must be off."""
    extras = [column for column in (frame.weights, frame.offset) if column is not None]
    if any(map(_is_suspect, (*frame.values, *extras))):
        frame = frame.complete(frame.columns(keep=_is_suspect), action)
        if finite:
            check_finite(frame.columns(keep=_is_suspect, used_only=True), frame.labels)
    return frame


def _evaluate(terms: Terms, scope: Scope, weights: Any, offset: Any, keep_narrow: bool = False) -> ModelFrame:
    """The frame of all rows."""
    evaluator, columns, recipes, contrasts = Evaluator(scope, terms.formula.text), {}, list[Recipe](), {}
    is_long = keep_narrow and scope.data is not None and len(scope.data.index) >= FEWEST_NARROW_ROWS
    narrow = _narrow_predictors(terms, scope) if is_long else {}
    for node, name in zip(terms.variables, terms.variable_names, strict=True):
        value, recipe = narrow[name] if name in narrow else evaluator.evaluate(node)
        if type(value) is CodedFactor and value.contrasts is not None:
            contrasts[len(recipes)] = value.contrasts
        columns[name] = as_variable(value, name)
        recipes.append(recipe)
    values, given, offset_recipe = tuple(columns.values()), {}, None
    offsets = [values[at] for at in terms.offsets]
    if weights is not None:
        given["weights"] = weights
        columns["(weights)"] = weights = numbers(row_argument(weights, "weights", scope)[0])
    if offset is not None:
        given["offset"] = offset
        columns["(offset)"], offset_recipe = row_argument(offset, "offset", scope)
        offsets.append(columns["(offset)"])
    count = check_lengths(columns, scope.data)
    labels = scope.row_labels(count, **given)
    return ModelFrame(
        terms,
        values,
        tuple(recipes),
        row_numbers(count) if labels is None else labels,
        Source(scope.kept, scope.used, count),
        weights=weights,
        offset=total_offset(offsets) if offsets else None,
        offset_recipe=offset_recipe,
        contrasts=contrasts,
    )


def _narrow_predictors(terms: Terms, scope: Scope) -> dict[str, tuple[Any, Recipe]]:
    assert scope.data is not None
    return {
        terms.variable_names[at]: (column, Read(node.text, column, is_column=True))
        for at in terms.predictors
        if at >= terms.response
        and type(node := terms.variables[at]) is Name
        and node.text not in scope.matrices
        and (column := narrow_column(scope.data, node.text)) is not None
    }


def _with_final_levels(frame: ModelFrame, drop_unused: bool, refuse_strays: bool) -> ModelFrame:
    terms, values = frame.terms, list(frame.values)
    for at, value in enumerate(values):
        if isinstance(value, Text) or (drop_unused and isinstance(value, Factor)):
            values[at] = value = value.without_unused_levels()
        is_used = at in terms.predictors or (at == 0 and terms.response)
        if refuse_strays and is_used and isinstance(value, Text) and isinstance(frame.recipes[at], Read):
            check_strays(value, terms.variable_labels[at], frame.labels)
            is_suspect = frame.source.data is not None and CHECK_LABELS in frame.source.data.attrs
            if is_suspect and (slip := mistyped_label(value, terms.variable_names[at], frame.labels)):
                raise InputError(slip)
    is_same = all(map(operator.is_, values, frame.values))
    return frame if is_same else dataclasses.replace(frame, values=tuple(values))


def total_offset(offsets: list[Value]) -> Floats | None:
    """The sum of a model's offsets, if it has any."""
    parts = [numbers(offset).reshape(len(offset)) for offset in offsets]
    return sum(parts[1:], parts[0]) if parts else None


def model_terms(formula: object, table: pd.DataFrame | None) -> Terms:
    """The terms of a formula, in which `.` stands for the table's columns."""
    if isinstance(formula, Terms):
        return formula
    parsed = as_formula(formula)
    terms = expand(parsed, map(str, table.columns.tolist()) if table is not None and has_dot(parsed) else ())
    for message in terms.warnings:
        warn(message)
    return terms


def _is_suspect(value: Value) -> bool:
    """Whether one quick pass finds a sign of `NA` or `Inf`."""
    array = value.values if isinstance(value, Columns) else value
    if isinstance(array, Factor) or array.dtype.kind != "f":
        return bool(is_missing(array).any())
    # A dot product is the quickest, until it is long enough to wake BLAS's threads.
    return not math.isfinite(
        array.dot(array) if array.ndim == 1 and len(array) < 10_000 else _sum(array, None)
    )


def new_gaps(frame: ModelFrame) -> dict[str, int]:
    """How many good values each variable's function has made `NaN`, as the log of a negative number does."""
    counts = {}
    for value, recipe, label in zip(frame.values, frame.recipes, frame.terms.variable_labels, strict=True):
        if isinstance(value, np.ndarray) and not isinstance(recipe, Read) and "NA" not in label:
            made = is_missing(value).copy()
            for step in steps(recipe):
                if isinstance(step, Read) and len(step.value) == len(made):
                    made &= ~missing_rows(step.value) if isinstance(step.value, VALUE_TYPES) else False
            counts[label] = int(made.sum())
    return counts


def warn_of_new_gaps(counts: Mapping[str, int]) -> None:
    for label, count in counts.items():
        if count:
            warn(f"NaNs produced: `{label}` has no value in {count} rows, so they count as missing.")
