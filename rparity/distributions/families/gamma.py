"""The gamma distribution."""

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
    far_gamma_tail,
    log_gamma_kernel,
    log_power_at_zero,
)
from rparity.distributions.piecewise import Real, choose, everywhere, patch
from rparity.distributions.recycling import Numbers, Values, elementwise
from rparity.distributions.samplers.gamma import gamma
from rparity.distributions.schedule import draw_by
from rparity.errors import ArgumentError

# From about here, SciPy cuts its series short far below the mean, and loses all but a few digits.
_LARGE_SHAPE = 5e4


class Gamma(Family):
    parameters = ("shape", "scale")
    requirement = "`shape` must not be negative, and `rate` or `scale` must be positive"

    def is_regular(self, shape: Real, scale: Real) -> Any:
        return (shape > 0) & (shape < math.inf) & (scale > 0) & (scale < math.inf)

    def atom(self, shape: Real, scale: Real) -> Real:
        return choose((shape >= 0) & (scale > 0), choose(shape == 0, 0.0, np.inf), np.nan)

    def log_density(self, x: Real, shape: Real, scale: Real) -> Real:
        return log_gamma_kernel(shape, x / scale) - np.log(x)

    def edge_log_density(self, x: Real, shape: Real, scale: Real) -> Real:
        return log_power_at_zero(shape, 1 / scale)

    def tail(self, x: Real, lower: bool, shape: Real, scale: Real) -> Real:
        def far_below(x: Real, shape: Real) -> Real:
            logs = far_gamma_tail(x, True, shape)
            return np.exp(logs) if lower else -np.expm1(logs)

        x = x / scale
        values = (special.gammainc if lower else special.gammaincc)(shape, x)
        if everywhere(shape < _LARGE_SHAPE):
            return values
        return patch(values, (shape >= _LARGE_SHAPE) & (x < shape - 4 * np.sqrt(shape)), far_below, x, shape)

    def far_log_tail(self, x: Real, lower: bool, shape: Real, scale: Real) -> Real:
        return far_gamma_tail(x / scale, lower, shape)

    def quantile(self, p: Real, lower: bool, shape: Real, scale: Real) -> Real:
        def far_below(p: Real, shape: Real) -> Real:
            return self.solved_quantile(np.log(p), lower, shape, 1.0)

        values = (special.gammaincinv if lower else special.gammainccinv)(shape, p)
        is_far_below = (shape >= _LARGE_SHAPE) & (values < shape - 4 * np.sqrt(shape))
        return scale * patch(values, is_far_below, far_below, p, shape)

    def certain_draw(self, shape: Real, scale: Real) -> Real:
        is_zero = ((shape == 0) | (scale == 0)) & ~np.isnan(shape + scale)
        return choose(is_zero, 0.0, self.atom(shape, scale))

    def draw(self, count: int, shape: Real, scale: Real) -> Floats:
        return rescaled(draw_by(gamma, count, shape), 0, scale)


GAMMA = Gamma()


def _scale(rate: Numbers, scale: Numbers) -> Numbers:
    if rate is None:
        return 1.0 if scale is None else scale
    if scale is not None:
        raise ArgumentError("Give `rate` or `scale`, not both: each is the reciprocal of the other.")
    if isinstance(rate, int | float) and rate:
        return 1 / rate
    reciprocals: Numbers = elementwise(np.errstate(all="ignore")(np.reciprocal), ["rate"], [rate])
    return reciprocals


@r_function
def dgamma(
    x: Numbers, shape: Numbers, rate: Numbers = None, scale: Numbers = None, log: bool = False
) -> Values:
    """The density of the gamma distribution.

    R: `stats::dgamma`. Give `rate` or `scale`; both default to 1.

    >>> round(r.dgamma(5, 3, scale=2), 4)
    0.1283
    """
    return Density(GAMMA, log)(x, shape, _scale(rate, scale))


@r_function
def pgamma(
    q: Numbers,
    shape: Numbers,
    rate: Numbers = None,
    scale: Numbers = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The probability of at most `q` under the gamma distribution.

    R: `stats::pgamma`. Give `rate` or `scale`; both default to 1.

    >>> round(r.pgamma(5, 3, scale=2), 4)
    0.4562
    """
    return Probability(GAMMA, log_p, lower_tail)(q, shape, _scale(rate, scale))


@r_function
def qgamma(
    p: Numbers,
    shape: Numbers,
    rate: Numbers = None,
    scale: Numbers = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The quantiles of the gamma distribution.

    R: `stats::qgamma`. Give `rate` or `scale`; both default to 1.

    >>> round(r.qgamma(0.9, 3, scale=2), 4)
    10.6446
    """
    return Quantile(GAMMA, log_p, lower_tail)(p, shape, _scale(rate, scale))


@r_function
def rgamma(n: Numbers, shape: Numbers, rate: Numbers = None, scale: Numbers = None) -> Floats:
    """Draws from the gamma distribution, the same as R's for the same seed.

    R: `stats::rgamma`. Give `rate` or `scale`; both default to 1.

    >>> r.set_seed(1)
    >>> r.rgamma(2, 3, scale=2).round(3)
    array([ 3.215, 10.089])
    """
    return draws(GAMMA, n, shape, _scale(rate, scale))
