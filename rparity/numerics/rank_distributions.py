"""The exact null distributions of rank statistics without ties. All are symmetric on 0, 1, 2, ..."""

import functools
import math

import numpy as np
from scipy import special

from rparity.arrays import Array, Floats
from rparity.errors import LimitError

# Counting with differences is accurate in floating point for this many steps, and then needs integers.
_MOST_ROUNDED_STEPS = 50
# This also keeps 2^-n, for the signed rank statistic, from underflowing.
_MOST_ADDITIONS = 255_000_000
_COST_OF_INTEGERS = 10


class RankDistribution:
    """A distribution on 0 to `largest`, given the probabilities up to the middle."""

    def __init__(self, lower_half: Array, largest: int) -> None:
        self.largest = largest
        self.cumulative: Floats = np.cumsum(lower_half, dtype=np.float64)

    def at_most(self, value: float) -> float:
        if value < 0:
            return 0.0
        if value < len(self.cumulative):
            return float(self.cumulative[int(value)])
        return 1 - self.at_least(value + 1)

    def at_least(self, value: float) -> float:
        return self.at_most(self.largest - value)

    def quantile(self, p: float) -> int:
        """The least value with at least `p` at or below it."""
        if p > 0.5:
            return self.largest - int(self.cumulative.searchsorted(1 - p + 1e-15, side="right"))
        return int(self.cumulative.searchsorted(p - 1e-15))


def _check_work(additions: int) -> None:
    if additions > _MOST_ADDITIONS:
        raise LimitError("The samples are too large for an exact p-value. Use exact=False.")


@functools.lru_cache(maxsize=32)
def rank_sum(m: int, n: int) -> RankDistribution:
    """The number of pairs in which a value of one sample exceeds a value of the other.

    Its counts have the generating function Π (1 - q^(n + i)) / (1 - q^i), for i from 1 to m.
    """
    (m, n), length = sorted((m, n)), m * n // 2 + 1
    _check_work(m * length * (1 if m <= _MOST_ROUNDED_STEPS else _COST_OF_INTEGERS))
    counts = np.zeros(length + m, dtype=np.float64 if m <= _MOST_ROUNDED_STEPS else object)
    counts[0] = 1
    for i in range(1, m + 1):
        counts[n + i :] -= counts[: -(n + i)].copy()
        whole_rows = counts[: len(counts) // i * i].reshape(-1, i)
        np.add.accumulate(whole_rows, out=whole_rows)
    total = math.comb(m + n, m)
    return RankDistribution(counts[:length] / (total if counts.dtype == object else float(total)), m * n)


@functools.lru_cache(maxsize=32)
def signed_rank(n: int) -> RankDistribution:
    """The sum of the ranks 1 to `n` that get a positive sign."""
    largest = n * (n + 1) // 2
    _check_work(n * largest // 2)
    probabilities = np.zeros(largest // 2 + 1)
    # By way of the logarithm, p-values that lie halfway, such as 0.015625, round as R's do.
    probabilities[0] = math.exp(-n * math.log(2))
    for rank in range(1, n + 1):
        probabilities[rank:] += probabilities[:-rank].copy()
    return RankDistribution(probabilities, largest)


@functools.lru_cache(maxsize=32)
def concordant_pairs(n: int) -> RankDistribution:
    """Kendall's T for `n` observations."""
    largest = n * (n - 1) // 2
    _check_work(n * largest // 2)
    probabilities = np.zeros(largest // 2 + 1)
    probabilities[0] = 1
    for size in range(2, n + 1):
        # The next observation is in order with 0 to size - 1 of the others, all equally likely.
        sums = probabilities.cumsum()
        sums[size:] -= sums[:-size].copy()
        probabilities = sums / size
    return RankDistribution(probabilities, largest)


@functools.cache
def _half_squared_differences(n: int) -> RankDistribution:
    """Half of Spearman's S, by handing out the ranks one position at a time."""
    # Each set of ranks that are used has a polynomial of counts, held as the 32-bit digits of an integer.
    counts = [1] + [0] * (2**n - 1)
    for used in range(2**n - 1):
        for rank in range(n):
            if not used >> rank & 1:
                counts[used | 1 << rank] += counts[used] << 32 * (rank - used.bit_count()) ** 2
    largest = (n**3 - n) // 6
    digits = np.frombuffer(counts[-1].to_bytes(4 * (2 * largest + 1), "little"), dtype="<u4")
    return RankDistribution(digits[: largest + 1 : 2] / math.factorial(n), largest)


def spearman_at_least(s: float, n: int) -> float:
    """The upper tail of Spearman's S: counted up to n = 9, and then by Best and Roberts' (1975) series."""
    if n <= 9:
        return _half_squared_differences(n).at_least(math.ceil(s / 2))
    if s <= 0:
        return 1.0
    b = 1 / n
    x = (6 * (s - 1) / (n**3 - n) - 1) * math.sqrt(n - 1)
    terms = (
        0.2274 + b * (0.2531 + 0.1745 * b),
        -0.0758 + b * (0.1033 + 0.3932 * b),
        -b * (0.0879 + 0.0151 * b),
        b * (0.0072 - 0.0831 * b),
        0.0131 * b * b,
        -0.00046 * b * b,
    )
    correction = x * b * sum(term * x ** (2 * power) for power, term in enumerate(terms))
    return min(max(float(special.ndtr(-x)) + correction * math.exp(-x * x / 2), 0.0), 1.0)
