"""Round numbers that cover a range, and the cells of a histogram."""

import math
import sys
from typing import Any

import numpy as np

from rparity.arguments import match_arg, one_number
from rparity.arrays import Floats, Ints
from rparity.base.rounding import signif
from rparity.base.sequences import evenly_spaced
from rparity.base.vectors import as_floats
from rparity.errors import InputError, warn

MOST_CELLS = 1_000_000

# How much nearer a step must be to the unit below than to the unit above, to be rounded down.
_BIAS_UP_TO = {2: 1.5, 5: 2.75, 10: 1.5}
_SLACK = 1e-10


def pretty(low: float, high: float, intervals: int = 5) -> Floats:
    """R's `pretty` with `min.n = 1`: multiples of 1, 2 or 5 times a power of ten, from `low` to `high`.

    >>> pretty(3, 97)
    array([  0.,  20.,  40.,  60.,  80., 100.])
    """
    size = max(abs(low), abs(high))
    if high - low > 4 * sys.float_info.epsilon * size * max(intervals, 1):
        step = (high - low) / max(intervals, 1)
    else:
        step = 0.75 * (9 + size / 10 if size > 10 else size or 1)
    unit = base = 10.0 ** math.floor(math.log10(step))
    for multiple, bias in _BIAS_UP_TO.items():
        if multiple * base - step < bias * (step - unit):
            unit = multiple * base
    first, last = math.floor(low / unit + _SLACK), math.ceil(high / unit - _SLACK)
    # Far from 0, rounding in the division can exceed the slack.
    first -= first * unit > low + _SLACK * unit
    last += last * unit < high - _SLACK * unit
    if first == last:
        first, last = (first - 1, last) if first >= 0 else (first, last + 1)
    breaks = evenly_spaced(min(first * unit, low), max(last * unit, high), last - first + 1)
    return np.where(np.abs(breaks) < _SLACK * unit, 0.0, breaks)


def _sturges(x: Floats) -> float:
    return math.ceil(math.log2(len(x)) + 1)


def _scott(x: Floats, spread: float | None = None) -> float:
    spread = spread or (3.5 * float(x.std(ddof=1)) if len(x) > 1 else 0)
    return max(1, math.ceil(np.ptp(x) / (spread * len(x) ** (-1 / 3)))) if spread else 1


def _freedman_diaconis(x: Floats) -> float:
    rounded = signif(x, 5)
    for tail in 0.5 ** np.arange(2, 10):
        if spread := float(np.ptp(np.quantile(rounded, [tail, 1 - tail]))):
            return _scott(x, spread / (1 - 2 * tail))
    return _scott(x)


_RULES = {
    "sturges": _sturges,
    "scott": _scott,
    "fd": _freedman_diaconis,
    "freedman-diaconis": _freedman_diaconis,
}


def histogram_breaks(x: Floats, breaks: Any) -> Floats:
    """The edges of the cells, from a rule's name, a suggested count, the edges or a function of `x`."""
    if isinstance(breaks, str):
        breaks = _RULES[match_arg(breaks.lower(), list(_RULES), "breaks")]
    given = as_floats(breaks(x) if callable(breaks) else breaks, "breaks")
    if len(given) > 1:
        if not np.isfinite(given).all() or len(np.unique(given)) < len(given):
            raise InputError("`breaks` must be finite, and no two of them equal.")
        return np.sort(given)
    if (count := one_number(given, "breaks", low=1)) > MOST_CELLS:
        warn(f"`breaks` asks for {count:g} cells, so the limit of {MOST_CELLS:,} is used.")
    return pretty(float(x.min()), float(x.max()), int(min(count, MOST_CELLS)))


def histogram_counts(
    ordered: Floats, breaks: Floats, right: bool = True, include_lowest: bool = True
) -> Ints:
    """How many of the sorted values each cell holds. As in R, one within rounding of an edge is on it."""
    widths = np.sort(breaks[1:] - breaks[:-1])
    if len(widths) > 4:
        scale = (widths[len(widths) // 2] + widths[(len(widths) - 1) // 2]) / 2
    else:
        scale = ordered[-1] - ordered[0] if len(widths) < 3 else widths[0]
    nudge = 1e-7 * scale * (1 if right else -1)
    below = ordered.searchsorted(breaks + nudge, side="right" if right else "left")
    if include_lowest:
        end = 0 if right else -1
        below[end] = ordered.searchsorted(breaks[end] - nudge, side="left" if right else "right")
    if below[0] > 0 or below[-1] < len(ordered):
        raise InputError(
            f"`breaks` run from {breaks[0]:g} to {breaks[-1]:g}, which leaves out the value "
            f"{ordered[0 if below[0] else below[-1]]:g}. Give breaks that span all the values."
        )
    return np.asarray(below[1:] - below[:-1])
