"""Beta draws by algorithms BB and BC of Cheng (1978, Communications of the ACM 21), in his letters."""

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.distributions.attempts import Draws, Tape, either, until_accepted
from rparity.distributions.inversion import exact_exp, exact_log
from rparity.distributions.piecewise import Real, choose

_LOG_4 = 1.3862944


def beta(tape: Tape, at: Ints, shape1: Real, shape2: Real) -> Draws:
    least, most = np.minimum(shape1, shape2), np.maximum(shape1, shape2)
    is_peaked = least > 1
    a, b = choose(is_peaked, least, most), choose(is_peaked, most, least)
    spread = choose(is_peaked, np.sqrt((a + b - 2) / (2 * a * b - (a + b))), 1 / b)
    u, ends = either(is_peaked, _peaked, _not_peaked, tape, at, a, b, spread)
    # The tests can do with NumPy's quicker functions, but the value must have R's last bit.
    w = np.minimum(a * exact_exp(spread * exact_log(u / (1 - u))), np.finfo(float).max)
    return choose((shape1 == least) == is_peaked, w, b) / (b + w), ends


def _is_accepted(u: Floats, z: Floats, a: Real, b: Real, spread: Real) -> Real:
    v = spread * np.log(u / (1 - u))
    w = np.minimum(a * np.exp(v), np.finfo(float).max)
    return (a + 1 / spread) * v - _LOG_4 + (a + b) * np.log((a + b) / (b + w)) >= np.log(z)


@until_accepted
def _peaked(tape: Tape, at: Ints, a: Real, b: Real, spread: Real) -> Draws:
    u = tape.uniform(at)
    return np.where(_is_accepted(u, u * u * tape.uniform(at + 1), a, b, spread), u, np.nan), at + 2


@until_accepted
def _not_peaked(tape: Tape, at: Ints, a: Real, b: Real, spread: Real) -> Draws:
    delta = 1 + a - b
    k1 = delta * (0.0138889 + 0.0416667 * b) / (a * spread - 0.777778)
    k2 = 0.25 + (0.5 + 0.25 / delta) * b
    u, second = tape.uniform(at), tape.uniform(at + 1)
    z, is_low = u * u * second, u < 0.5
    is_possible = (is_low & (0.25 * second + z - u * second < k1)) | (~is_low & (z < k2))
    is_accepted = (~is_low & (z <= 0.25)) | (is_possible & _is_accepted(u, z, a, b, spread))
    return np.where(is_accepted, u, np.nan), at + 2
