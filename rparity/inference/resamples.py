"""The rows of each bootstrap sample, drawn in R's order."""

from collections.abc import Sequence

import numpy as np

from rparity.arrays import Ints
from rparity.distributions.indexes import with_replacement, without_replacement
from rparity.distributions.stream import Stream
from rparity.errors import LimitError

_MOST_INDEXES = 2_000_000_000
_DRAWS_AT_ONCE = 1_000_000


def draw_resamples(stream: Stream, sim: str, strata: Sequence[Ints], count: int) -> Ints:
    """A row of positions for each of `count` samples. Each stratum lists the positions that it holds."""
    size = sum(map(len, strata))
    if size * count > _MOST_INDEXES:
        raise LimitError(
            f"{count} samples of {size} rows exceed {_MOST_INDEXES:,} rows in all. Pass `simple=True`."
        )
    samples = np.empty(
        (count, size), dtype=np.intp if size * count <= _DRAWS_AT_ONCE else np.min_scalar_type(-size)
    )
    for rows in strata:
        if len(rows) == 1:
            samples[:, rows] = rows
        elif sim == "ordinary":
            # R draws the first row of every sample, then the second row of every sample, and so on.
            step = max(_DRAWS_AT_ONCE // count, 1)
            for start in range(0, len(rows), step):
                own = rows[start : start + step]
                picks = with_replacement(stream, len(rows), count * len(own)).reshape(-1, count).T
                if len(strata) == 1:
                    samples[:, start : start + step] = picks
                else:
                    samples[:, own] = rows[picks]
        elif sim == "balanced":
            picks = without_replacement(stream, count * len(rows), count * len(rows))
            samples[:, rows] = rows[picks % len(rows)].reshape(count, -1)
        else:
            for row in samples:
                row[rows] = rows[without_replacement(stream, len(rows), len(rows))]
    return samples
