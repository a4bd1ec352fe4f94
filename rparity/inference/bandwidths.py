"""Rules that choose the bandwidth of a kernel density estimate.

The rules of thumb are from Silverman (1986) and Scott (1992), who also gives the two kinds of
cross-validation. The plug-in rules are from Sheather and Jones (1991), with the pilot bandwidths of
Venables and Ripley (2002), "Modern Applied Statistics with S", section 5.6.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.polynomial.hermite_e import hermeval

from rparity.arrays import Floats
from rparity.base.moments import variance
from rparity.base.quantiles import quantile_values
from rparity.errors import InputError, warn
from rparity.numerics.brent import minimize
from rparity.numerics.roots import bracketed_root

_RULES = ("nrd0", "nrd", "ucv", "bcv", "sj", "sj-ste", "sj-dpi")
_BINS = 1000
# The integral of the squared normal density.
_KERNEL_ROUGHNESS = 1 / (2 * math.sqrt(math.pi))
# No density calls for a bandwidth above this many standard deviations times n^(-1/5): Terrell (1990).
_OVERSMOOTHED = 1.144
_MOST_WIDENINGS = 100


def bandwidth(x: Floats, rule: str) -> float:
    """The standard deviation of the kernel, for finite values `x`."""
    if (name := rule.lower()) not in _RULES:
        raise InputError(
            f'There is no bandwidth rule "{rule}". '
            'Use "nrd0", "nrd", "ucv", "bcv", "SJ", "SJ-dpi" or a number.'
        )
    if len(x) < 2:
        raise InputError("Choosing a bandwidth needs at least two values. Give `bw` as a number.")
    lower, upper = quantile_values(x, (0.25, 0.75)).tolist()
    sd, rate = math.sqrt(variance(x)), math.pow(len(x), -0.2)
    if name in ("nrd0", "nrd"):
        spread = min(sd, (upper - lower) / 1.34)
        return (1.06 * spread if name == "nrd" else 0.9 * (spread or sd or abs(x.item(0)) or 1)) * rate
    spread = sd if name in ("ucv", "bcv") else min(sd, (upper - lower) / 1.349)
    if not spread > 0:
        raise InputError(f'Too many values of `x` are equal for the rule "{rule}". Use "nrd0" or a number.')
    # In units of the spread, no power of a bandwidth can overflow.
    pairs, widest = _Pairs(x, spread), _OVERSMOOTHED * rate
    if name in ("ucv", "bcv"):
        return spread * _least(pairs.unbiased_score if name == "ucv" else pairs.biased_score, widest)
    return spread * (_plugged_in(pairs) if name == "sj-dpi" else _solved(pairs, widest))


class _Pairs:
    """The `counts` of pairs of values at each of the binned `distances`, which are in the given unit."""

    def __init__(self, x: Floats, unit: float) -> None:
        width = 1.01 * float(np.ptp(x)) / _BINS
        bins = np.trunc(x / width)
        sizes = np.bincount((bins - bins.min()).astype(np.intp)).astype(np.float64)
        self.n = len(x)
        self.counts = np.correlate(sizes, sizes, "full")[len(sizes) - 1 :]
        self.counts[0] = (self.counts[0] - self.n) / 2
        self.distances = np.arange(len(sizes)) * (width / unit)

    def _total(self, order: int, h: float) -> float:
        """The sum over the pairs of an even derivative of the normal density with deviation `h`."""
        return float(self.counts @ _normal_derivative(self.distances / h, order)) / h ** (order + 1)

    def roughness(self, derivative: int, h: float) -> float:
        """An estimate of the integral of the square of a derivative of the density."""
        order = 2 * derivative
        own = self.n * float(_normal_derivative(np.zeros(1), order)[0]) / h ** (order + 1)
        return abs(2 * self._total(order, h) + own) / (self.n * (self.n - 1))

    def unbiased_score(self, h: float) -> float:
        overlap = 2 * self._total(0, h * math.sqrt(2)) - 4 * self._total(0, h)
        return _KERNEL_ROUGHNESS / (self.n * h) + overlap / self.n**2

    def biased_score(self, h: float) -> float:
        return _KERNEL_ROUGHNESS / (self.n * h) + h**4 * self._total(4, h * math.sqrt(2)) / (2 * self.n**2)

    def best_given_pilot(self, pilot: float) -> float:
        """The bandwidth of least asymptotic error, with the curvature estimated at bandwidth `pilot`."""
        return math.pow(_KERNEL_ROUGHNESS / (self.n * self.roughness(2, pilot)), 0.2)


def _normal_derivative(z: Floats, order: int) -> Floats:
    z = np.minimum(z, 37)
    return np.asarray(hermeval(z, [0] * order + [1]) * np.exp(-0.5 * z * z) / math.sqrt(2 * math.pi))


def _least(score: Callable[[float], float], widest: float) -> float:
    narrowest, tolerance = widest / 10, widest / 100
    best, _ = minimize(score, narrowest, widest, tolerance, math.sqrt(math.ulp(1)), 1000)
    if not narrowest + tolerance <= best <= widest - tolerance:
        warn("The best bandwidth is at one end of the range that was searched.")
    return best


def _third_roughness(pairs: _Pairs) -> float:
    return pairs.roughness(3, 1.23 * math.pow(pairs.n, -1 / 9))


def _plugged_in(pairs: _Pairs) -> float:
    return pairs.best_given_pilot(math.pow(2.394 / (pairs.n * _third_roughness(pairs)), 1 / 7))


def _solved(pairs: _Pairs, widest: float) -> float:
    """The bandwidth that is best when the pilot is derived from that very bandwidth."""
    ratio = pairs.roughness(2, 1.24 * math.pow(pairs.n, -1 / 7)) / _third_roughness(pairs)

    def gap(h: float) -> float:
        return pairs.best_given_pilot(1.357 * math.pow(ratio * h**5, 1 / 7)) - h

    low, high = widest / 10, widest
    for attempt in range(_MOST_WIDENINGS):
        if gap(low) * gap(high) <= 0:
            return bracketed_root(gap, low, high, low / 10)
        low, high = (low / 1.2, high) if attempt % 2 else (low, high * 1.2)
    raise InputError('The rule "SJ" finds no bandwidth for these values. Use "nrd0" or a number.')
