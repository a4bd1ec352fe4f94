"""A function applied to each group of values."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity.arguments import r_function
from rparity.arrays import Array, Ints
from rparity.base.cells import cell_codes, check_cell_count, grouping_arguments
from rparity.base.columns import as_column
from rparity.base.frames import is_table
from rparity.base.labelled import name_index, named_matrix, named_vector
from rparity.base.labelled_array import LabelledArray
from rparity.base.moments import sd, var
from rparity.base.pairing import check_paired
from rparity.base.quantiles import IQR, fivenum, mad, median, quantile
from rparity.base.vectors import (
    Factor,
    Vector,
    as_floats,
    as_vector,
    is_missing,
    kind_of,
    to_factor,
    to_python,
)
from rparity.errors import ArgumentError, NotFoundError, did_you_mean
from rparity.layout.missing import NAN


def _range(values: Array) -> Array:
    return np.array([np.min(values), np.max(values)])


_BY_NAME: dict[str, Callable[..., Any]] = {
    **{"length": len, "sum": np.sum, "mean": np.mean, "median": np.median, "min": np.min, "max": np.max},
    "range": _range,
    **{function.__name__: function for function in (sd, var, IQR, fivenum, mad, quantile)},
}


class GroupFunction(NamedTuple):
    """R's `FUN` with its further arguments. We drop missing values for a function that has no `na_rm`."""

    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    drops_missing: bool


