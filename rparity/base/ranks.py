"""Ranks, with ties averaged."""

import numpy as np

from rparity.arrays import Floats, Ints


def tie_runs(ascending: Floats) -> Ints:
    """Where each run of equal values starts in sorted values, and then their number."""
    starts = np.ones(len(ascending) + 1, dtype=bool)
    np.not_equal(ascending[1:], ascending[:-1], out=starts[1:-1])
    return starts.nonzero()[0]


def average_ranks(x: Floats) -> Floats:
    """R's `rank` with `na.last = "keep"`. SciPy's costs a slow import, and a slower, stable sort.

    >>> average_ranks(np.array([5, 1, np.nan, 5]))
    array([2.5, 1. , nan, 2.5])
    """
    order = x.argsort()
    runs = tie_runs(x[order])
    ranks = np.empty(len(x))
    ranks[order] = ((runs[:-1] + runs[1:] + 1) / 2).repeat(runs[1:] - runs[:-1])
    if len(x) and np.isnan(x[order[-1]]):
        ranks[np.isnan(x)] = np.nan
    return ranks
