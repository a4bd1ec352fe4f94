"""Quantiles and the summaries built on them.

The nine definitions are those of Hyndman and Fan (1996), "Sample quantiles in statistical packages".
"""

import functools
import math
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from rparity.arguments import one_number, r_function, whole_number
from rparity.arrays import Floats
from rparity.base.columns import to_column
from rparity.base.labelled import MOST_CACHED_LABELS, name_index, named_vector
from rparity.base.vectors import Factor, as_floats, as_vector, without_missing
from rparity.errors import ArgumentError, InputError
from rparity.layout.missing import NAN
from rparity.layout.numbers import format_numbers

_FUZZ = 4 * sys.float_info.epsilon
# For the continuous types, the k-th smallest of n values is the quantile at (k - a) / (n + 1 - a - b).
_PLOTTING_POSITIONS = {4: (0, 1), 5: (0.5, 0.5), 6: (0, 0), 8: (1 / 3, 1 / 3), 9: (3 / 8, 3 / 8)}


def order_statistics(x: Floats, ranks: Sequence[int]) -> list[float]:
    """The values at these places, counted from 0, in sorted `x`."""
    values = x.copy()
    if len(x) < 4096 or len(ranks) > 64:
        values.sort()
    else:
        _select(values, sorted(set(ranks)))
    return [values.item(rank) for rank in ranks]


def _select(values: Floats, ranks: list[int]) -> None:
    # NumPy's vectorised selection takes one rank at a time; given several, it is slower than sorting.
    if ranks:
        middle = len(ranks) // 2
        pivot = ranks[middle]
        values.partition(pivot)
        _select(values[:pivot], ranks[:middle])
        _select(values[pivot + 1 :], [rank - pivot - 1 for rank in ranks[middle + 1 :]])


def _position(count: int, p: float, kind: int) -> tuple[int, float]:
    """The quantile lies between the j-th smallest value and the next: j, and the weight of the next."""
    if kind == 7:
        place = 1 + (count - 1) * p
        return int(place), place - int(place)
    if kind > 3:
        a, b = _PLOTTING_POSITIONS[kind]
        place = a + p * (count + 1 - a - b)
        j = math.floor(place * (1 + _FUZZ))
        return j, 0.0 if place - j < _FUZZ else place - j
    place = count * p - (0.5 if kind == 3 else 0.0)
    j = math.floor(place * (1 + _FUZZ))
    if place > j or (kind == 3 and place != j):
        return j, 1.0
    return j, (0.0, 0.5, float(j % 2))[kind - 1]


def _between(low: float, high: float, weight: float) -> float:
    if weight <= 0 or low == high:
        return low
    value = high if weight == 1 else (1 - weight) * low + weight * high
    return NAN if math.isnan(value) else value


def quantile_ranks(count: int, probs: Sequence[float], type: int = 7) -> tuple[list[int], list[float]]:
    """For each quantile, the two ranks that it lies between, counted from 0, and the weight of the second."""
    ranks, weights = [], []
    for p in probs:
        j, weight = (1, math.nan) if math.isnan(p) else _position(count, p, type)
        ranks += [min(max(j - 1, 0), count - 1), min(max(j if weight else j - 1, 0), count - 1)]
        weights.append(weight)
    return ranks, weights


def quantiles_between(ends: Sequence[float], weights: Sequence[float]) -> Floats:
    """The quantiles, given the values at those ranks."""
    return np.array(
        [w if math.isnan(w) else _between(ends[2 * i], ends[2 * i + 1], w) for i, w in enumerate(weights)]
    )


def quantile_values(x: Floats, probs: Any, type: int = 7) -> Floats:
    """The quantiles of values that have no `NA`."""
    wanted = probs.tolist() if isinstance(probs, np.ndarray) else probs
    if not len(x):
        return np.full(len(wanted), np.nan)
    ranks, weights = quantile_ranks(len(x), wanted, type)
    return quantiles_between(order_statistics(x, ranks), weights)


