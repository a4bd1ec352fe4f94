"""A fitted frame's recipes, followed on new rows."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.base.frames import as_frame
from rparity.base.vectors import Factor, Text, is_missing, to_factor
from rparity.errors import ArgumentError, InputError, NotFoundError, did_you_mean
from rparity.formula.factor_functions import on_levels
from rparity.formula.frame import ModelFrame, total_offset
from rparity.formula.own_functions import OwnFunction
from rparity.formula.recipes import Apply, Read, Recipe, follow
from rparity.formula.row_trial import mixes_rows
from rparity.formula.scope import read_column, whole_matrices
from rparity.formula.values import VALUE_TYPES, Columns, Value, as_value, as_variable, kind, numbers

_NO_VALUE = np.empty(0)
_DESCRIPTIONS = {"factor": "a factor", "date": "a date", "date-time": "a date-time", "matrix": "a matrix"}


def replay(fitted: ModelFrame, newdata: Any, with_response: bool = False) -> ModelFrame:
    """The frame for new rows, with the fit's bases, breaks and levels. Rows with `NA` are kept.

    Only the variables that the model needs are evaluated: the others, the response too, are empty.
    """
    rows, terms = _NewRows(fitted, newdata), fitted.terms
    values: list[Value] = [_NO_VALUE] * len(terms.variables)
    with np.errstate(all="ignore"):
        for at in (*((0,) if with_response else ()), *terms.predictors, *terms.offsets):
            value = rows.compute(fitted.recipes[at], terms.variable_labels[at])
            values[at] = rows.conform(value, fitted.values[at], terms.variable_labels[at])
        offsets = [values[at] for at in terms.offsets]
        if fitted.offset_recipe is not None:
            offsets.append(rows.compute(fitted.offset_recipe, "offset"))
    return ModelFrame(
        terms, tuple(values), fitted.recipes, rows.table.index, fitted.source, offset=total_offset(offsets)
    )


class _NewRows:
    def __init__(self, fitted: ModelFrame, newdata: Any) -> None:
        self.source, self.matrices = fitted.source, whole_matrices(newdata)
        self.table = as_frame(newdata, "newdata")
        self.count, self.has_read = len(self.table.index), False
        self.has_own_functions = OwnFunction in map(type, self.source.variables.values())

    def is_the_fitted_frame(self) -> bool:
        """Whether the new rows are the fitted ones, perhaps with columns added."""
        data, table = self.source.data, self.table
        if data is None or len(data) != len(table) or not data.columns.isin(table.columns).all():
            return False
        return data.equals(table if table.columns.equals(data.columns) else table[data.columns])

    def compute(self, recipe: Recipe, label: str) -> Value:
        self.has_read = False
        value = as_variable(follow(recipe, self.read), label)
        is_own = self.has_read and not (type(recipe) is Apply and recipe.needs_other_rows)
        if is_own and self.has_own_functions:
            is_own = not mixes_rows(recipe, self.source.row_count)
        if len(value) != self.count or not (is_own or self.is_the_fitted_frame()):
            remedy = (
                'Write it as offset="expression"' if label == "offset" else "Make it a column of the data"
            )
            raise InputError(
                f"`{label}` cannot be computed from a row of `newdata`: it depends on the fitted "
                f"rows. {remedy}, and fit again."
            )
        return value

    def read(self, read: Read) -> Any:
        if isinstance(read.value, VALUE_TYPES):
            column = read_column(self.table, read.name)
            value = as_value(self.matrices[read.name]) if read.name in self.matrices else column
            if value is not None:
                self.has_read = True
                return as_fitted(as_variable(value), read)
        varies = read.is_column or len(read.value) == self.source.row_count
        if not varies or self.is_the_fitted_frame():
            return read.value
        if isinstance(read.value, pd.DataFrame):
            raise InputError(
                f"The formula takes its variables from `{read.name}` itself, as in {read.name}$x, so "
                f"`newdata` cannot replace them. Write bare column names, and fit with data={read.name}."
            )
        hint = did_you_mean(read.name, self.table.columns)
        raise NotFoundError(f"`newdata` needs a column `{read.name}`.{hint}")

    def conform(self, value: Value, fitted: Value, label: str) -> Value:
        """A variable on the fit's levels, or with the fit's number of columns."""
        if isinstance(fitted, Factor) and not isinstance(value, Columns):
            factor = to_factor(value)
            known = factor.with_levels(fitted.levels)
            if known is not factor and (is_new := (known.codes < 0) & (factor.codes >= 0)).any():
                row = int(is_new.argmax())
                level = factor.levels[factor.codes[row]]
                raise InputError(
                    f"`{label}` has the level {level!r} in row {self.table.index[row]} of `newdata`, which "
                    f"the fit has not seen.{did_you_mean(level, fitted.levels)}"
                )
            return known
        if isinstance(fitted, Columns) and numbers(value).shape[1:] != fitted.values.shape[1:]:
            raise InputError(
                f"`{label}` had {fitted.values.shape[1]} columns in the fit, but not in `newdata`."
            )
        return value


def as_fitted(value: Value, read: Read, places: tuple[str, str] = ("the fit", "`newdata`")) -> Value:
    """A new column as the kind that it was in the fit."""
    fitted = read.value
    if type(value) is type(fitted) is np.ndarray and value.dtype is fitted.dtype:
        return value
    was, now = kind(fitted), kind(value)
    if was == now == "numeric" or (read.as_labels and was != "factor" and isinstance(value, Factor)):
        return value
    if was == "factor" and now != "matrix":
        return on_levels(value, fitted.levels, fitted.ordered)
    if was == now or (was == "matrix" and now == "numeric" and fitted.values.shape[1] == 1):
        return Columns(numbers(value)[:, None]) if was != now else value
    if isinstance(value, Factor) and was == "text":
        return Text(value.codes, value.levels)
    if isinstance(value, np.ndarray) and {was, now} == {"date", "date-time"}:
        return value.astype(fitted.dtype)
    if not isinstance(value, Columns) and is_missing(value).all():
        return on_levels(value, (), False) if was == "text" else np.full(len(value), np.nan)
    raise ArgumentError(
        f"`{read.name}` was {_DESCRIPTIONS.get(was, was)} in {places[0]}, but in {places[1]} it is "
        f"{_DESCRIPTIONS.get(now, now)}. Convert it first."
    )
