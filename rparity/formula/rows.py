"""Which rows a model frame keeps, and the errors for rows that it cannot use."""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.arrays import Bools, Floats, Ints
from rparity.base.pairing import check_same_order
from rparity.base.vectors import Factor, Text
from rparity.errors import ArgumentError, InputError, NotFoundError
from rparity.formula.evaluate import Evaluator
from rparity.formula.operators import positions
from rparity.formula.parse import parse
from rparity.formula.recipes import Fixed, Recipe
from rparity.formula.scope import Scope
from rparity.formula.values import Columns, Value, as_value, as_variable, kind, missing_rows, numbers

NO_WEIGHT = "All `weights` are zero, so no row is left to fit. Give some a positive weight."


def _evaluate(given: Any, name: str, scope: Scope) -> tuple[Value, Recipe]:
    if isinstance(given, str):
        value, recipe = Evaluator(scope, given).evaluate(parse(given))
        return as_variable(value, name), recipe
    value = copy.deepcopy(as_variable(as_value(given, name), name))
    return value, Fixed(value)


def row_argument(given: Any, name: str, scope: Scope) -> tuple[Value, Recipe]:
    """`weights` or `offset`: a number for each row, as values or as an R expression over the data."""
    value, recipe = _evaluate(given, name, scope)
    return row_vector(value, name), recipe


def row_vector(value: Value, name: str) -> Value:
    """The value of `weights` or `offset`, which must be numbers."""
    if isinstance(value, Columns) and value.values.shape[1] == 1:
        value = value.values[:, 0]
    if kind(value) not in ("numeric", "logical"):
        raise ArgumentError(f"`{name}` must be a numeric vector, but it is of the kind {kind(value)}.")
    return value


def subset_rows(subset: Any, scope: Scope, labels: "pd.Index[Any]") -> Ints:
    """The positions that a condition, R's row numbers or row names pick. An `NA` is -1, a missing row."""
    index = _evaluate(subset, "subset", scope)[0]
    if isinstance(index, Text):
        found = pd.Index(labels.astype(str)).get_indexer_for(pd.Index(index.labels()))
        if (found < 0).any():
            raise NotFoundError(
                f"`subset` names rows that are not in the data: {index.labels()[found.argmin()]!r}."
            )
        return np.asarray(found)
    if isinstance(index, Factor):
        raise ArgumentError("`subset` must be a condition or row numbers, not a factor.")
    if isinstance(subset, pd.Series) and kind(index) == "logical":
        check_same_order(labels, subset.index, ("data", "subset"))
    try:
        return positions(index, len(labels))
    except InputError as error:
        raise InputError(f"In `subset`: {error}") from None


def check_lengths(columns: Mapping[str, Value], data: pd.DataFrame | None) -> int:
    """The number of rows, on which all variables must agree."""
    first, count = None, 0 if data is None else len(data.index)
    for name, value in columns.items():
        if first is None:
            first, count = name, len(value)
        elif len(value) != count:
            raise InputError(
                f"The lengths differ: `{first}` has {count} values, but `{name}` has {len(value)}."
            )
    return count


def complete_rows(columns: Mapping[str, Value], labels: "pd.Index[Any]", action: str) -> Bools:
    """The rows that `na_action` keeps."""
    is_complete = np.ones(len(labels), dtype=bool)
    if action == "pass":
        return is_complete
    for name, value in columns.items():
        gaps = missing_rows(value)
        if action == "fail" and gaps.any():
            raise InputError(
                f"`{name}` is missing in row {labels[int(gaps.argmax())]}, and `na_action` is na_fail."
            )
        is_complete &= ~gaps
    return is_complete


def none_complete(count: int, gaps: Mapping[str, int]) -> InputError:
    """The error for rows that all have missing values, given the number in each variable."""
    listed = ", ".join(f"`{name}` in {own}" for name, own in gaps.items() if own)
    return InputError(f"None of the {count} rows is complete. Values are missing from {listed}.")


def check_finite(columns: Mapping[str, Value], labels: "pd.Index[Any]") -> None:
    """Refuse the first value that is infinite or still missing."""
    for name, value in columns.items():
        is_bad = missing_rows(value)
        if not isinstance(value, Factor):
            is_bad = is_bad | np.isinf(numbers(value)).reshape(len(value), -1).any(axis=1)
        if is_bad.any():
            row = int(is_bad.argmax())
            problem = "missing" if missing_rows(value)[row] else "infinite"
            raise InputError(
                f"`{name}` is {problem} in row {labels[row]}. Correct the value, or leave the row out with "
                "`subset`."
            )


def check_not_negative(weights: Floats, labels: "pd.Index[Any]") -> None:
    """Refuse the first negative weight."""
    if weights.min(initial=0) < 0:
        first = int(np.argmax(weights < 0))
        raise InputError(f"`weights` must not be negative, but row {labels[first]} has {weights[first]:g}.")
