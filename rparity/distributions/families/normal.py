"""The normal distribution."""

import math
from typing import Any

import numpy as np
from scipy import special

from rparity.arguments import r_function
from rparity.arrays import Floats
from rparity.distributions.draws import draws, rescaled
from rparity.distributions.evaluate import Density, Probability, Quantile
from rparity.distributions.family import Family
from rparity.distributions.kernels import (
    LOG_ROOT_TWO_PI,
)
from rparity.distributions.piecewise import Real, choose
from rparity.distributions.recycling import Numbers, Values
from rparity.distributions.stream import current_stream


class Normal(Family):
    parameters = ("mean", "sd")
    requirement = "`sd` must not be negative"

    def is_regular(self, mean: Real, sd: Real) -> Any:
        return (sd > 0) & (abs(mean) < math.inf)

    def atom(self, mean: Real, sd: Real) -> Real:
        return choose(sd >= 0, mean, np.nan)

    def support(self, mean: Real, sd: Real) -> tuple[Real, Real]:
        return -math.inf, math.inf

    def density(self, x: Real, mean: Real, sd: Real) -> Real:
        z = (x - mean) / sd
        return (1 / math.sqrt(2 * math.pi)) * np.exp(-0.5 * z * z) / sd

    def log_density(self, x: Real, mean: Real, sd: Real) -> Real:
        z = (x - mean) / sd
        return -(LOG_ROOT_TWO_PI + 0.5 * z * z + np.log(sd))

    def tail(self, x: Real, lower: bool, mean: Real, sd: Real) -> Real:
        return special.ndtr((x - mean) / (sd if lower else -sd))

    def log_tail(self, x: Real, lower: bool, mean: Real, sd: Real) -> Real:
        return special.log_ndtr((x - mean) / (sd if lower else -sd))

    def quantile(self, p: Real, lower: bool, mean: Real, sd: Real) -> Real:
        return mean + (sd if lower else -sd) * special.ndtri(p)

    guarded_quantile = quantile

    def log_quantile(self, log_p: Real, lower: bool, mean: Real, sd: Real) -> Real:
        return mean + (sd if lower else -sd) * special.ndtri_exp(log_p)

    def is_drawable(self, mean: Real, sd: Real) -> Any:
        return (sd > 0) & (sd < math.inf) & (abs(mean) < math.inf)

    def certain_draw(self, mean: Real, sd: Real) -> Real:
        return choose((sd >= 0) & (sd < math.inf), mean, np.nan)

    def draw(self, count: int, mean: Real, sd: Real) -> Floats:
        return rescaled(current_stream().normals(count), mean, sd)


NORMAL = Normal()


@r_function
def dnorm(x: Numbers, mean: Numbers = 0, sd: Numbers = 1, log: bool = False) -> Values:
    """The density of the normal distribution.

    R: `stats::dnorm`.

    >>> round(r.dnorm(120, 100, 15), 4)
    0.0109
    """
    return Density(NORMAL, log)(x, mean, sd)


@r_function
def pnorm(
    q: Numbers, mean: Numbers = 0, sd: Numbers = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The probability of at most `q` under the normal distribution.

    R: `stats::pnorm`.

    >>> round(r.pnorm(120, 100, 15), 4)
    0.9088
    """
    return Probability(NORMAL, log_p, lower_tail)(q, mean, sd)


@r_function
def qnorm(
    p: Numbers, mean: Numbers = 0, sd: Numbers = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The quantiles of the normal distribution.

    R: `stats::qnorm`.

    >>> round(r.qnorm(0.9, 100, 15), 4)
    119.2233
    """
    return Quantile(NORMAL, log_p, lower_tail)(p, mean, sd)


@r_function
def rnorm(n: Numbers, mean: Numbers = 0, sd: Numbers = 1) -> Floats:
    """Draws from the normal distribution, the same as R's for the same seed.

    R: `stats::rnorm`.

    >>> r.set_seed(1)
    >>> r.rnorm(2, 100, 15).round(3)
    array([ 90.603, 102.755])
    """
    return draws(NORMAL, n, mean, sd)
