"""The exponential distribution."""

import math
from typing import Any

import numpy as np

from rparity.arguments import r_function
from rparity.arrays import Floats
from rparity.distributions.draws import draws, rescaled
from rparity.distributions.evaluate import Density, Probability, Quantile
from rparity.distributions.family import Family
from rparity.distributions.kernels import (
    log_complement,
)
from rparity.distributions.piecewise import Real, choose
from rparity.distributions.recycling import Numbers, Values
from rparity.distributions.samplers.exponential import exponential
from rparity.distributions.schedule import draw_by


class Exponential(Family):
    parameters = ("rate",)
    requirement = "`rate` must be positive"

    def is_regular(self, rate: Real) -> Any:
        return (rate > 0) & (rate < math.inf)

    def atom(self, rate: Real) -> Real:
        return choose(rate >= 0, 1 / rate, np.nan)

    def density(self, x: Real, rate: Real) -> Real:
        return rate * np.exp(-rate * x)

    def log_density(self, x: Real, rate: Real) -> Real:
        return np.log(rate) - rate * x

    def tail(self, x: Real, lower: bool, rate: Real) -> Real:
        return -np.expm1(-rate * x) if lower else np.exp(-rate * x)

    def log_tail(self, x: Real, lower: bool, rate: Real) -> Real:
        return log_complement(-rate * x) if lower else -rate * x

    def quantile(self, p: Real, lower: bool, rate: Real) -> Real:
        return (np.log1p(-p) if lower else np.log(p)) / -rate

    guarded_quantile = quantile

    def log_quantile(self, log_p: Real, lower: bool, rate: Real) -> Real:
        return (log_complement(log_p) if lower else log_p) / -rate

    def certain_draw(self, rate: Real) -> Real:
        return choose(np.isinf(rate), 0.0, np.nan)

    def draw(self, count: int, rate: Real) -> Floats:
        return rescaled(draw_by(exponential, count), 0, 1 / rate)


EXPONENTIAL = Exponential()


@r_function
def dexp(x: Numbers, rate: Numbers = 1, log: bool = False) -> Values:
    """The density of the exponential distribution.

    R: `stats::dexp`.

    >>> round(r.dexp(3, 0.5), 4)
    0.1116
    """
    return Density(EXPONENTIAL, log)(x, rate)


@r_function
def pexp(q: Numbers, rate: Numbers = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The probability of at most `q` under the exponential distribution.

    R: `stats::pexp`.

    >>> round(r.pexp(3, 0.5), 4)
    0.7769
    """
    return Probability(EXPONENTIAL, log_p, lower_tail)(q, rate)


@r_function
def qexp(p: Numbers, rate: Numbers = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The quantiles of the exponential distribution.

    R: `stats::qexp`.

    >>> round(r.qexp(0.9, 0.5), 4)
    4.6052
    """
    return Quantile(EXPONENTIAL, log_p, lower_tail)(p, rate)


@r_function
def rexp(n: Numbers, rate: Numbers = 1) -> Floats:
    """Draws from the exponential distribution, the same as R's for the same seed.

    R: `stats::rexp`.

    >>> r.set_seed(1)
    >>> r.rexp(2, 0.5).round(3)
    array([1.51 , 2.363])
    """
    return draws(EXPONENTIAL, n, rate)
