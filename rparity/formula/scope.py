"""Where the names in a formula are looked up: in the data, then among the caller's variables."""

import copy
from collections.abc import Iterator, KeysView, Mapping, ValuesView
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from rparity.arrays import Array
from rparity.base.call_site import CallerVariables
from rparity.base.frames import as_frame, is_partitioned, is_table
from rparity.base.labelled import shallow_copy
from rparity.base.pairing import check_same_order
from rparity.base.vectors import Vector, as_vector
from rparity.errors import ArgumentError, InputError, NotFoundError
from rparity.formula.values import as_value

ABSENT = object()
_IMMUTABLE = (int, float, str, type(None))
_MAPPINGS = (CallerVariables, Mapping)  # The first is quicker to check.
_PANDAS = (pd.DataFrame, pd.Series)


def snapshot(value: Any) -> Any:
    """A value that the caller's later edits cannot reach. pandas copies its data only when they do edit."""
    if isinstance(value, _IMMUTABLE):
        return value
    if isinstance(value, _PANDAS):
        return shallow_copy(value) if isinstance(value, pd.DataFrame) else value.copy(deep=False)
    if isinstance(value, dict):
        return {key: snapshot(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | pd.api.extensions.ExtensionArray):
        return value.copy()
    if isinstance(value, list):
        return [snapshot(item) for item in value] if value and not np.isscalar(value[0]) else value.copy()
    if isinstance(value, Iterator | KeysView | ValuesView):
        return list(value)
    if is_table(value) and not is_partitioned(value):
        return as_frame(value)
    return copy.copy(value) if hasattr(value, "__setitem__") else value


def read_column(data: pd.DataFrame, name: str) -> Vector | None:
    """The column of this name, if there is one. It shares the frame's memory."""
    columns = data.columns
    if name not in columns:
        # A frame made from a matrix has numbers for names.
        is_text = isinstance(columns.dtype, pd.StringDtype)
        places = [] if is_text else [at for at, key in enumerate(columns) if str(key) == name]
        return as_vector(data.iloc[:, places[0]], name) if places else None
    place = columns.get_loc(name)
    if not isinstance(place, int):
        raise InputError(f"Several columns of the data are named `{name}`. Rename all but one of them.")
    # `data[name]` builds a Series, which costs a tenth of a small fit.
    return as_vector(data._get_column_array(place), name)  # type: ignore[operator]


def narrow_column(data: pd.DataFrame, name: str) -> Array | None:
    """A column as it is stored, if it has numbers of under 8 bytes and needs no mask."""
    if name not in data.columns or not isinstance(column := data[name], pd.Series):
        return None
    stored = getattr(column.dtype, "numpy_dtype", column.dtype)
    if not isinstance(stored, np.dtype) or stored.kind not in "iuf" or stored.itemsize >= 8:
        return None
    return None if stored is not column.dtype and column.hasnans else column.to_numpy(dtype=stored)


def whole_matrices(data: Any) -> dict[str, Any]:
    """The matrices in a dict. As in R's list, each is one variable, though a frame splits it into columns."""
    return (
        {name: value for name, value in data.items() if getattr(value, "ndim", 1) == 2}
        if type(data) is dict
        else {}
    )


class Scope:
    """The data, and the caller's variables.

    `kept` is a snapshot of the data, and `used` collects one of each variable that is read.
    """

    def __init__(self, data: Any, variables: Mapping[str, Any] | None) -> None:
        if variables is not None and not isinstance(variables, _MAPPINGS):
            raise ArgumentError(
                f"`env` must be a mapping of names to values, not a {type(variables).__name__}."
            )
        self.data = None if data is None else as_frame(data)
        self.kept = None if self.data is None else shallow_copy(self.data)
        self.variables = CallerVariables() if variables is None else variables
        self.matrices = whole_matrices(data)
        self.used: dict[str, Any] = {}

    def column(self, name: str) -> Any:
        """The data's variable of this name, or `None`."""
        if name in self.matrices:
            return as_value(self.used.setdefault(name, snapshot(self.matrices[name])), name)
        return None if self.data is None else read_column(self.data, name)

    def variable(self, name: str) -> Any:
        """The caller's value of this name, or `ABSENT`. Functions and modules are not values."""
        if name not in self.used:
            value = self.variables.get(name, ABSENT)
            if value is ABSENT and name in getattr(self.variables, "out_of_reach", ()):
                raise NotFoundError(
                    f"`{name}` belongs to an enclosing function that has returned or runs in another thread, "
                    f'so Python has not kept it for the formula. Pass env={{"{name}": {name}}}.'
                )
            if value is ABSENT or callable(value) or isinstance(value, ModuleType):
                return ABSENT
            self.used[name] = snapshot(value)
        return self.used[name]

    def names(self) -> list[str]:
        """What a misspelt name may have meant."""
        own = [name for name, value in self.variables.items() if hasattr(value, "__len__")]
        return own + ([] if self.data is None else list(map(str, self.data.columns)))

    def row_labels(self, count: int, **extras: Any) -> "pd.Index[Any] | None":
        """The labels of `count` rows: the data's, or else those of a Series or frame that was read."""
        first, labels = "", None
        for name, value in (("data", self.kept), *self.used.items(), *extras.items()):
            if isinstance(value, _PANDAS) and len(index := value.index) == count:
                if labels is None:
                    first, labels = name, index if name not in extras else index.view()
                else:
                    check_same_order(labels, index, (first, name))
        # An empty name marks the rows of a matrix, which print as numbers.
        return labels.rename(None) if labels is not None and labels.name == "" else labels
