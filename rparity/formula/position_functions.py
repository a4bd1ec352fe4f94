"""R's functions that pick or order rows, as `subset=` often calls them."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rparity.arrays import Bools, Floats, Ints
from rparity.base.vectors import Factor, as_vector, is_missing, to_factor, to_labels
from rparity.errors import ArgumentError, InputError
from rparity.formula.operators import level_numbers
from rparity.formula.values import Value, formula_function, numbers, plain, vector


@formula_function("which", rows="others")
def _which(x: Any) -> Value:
    return np.flatnonzero(numbers(x) > 0) + 1


def _place_of(extreme: Callable[..., Any], x: Any) -> Value:
    return np.array([extreme(numbers(vector(x))) + 1])


formula_function("which.max", rows="summary")(functools.partial(_place_of, np.nanargmax))
formula_function("which.min", rows="summary")(functools.partial(_place_of, np.nanargmin))


@formula_function("order", rows="others")
def _order(*x: Any, decreasing: Any = False) -> Ints:
    keys = [level_numbers(to_factor(key)) if isinstance(key, Factor) else numbers(vector(key)) for key in x]
    return np.lexsort([-key if plain(decreasing) else key for key in reversed(keys)]) + 1


@formula_function("sort", rows="others")
def _sort(x: Any, decreasing: Any = False) -> Value:
    present = vector(x)[~is_missing(vector(x))]
    return present[_order(present, decreasing=decreasing) - 1]


@formula_function("unique", rows="summary")
def _unique(x: Any) -> Value:
    return vector(x)[~_duplicated(vector(x))]


@formula_function("match", keeps_table=True)
def _match(x: Any, table: Any) -> Floats:
    is_text = isinstance(x, Factor) or isinstance(table, Factor)
    sought, known = ((to_labels if is_text else numbers)(vector(part)) for part in (x, table))
    firsts = np.flatnonzero(~_duplicated(vector(table)))
    return np.append(firsts + 1.0, np.nan)[pd.Index(known[firsts]).get_indexer(pd.Index(sought))]


@formula_function("setdiff", rows="summary")
def _setdiff(x: Any, y: Any) -> Value:
    return _unique(vector(x)[np.isnan(_match(x, y))])


@formula_function("duplicated", rows="others")
def _duplicated(x: Any) -> Bools:
    if isinstance(x, pd.DataFrame):
        return x.duplicated().to_numpy()
    return pd.DataFrame(x.codes if isinstance(x, Factor) else numbers(x)).duplicated().to_numpy()


@formula_function("rownames", "row.names", rows="others")
def _row_names(x: Any) -> Value:
    if not isinstance(x, pd.DataFrame):
        raise ArgumentError("In a formula, only a frame has row names.")
    return as_vector(pd.array(list(map(str, x.index)), dtype="str"))


@formula_function("findInterval", keeps_table=True)
def _find_interval(x: Any, vec: Any) -> Value:
    values, edges = numbers(vector(x)), numbers(vec)
    if np.isnan(edges).any() or (np.diff(edges) < 0).any():
        raise InputError("findInterval() needs rising breaks, none of them missing.")
    return np.where(np.isnan(values), np.nan, np.searchsorted(edges, values, side="right"))
