"""Contingency tables, and counting into them."""

import ast
import dataclasses
import math
from collections.abc import Iterator, Sequence
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.lib.mixins import NDArrayOperatorsMixin

from rparity.arguments import match_arg, r_function
from rparity.arrays import Array, Floats
from rparity.base.call_site import typed_arguments
from rparity.base.cells import all_cells
from rparity.base.factors import NA_LEVEL, make_factor
from rparity.base.frames import as_frame, as_matrix, is_table, row_numbers
from rparity.base.labelled import frame_of, name_index, named_vector
from rparity.base.pairing import check_paired
from rparity.base.vectors import Factor, as_floats, as_vector, to_factor, to_labels
from rparity.errors import ArgumentError, InputError, LimitError, NotFoundError, did_you_mean
from rparity.generics import Result, frozen

MOST_CELLS = 100_000_000


@frozen
class Table(Result, NDArrayOperatorsMixin):
    """An array with `levels` along each dimension, and `names` for the dimensions ("" for none).

    It is indexed by level, or by position from 0 as any array is. Arithmetic keeps its labels.
    """

    values: Array
    levels: tuple[tuple[str, ...], ...]
    names: tuple[str, ...]

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def ndim(self) -> int:
        return self.values.ndim

    @property
    def T(self) -> "Table":
        return Table(self.values.T, self.levels[::-1], self.names[::-1])

    def sum(self, axis: Any = None, dtype: Any = None, out: None = None) -> Any:
        total = self.values.sum(axis, dtype)
        return total if total.ndim else total.item()

    def max(self, axis: Any = None, out: None = None) -> Any:
        return self.values.max(axis)

    def min(self, axis: Any = None, out: None = None) -> Any:
        return self.values.min(axis)

    def round(self, decimals: int = 0, out: None = None) -> "Table":
        return dataclasses.replace(self, values=self.values.round(decimals))

    __round__ = round

    def cumsum(self, axis: Any = None, dtype: Any = None, out: None = None) -> Any:
        """Running totals: by level for one dimension, and otherwise as NumPy gives them."""
        totals = self.values.cumsum(axis, dtype)
        return named_vector(totals, name_index(self.levels[0])) if self.ndim == 1 else totals

    def sort_values(self, *, ascending: bool = True) -> "Table":
        """R's `sort` of a table of one dimension. Equal counts keep their order."""
        if self.ndim > 1:
            raise InputError(f"Only a table of one dimension can be sorted, but this has {self.ndim}.")
        order = pd.Series(self.values).sort_values(ascending=ascending, kind="stable").index
        return cast(Table, self[order.to_numpy()])

    def to_numpy(self) -> Array:
        return self.values.copy()

    def to_pandas(self) -> "pd.Series[Any] | pd.DataFrame":
        """A frame for two dimensions; otherwise a Series, indexed by the levels."""
        axes = [
            name_index(axis).rename(name or None) for axis, name in zip(self.levels, self.names, strict=True)
        ]
        if self.ndim == 2:
            return pd.DataFrame(self.values, axes[0], axes[1], copy=True)
        index = axes[0] if self.ndim == 1 else pd.MultiIndex.from_product(axes)
        return pd.Series(self.values.ravel(), index, copy=True)

    def as_data_frame(self) -> pd.DataFrame:
        """R's `as.data.frame`: a row for each cell, with its levels and its `Freq`."""
        _, keys = all_cells([Factor(np.empty(0, dtype=np.intp), levels) for levels in self.levels])
        names = [name or f"Var{axis + 1}" for axis, name in enumerate(self.names)]
        columns = [*(key.to_pandas() for key in keys), self.values.flatten(order="F")]
        return frame_of([*names, "Freq"], columns, row_numbers(self.values.size))

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Any]:
        return (self[position] for position in range(len(self)))

    def __bool__(self) -> bool:
        return bool(self.values)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
        tables = [each for each in inputs if isinstance(each, Table)]
        # `table /= n` makes a new table, as it does for any value that cannot change.
        if any(isinstance(target, Table) for target in kwargs.get("out", ())):
            del kwargs["out"]
        with np.errstate(all="ignore"):
            result = getattr(ufunc, method)(
                *(x.values if isinstance(x, Table) else x for x in inputs), **kwargs
            )
        keeps_labels = (
            tables and method == "__call__" and not ufunc.signature and isinstance(result, np.ndarray)
        )
        return (
            dataclasses.replace(self, values=result)
            if keeps_labels and result.shape == self.shape
            else result
        )

    def __getitem__(self, key: Any) -> Any:
        keys = key if isinstance(key, tuple) else (key,)
        if self.ndim > 1 and isinstance(key, Table | np.ndarray) and key.shape == self.shape:
            return self.values[np.asarray(key)]
        if len(keys) > self.ndim:
            raise InputError(f"The table has {self.ndim} dimensions, but {len(keys)} indexes were given.")
        values, levels, names = self.values, list(self.levels), list(self.names)
        for axis in reversed(range(len(keys))):
            chosen = _positions(keys[axis], levels[axis])
            values = values.take(chosen, axis)
            if chosen.ndim:
                levels[axis] = tuple(levels[axis][position] for position in chosen)
            else:
                del levels[axis], names[axis]
        if len(levels) == 1 < self.ndim:  # To R, a row or a column is a named vector.
            return named_vector(values, name_index(levels[0]))
        return Table(values, tuple(levels), tuple(names)) if levels else values.item()