def group_function(FUN: Any, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> GroupFunction:
    """`FUN`, which is a function or R's name for one, ready to apply."""
    if isinstance(FUN, str):
        if FUN not in _BY_NAME:
            raise NotFoundError(f"`FUN` names no known function: `{FUN}`.{did_you_mean(FUN, _BY_NAME)}")
        FUN = _BY_NAME[FUN]
    if not callable(FUN):
        raise ArgumentError(f"`FUN` must be a function, not a {type(FUN).__name__}.")
    if FUN in (sum, min, max, range):
        # Python's own overlook a missing value, or mean something else.
        FUN = _BY_NAME[FUN.__name__]
    options = dict(kwargs)
    is_foreign = FUN in (len, _range) or getattr(FUN, "__module__", None) == "numpy"
    return GroupFunction(FUN, args, options, is_foreign and bool(options.pop("na_rm", False)))


class Groups:
    """Rows divided into `count` cells by their `codes`, with -1 for a row that is in none."""

    def __init__(self, codes: Ints, count: int) -> None:
        self._bins = np.add(codes, 1, dtype=np.intp)
        self._order: Ints | None = None
        self._bin_sizes = np.bincount(self._bins, minlength=count + 1)
        self.sizes = self._bin_sizes[1:]

    def apply(self, FUN: GroupFunction, values: Vector, name: str) -> Array | list[Any]:
        """The result for each cell that has rows."""
        function, args, kwargs, drops_missing = FUN
        occupied = self.sizes > 0
        is_number = kind_of(values) in ("numeric", "logical")
        if function in (np.sum, np.mean, np.median) and isinstance(values, Factor):
            as_floats(values, name)  # Says why this cannot be done.
        if np.ma.isMaskedArray(values):
            values = as_floats(values)
        groups = self
        if drops_missing and (gaps := is_missing(values)).any():
            groups = Groups(np.where(gaps, 0, self._bins) - 1, len(self.sizes))
        if not args and not kwargs:
            if function is len:
                return groups.sizes[occupied]
            if function is np.mean and is_number:
                return groups._means(as_floats(values))[occupied]
            if function is np.sum and is_number:
                return groups.sums(values)[occupied]
            if function is np.median and is_number:
                function, values = _median, as_floats(values)
        pieces = itertools.compress(groups._split(to_python(values)), occupied.tolist())
        return [function(piece, *args, **kwargs) if len(piece) else math.nan for piece in pieces]

    def sums(self, values: Any) -> Array:
        """The sum in each cell. Whole numbers stay whole."""
        sums = np.bincount(self._bins, as_floats(values), len(self._bin_sizes))[1:]
        is_whole = values.dtype.kind in "ib" and bool((np.abs(sums) < 2**53).all())
        return sums.astype(np.int64) if is_whole else sums

    @np.errstate(all="ignore")
    def _means(self, values: Array) -> Array:
        means = np.bincount(self._bins, values, len(self._bin_sizes)) / self._bin_sizes
        if len(values) <= 10_000:
            # A short table often has a mean such as 26.925, whose last bit decides how it is rounded.
            error = np.bincount(self._bins, values - means[self._bins], len(means)) / self._bin_sizes
            np.add(means, error, out=means, where=np.isfinite(error))
        means[self._bin_sizes == 0] = NAN
        return means[1:]

    def _split(self, values: Any) -> list[Any]:
        if self._order is None:
            # NumPy sorts integers of up to 16 bits by radix.
            self._order = self._bins.astype(np.min_scalar_type(len(self.sizes))).argsort(kind="stable")
        in_order = values.take(self._order)
        return [in_order[start:end] for start, end in itertools.pairwise(self._bin_sizes.cumsum().tolist())]


def _median(values: Array) -> float:
    return math.nan if np.isnan(values).any() else median(values)


def are_scalars(results: Array | list[Any]) -> bool:
    """Whether each group's result is one value."""
    return isinstance(results, np.ndarray) or all(map(pd.api.types.is_scalar, results))


def single_values(results: Array | list[Any]) -> Array | list[Any]:
    """The results, with each vector of one value replaced by that value, as R has no other scalars."""
    if are_scalars(results):
        return results
    is_single = (isinstance(one, np.ndarray | pd.Series | list) and np.size(one) == 1 for one in results)
    return [np.ravel(one)[0] for one in results] if all(is_single) else results


def in_all_cells(results: Any, occupied: Array, default: Any = np.nan) -> Any:
    """A column of the results in the cells that are `occupied`, and of `default` in the others."""
    if occupied.all():
        return as_column(results, "FUN")
    is_numeric = isinstance(results, np.ndarray) and isinstance(default, float)
    cells = np.full(
        len(occupied),
        default if is_numeric or not pd.isna(default) else None,
        float if is_numeric else object,
    )
    cells[occupied] = results
    return as_column(cells, "FUN")


def _labelled_cells(values: Any, factors: Sequence[Factor], names: Sequence[str | None]) -> Any:
    if len(factors) > 2:
        levels = tuple(factor.levels for factor in factors)
        cells = np.asarray(values).reshape(list(map(len, levels)), order="F")
        return LabelledArray(cells, levels, tuple(name or "" for name in names))
    axes = [name_index(factor.levels) for factor in factors]
    for axis, name in zip(axes, names, strict=True):
        axis.name = name
    if len(axes) == 1:
        return named_vector(values, axes[0])
    matrix = np.asarray(values).reshape(len(axes[1]), len(axes[0])).T
    return (named_matrix if matrix.dtype.kind in "fib" else pd.DataFrame)(matrix, axes[0], axes[1])


@r_function
def tapply(
    X: Any,
    INDEX: Any,
    FUN: Any = None,
    *args: Any,
    default: Any = np.nan,
    simplify: bool = True,
    **kwargs: Any,
) -> Any:
    """`FUN` of the values in each group: a Series for one factor, and a frame for two.

    R: `base::tapply`. `FUN` is given a NumPy array, and `na_rm=True` works with NumPy's functions too.
    More factors give an array that is indexed as a table is. Results of several values come in a dict.

    >>> r.tapply([1, 2, 6], ["a", "b", "a"], np.mean).to_dict()
    {'a': 3.5, 'b': 2.0}
    """
    if is_table(X):
        raise ArgumentError("`X` must be a vector. To summarise the columns of a frame, use aggregate().")
    given, values = grouping_arguments(INDEX, "INDEX"), as_vector(X, "X")
    check_paired(**{**given, "X": X})
    if isinstance(values, np.ndarray) and values.ndim > 1:
        raise ArgumentError("`X` must be a vector, not a matrix.")
    factors = [to_factor(as_vector(groups, name)) for name, groups in given.items()]
    count, codes = check_cell_count(factors), cell_codes(factors)
    if FUN is None:
        return codes + 1 if (codes >= 0).all() else np.where(codes < 0, np.nan, codes + 1)
    groups = Groups(codes, count)
    results, occupied = groups.apply(group_function(FUN, args, kwargs), values, "X"), groups.sizes > 0
    if simplify and are_scalars(results := single_values(results)):
        names = list(given) if is_table(INDEX) else [None] * len(given)
        return _labelled_cells(in_all_cells(results, occupied, default), factors, names)
    cells = itertools.product(*(factor.levels for factor in reversed(factors)))
    remaining = iter(results)
    return {
        cell[::-1] if len(cell) > 1 else cell[0]: next(remaining) if has_rows else None
        for cell, has_rows in zip(cells, occupied, strict=True)
    }
