"""Regular sequences, repeats and grids."""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import one_number, r_function
from rparity.arrays import Array
from rparity.base.columns import to_column
from rparity.base.frames import row_numbers
from rparity.base.labelled import frame_of, named_vector
from rparity.base.vectors import (
    Factor,
    Text,
    Vector,
    as_floats,
    as_vector,
    to_python,
)
from rparity.errors import ArgumentError, InputError, LimitError

# R's integers have 32 bits; larger whole numbers are doubles, and print as such.
_LARGEST_INTEGER = 2**31 - 1
LONGEST_GENERATED = 100_000_000


def check_length(count: float, function: str) -> None:
    """Refuse to generate more values than memory is likely to hold."""
    if count > LONGEST_GENERATED:
        raise LimitError(
            f"{function}() would make {count:.4g} values, and the limit is {LONGEST_GENERATED:,}."
        )


def _finite(value: object, argument: str) -> float:
    number = one_number(value, argument)
    if math.isinf(number):
        raise InputError(f"`{argument}` must be a finite number.")
    return number


def _steps(start: float, step: float, count: int, whole: bool) -> Array:
    check_length(count, "seq")
    if whole and step and start.is_integer() and step.is_integer():
        end = start + step * count
        if max(abs(start), abs(end - step)) <= _LARGEST_INTEGER:
            return np.arange(int(start), int(end), int(step))
    values = np.arange(count, dtype=np.float64)
    values *= step
    values += start
    return values


def colon(start: float, end: float) -> Array:
    """R's `start:end`."""
    check_length(abs(end - start), "seq")
    return _steps(start, 1.0 if end >= start else -1.0, int(abs(end - start) + 1 + 2**-23), whole=True)


def _by_step(start: float, end: float, step: float) -> Array:
    if start == end:
        return np.array([start])
    if step == 0 or (end > start) != (step > 0):
        raise InputError(f"Steps of `by` = {step:g} never lead from {start:g} to {end:g}.")
    check_length((end - start) / step, "seq")
    values = _steps(start, step, int((end - start) / step + 1e-10) + 1, whole=False)
    values[-1] = min(values[-1], end) if step > 0 else max(values[-1], end)
    return values


def evenly_spaced(start: float, end: float, count: int) -> Array:
    """R's `seq(start, end, length.out = count)`."""
    values = _steps(start, (end - start) / max(count - 1, 1), count, whole=False)
    if count > 1:
        values[-1] = end
    return values


def _of_length(start: float | None, end: float | None, step: float | None, count: int) -> Array:
    if start is not None and end is not None:
        if step is not None:
            raise ArgumentError("seq() takes at most three of `from_`, `to`, `by` and `length_out`.")
        return evenly_spaced(start, end, count)
    by = 1.0 if step is None else step
    if end is not None:
        return _steps(end, -by, count, whole=step is None)[::-1].copy()
    return _steps(1.0 if start is None else start, by, count, whole=step is None)


def _given_length(length_out: Any, length: Any) -> Any:
    if length_out is not None and length is not None:
        raise ArgumentError("`length` is short for `length_out`, so give only one of them.")
    return length if length_out is None else length_out


@r_function
def seq(
    from_: Any = None,
    to: Any = None,
    by: Any = None,
    length_out: Any = None,
    along_with: Any = None,
    *,
    length: Any = None,
) -> Array:
    """A regular sequence, which includes both its ends.

    R: `base::seq`. Not supported: dates. `length` is short for `length_out`, as in R.

    >>> r.seq(0, 1, by=0.25)
    array([0.  , 0.25, 0.5 , 0.75, 1.  ])
    """
    length_out = _given_length(length_out, length)
    if to is None and by is None and length_out is None and along_with is None and from_ is not None:
        vector = as_vector(from_, "from_")
        if len(vector) != 1 or isinstance(vector, Factor):
            return np.arange(1, len(vector) + 1)
        return colon(1.0, _finite(from_, "from_"))
    start = None if from_ is None else _finite(from_, "from_")
    end = None if to is None else _finite(to, "to")
    step = None if by is None else _finite(by, "by")
    if along_with is not None:
        length_out = len(as_vector(along_with, "along_with"))
    if length_out is not None:
        count = one_number(length_out, "length_out", 0)
        check_length(count, "seq")
        return _of_length(start, end, step, math.ceil(count))
    start, end = 1.0 if start is None else start, 1.0 if end is None else end
    return colon(start, end) if step is None else _by_step(start, end, step)


