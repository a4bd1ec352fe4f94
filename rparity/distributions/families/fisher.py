"""The F distribution."""

import math
from typing import Any

import numpy as np
from scipy import special

from rparity.arguments import r_function
from rparity.arrays import Floats, Ints
from rparity.distributions.attempts import Draws, Tape
from rparity.distributions.draws import draws
from rparity.distributions.evaluate import Density, Probability, Quantile
from rparity.distributions.families.beta import BETA
from rparity.distributions.families.chi_squared import NONCENTRAL_CHI_SQUARED, mean_square
from rparity.distributions.families.gamma import GAMMA
from rparity.distributions.family import Family
from rparity.distributions.kernels import (
    far_beta_tail,
    log_beta_kernel,
    log_gamma_kernel,
    log_power_at_zero,
)
from rparity.distributions.noncentral import Noncentral, scipy_family
from rparity.distributions.piecewise import Real, choose, patch, select
from rparity.distributions.recycling import Numbers, Values
from rparity.distributions.schedule import draw_by

# For quantiles, R takes degrees of freedom above this as infinite. We follow it if the others are far fewer.
_LARGE_DF = 4e5


def _by_df(limit: Real, finite: Any, limiting: Any, x: Real, df1: Real, df2: Real) -> Real:
    """`finite(x, a, b)` for the beta shapes, or `limiting(x, shape, is_inverted)` past a limit of df.

    In the limit, F or its reciprocal is a gamma variable with mean 1.
    """

    def infinite(x: Real, a: Real, b: Real) -> Real:
        return select(
            a <= b, lambda x, a, b: limiting(x, a, False), lambda x, a, b: limiting(x, b, True), x, a, b
        )

    return select((df1 <= limit) & (df2 <= limit), finite, infinite, x, df1 / 2, df2 / 2)


def _shares(x: Real, a: Real, b: Real) -> tuple[Real, Real]:
    """The beta value for an F value, and 1 minus it."""
    return x / (b / a + x), (b / a) / (b / a + x)


class Fisher(Family):
    parameters = ("df1", "df2")
    requirement = "`df1` and `df2` must be positive"

    def is_regular(self, df1: Real, df2: Real) -> Any:
        return (df1 > 0) & (df2 > 0) & ((df1 < math.inf) | (df2 < math.inf))

    def atom(self, df1: Real, df2: Real) -> Real:
        return choose((df1 > 0) & (df2 > 0), 1.0, np.nan)

    def log_density(self, x: Real, df1: Real, df2: Real) -> Real:
        def limiting(x: Real, shape: Real, is_inverted: bool) -> Real:
            return log_gamma_kernel(shape, shape / x if is_inverted else shape * x)

        kernel = _by_df(
            1e300, lambda x, a, b: log_beta_kernel(a, b, *_shares(x, a, b)), limiting, x, df1, df2
        )
        return kernel - np.log(x)

    def edge_log_density(self, x: Real, df1: Real, df2: Real) -> Real:
        return log_power_at_zero(df1 / 2, 1.0)

    def tail(self, x: Real, lower: bool, df1: Real, df2: Real) -> Real:
        def finite(x: Real, a: Real, b: Real) -> Real:
            return (special.fdtr if lower else special.fdtrc)(2 * a, 2 * b, x)

        def limiting(x: Real, shape: Real, is_inverted: bool) -> Real:
            return GAMMA.tail(1 / x if is_inverted else x, lower != is_inverted, shape, 1 / shape)

        return _by_df(1e300, finite, limiting, x, df1, df2)

    def far_log_tail(self, x: Real, lower: bool, df1: Real, df2: Real) -> Real:
        def limiting(x: Real, shape: Real, is_inverted: bool) -> Real:
            return GAMMA.far_log_tail(1 / x if is_inverted else x, lower != is_inverted, shape, 1 / shape)

        return _by_df(
            1e15, lambda x, a, b: far_beta_tail(*_shares(x, a, b), lower, a, b), limiting, x, df1, df2
        )

    def quantile(self, p: Real, lower: bool, df1: Real, df2: Real) -> Real:
        def finite(p: Real, a: Real, b: Real) -> Real:
            share = BETA.quantile(p, lower, a, b)
            return b / a * share / patch(1 - share, share > 0.99, BETA.quantile, p, not lower, b, a)

        def limiting(p: Real, shape: Real, is_inverted: bool) -> Real:
            value = GAMMA.quantile(p, lower != is_inverted, shape, 1 / shape)
            return 1 / value if is_inverted else value

        limit = np.maximum(_LARGE_DF, 1000 * np.minimum(df1, df2))
        return _by_df(limit, finite, limiting, p, df1, df2)

    def draw(self, count: int, df1: Real, df2: Real) -> Floats:
        return draw_by(_ratio, count, df1, df2)


