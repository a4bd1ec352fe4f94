"""What an R expression can evaluate to, and the table of the functions that it can call."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from rparity.arrays import Array, Bools, Floats
from rparity.base.frames import as_frame, as_matrix, is_table
from rparity.base.vectors import Factor, Text, Vector, as_floats, as_vector, is_missing, kind_of
from rparity.errors import ArgumentError
from rparity.generics import frozen

_FLOAT = np.dtype(np.float64)
Function = TypeVar("Function", bound=Callable[..., Any])


@frozen
class Columns:
    """A matrix: a variable with several columns. A column without a name has the name ""."""

    values: Floats
    names: tuple[str, ...] | None = None

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Array | slice) -> "Columns":
        return Columns(self.values[rows], self.names)


Value: TypeAlias = Vector | Columns
"""A variable of a model. On the way to one there may also be a frame, a dict (R's list) or `None`."""
VALUE_TYPES = (np.ndarray, Factor, Columns)


class Learned(NamedTuple):
    """What a function such as `poly` returns when it has learned from the data.

    `replay` gives the same function of new rows. It is called with the new values of `inputs`, which are
    some of the arguments that the function was given. It must pickle.
    """

    value: Value
    replay: Callable[..., Value]
    inputs: tuple[Value, ...]


class FormulaFunction(NamedTuple):
    """A function that a formula can call.

    `rows` says what its result depends on: "own" row only, "summary" of all rows (kept for prediction), or
    "others" (it cannot be computed for new rows). One that is `labelled` gets its arguments' names first.
    One that `reads_labels` treats the number 4 and the text "4" alike. One that `keeps_table` looks its first
    argument up in the others, which new rows do not replace.
    """

    function: Callable[..., Any]
    rows: str = "own"
    labelled: bool = False
    reads_labels: bool = False
    keeps_table: bool = False


FUNCTIONS: dict[str, FormulaFunction] = {}


def formula_function(*names: str, **traits: Any) -> Callable[[Function], Function]:
    """Let formulas call the decorated function by these names. Its arguments are `Value`s."""

    def register(function: Function) -> Function:
        FUNCTIONS.update(dict.fromkeys(names, FormulaFunction(function, **traits)))
        return function

    return register


def as_value(thing: Any, name: str = "x") -> Any:
    """A Python object as the evaluator holds it."""
    if type(thing) is int or type(thing) is float:
        return np.array([thing]) if abs(thing) < 2**53 else np.array([thing], dtype=np.float64)
    if thing is None or isinstance(thing, Columns | Mapping):
        return thing
    if is_table(thing):
        return as_frame(thing, name)
    vector = as_vector(thing, name)
    if isinstance(vector, Factor) or vector.ndim == 1:
        return vector
    return Columns(as_matrix(vector, name).values)


def as_variable(value: Any, name: str = "x") -> Value:
    """A value that can be a variable of a model: a frame of numbers stands for a matrix."""
    if isinstance(value, VALUE_TYPES):
        return value
    if not isinstance(value, pd.DataFrame):
        raise ArgumentError(f"`{name}` is {'NULL' if value is None else 'a list'}, not a vector or a matrix.")
    names = None if value.columns.name == "" else tuple(map(str, value.columns))
    return Columns(as_matrix(value, name).values, names)


def kind(value: Any) -> str:
    """The kind of a vector, or "matrix", or "table" for anything else."""
    if isinstance(value, np.ndarray | Factor):
        return kind_of(value)
    return "matrix" if isinstance(value, Columns) else "table"


def numbers(value: Any) -> Floats:
    """The numbers of a vector or a matrix."""
    if type(value) is np.ndarray and value.dtype is _FLOAT:
        return value
    if type(value) is Columns:
        return value.values
    if isinstance(value, Factor):
        found = "text" if isinstance(value, Text) else "a factor"
        raise ArgumentError(f"Numbers are needed here, not {found}.")
    variable = as_variable(value)
    if kind(variable) == "date-time":  # `as_floats` would count days, if these rows all fall on midnight.
        return np.asarray((variable - np.datetime64(0, "s")) / np.timedelta64(1, "s"))  # type: ignore[operator]
    return variable.values if isinstance(variable, Columns) else as_floats(variable)


def vector(value: Any) -> Vector:
    """A vector, or a matrix's columns one after another."""
    variable = as_variable(value)
    return variable.values.ravel(order="F") if isinstance(variable, Columns) else variable


def shaped_like(result: Array, *operands: Any) -> Value:
    """An elementwise result, which keeps the column names of a matrix among its operands."""
    if result.ndim == 1:
        return result
    named = (as_variable(item) for item in operands if isinstance(item, Columns | pd.DataFrame))
    names = next((item.names for item in named if isinstance(item, Columns) and item.names), None)
    return Columns(as_floats(result), names)


def plain(value: Any) -> Any:
    """An argument as Python code would pass it: a single value is a scalar, and text is a list."""
    if isinstance(value, Factor) and (isinstance(value, Text) or len(value) == 1):
        labels = value.labels().tolist()
        return labels[0] if len(labels) == 1 else labels
    if isinstance(value, np.ndarray) and len(value) == 1 and value.dtype.kind != "M":
        return value.item() if type(value) is np.ndarray or not np.ma.is_masked(value) else np.nan
    return value.values if isinstance(value, Columns) else value


def missing_rows(value: Value) -> Bools:
    """The rows that hold an `NA`."""
    if isinstance(value, Columns):
        return np.asarray(np.isnan(value.values).any(axis=1))
    return is_missing(value)
