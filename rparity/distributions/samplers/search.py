"""Counts with a small mean, by inversion: add up their probabilities until these pass a uniform."""

from collections.abc import Callable

import numpy as np

from rparity.arrays import Floats
from rparity.distributions.piecewise import Real


def search_upwards(u: Floats, first: Real, ratio: Callable[[int], Real], most: int) -> Floats:
    """The counts, or `nan` past `most`. `first` is P(0), and `ratio(k)` is P(k) / P(k - 1)."""
    counts = np.zeros(len(u), dtype=np.uint8)
    total = probability = first
    for count in range(1, most + 2):
        is_beyond = u >= total
        if not np.count_nonzero(is_beyond):
            return counts.astype(np.float64)
        counts += is_beyond.view(np.uint8)
        probability = probability * ratio(count)
        total = total + probability
    return np.where(counts > most, np.nan, counts)