FISHER = Fisher()


def _ratio(tape: Tape, at: Ints, df1: Real, df2: Real) -> Draws:
    above, at = mean_square(tape, at, df1)
    below, at = mean_square(tape, at, df2)
    return above / below, at


class NoncentralFisher(Noncentral):
    parameters = ("df1", "df2", "ncp")
    requirement = (
        "`df1` and `df2` must be positive, `ncp` must not be negative, and only `df2` may be infinite"
    )
    central = FISHER

    def is_regular(self, df1: Real, df2: Real, ncp: Real) -> Any:
        return NONCENTRAL_CHI_SQUARED.is_regular(df1, ncp) & (df2 > 0)

    def compute(self, method: str, x: Real, df1: Real, df2: Real, ncp: Real) -> Real:
        def limiting(x: Real, df1: Real, df2: Real, ncp: Real) -> Real:
            return getattr(scipy_family("ncx2"), method)(x, df1, ncp, scale=1 / df1)

        return select(df2 < math.inf, getattr(scipy_family("ncf"), method), limiting, x, df1, df2, ncp)

    @np.errstate(all="ignore")
    def draw(self, count: int, df1: Real, df2: Real, ncp: Real) -> Floats:
        # With `ncp`, R draws all the numerators first.
        return np.asarray(
            NONCENTRAL_CHI_SQUARED.draw(count, df1, ncp) / df1 / draw_by(mean_square, count, df2)
        )


NONCENTRAL_FISHER = NoncentralFisher()


@r_function
def df(x: Numbers, df1: Numbers, df2: Numbers, ncp: Numbers = None, log: bool = False) -> Values:
    """The density of the F distribution.

    R: `stats::df`.

    >>> round(r.df(2, 3, 18), 4)
    0.1488
    """
    if ncp is not None:
        return Density(NONCENTRAL_FISHER, log)(x, df1, df2, ncp)
    return Density(FISHER, log)(x, df1, df2)


@r_function
def pf(
    q: Numbers, df1: Numbers, df2: Numbers, ncp: Numbers = None, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The probability of at most `q` under the F distribution.

    R: `stats::pf`.

    >>> round(r.pf(2, 3, 18), 4)
    0.8499
    """
    if ncp is not None:
        return Probability(NONCENTRAL_FISHER, log_p, lower_tail)(q, df1, df2, ncp)
    return Probability(FISHER, log_p, lower_tail)(q, df1, df2)


@r_function
def qf(
    p: Numbers, df1: Numbers, df2: Numbers, ncp: Numbers = None, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The quantiles of the F distribution.

    R: `stats::qf`.

    >>> round(r.qf(0.9, 3, 18), 4)
    2.416
    """
    if ncp is not None:
        return Quantile(NONCENTRAL_FISHER, log_p, lower_tail)(p, df1, df2, ncp)
    return Quantile(FISHER, log_p, lower_tail)(p, df1, df2)


@r_function
def rf(n: Numbers, df1: Numbers, df2: Numbers, ncp: Numbers = None) -> Floats:
    """Draws from the F distribution, the same as R's for the same seed.

    R: `stats::rf`.

    >>> r.set_seed(1)
    >>> r.rf(2, 3, 18).round(3)
    array([0.221, 1.647])
    """
    if ncp is not None:
        return draws(NONCENTRAL_FISHER, n, df1, df2, ncp)
    return draws(FISHER, n, df1, df2)
