"""Gamma draws by Ahrens and Dieter's algorithms.

GS (1974, Computing 12) is for shapes below 1, and GD (1982, Communications of the ACM 25) for the others.
The letters and the constants are those of the papers.
"""

import math

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.distributions.attempts import Draws, Tape, carry_on, either, normal, until_accepted
from rparity.distributions.inversion import exact_exp, exact_log
from rparity.distributions.piecewise import Real, choose, polynomial, select
from rparity.distributions.samplers.exponential import double_exponential, exponential

_Q = (0.0, 0.04166669, 0.02083148, 0.00801191, 0.00144121, -0.00007388, 0.00024511, 0.0002424)
_A = (0.0, 0.3333333, -0.250003, 0.2000062, -0.1662921, 0.1423657, -0.1367177, 0.1233795)
_LEAST_T = -0.71874483771719


def gamma(tape: Tape, at: Ints, shape: Real) -> Draws:
    return either(shape < 1, _small_shape, _large_shape, tape, at, shape)


@until_accepted
def _small_shape(tape: Tape, at: Ints, shape: Real) -> Draws:
    b = 1 + math.exp(-1) * shape
    p = b * tape.uniform(at)
    x = select(
        p < 1,
        lambda p, b, shape: exact_exp(exact_log(p) / shape),
        lambda p, b, shape: -exact_log((b - p) / shape),
        p,
        b,
        shape,
    )
    e, ends = exponential(tape, at + 1)
    return np.where(e >= np.where(p < 1, x, (1 - shape) * np.log(x)), x, np.nan), ends


def _large_shape(tape: Tape, at: Ints, shape: Real) -> Draws:
    s = np.sqrt(shape - 0.5)
    t, ends = normal(tape, at)
    u, is_negative = tape.uniform(ends), t < 0
    is_squeezed = (5.656854 - 12 * s) * u <= t * t * t
    t, ends = carry_on((t, ends + is_negative), is_negative & ~is_squeezed, _quotient_test, tape, shape, t, u)
    return np.square(s + 0.5 * t), ends


def _quotient_test(tape: Tape, at: Ints, shape: Real, t: Floats, u: Floats) -> Draws:
    is_accepted = (np.sqrt(shape - 0.5) + 0.5 * t > 0) & (np.log(1 - u) <= _log_quotient(shape, t))
    return carry_on((t, at), ~is_accepted, _under_hat, tape, shape)


def _log_quotient(shape: Real, t: Floats) -> Real:
    """The logarithm of the density of t over the normal density."""
    s = np.sqrt(shape - 0.5)
    v = t / (s + s)
    near, far = 0.5 * t * t * polynomial(v, *_A), (0.25 * t - s) * t + (2 * shape - 1) * np.log(1 + v)
    return polynomial(1 / shape, *_Q) + np.where(np.abs(v) <= 0.25, near, far)


@until_accepted
def _under_hat(tape: Tape, at: Ints, shape: Real) -> Draws:
    square, s = shape - 0.5, np.sqrt(shape - 0.5)

    def by_shape(small: Real, medium: Real, large: Real) -> Real:
        return choose(shape <= 3.686, small, choose(shape <= 13.022, medium, large))

    b = by_shape(0.463 + s + 0.178 * square, 1.654 + 0.0076 * square, 1.77)
    sigma = by_shape(1.235, 1.68 / s + 0.275, 0.75)
    c = by_shape(0.195 / s - 0.079 + 0.16 * s, 0.062 / s + 0.024, 0.1515 / s)
    e, u, ends = double_exponential(tape, at)
    t = b + np.copysign(sigma * e, u)
    is_under = c * np.abs(u) <= np.expm1(_log_quotient(shape, t)) * np.exp(e - 0.5 * t * t)
    return np.where((t >= _LEAST_T) & is_under, t, np.nan), ends