def _counts(values: Any, argument: str) -> Array:
    counts = as_floats(values, argument)
    if not (counts >= 0).all():
        raise InputError(f"`{argument}` must hold counts, none of them negative or missing.")
    check_length(counts.sum(), "rep")
    return counts.astype(np.int64)


def _count(value: Any, argument: str) -> int:
    count = one_number(value, argument, 0)
    check_length(count, "rep")
    return int(count)


def repeat_vector(vector: Vector, times: Any = 1, length_out: Any = None, each: Any = 1) -> Vector:
    """R's `rep`."""
    if isinstance(vector, Factor):
        return dataclasses.replace(vector, codes=_repeat(vector.codes, times, length_out, each))
    return _repeat(vector.ravel(order="F"), times, length_out, each)


def _repeat(values: Array, times: Any, length_out: Any, each: Any) -> Array:
    if (each := _count(each, "each")) != 1:
        check_length(len(values) * each, "rep")
        values = values.repeat(each)
    if length_out is not None:
        count = _count(length_out, "length_out")
        if count and not len(values):
            raise InputError(f"There are no values to repeat to a length of {count}.")
        return values[None].repeat(-(-count // max(len(values), 1)), axis=0).ravel()[:count]
    if isinstance(times, int) or len(times := _counts(times, "times")) == 1:
        check_length(len(values) * (count := _count(times, "times")), "rep")
        return values[None].repeat(count, axis=0).ravel()
    if len(times) != len(values):
        raise InputError(
            f"`times` must be one count, or one for each of {len(values)} values, not {len(times)}."
        )
    return values.repeat(times)


@r_function
def rep(x: Any, times: Any = 1, length_out: Any = None, each: Any = 1, *, length: Any = None) -> Any:
    """The values repeated: as a whole `times` over, `each` in turn, or up to `length_out`.

    R: `base::rep`. A Series whose labels are text keeps them, as a named vector does. A single Python
    number gives doubles, as R's `rep(0, n)` does. `length` is short for `length_out`.

    >>> r.rep([1, 2], times=2, each=2)
    array([1, 1, 2, 2, 1, 1, 2, 2])
    """
    length_out = _given_length(length_out, length)
    # `rep(0, n)` makes room for results, and an array of integers would cut off their decimals.
    vector = as_vector(float(x) if type(x) is int else x)
    if isinstance(x, pd.Series) and x.name is None and x.index.dtype == "str":
        positions = _repeat(np.arange(len(x)), times, length_out, each)
        return named_vector(to_python(vector[positions]), x.index[positions])
    if isinstance(vector, Text):
        return _repeat(vector.labels(), times, length_out, each)
    return to_python(repeat_vector(vector, times, length_out, each))


@r_function
def expand_grid(*vectors: Any, stringsAsFactors: bool = True, **named: Any) -> pd.DataFrame:
    """A frame of all combinations of the vectors, the first varying fastest.

    R: `base::expand.grid`. Not supported: `KEEP.OUT.ATTRS`. Text becomes a factor whose levels are in the
    order given.

    >>> r.expand_grid(dose=[1, 2], sex=["m", "f"])["sex"].tolist()
    ['m', 'm', 'f', 'f']
    """
    if "KEEP_OUT_ATTRS" in named:
        raise ArgumentError("The argument `KEEP_OUT_ATTRS` is not supported by expand_grid().")
    given: list[tuple[str, Any]] = []
    for values in (*vectors, named):
        is_table = isinstance(values, Mapping | pd.DataFrame)
        given += [(str(k), v) for k, v in values.items()] if is_table else [(f"Var{len(given) + 1}", values)]
    axes = [as_vector(values, name) for name, values in given]
    count = math.prod(map(len, axes)) if axes else 0
    check_length(count * len(axes), "expand_grid")
    columns, run = [], 1
    for axis in axes:
        if isinstance(axis, Text) and stringsAsFactors:
            as_given = [axis.levels[code] for code in dict.fromkeys(axis.codes.tolist()) if code >= 0]
            axis = Factor(axis.codes, axis.levels).with_levels(as_given)
        columns.append(to_column(repeat_vector(axis, length_out=count, each=run), copy=False))
        run *= len(axis)
    return frame_of([name for name, _ in given], columns, row_numbers(count))
