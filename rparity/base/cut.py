"""Numbers into intervals."""

import itertools
import math
from typing import Any

import numpy as np

from rparity.arguments import one_number, r_function, whole_number
from rparity.arrays import Floats, Ints
from rparity.base.sequences import evenly_spaced
from rparity.base.vectors import Factor, as_floats, as_vector, kind_of, to_labels, to_python
from rparity.errors import ArgumentError, InputError

MOST_INTERVALS = 10_000_000


def cut_points(x: Floats, breaks: Any) -> Floats:
    """The sorted breaks. A single number is a count of equal intervals that just cover `x`."""
    points = as_floats(breaks, "breaks")
    if len(points) == 1:
        points = _equal_intervals(x, int(one_number(points[0], "breaks", 2, MOST_INTERVALS)))
    points = np.sort(points[~np.isnan(points)])
    if len(points) < 2:
        raise InputError("`breaks` must be a number of intervals, or at least two cut points.")
    if (repeated := points[1:] == points[:-1]).any():
        raise InputError(f"`breaks` must be distinct, but {points[1:][repeated][0]:g} is repeated.")
    return points


def _equal_intervals(x: Floats, count: int) -> Floats:
    low, high = float(np.fmin.reduce(x, initial=np.inf)), float(np.fmax.reduce(x, initial=-np.inf))
    if not math.isfinite(high - low):
        raise InputError("`x` has no finite range to divide into intervals. Give the cut points as `breaks`.")
    margin = (high - low or abs(low) or 1) / 1000
    if low == high:
        return evenly_spaced(low - margin, high + margin, count + 1)
    points = evenly_spaced(low, high, count + 1)
    points[0], points[-1] = low - margin, high + margin
    return points


def _interval_codes(x: Floats, points: Floats, include_lowest: bool, right: bool) -> Ints:
    codes: Ints
    if len(points) < 32 and len(x) > 1000:
        # A pass for each break is quicker than a search for each value.
        codes = np.full(len(x), -1, dtype=np.int8)
        for point in points:
            codes += (x > point if right else x >= point).view(np.int8)
    else:
        codes = points.searchsorted(x, "left" if right else "right") - 1
    codes[codes == len(points) - 1] = -1
    if include_lowest:
        codes[x == points[0 if right else -1]] = 0 if right else len(points) - 2
    return codes


def _interval_labels(points: Floats, include_lowest: bool, right: bool, digits: int) -> list[str]:
    for shown in range(digits, max(digits, 12) + 1):
        ends = [f"{point + 0.0:.{shown}g}" for point in points.tolist()]
        if len(set(ends)) == len(ends):
            break
    else:
        return [f"Range_{number}" for number in range(1, len(points))]
    # R pads Inf to the width of -Inf, if that is a break too.
    ends = [{"inf": " Inf" if ends[0] == "-inf" else "Inf", "-inf": "-Inf"}.get(end, end) for end in ends]
    labels = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in itertools.pairwise(ends)]
    if include_lowest:
        end = 0 if right else -1
        labels[end] = f"[{labels[end][1:-1]}]"
    return labels


def cut_at(
    x: Floats,
    points: Floats,
    labels: Any = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Factor:
    """The interval of each value, between sorted `points`. With `labels=False` the levels are 1, 2, ..."""
    if labels is None:
        names = _interval_labels(points, include_lowest, right, whole_number(dig_lab, "dig_lab", 0, 50))
    else:
        names = to_labels(as_vector(range(1, len(points)) if labels is False else labels, "labels")).tolist()
    if len(names) != len(points) - 1:
        raise InputError(f"`labels` has {len(names)} values, but there are {len(points) - 1} intervals.")
    return Factor(_interval_codes(x, points, include_lowest, right), (), bool(ordered_result)).relabelled(
        names
    )


@r_function
def cut(
    x: Any,
    breaks: Any,
    labels: Any = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Any:
    """The factor of the intervals that the values fall in, or their numbers with `labels=False`.

    R: `base::cut`. Not supported: dates.

    >>> r.cut([1, 5, 12], breaks=[0, 5, 20]).tolist()
    ['(0,5]', '(0,5]', '(5,20]']
    """
    vector = as_vector(x)
    if kind_of(vector).startswith("date"):
        raise ArgumentError("cut() takes numbers, but `x` holds dates.")
    values = as_floats(vector).ravel(order="F")
    result = cut_at(
        values, cut_points(values, breaks), labels, include_lowest, right, dig_lab, ordered_result
    )
    if labels is not False:
        return to_python(result, x)
    numbers = result.codes.astype(np.int64) + 1
    return to_python(numbers if numbers.all() else np.where(numbers, numbers, np.nan), x)
