"""Elementwise functions with R's recycling: numbers give a number, and labels and shapes are kept."""

import os
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rparity.arrays import Floats
from rparity.base.pairing import check_same_order
from rparity.base.vectors import as_floats
from rparity.distributions.piecewise import Real, subset

Numbers: TypeAlias = ArrayLike | None
# A float if all the arguments are single numbers; else an array, a Series or a frame, like the longest.
Values: TypeAlias = Any

_NUMBER_TYPES = frozenset({float, int, np.float64, np.int64})
_BLOCK = 2**15


def recycled(vector: Floats, count: int) -> Real:
    """A vector as one number, or else at the length `count`."""
    flat = vector.ravel(order="F")
    if flat.size == 1:
        return flat[0]
    return flat if flat.size == count else np.tile(flat, -(-count // flat.size))[:count]


def elementwise(formula: Callable[..., Real], names: Sequence[str], given: Sequence[Any]) -> Values:
    """Apply a formula to the arguments. It gets the first of them as a vector, if any is one."""
    if _NUMBER_TYPES.issuperset(map(type, given[1:])):
        x = given[0]
        if type(x) in _NUMBER_TYPES:
            return float(formula(*map(np.float64, given)))
        if type(x) is np.ndarray and x.ndim == 1 and 0 < len(x) <= _BLOCK:
            values = formula(as_floats(x, names[0]), *map(np.float64, given[1:]))
            return values if type(values) is np.ndarray else np.full(len(x), values)
    vectors = [as_reals(value, name) for value, name in zip(given, names, strict=True)]
    sizes = [vector.size for vector in vectors]
    count = max(sizes)
    if 0 in sizes:
        return _dressed(np.empty(0), given, vectors, names)
    first, *rest = [recycled(vector, count) if vector.ndim else vector for vector in vectors]
    first = first if first.ndim else np.full(count, first)
    values = formula(first, *rest) if count <= _BLOCK else _in_blocks(formula, count, [first, *rest])
    return _dressed(values if np.ndim(values) else np.full(count, values), given, vectors, names)


def as_reals(value: Any, name: str) -> Real:
    return np.float64(value) if type(value) in _NUMBER_TYPES else as_floats(value, name)


def _in_blocks(formula: Callable[..., Real], count: int, arguments: list[Real]) -> Floats:
    """Blocks stay in the processor's cache, and SciPy's functions let threads run side by side."""
    from concurrent.futures import ThreadPoolExecutor

    values = np.empty(count)

    def fill(start: int) -> None:
        block = slice(start, start + _BLOCK)
        values[block] = formula(*subset(arguments, block))

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        list(pool.map(fill, range(0, count, _BLOCK)))
    return values


def _dressed(values: Floats, given: Sequence[Any], vectors: list[Real], names: Sequence[str]) -> Values:
    """The values with the labels of the first argument that has their length, or else with its shape."""
    whole = [place for place, vector in enumerate(vectors) if vector.size == values.size and vector.ndim]
    labelled = [place for place in whole if isinstance(given[place], pd.Series | pd.DataFrame)]
    if not labelled:
        if values.size == 1 and not any(np.ndim(value) for value in given):
            return float(values[0])
        return values.reshape(vectors[whole[0]].shape, order="F")
    model = given[labelled[0]]
    for place in labelled[1:]:
        check_same_order(model.index, given[place].index, (names[labelled[0]], names[place]))
    if isinstance(model, pd.Series):
        return pd.Series(values, index=model.index, name=model.name, copy=False)
    return pd.DataFrame(values.reshape(model.shape, order="F"), index=model.index, columns=model.columns)
