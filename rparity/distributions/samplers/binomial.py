"""Binomial draws by algorithm BTPE of Kachitvichyanukul and Schmeiser (1988, Communications of the ACM 31).

Its hat is a triangle, two parallelograms and two exponential tails. The constants are those of the paper.
"""

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.distributions.attempts import Draws, Tape, either, until_accepted
from rparity.distributions.kernels import stirling_error
from rparity.distributions.piecewise import Real, choose, patch
from rparity.distributions.samplers.search import search_upwards


def binomial(tape: Tape, at: Ints, size: Real, prob: Real) -> Draws:
    p = np.minimum(prob, 1 - prob)
    counts, ends = either(size * p < 30, _small_mean, _large_mean, tape, at, size, p)
    return choose(prob > 0.5, size - counts, counts), ends


@until_accepted
def _small_mean(tape: Tape, at: Ints, n: Real, p: Real) -> Draws:
    odds = p / (1 - p)
    return search_upwards(tape.uniform(at), (1 - p) ** n, lambda k: odds * ((n + 1) / k - 1), 111), at + 1


@until_accepted
def _large_mean(tape: Tape, at: Ints, n: Real, p: Real) -> Draws:
    peak = n * p + p
    middle, p1 = np.floor(peak) + 0.5, np.floor(2.195 * np.sqrt(n * p * (1 - p)) - 4.6 * (1 - p)) + 0.5
    left, right, c = middle - p1, middle + p1, 0.134 + 20.5 / (15.3 + np.floor(peak))
    left_rate, right_rate = (
        slope * (1 + 0.5 * slope)
        for slope in ((peak - left) / (peak - left * p), (right - peak) / (right * (1 - p)))
    )
    p2 = p1 * (1 + c + c)
    p3 = p2 + c / left_rate
    u, v = tape.uniform(at) * (p3 + c / right_rate), tape.uniform(at + 1)
    counts = np.floor(middle - p1 * v + u)
    counts = patch(
        counts, (u > p1) & (u <= p2), _in_parallelogram, (u - p1) / c - p1, v * c, middle, p1, n, p
    )
    counts = patch(counts, (u > p2) & (u <= p3), _in_tail, u - p2, v, left, left_rate, n, p)
    return patch(counts, u > p3, _in_tail, u - p3, v, right, -right_rate, n, p), at + 2


def _in_parallelogram(offset: Floats, v: Floats, middle: Real, p1: Real, n: Real, p: Real) -> Floats:
    height = v + 1 - np.abs(offset) / p1
    return _tested(np.floor(middle + offset), height, (height > 0) & (height <= 1), n, p)


def _in_tail(u: Floats, v: Floats, start: Real, rate: Real, n: Real, p: Real) -> Floats:
    k = np.trunc(start + np.log(v) / rate)
    return _tested(k, v * u * abs(rate), (k >= 0) & (k <= n), n, p)


def _tested(k: Floats, height: Floats, is_possible: Real, n: Real, p: Real) -> Floats:
    """`k` where the height is under its probability relative to the mode's, and else `nan`."""
    mode, variance, level = np.floor(n * p + p), n * p * (1 - p), np.log(height)
    distance = np.abs(k - mode)
    normal = -distance * distance / (2 * variance)
    margin = distance / variance * ((distance * (distance / 3 + 0.625) + 1 / 6) / variance + 0.5)
    is_far = (distance > 20) & (distance < variance / 2 - 1)
    is_squeezed = (distance < variance / 2 - 1) & (np.abs(level - normal) > margin)
    limit = patch(normal, is_possible & ~is_squeezed, _log_ratio, k, is_far, mode, n, p)
    return np.where(is_possible & (level <= limit), k, np.nan)


def _log_ratio(k: Floats, is_far: Real, mode: Real, n: Real, p: Real) -> Real:
    leading = (
        (mode + 0.5) * np.log((mode + 1) / (k + 1))
        + (n - mode + 0.5) * np.log((n - mode + 1) / (n - k + 1))
        + (k - mode) * np.log((n - k + 1) * p / ((k + 1) * (1 - p)))
    )
    # Far from the mode, the paper adds the corrections for k that should be subtracted, and so does R.
    corrections = np.where(is_far, 1, -1) * (stirling_error(k + 1) + stirling_error(n - k + 1))
    return leading + stirling_error(mode + 1) + stirling_error(n - mode + 1) + corrections