def median(x: Floats) -> float:
    """The median of values that have no `NA`."""
    if not len(x):
        return math.nan
    low, high = order_statistics(x, [(len(x) - 1) // 2, len(x) // 2])
    return _between(low, high, 0.5)


def _probabilities(probs: Any) -> tuple[float, ...]:
    is_plain = isinstance(probs, list | tuple) and all(isinstance(p, float | int) for p in probs)
    given = probs if is_plain else as_floats(probs, "probs").ravel().tolist()
    for p in given:
        if p < -2e-14 or p > 1 + 2e-14:
            raise InputError(f"`probs` must be between 0 and 1, not {p:g}.")
    return tuple([0.0 if p < 0 else 1.0 if p > 1 else p for p in given])


@functools.lru_cache(maxsize=MOST_CACHED_LABELS)
def _percent_label(p: float, digits: int) -> str:
    if math.isnan(p):
        return ""
    return np.format_float_positional(100.0 * p, digits, unique=False, fractional=False, trim="-") + "%"


def _percent_labels(probs: Sequence[float], digits: int) -> list[str]:
    if len(probs) < 100:
        return [_percent_label(p, digits) for p in probs]
    # R gives this many labels one format.
    percents = (text.strip() for text in format_numbers(100 * np.array(probs, dtype=float), digits, na=""))
    return [text and f"{text}%" for text in percents]


def _complete(values: Floats, na_rm: bool) -> Floats:
    present = without_missing(values)
    if len(present) < values.size and not na_rm:
        raise InputError("`x` has missing values. Pass na_rm=True to leave them out.")
    return present


@r_function
def quantile(
    x: Any,
    probs: Any = (0.0, 0.25, 0.5, 0.75, 1.0),
    na_rm: bool = False,
    names: bool = True,
    type: int = 7,
    digits: int = 7,
) -> Any:
    """Sample quantiles, by any of nine definitions.

    R: `stats::quantile`. Not supported: `fuzz`. Dates and ordered factors need `type` 1 or 3.

    >>> r.quantile([1, 2, 4, 8], [0.25, 0.5]).to_dict()
    {'25%': 1.75, '50%': 3.0}
    """
    vector, kind, wanted = as_vector(x), whole_number(type, "type", 1, 9), _probabilities(probs)
    values: Any
    if isinstance(vector, Factor) and vector.ordered and kind in (1, 3):
        codes = quantile_values(
            _complete(np.where(vector.codes < 0, np.nan, vector.codes), na_rm), wanted, kind
        )
        values = Factor(np.nan_to_num(codes, nan=-1).astype(np.int64), vector.levels, True).to_pandas()
    else:
        values = quantile_values(_complete(as_floats(vector), na_rm), wanted, kind)
    if isinstance(vector, np.ndarray) and vector.dtype.kind == "M":
        if vector.dtype == "datetime64[D]" and kind not in (1, 3):
            raise ArgumentError("Quantiles of dates need type=1 or type=3, which pick one of the dates.")
        ticks = values if vector.dtype == "datetime64[D]" else np.round(values * 1e6)
        values = to_column(ticks.astype(vector.dtype))
    if not names:
        return values
    digits = whole_number(digits, "digits", 1, 22)
    return named_vector(values, name_index(_percent_labels(wanted, digits)))


@r_function
def IQR(x: Any, na_rm: bool = False, type: int = 7) -> float:
    """The distance between the quartiles.

    R: `stats::IQR`.

    >>> r.IQR([1, 2, 4, 8])
    3.25
    """
    values = _complete(as_floats(x), na_rm)
    lower, upper = quantile_values(values, (0.25, 0.75), whole_number(type, "type", 1, 9)).tolist()
    return NAN if math.isinf(lower) and lower == upper else upper - lower


@r_function
def fivenum(x: Any, na_rm: bool = True) -> Floats:
    """Tukey's five numbers: minimum, lower hinge, median, upper hinge and maximum.

    R: `stats::fivenum`.

    >>> r.fivenum([1, 2, 4, 8])
    array([1. , 1.5, 3. , 6. , 8. ])
    """
    given = as_floats(x)
    values = without_missing(given)
    if not len(values) or (len(values) < given.size and not na_rm):
        return np.full(5, np.nan)
    last = len(values) - 1
    hinge = last // 2 / 2
    depths = (0, hinge, last / 2, last - hinge, last)
    ends = order_statistics(values, [rank for depth in depths for rank in (int(depth), int(depth + 0.5))])
    return np.array([_between(ends[i], ends[i + 1], 0.5) for i in range(0, 10, 2)])


@r_function
def mad(
    x: Any,
    center: Any = None,
    constant: float = 1.4826,
    na_rm: bool = False,
    low: bool = False,
    high: bool = False,
) -> float:
    """The median absolute deviation, scaled to estimate a normal distribution's standard deviation.

    R: `stats::mad`.

    >>> r.mad([1, 2, 4, 8], constant=1)
    1.5
    """
    if low and high:
        raise InputError("`low` and `high` cannot both be true.")
    given, constant = as_floats(x), one_number(constant, "constant")
    values = without_missing(given)
    if not len(values) or (len(values) < given.size and not na_rm):
        return math.nan
    middle = median(values) if center is None else one_number(center, "center")
    if not math.isfinite(middle):
        return math.nan
    distances = values - middle
    np.abs(distances, out=distances)
    if low or high:
        return constant * order_statistics(distances, [(len(values) - bool(low)) // 2])[0]
    return constant * median(distances)
