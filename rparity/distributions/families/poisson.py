"""The Poisson distribution."""

import math
from typing import Any

import numpy as np

from rparity.arguments import r_function
from rparity.arrays import Array, Floats
from rparity.distributions.counts import Counts
from rparity.distributions.draws import draws
from rparity.distributions.evaluate import Density, Probability, Quantile
from rparity.distributions.families.gamma import GAMMA
from rparity.distributions.kernels import (
    far_gamma_tail,
    log_gamma_kernel,
)
from rparity.distributions.piecewise import Real, choose
from rparity.distributions.recycling import Numbers, Values
from rparity.distributions.samplers.poisson import poisson
from rparity.distributions.schedule import draw_by


class Poisson(Counts):
    parameters = ("lambda_",)
    requirement = "`lambda_` must be finite and not negative"

    def is_regular(self, mean: Real) -> Any:
        return (mean > 0) & (mean < math.inf)

    def atom(self, mean: Real) -> Real:
        return choose(mean >= 0, mean, np.nan)

    def support(self, mean: Real) -> tuple[Real, Real]:
        return 0.0, choose(mean > 0, math.inf, 0.0)

    def moments(self, mean: Real) -> tuple[Real, Real, Real]:
        return mean, mean, mean

    def log_density(self, x: Real, mean: Real) -> Real:
        return log_gamma_kernel(x, mean) - np.log(x)

    def edge_log_density(self, x: Real, mean: Real) -> Real:
        return -mean

    def tail(self, x: Real, lower: bool, mean: Real) -> Real:
        return GAMMA.tail(mean, not lower, x + 1, 1.0)

    def far_log_tail(self, x: Real, lower: bool, mean: Real) -> Real:
        return far_gamma_tail(mean, not lower, x + 1)

    def certain_draw(self, mean: Real) -> Real:
        return choose(mean == 0, 0.0, np.nan)

    def draw(self, count: int, mean: Real) -> Floats:
        return draw_by(poisson, count, mean)


POISSON = Poisson()


@r_function
def dpois(x: Numbers, lambda_: Numbers, log: bool = False) -> Values:
    """The probability of each value under the Poisson distribution.

    R: `stats::dpois`.

    >>> round(r.dpois(3, 2.6), 4)
    0.2176
    """
    return Density(POISSON, log)(x, lambda_)


@r_function
def ppois(q: Numbers, lambda_: Numbers, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The probability of at most `q` under the Poisson distribution.

    R: `stats::ppois`.

    >>> round(r.ppois(3, 2.6), 4)
    0.736
    """
    return Probability(POISSON, log_p, lower_tail)(q, lambda_)


@r_function
def qpois(p: Numbers, lambda_: Numbers, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The quantiles of the Poisson distribution.

    R: `stats::qpois`.

    >>> round(r.qpois(0.9, 2.6), 4)
    5.0
    """
    return Quantile(POISSON, log_p, lower_tail)(p, lambda_)


@r_function
def rpois(n: Numbers, lambda_: Numbers) -> Array:
    """Draws from the Poisson distribution, the same as R's for the same seed.

    R: `stats::rpois`.

    >>> r.set_seed(1)
    >>> r.rpois(2, 2.6)
    array([1, 2])
    """
    return draws(POISSON, n, lambda_)