def _positions(key: Any, levels: Sequence[str]) -> Array:
    if not isinstance(key, slice) and np.asarray(key).dtype.kind in "UO":
        position = {level: at for at, level in enumerate(levels)}
        for label in np.ravel(key).tolist():
            if label not in position:
                raise NotFoundError(f"The table has no level `{label}`.{did_you_mean(str(label), levels)}")
        return np.array([position[label] for label in np.ravel(key).tolist()]).reshape(np.shape(key))
    try:
        return np.asarray(np.arange(len(levels))[key if isinstance(key, slice) else np.asarray(key)])
    except IndexError:
        raise NotFoundError(
            f"{key!r} is no position among {len(levels)} levels. Positions count from 0, and levels are text."
        ) from None


def as_table(x: Any, name: str = "x") -> Table:
    """A table, a frame, a Series or an array of numbers as a `Table`. A side without labels gets 1..n."""
    if isinstance(x, Table):
        return x
    values = as_matrix(x, name).values if is_table(x) else as_floats(x, name)
    axes = x.axes if isinstance(x, pd.Series | pd.DataFrame) else [row_numbers(n) for n in values.shape]
    levels = tuple(tuple(map(str, axis.tolist())) for axis in axes)
    return Table(values, levels, tuple(str(axis.name or "") for axis in axes))


def cross_tabulate(factors: Sequence[Factor], names: Sequence[str], weights: Floats | None = None) -> Table:
    """The count, or the sum of `weights`, for each combination of levels. Rows with `NA` are left out."""
    shape = [len(factor.levels) for factor in factors]
    # Each dimension gets a first slot for NA, which saves finding and dropping those rows.
    padded = [size + 1 for size in shape]
    if math.prod(padded) > MOST_CELLS:
        raise LimitError(
            f"A table of {' by '.join(f'{size:,}' for size in shape)} levels would pass the limit of "
            f"{MOST_CELLS:,} cells. Group a variable with cut() first."
        )
    cells = np.add(factors[0].codes, 1, dtype=np.intp)
    for factor, size in zip(factors[1:], padded[1:], strict=True):
        cells *= size
        cells += factor.codes
        cells += 1
    counts = np.bincount(cells, weights, math.prod(padded)).reshape(padded)[(slice(1, None),) * len(shape)]
    return Table(counts.copy(), tuple(factor.levels for factor in factors), tuple(names))


@r_function
def table(
    *vectors: Any, exclude: Any = np.nan, useNA: str | None = None, dnn: Any = None, **named: Any
) -> Table:
    """The number of rows for each combination of values.

    R: `base::table`. Not supported: `deparse.level`. `exclude=None` is R's `NULL`.

    >>> r.table(["a", "b", "a"])["a"]
    2
    """
    if "deparse_level" in named:
        raise ArgumentError("The argument `deparse_level` is not supported by table(). Use `dnn`.")
    if len(vectors) == 1 and not named and is_table(vectors[0]):
        columns = [(str(label), column) for label, column in as_frame(vectors[0]).items()]
    else:
        columns = [*zip(_variable_names(vectors), vectors, strict=True), *named.items()]
    if not columns:
        raise ArgumentError("table() needs at least one vector to count.")
    if len(columns) > 1:
        check_paired(**{name or f"argument {at + 1}": x for at, (name, x) in enumerate(columns)})
    names = [name for name, _ in columns] if dnn is None else [dnn] if isinstance(dnn, str) else list(dnn)
    if len(names) != len(columns):
        raise InputError(f"`dnn` has {len(names)} names, but the table has {len(columns)} dimensions.")
    use_na = useNA and match_arg(useNA, ("no", "ifany", "always"), "useNA")
    factors = [_counted_factor(x, name or "x", exclude, use_na) for name, x in columns]
    if len({len(factor) for factor in factors}) > 1:
        raise InputError("The arguments of table() must all hold the same number of values.")
    return cross_tabulate(factors, [str(name) for name in names])


def _variable_names(vectors: Sequence[Any]) -> list[str]:
    """The name of each argument that was typed as a bare variable."""
    arguments = {str(position): values for position, values in enumerate(vectors)}
    typed = typed_arguments("table", list(arguments), arguments) if arguments else {}
    return [source.id if isinstance(source, ast.Name) else "" for source in typed.values()]


def _counted_factor(x: Any, name: str, exclude: Any, use_na: str | None) -> Factor:
    factor = to_factor(as_vector(x, name))
    if exclude is np.nan and use_na in (None, "no"):
        return factor
    excluded = (
        [] if exclude is np.nan or exclude is None else to_labels(as_vector(exclude, "exclude")).tolist()
    )
    has_na = bool((factor.codes < 0).any())
    if has_na and None not in excluded:
        factor = make_factor(factor, levels=list(dict.fromkeys([*factor.levels, NA_LEVEL])), exclude=None)
    levels = [level for level in factor.levels if level not in excluded]
    if NA_LEVEL not in levels and (use_na == "always" or (use_na == "ifany" and has_na)):
        levels.append(NA_LEVEL)
    return factor.with_levels(levels)
