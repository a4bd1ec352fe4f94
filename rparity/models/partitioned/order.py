"""Exact quantiles of values that are spread over partitions.

Each partition reports evenly spaced order statistics of its own, which bound those of the whole. The next
pass looks only between the bounds, at a thousandth of the values, until a partition reports all that it has.
"""

import functools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rparity.arrays import Floats, Ints
from rparity.base.quantiles import quantile_ranks, quantiles_between
from rparity.models.partitioned.passes import Inquiry

Values: TypeAlias = Callable[[pd.DataFrame], Floats]
_Bounds: TypeAlias = tuple[float, float]

SKETCH_SIZE = 2048
_EVERYTHING = (-math.inf, math.inf)


class _Sketch(NamedTuple):
    """The counts of values up to the lower bound and between the bounds; and some of the latter.

    Each of `values` is `steps` ranks past the one before it, and `reaches` ranks short of the next.
    """

    below: int
    inside: int
    values: list[Floats]
    steps: list[Ints]
    reaches: list[Ints]


def _sketches(
    values_of: Values, bounds: Sequence[_Bounds], size: int, table: pd.DataFrame
) -> tuple[int, tuple[_Sketch, ...]]:
    values, sketches = values_of(table), []
    for low, high in bounds:
        inside = values[(values > low) & (values < high)]
        inside.sort()
        count = len(inside)
        ranks = np.arange(count) if count <= size else np.arange(size) * (count - 1) // (size - 1)
        steps, reaches = np.diff(ranks, prepend=-1), np.diff(ranks, append=count)
        below = int(np.count_nonzero(values <= low))
        sketches.append(_Sketch(below, count, [inside[ranks]], [steps], [reaches]))
    return len(values), tuple(sketches)


def _narrowed(sketch: _Sketch, bounds: _Bounds, ranks: Sequence[int]) -> dict[int, _Bounds]:
    """Closer bounds for the values at these ranks. Equal ones are the value."""
    values, steps, reaches = (np.concatenate(parts) for parts in sketch[2:])
    order = values.argsort(kind="stable")
    fewest_up_to, most_below = steps[order].cumsum(), reaches[order].cumsum() - reaches[order]
    closer = {}
    for rank in ranks:
        if 0 <= (place := rank - sketch.below) < sketch.inside:
            ends = most_below.searchsorted(place, "right") - 1, fewest_up_to.searchsorted(place + 1)
            closer[rank] = values.item(order[ends[0]]), values.item(order[ends[1]])
        else:
            closer[rank] = bounds[place >= 0], bounds[place >= 0]
    return closer


def quantiles(values_of: Values, probs: Sequence[float], type: int = 7) -> Inquiry[Floats]:
    """The quantiles of the values that the partitions give, which have no `NA`."""
    count, (sketch,) = yield functools.partial(_sketches, values_of, [_EVERYTHING], SKETCH_SIZE)
    if not count:
        return np.full(len(probs), np.nan)
    ranks, weights = quantile_ranks(count, probs, type)
    known = _narrowed(sketch, _EVERYTHING, ranks)
    while unsettled := sorted({(low, high) for low, high in known.values() if low < high}):
        _, sketches = yield functools.partial(_sketches, values_of, unsettled, SKETCH_SIZE)
        waiting = [[rank for rank in known if known[rank] == bounds] for bounds in unsettled]
        for sketch, bounds, own in zip(sketches, unsettled, waiting, strict=True):
            known |= _narrowed(sketch, bounds, own)
    return quantiles_between([known[rank][0] for rank in ranks], weights)
