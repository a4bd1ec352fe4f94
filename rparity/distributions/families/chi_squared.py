"""The chi-squared distribution."""

import math
from typing import Any

import numpy as np

from rparity.arguments import r_function
from rparity.arrays import Floats, Ints
from rparity.distributions.attempts import Draws, Tape, constant, either
from rparity.distributions.draws import draws
from rparity.distributions.evaluate import Density, Probability, Quantile
from rparity.distributions.families.gamma import GAMMA
from rparity.distributions.family import Family
from rparity.distributions.noncentral import Noncentral, scipy_family
from rparity.distributions.piecewise import Real, choose
from rparity.distributions.recycling import Numbers, Values
from rparity.distributions.samplers.gamma import gamma
from rparity.distributions.samplers.poisson import poisson
from rparity.distributions.schedule import draw_by


class ChiSquared(Family):
    parameters = ("df",)
    requirement = "`df` must not be negative"

    def is_regular(self, df: Real) -> Any:
        return (df > 0) & (df < math.inf)

    def atom(self, df: Real) -> Real:
        return choose(df >= 0, df, np.nan)

    def log_density(self, x: Real, df: Real) -> Real:
        return GAMMA.log_density(x, df / 2, 2.0)

    def edge_log_density(self, x: Real, df: Real) -> Real:
        return GAMMA.edge_log_density(x, df / 2, 2.0)

    def tail(self, x: Real, lower: bool, df: Real) -> Real:
        return GAMMA.tail(x, lower, df / 2, 2.0)

    def far_log_tail(self, x: Real, lower: bool, df: Real) -> Real:
        return GAMMA.far_log_tail(x, lower, df / 2, 2.0)

    def quantile(self, p: Real, lower: bool, df: Real) -> Real:
        return GAMMA.quantile(p, lower, df / 2, 2.0)

    def certain_draw(self, df: Real) -> Real:
        return choose(df == 0, 0.0, np.nan)

    def draw(self, count: int, df: Real) -> Floats:
        return GAMMA.draw(count, df / 2, 2.0)


CHI_SQUARED = ChiSquared()


class NoncentralChiSquared(Noncentral):
    parameters = ("df", "ncp")
    requirement = "`df` must be positive and `ncp` must not be negative, and both must be finite"
    central = CHI_SQUARED

    def is_regular(self, df: Real, ncp: Real) -> Any:
        return CHI_SQUARED.is_regular(df) & (ncp >= 0) & (ncp < math.inf)

    def compute(self, method: str, x: Real, df: Real, ncp: Real) -> Real:
        return getattr(scipy_family("ncx2"), method)(x, df, ncp)

    def is_drawable(self, df: Real, ncp: Real) -> Any:
        return (df >= 0) & (ncp >= 0) & (df + ncp < math.inf)

    def draw(self, count: int, df: Real, ncp: Real) -> Floats:
        return draw_by(_poisson_mixture, count, df, ncp)


NONCENTRAL_CHI_SQUARED = NoncentralChiSquared()


def _poisson_mixture(tape: Tape, at: Ints, df: Real, ncp: Real) -> Draws:
    counts, at = either(ncp > 0, poisson, constant(0.0), tape, at, ncp / 2)
    extra, at = either(counts > 0, gamma, constant(0.0), tape, at, counts)
    central, at = either(df > 0, gamma, constant(0.0), tape, at, df / 2)
    return 2 * (extra + central), at


def mean_square(tape: Tape, at: Ints, df: Real) -> Draws:
    """A chi-squared draw over its degrees of freedom, which may be infinite."""
    halves, ends = either(df < math.inf, gamma, constant(1.0), tape, at, df / 2)
    return halves * 2 / choose(df < math.inf, df, 2.0), ends


@r_function
def dchisq(x: Numbers, df: Numbers, ncp: Numbers = None, log: bool = False) -> Values:
    """The density of the chi-squared distribution.

    R: `stats::dchisq`.

    >>> round(r.dchisq(2.5, 3), 4)
    0.1807
    """
    if ncp is not None:
        return Density(NONCENTRAL_CHI_SQUARED, log)(x, df, ncp)
    return Density(CHI_SQUARED, log)(x, df)


@r_function
def pchisq(
    q: Numbers, df: Numbers, ncp: Numbers = None, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The probability of at most `q` under the chi-squared distribution.

    R: `stats::pchisq`.

    >>> round(r.pchisq(2.5, 3), 4)
    0.5247
    """
    if ncp is not None:
        return Probability(NONCENTRAL_CHI_SQUARED, log_p, lower_tail)(q, df, ncp)
    return Probability(CHI_SQUARED, log_p, lower_tail)(q, df)


@r_function
def qchisq(
    p: Numbers, df: Numbers, ncp: Numbers = None, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The quantiles of the chi-squared distribution.

    R: `stats::qchisq`.

    >>> round(r.qchisq(0.9, 3), 4)
    6.2514
    """
    if ncp is not None:
        return Quantile(NONCENTRAL_CHI_SQUARED, log_p, lower_tail)(p, df, ncp)
    return Quantile(CHI_SQUARED, log_p, lower_tail)(p, df)


@r_function
def rchisq(n: Numbers, df: Numbers, ncp: Numbers = None) -> Floats:
    """Draws from the chi-squared distribution, the same as R's for the same seed.

    R: `stats::rchisq`.

    >>> r.set_seed(1)
    >>> r.rchisq(2, 3).round(3)
    array([0.943, 5.544])
    """
    if ncp is not None:
        return draws(NONCENTRAL_CHI_SQUARED, n, df, ncp)
    return draws(CHI_SQUARED, n, df)
