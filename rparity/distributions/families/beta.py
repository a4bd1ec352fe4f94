"""The beta distribution."""

import math
from typing import Any

import numpy as np
from scipy import special

from rparity.arguments import r_function
from rparity.arrays import Floats
from rparity.distributions.draws import draws
from rparity.distributions.evaluate import Density, Probability, Quantile
from rparity.distributions.families.chi_squared import CHI_SQUARED, NONCENTRAL_CHI_SQUARED
from rparity.distributions.family import Family
from rparity.distributions.kernels import (
    far_beta_tail,
    log_beta_kernel,
    log_power_at_zero,
)
from rparity.distributions.noncentral import Noncentral, scipy_family
from rparity.distributions.piecewise import Real, choose
from rparity.distributions.recycling import Numbers, Values
from rparity.distributions.samplers.beta import beta
from rparity.distributions.schedule import draw_by


class Beta(Family):
    parameters = ("shape1", "shape2")
    requirement = "`shape1` and `shape2` must not be negative, nor both 0"

    def is_regular(self, a: Real, b: Real) -> Any:
        return (a > 0) & (b > 0) & (a + b < math.inf)

    def atom(self, a: Real, b: Real) -> Real:
        return choose((a >= 0) & (b >= 0), choose((a == b) & (a > 0), 0.5, 1 / (1 + b / a)), np.nan)

    def support(self, a: Real, b: Real) -> tuple[Real, Real]:
        return 0.0, 1.0

    def log_density(self, x: Real, a: Real, b: Real) -> Real:
        return log_beta_kernel(a, b, x, 1 - x) - np.log(x * (1 - x))

    def edge_log_density(self, x: Real, a: Real, b: Real) -> Real:
        return choose(x == 0, log_power_at_zero(a, b), log_power_at_zero(b, a))

    def tail(self, x: Real, lower: bool, a: Real, b: Real) -> Real:
        return (special.betainc if lower else special.betaincc)(a, b, x)

    def far_log_tail(self, x: Real, lower: bool, a: Real, b: Real) -> Real:
        return far_beta_tail(x, 1 - x, lower, a, b)

    def quantile(self, p: Real, lower: bool, a: Real, b: Real) -> Real:
        return (special.betaincinv if lower else special.betainccinv)(a, b, p)

    def draw(self, count: int, a: Real, b: Real) -> Floats:
        return draw_by(beta, count, a, b)


BETA = Beta()


class NoncentralBeta(Noncentral):
    parameters = ("shape1", "shape2", "ncp")
    requirement = "the shapes must be positive and `ncp` must not be negative, and all must be finite"
    central = BETA

    def is_regular(self, a: Real, b: Real, ncp: Real) -> Any:
        return BETA.is_regular(a, b) & (ncp >= 0) & (ncp < math.inf)

    def compute(self, method: str, x: Real, a: Real, b: Real, ncp: Real) -> Real:
        # The odds of a beta value, times b / a, are an F value.
        of_f = getattr(scipy_family("ncf"), method)
        if method in ("ppf", "isf"):
            return 1 / (1 + b / (a * of_f(x, 2 * a, 2 * b, ncp)))
        values = of_f(b / a * x / (1 - x), 2 * a, 2 * b, ncp)
        return values * b / (a * (1 - x) ** 2) if method == "pdf" else values

    def edge_log_density(self, x: Real, a: Real, b: Real, ncp: Real) -> Real:
        return choose(x == 0, log_power_at_zero(a, b) - ncp / 2, log_power_at_zero(b, a + ncp / 2))

    @np.errstate(all="ignore")
    def draw(self, count: int, a: Real, b: Real, ncp: Real) -> Floats:
        part = NONCENTRAL_CHI_SQUARED.draw(count, 2 * a, ncp)
        return part / (part + CHI_SQUARED.draw(count, 2 * b))


NONCENTRAL_BETA = NoncentralBeta()


@r_function
def dbeta(x: Numbers, shape1: Numbers, shape2: Numbers, ncp: Numbers = None, log: bool = False) -> Values:
    """The density of the beta distribution.

    R: `stats::dbeta`.

    >>> round(r.dbeta(0.3, 2, 5), 4)
    2.1609
    """
    if ncp is not None:
        return Density(NONCENTRAL_BETA, log)(x, shape1, shape2, ncp)
    return Density(BETA, log)(x, shape1, shape2)


@r_function
def pbeta(
    q: Numbers,
    shape1: Numbers,
    shape2: Numbers,
    ncp: Numbers = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The probability of at most `q` under the beta distribution.

    R: `stats::pbeta`.

    >>> round(r.pbeta(0.3, 2, 5), 4)
    0.5798
    """
    if ncp is not None:
        return Probability(NONCENTRAL_BETA, log_p, lower_tail)(q, shape1, shape2, ncp)
    return Probability(BETA, log_p, lower_tail)(q, shape1, shape2)


@r_function
def qbeta(
    p: Numbers,
    shape1: Numbers,
    shape2: Numbers,
    ncp: Numbers = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The quantiles of the beta distribution.

    R: `stats::qbeta`.

    >>> round(r.qbeta(0.9, 2, 5), 4)
    0.5103
    """
    if ncp is not None:
        return Quantile(NONCENTRAL_BETA, log_p, lower_tail)(p, shape1, shape2, ncp)
    return Quantile(BETA, log_p, lower_tail)(p, shape1, shape2)


@r_function
def rbeta(n: Numbers, shape1: Numbers, shape2: Numbers, ncp: Numbers = None) -> Floats:
    """Draws from the beta distribution, the same as R's for the same seed.

    R: `stats::rbeta`.

    >>> r.set_seed(1)
    >>> r.rbeta(2, 2, 5).round(3)
    array([0.175, 0.324])
    """
    if ncp is not None:
        return draws(NONCENTRAL_BETA, n, shape1, shape2, ncp)
    return draws(BETA, n, shape1, shape2)
