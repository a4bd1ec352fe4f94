"""The uniform distribution."""

import math
from typing import Any

import numpy as np

from rparity.arguments import r_function
from rparity.arrays import Floats
from rparity.distributions.draws import draws, rescaled
from rparity.distributions.evaluate import Density, Probability, Quantile
from rparity.distributions.family import Family
from rparity.distributions.piecewise import Real, choose
from rparity.distributions.recycling import Numbers, Values
from rparity.distributions.stream import current_stream


class Uniform(Family):
    parameters = ("min", "max")
    requirement = "`min` and `max` must be finite and in that order"

    def is_regular(self, low: Real, high: Real) -> Any:
        return (-math.inf < low) & (low < high) & (high < math.inf)

    def atom(self, low: Real, high: Real) -> Real:
        return choose(high - low == 0, low, np.nan)

    def support(self, low: Real, high: Real) -> tuple[Real, Real]:
        return low, high

    def density(self, x: Real, low: Real, high: Real) -> Real:
        return 0 * x + 1 / (high - low)

    def log_density(self, x: Real, low: Real, high: Real) -> Real:
        return 0 * x - np.log(high - low)

    def tail(self, x: Real, lower: bool, low: Real, high: Real) -> Real:
        return (x - low if lower else high - x) / (high - low)

    def quantile(self, p: Real, lower: bool, low: Real, high: Real) -> Real:
        return low + p * (high - low) if lower else high - p * (high - low)

    guarded_quantile = quantile

    def draw(self, count: int, low: Real, high: Real) -> Floats:
        return rescaled(current_stream().uniforms(count), low, high - low)


UNIFORM = Uniform()


@r_function
def dunif(x: Numbers, min: Numbers = 0, max: Numbers = 1, log: bool = False) -> Values:
    """The density of the uniform distribution.

    R: `stats::dunif`.

    >>> round(r.dunif(4, 2, 9), 4)
    0.1429
    """
    return Density(UNIFORM, log)(x, min, max)


@r_function
def punif(
    q: Numbers, min: Numbers = 0, max: Numbers = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The probability of at most `q` under the uniform distribution.

    R: `stats::punif`.

    >>> round(r.punif(4, 2, 9), 4)
    0.2857
    """
    return Probability(UNIFORM, log_p, lower_tail)(q, min, max)


@r_function
def qunif(
    p: Numbers, min: Numbers = 0, max: Numbers = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The quantiles of the uniform distribution.

    R: `stats::qunif`.

    >>> round(r.qunif(0.9, 2, 9), 4)
    8.3
    """
    return Quantile(UNIFORM, log_p, lower_tail)(p, min, max)


@r_function
def runif(n: Numbers, min: Numbers = 0, max: Numbers = 1) -> Floats:
    """Draws from the uniform distribution, the same as R's for the same seed.

    R: `stats::runif`.

    >>> r.set_seed(1)
    >>> r.runif(2, 2, 9).round(3)
    array([3.859, 4.605])
    """
    return draws(UNIFORM, n, min, max)
