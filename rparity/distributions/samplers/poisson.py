"""Poisson draws by algorithm PD of Ahrens and Dieter (1982, ACM Transactions on Mathematical Software 8).

The letters and the constants are those of the paper.
"""

import math

import numpy as np
from scipy import special

from rparity.arrays import Floats, Ints
from rparity.distributions.attempts import Draws, Tape, carry_on, either, normal, until_accepted
from rparity.distributions.piecewise import Real, patch, polynomial
from rparity.distributions.samplers.exponential import double_exponential
from rparity.distributions.samplers.search import search_upwards

_A = (-0.5, 0.3333333, -0.2500068, 0.2000118, -0.1661269, 0.1421878, -0.1384794, 0.125006)


def poisson(tape: Tape, at: Ints, mean: Real) -> Draws:
    return either(mean < 10, _small_mean, _large_mean, tape, at, mean)


@until_accepted
def _small_mean(tape: Tape, at: Ints, mean: Real) -> Draws:
    return search_upwards(tape.uniform(at), np.exp(-mean), lambda count: mean / count, 35), at + 1


def _large_mean(tape: Tape, at: Ints, mean: Real) -> Draws:
    z, ends = normal(tape, at)
    k, u = np.floor(mean + np.sqrt(mean) * z), tape.uniform(ends)
    is_low, gap = k < np.floor(mean - 1.1484), mean - k
    is_squeezed = (k >= 0) & (6 * mean * mean * u >= gap * gap * gap)
    return carry_on((k, ends + (is_low & (k >= 0))), is_low & ~is_squeezed, _quotient_test, tape, mean, k, u)


def _quotient_test(tape: Tape, at: Ints, mean: Real, k: Floats, u: Floats) -> Draws:
    is_accepted = (k >= 0) & (_normal_probability(k, mean) * (1 - u) <= _probability(k, mean))
    return carry_on((k, at), ~is_accepted, _under_hat, tape, mean)


@until_accepted
def _under_hat(tape: Tape, at: Ints, mean: Real) -> Draws:
    e, u, ends = double_exponential(tape, at)
    t = 1.8 + np.copysign(e, u)
    k = np.floor(mean + np.sqrt(mean) * t)
    is_under = 0.1069 / mean * np.abs(u) <= (_probability(k, mean) - _normal_probability(k, mean)) * np.exp(e)
    return np.where((t > -0.6744) & is_under, k, np.nan), ends


def _probability(k: Floats, mean: Real) -> Real:
    delta, v = 1 / (12 * k), (mean - k) / k
    exponent = np.where(np.abs(v) <= 0.25, k * v * v * polynomial(v, *_A), k * np.log(1 + v) - (mean - k))
    values = np.exp(exponent - (delta - 4.8 * delta * delta * delta)) / np.sqrt(2 * math.pi * k)
    return patch(values, k < 10, lambda k, mean: np.exp(-mean) * mean**k / special.gamma(k + 1), k, mean)


def _normal_probability(k: Floats, mean: Real) -> Real:
    """The probability that the normal draw is cut down to `k`."""
    b1 = 1 / (24 * mean)
    b2 = 0.3 * b1 * b1
    c3 = b1 * b2 / 7
    square = np.square(k + 0.5 - mean) / mean
    series = polynomial(square, 1 - b1 + 3 * b2 - 15 * c3, b1 - 6 * b2 + 45 * c3, b2 - 15 * c3, c3)
    return series * np.exp(-0.5 * square) / np.sqrt(2 * math.pi * mean)
