"""R's operators and indexing, on whole vectors."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.arrays import Array, Bools, Floats, Ints
from rparity.base.collation import text_order
from rparity.base.factors import interact
from rparity.base.sequences import colon
from rparity.base.vectors import Factor, Text, as_vector, is_missing, logical, to_factor
from rparity.errors import ArgumentError, InputError, NotFoundError, did_you_mean
from rparity.formula import values
from rparity.formula.values import Columns, Value, formula_function, kind, numbers, shaped_like
from rparity.generics import Result

_ARITHMETIC = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "%%": np.mod,
    "%/%": np.floor_divide,
}
_COMPARISONS = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}
_FIELDS_OF_FITS = {
    **dict.fromkeys(("fitted.values", "fitted", "fit"), "fitted_values"),
    **dict.fromkeys(("residuals", "resid", "res"), "residuals"),
}
_MOMENTS = ("date", "date-time")


def recycled(*operands: Array) -> list[Array]:
    """Operands that broadcast as R recycles them. A length that does not divide the longest is an error."""
    rows, is_matrix = max(map(len, operands), default=0), any(operand.ndim == 2 for operand in operands)
    result = []
    for operand in operands:
        if len(operand) not in (1, rows):
            if not len(operand) or rows % len(operand):
                raise InputError(f"The lengths differ: {len(operand)} values against {rows}.")
            operand = operand[np.arange(rows) % len(operand)]
        result.append(operand[:, None] if is_matrix and operand.ndim == 1 else operand)
    return result


def elementwise(function: Callable[..., Array], *operands: Any) -> Value:
    """A NumPy function of numeric operands."""
    return shaped_like(function(*recycled(*map(numbers, operands))), *operands)


def _arithmetic(operator: str, left: Any, right: Any = None) -> Value:
    if right is None:
        return elementwise(np.negative if operator == "-" else np.positive, left)
    if operator == "^" and kind(right) == "numeric" and len(right) == 1:
        # With a scalar, NumPy squares by multiplying, as R does.
        return shaped_like(numbers(left) ** right.item(), left)
    result = elementwise(_ARITHMETIC[operator], left, right)
    moments = [kind(operand) for operand in (left, right) if kind(operand) in _MOMENTS]
    if len(set(moments)) > 1:
        raise ArgumentError("A date and a date-time cannot be combined; convert one with as.Date().")
    if len(moments) == 1 and operator in "+-":
        return _as_moment(numbers(result), moments[0])
    return numbers(result) / 86400 if moments == ["date-time"] * 2 else result


def _as_moment(counts: Floats, moment: str) -> Array:
    return np.floor(counts).astype("datetime64[D]") if moment == "date" else (counts * 1e6).astype("M8[us]")


def _compare(operator: str, left: Any, right: Any) -> Value:
    if kind(left) in _MOMENTS or kind(right) in _MOMENTS:
        left, right = (_seconds(operand) for operand in (left, right))
    elif isinstance(left, Factor) or isinstance(right, Factor):
        left, right = _ranks(operator, left, right)
    first, second = recycled(numbers(left), numbers(right))
    result = logical(_COMPARISONS[operator](first, second), np.isnan(first) | np.isnan(second))
    return shaped_like(result, left, right)


def _seconds(operand: Any) -> Floats:
    if isinstance(operand, Factor):
        operand = as_vector(pd.to_datetime(operand.labels(), format="ISO8601"))
    return numbers(operand) * (1 if kind(operand) == "date-time" else 86400)


def _ranks(operator: str, *operands: Any) -> list[Floats]:
    """Text and factors as numbers that compare alike."""
    factors = [item if isinstance(item, Factor) else to_factor(values.vector(item)) for item in operands]
    ordered = next((factor for factor in factors if factor.ordered), None)
    levels = list({level: None for factor in factors for level in factor.levels})
    if operator not in ("==", "!="):
        if not ordered and any(kind(operand) == "factor" for operand in operands):
            raise ArgumentError(f"{operator} is not meaningful for a factor that is not ordered.")
        levels = list(ordered.levels) if ordered else [levels[place] for place in text_order(levels)]
    return [level_numbers(factor.with_levels(levels)) for factor in factors]


def level_numbers(factor: Factor) -> Floats:
    """A factor's codes as R counts them."""
    return np.where(factor.codes < 0, np.nan, factor.codes + 1.0)


def _connect(decisive: bool, left: Any, right: Any) -> Value:
    """R's & or |. One `decisive` operand settles the result, even beside `NA`."""
    first, second = recycled(numbers(left), numbers(right))
    settled = np.logical_or(*((np.abs(side) > 0) if decisive else (side == 0) for side in (first, second)))
    unknown = ~settled & (np.isnan(first) | np.isnan(second))
    return shaped_like(logical(settled == decisive, unknown), left, right)


for _operator in _ARITHMETIC:
    formula_function(_operator)(functools.partial(_arithmetic, _operator))
for _operator in _COMPARISONS:
    formula_function(_operator)(functools.partial(_compare, _operator))
formula_function("&", "&&")(functools.partial(_connect, False))
formula_function("|", "||")(functools.partial(_connect, True))


@formula_function("!")
def _not(x: Any) -> Value:
    return shaped_like(logical(numbers(x) == 0, np.isnan(numbers(x))), x)


