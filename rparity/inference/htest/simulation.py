"""P-values from counts that are drawn under the null hypothesis."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.arguments import whole_number
from rparity.arrays import Floats, Ints
from rparity.distributions.sampling import sample_indexes
from rparity.distributions.stream import current_stream
from rparity.errors import InputError, LimitError
from rparity.layout.numbers import format_number
from rparity.numerics.contingency import random_tables

_MOST_REPLICATES = 10**8
_MOST_DRAWS = 10**7
_BATCH_VALUES = 2**20


def simulated_p_value(
    counts: Ints, extremeness: Callable[[Any], Floats], B: int, probabilities: Floats | None = None
) -> tuple[float, str]:
    """The share of `B` draws that are at least as extreme as `counts`, and the words for the test's title.

    A table is drawn with its margins, and a vector with its total and the `probabilities`.
    """
    replicates, observed = whole_number(B, "B", 1, _MOST_REPLICATES), float(extremeness(counts))
    if not counts.any():
        raise InputError("A simulation needs whole counts, but all of these round to zero.")
    draws = counts.size if probabilities is None else int(counts.sum())
    if draws > _MOST_DRAWS:
        raise LimitError(f"A simulation takes at most {_MOST_DRAWS:,} cases or cells, not {draws:,}.")
    threshold, extreme = observed - 64 * math.ulp(observed), 0
    batch = max(_BATCH_VALUES // draws, 1)
    for done in range(0, replicates, batch):
        size = min(batch, replicates - done)
        drawn = _tables(counts, size) if probabilities is None else _vectors(counts, size, probabilities)
        extreme += int((extremeness(drawn) >= threshold).sum())
    title = f" with simulated p-value\n\t (based on {format_number(replicates)} replicates)"
    return (1 + extreme) / (replicates + 1), title


def _tables(counts: Ints, size: int) -> Ints:
    stream = current_stream()
    most = size * (counts.shape[0] - 1) * (counts.shape[1] - 1)
    unused = stream.peek(most)[::-1].tolist()
    tables = random_tables(counts, size, unused.pop)
    stream.skip(most - len(unused))
    return tables


def _vectors(counts: Ints, size: int, probabilities: Floats) -> Ints:
    kinds, total = len(counts), int(counts.sum())
    drawn = sample_indexes(kinds, size * total, True, probabilities).reshape(size, total)
    cells = drawn + kinds * np.arange(size)[:, None]
    return np.bincount(cells.ravel(), minlength=size * kinds).reshape(size, kinds)
