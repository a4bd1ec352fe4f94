"""The Shapiro-Wilk test, by Royston's approximations (Statistics and Computing 2, 1992, 117-119).

SciPy's `shapiro` takes rougher normal scores, which change the last printed digit of small p-values.
"""

import functools
import math
from typing import Any

import numpy as np
from scipy import special

from rparity.arguments import r_function
from rparity.arrays import Floats
from rparity.base.correlation import deviations
from rparity.errors import InputError
from rparity.inference.htest.result import HTest
from rparity.inference.htest.samples import data_name, numbers, present
from rparity.layout.missing import NAN

# Corrections to the weights of the last value and the last but one, as polynomials in 1 / sqrt(n).
_END_CORRECTIONS = (
    (0.0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056),
    (0.0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)


def _polynomial(x: float, *coefficients: float) -> float:
    return sum(coefficient * x**power for power, coefficient in enumerate(coefficients))


@functools.lru_cache(maxsize=16)
def _weights(size: int) -> Floats:
    """The weights of the sorted values, as a unit vector."""
    scores = -special.ndtri((np.arange(1, size // 2 + 1) - 0.375) / (size + 0.25))
    upper = scores / math.sqrt(2 * scores.dot(scores))
    if size > 3:
        ends = 2 if size > 5 else 1
        upper[:ends] += [_polynomial(size**-0.5, *correction) for correction in _END_CORRECTIONS[:ends]]
        upper[ends:] *= math.sqrt((0.5 - upper[:ends] @ upper[:ends]) / (upper[ends:] @ upper[ends:]))
    return np.concatenate([-upper, np.zeros(size % 2), upper[::-1]])


def _p_value(shortfall: float, size: int) -> float:
    """`shortfall` is 1 - W."""
    if size == 3:
        return max(0.0, 1 - 6 / math.pi * math.asin(math.sqrt(shortfall)))
    if shortfall == 0:
        return 1.0
    if size <= 11:
        normalised = -math.log(0.459 * size - 2.273 - math.log(shortfall))
        mean = _polynomial(size, 0.5440, -0.39978, 0.025054, -0.0006714)
        log_sd = _polynomial(size, 1.3822, -0.77857, 0.062767, -0.0020322)
    else:
        normalised = math.log(shortfall)
        mean = _polynomial(math.log(size), -1.5861, -0.31082, -0.083751, 0.0038915)
        log_sd = _polynomial(math.log(size), -0.4803, -0.082676, 0.0030302)
    return float(special.ndtr((mean - normalised) / math.exp(log_sd)))


@r_function
def shapiro_test(x: Any) -> HTest:
    """Test that 3 to 5000 values come from a normal distribution.

    R: `stats::shapiro.test`.

    >>> round(r.shapiro_test(r.data("trees")["Height"]).p_value, 4)
    0.4034
    """
    values = np.sort(present(numbers(x, "x")))
    if not 3 <= len(values) <= 5000:
        raise InputError(f"The sample size must be between 3 and 5000, but `x` has {len(values)} values.")
    if values[0] == values[-1]:
        raise InputError("All values of `x` are identical.")
    w = p_value = NAN
    if math.isfinite(spread := values[-1] - values[0]):
        centred, weights = deviations(values) / spread, _weights(len(values))
        misfit = centred - weights.dot(centred) * weights
        shortfall = float(misfit.dot(misfit) / centred.dot(centred))
        w, p_value = 1 - shortfall, _p_value(shortfall, len(values))
    return HTest("Shapiro-Wilk normality test", data_name("shapiro_test", x=x), p_value, {"W": w})
