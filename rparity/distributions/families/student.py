"""Student's t distribution."""

import math
from typing import Any

import numpy as np
from scipy import special

from rparity.arguments import r_function
from rparity.arrays import Floats, Ints
from rparity.distributions.attempts import Draws, Tape, normal
from rparity.distributions.draws import draws
from rparity.distributions.evaluate import Density, Probability, Quantile
from rparity.distributions.families.chi_squared import mean_square
from rparity.distributions.families.normal import NORMAL
from rparity.distributions.family import Family
from rparity.distributions.kernels import (
    LOG_ROOT_TWO_PI,
    far_beta_tail,
    stirling_error,
)
from rparity.distributions.noncentral import Noncentral, scipy_family
from rparity.distributions.piecewise import Real, choose, patch, select
from rparity.distributions.recycling import Numbers, Values
from rparity.distributions.schedule import draw_by


class Student(Family):
    parameters = ("df",)
    requirement = "`df` must be positive"

    def is_regular(self, df: Real) -> Any:
        return df > 0

    def support(self, df: Real) -> tuple[Real, Real]:
        return -math.inf, math.inf

    def log_density(self, x: Real, df: Real) -> Real:
        return select(df < math.inf, self._log_density, lambda x, df: NORMAL.log_density(x, 0, 1), x, df)

    def _log_density(self, x: Real, df: Real) -> Real:
        half = df / 2
        peak = half * np.log1p(0.5 / half) - 0.5 + stirling_error(half + 0.5) - stirling_error(half)
        return peak - LOG_ROOT_TWO_PI - (half + 0.5) * _log_stretch(x, df)

    def tail(self, x: Real, lower: bool, df: Real) -> Real:
        x = x if lower else -x
        # SciPy squares x, which overflows before a heavy tail has run out.
        return patch(
            special.stdtr(df, x), x < -1e100, lambda x, df: np.exp(self.far_log_tail(x, True, df)), x, df
        )

    def far_log_tail(self, x: Real, lower: bool, df: Real) -> Real:
        def finite(x: Real, df: Real) -> Real:
            near, far = 1 / (1 + df / (x * x)), df / (df + x * x)
            logs = far_beta_tail(far, near, True, df / 2, np.float64(0.5)) - math.log(2)
            return choose(abs(x) > 1e100, self.log_density(x, df) + np.log(abs(x)) - np.log(df), logs)

        return select(df < 1e15, finite, lambda x, df: special.log_ndtr(-abs(x)), x, df)

    def quantile(self, p: Real, lower: bool, df: Real) -> Real:
        t = special.stdtrit(df, p) if lower else -special.stdtrit(df, p)
        return patch(t, ~(np.abs(t) < 1e100), lambda p, df: self.solved_quantile(np.log(p), lower, df), p, df)

    def draw(self, count: int, df: Real) -> Floats:
        return draw_by(_ratio, count, df)


STUDENT = Student()


def _log_stretch(x: Real, df: Real) -> Real:
    """log(1 + x^2 / df), also where the square overflows."""
    return patch(np.log1p(x * x / df), abs(x) > 1e100, lambda x, df: 2 * np.log(abs(x)) - np.log(df), x, df)


def _ratio(tape: Tape, at: Ints, df: Real) -> Draws:
    z, at = normal(tape, at)
    variance, at = mean_square(tape, at, df)
    return z / np.sqrt(variance), at


class NoncentralStudent(Noncentral):
    parameters = ("df", "ncp")
    requirement = "`df` must be positive, and `ncp` finite"
    central = STUDENT

    def is_regular(self, df: Real, ncp: Real) -> Any:
        return (df > 0) & (abs(ncp) < math.inf)

    def compute(self, method: str, x: Real, df: Real, ncp: Real) -> Real:
        values = select(
            df < math.inf,
            getattr(scipy_family("nct"), method),
            lambda x, df, ncp: getattr(scipy_family("norm"), method)(x, ncp),
            x,
            df,
            ncp,
        )
        # SciPy gives up on some far tails, which are 0 to within rounding.
        limit = {"pdf": 0.0, "cdf": 1.0 * (x > ncp), "sf": 1.0 * (x < ncp)}.get(method, np.nan)
        return choose(np.isnan(values), limit, values)

    @np.errstate(all="ignore")
    def draw(self, count: int, df: Real, ncp: Real) -> Floats:
        # With `ncp`, R draws all the numerators first.
        return np.asarray(NORMAL.draw(count, ncp, 1) / np.sqrt(draw_by(mean_square, count, df)))


NONCENTRAL_STUDENT = NoncentralStudent()


@r_function
def dt(x: Numbers, df: Numbers, ncp: Numbers = None, log: bool = False) -> Values:
    """The density of Student's t distribution.

    R: `stats::dt`.

    >>> round(r.dt(1.5, 7), 4)
    0.1263
    """
    if ncp is not None:
        return Density(NONCENTRAL_STUDENT, log)(x, df, ncp)
    return Density(STUDENT, log)(x, df)


@r_function
def pt(q: Numbers, df: Numbers, ncp: Numbers = None, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The probability of at most `q` under Student's t distribution.

    R: `stats::pt`.

    >>> round(r.pt(1.5, 7), 4)
    0.9114
    """
    if ncp is not None:
        return Probability(NONCENTRAL_STUDENT, log_p, lower_tail)(q, df, ncp)
    return Probability(STUDENT, log_p, lower_tail)(q, df)


@r_function
def qt(p: Numbers, df: Numbers, ncp: Numbers = None, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The quantiles of Student's t distribution.

    R: `stats::qt`.

    >>> round(r.qt(0.9, 7), 4)
    1.4149
    """
    if ncp is not None:
        return Quantile(NONCENTRAL_STUDENT, log_p, lower_tail)(p, df, ncp)
    return Quantile(STUDENT, log_p, lower_tail)(p, df)


@r_function
def rt(n: Numbers, df: Numbers, ncp: Numbers = None) -> Floats:
    """Draws from Student's t distribution, the same as R's for the same seed.

    R: `stats::rt`.

    >>> r.set_seed(1)
    >>> r.rt(2, 7).round(3)
    array([-0.643, -0.618])
    """
    if ncp is not None:
        return draws(NONCENTRAL_STUDENT, n, df, ncp)
    return draws(STUDENT, n, df)
