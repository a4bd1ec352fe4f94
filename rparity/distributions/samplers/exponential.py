"""Exponential draws by algorithm SA of Ahrens and Dieter (1972, Communications of the ACM 15)."""

import math

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.distributions.attempts import Draws, Tape, carry_on

_LOG_2 = math.log(2)
# The partial sums of log(2)^k / k!, which tend to 1.
_THRESHOLDS = np.cumsum([_LOG_2**k / math.factorial(k) for k in range(1, 16)])
_MULTIPLES = np.cumsum([0.0] + [_LOG_2] * 40)


def exponential(tape: Tape, at: Ints) -> Draws:
    # A uniform's leading zeros count halvings, and its remaining bits are a new uniform.
    u = tape.uniform(at)
    zeros = -np.frexp(u * (1 - 2.0**-53))[1]
    whole, rest = _MULTIPLES.take(zeros), np.ldexp(u, zeros + 1) - 1
    values, ends = carry_on((rest, at + 1), rest > _LOG_2, _least_of_several, tape, rest)
    return whole + values, ends


def _least_of_several(tape: Tape, at: Ints, rest: Floats) -> Draws:
    least, ends = np.minimum(tape.uniform(at), tape.uniform(at + 1)), at + 2
    (more,) = (rest > _THRESHOLDS[1]).nonzero()
    for threshold in _THRESHOLDS[2:]:
        if not more.size:
            break
        least[more] = np.minimum(least[more], tape.uniform(ends[more]))
        ends[more] += 1
        more = more[rest[more] > threshold]
    return least * _LOG_2, ends


def double_exponential(tape: Tape, at: Ints) -> tuple[Floats, Floats, Ints]:
    """An exponential draw, and a uniform between -1 and 1 that gives it a sign and then tests it."""
    size, ends = exponential(tape, at)
    return size, 2 * tape.uniform(ends) - 1, ends + 1