@formula_function(":")
def _colon(start: Any, end: Any) -> Value:
    if isinstance(start, Factor) and isinstance(end, Factor):
        return interact([start, end], sep=":", lex_order=True)
    if len(start) != 1 or len(end) != 1:
        raise ArgumentError("Inside a function, : makes a sequence and needs a single number on each side.")
    return colon(numbers(start).item(), numbers(end).item())


@formula_function("%in%", "is.element", keeps_table=True)
def _is_in(x: Any, table: Any) -> Bools:
    x, table = values.vector(x), values.vector(table)
    if isinstance(x, Factor) or isinstance(table, Factor):
        found = to_factor(x).with_levels(to_factor(table).without_unused_levels().levels).codes >= 0
    else:
        found = np.isin(numbers(x), numbers(table))
    return np.asarray(found | (is_missing(x) & is_missing(table).any()))


@formula_function("%*%")
def _matrix_product(left: Any, right: Any) -> Columns:
    return Columns((numbers(left) @ numbers(right)).reshape(len(left), -1))


def positions(index: Value, count: int) -> Ints:
    """The places, from 0, that an R index picks out of `count`; -1 stands for `NA`."""
    if kind(index) == "logical":
        if len(index) != count and (not len(index) or count % len(index)):
            raise InputError(f"The condition has {len(index)} values, but there are {count} rows.")
        picks = np.resize(numbers(index), count)
        places = np.flatnonzero(picks)
        return np.where(np.isnan(picks[places]), -1, places)
    given = np.trunc(level_numbers(index) if isinstance(index, Factor) else numbers(index)).ravel()
    if (given == 0).any():
        raise InputError(
            "Positions count from 1, as in R, so 0 is not one. Add 1 to Python's positions; "
            "to pick rows by a condition, pass True and False."
        )
    if (given < 0).any():
        if not (given < 0).all():
            raise InputError("Positions must be all positive (to keep) or all negative (to leave out).")
        kept = np.ones(count + 1, dtype=bool)
        kept[np.minimum(-given - 1, count).astype(np.intp)] = False
        return np.flatnonzero(kept[:count])
    if (given > count).any():
        raise InputError(f"The position {np.nanmax(given):.0f} is past the last one, which is {count}.")
    return np.nan_to_num(given, nan=0).astype(np.intp) - 1


def take(x: Value, places: Ints) -> Value:
    """The values at these places, with `NA` for -1."""
    taken, gaps = x[places], places < 0
    if not gaps.any():
        return taken
    if isinstance(taken, Factor):
        return type(taken)(np.where(gaps, -1, taken.codes), taken.levels, taken.ordered)
    if isinstance(taken, np.ndarray) and taken.dtype.kind == "b":
        return logical(np.asarray(taken), gaps | is_missing(taken))
    if isinstance(taken, np.ndarray) and taken.dtype.kind == "M":
        return np.where(gaps, np.datetime64("NaT", "D"), taken)
    return shaped_like(np.where(gaps, np.nan, numbers(taken).T).T, taken)


def _column_places(index: Value | None, names: tuple[str, ...] | None, count: int) -> list[int]:
    if index is None:
        return list(range(count))
    if not isinstance(index, Text):
        return list(positions(index, count))
    known = list(names or ())
    for name in index.levels:
        if known.count(name) > 1:
            raise InputError(f"Two columns are named `{name}`. Rename one of them.")
        if name not in known:
            raise NotFoundError(f"There is no column `{name}`.{did_you_mean(name, known)}")
    return [known.index(name) for name in index.labels()]


@formula_function("$", "[[")
def _element(x: Any, index: Value) -> Any:
    if isinstance(x, Result) and not isinstance(x, pd.DataFrame) and values.plain(index) in _FIELDS_OF_FITS:
        return values.as_value(getattr(x, _FIELDS_OF_FITS[values.plain(index)]))
    if not isinstance(x, pd.DataFrame | Mapping):
        if isinstance(index, Text):
            raise ArgumentError("Only a frame or a dict has named parts.")
        return _index(x, index)
    names = tuple(map(str, x.keys()))
    [place] = _column_places(index, names, len(names))
    part = x.iloc[:, place] if isinstance(x, pd.DataFrame) else list(x.values())[place]
    return values.as_value(part, names[place])


@formula_function("[")
def _index(x: Any, *indexes: Value | None) -> Any:
    if isinstance(x, pd.DataFrame):
        rows, columns = (None, *indexes)[-2:]
        table = x.iloc[:, _column_places(columns, tuple(map(str, x.columns)), x.shape[1])]
        if table.shape[1] == 1 and len(indexes) == 2:
            return _index(values.as_value(table.iloc[:, 0]), rows)
        places = np.arange(len(x)) if rows is None else positions(rows, len(x))
        return table.iloc[places[places >= 0]]
    if len(indexes) == 2 and isinstance(x, Columns):
        picked = _column_places(indexes[1], x.names, x.values.shape[1])
        names = x.names and tuple(x.names[place] for place in picked)
        x = Columns(x.values[:, picked], names) if len(picked) != 1 else x.values[:, picked[0]]
    elif len(indexes) > 1:
        raise ArgumentError("There are more indexes than dimensions.")
    else:
        x = values.vector(x)
    if indexes and isinstance(indexes[0], Text):
        raise ArgumentError("In a formula, rows are picked by position or by a condition, not by name.")
    return x if not indexes or indexes[0] is None else take(x, positions(indexes[0], len(x)))
