"""The binomial distribution."""

import math
from typing import Any

import numpy as np
from scipy import special

from rparity.arguments import r_function
from rparity.arrays import Array, Floats, Ints
from rparity.distributions.attempts import Draws, Tape, either
from rparity.distributions.counts import Counts
from rparity.distributions.draws import draws
from rparity.distributions.evaluate import Density, Probability, Quantile, is_whole
from rparity.distributions.families.beta import BETA
from rparity.distributions.kernels import (
    log_beta_kernel,
)
from rparity.distributions.piecewise import Real, choose, select
from rparity.distributions.recycling import Numbers, Values
from rparity.distributions.samplers.binomial import binomial
from rparity.distributions.schedule import draw_by

# From this size on, R draws by inversion.
_HUGE = 2**31 - 1
# Up to this size, SciPy's binomial coefficients round to the exact ones.
_SMALL = 40


class Binomial(Counts):
    parameters = ("size", "prob")
    requirement = "`size` must be a whole number that is not negative, and `prob` between 0 and 1"

    def is_regular(self, size: Real, prob: Real) -> Any:
        return (size > 0.5) & is_whole(size) & (prob > 0) & (prob < 1)

    def atom(self, size: Real, prob: Real) -> Real:
        is_valid = (size >= 0) & is_whole(size) & (prob >= 0) & (prob <= 1)
        return choose(is_valid, np.rint(size) * prob, np.nan)

    def support(self, size: Real, prob: Real) -> tuple[Real, Real]:
        return 0.0, np.rint(size)

    def moments(self, size: Real, prob: Real) -> tuple[Real, Real, Real]:
        variance = size * prob * (1 - prob)
        return size * prob, variance, variance * (1 - 2 * prob)

    def log_density(self, x: Real, size: Real, prob: Real) -> Real:
        rest = np.rint(size) - x
        return log_beta_kernel(x, rest, prob, 1 - prob) + np.log(1 / x + 1 / rest)

    def density(self, x: Real, size: Real, prob: Real) -> Real:
        return select(size <= _SMALL, _product, super().density, x, size, prob)

    def edge_density(self, x: Real, size: Real, prob: Real) -> Real:
        return select(size <= _SMALL, _product, super().edge_density, x, size, prob)

    def edge_log_density(self, x: Real, size: Real, prob: Real) -> Real:
        return np.rint(size) * choose(x == 0, np.log1p(-prob), np.log(prob))

    def tail(self, x: Real, lower: bool, size: Real, prob: Real) -> Real:
        return BETA.tail(prob, not lower, x + 1, np.rint(size) - x)

    def far_log_tail(self, x: Real, lower: bool, size: Real, prob: Real) -> Real:
        return BETA.far_log_tail(prob, not lower, x + 1, np.rint(size) - x)

    def is_drawable(self, size: Real, prob: Real) -> Any:
        is_count = size % 1 == 0 if type(size) in (int, float) else np.floor(size) == size
        return is_count & (size > 0) & (size < math.inf) & (prob > 0) & (prob < 1)

    def draw(self, count: int, size: Real, prob: Real) -> Floats:
        return draw_by(_any_size, count, size, prob)


BINOMIAL = Binomial()


def _product(x: Real, size: Real, prob: Real) -> Real:
    """The plain formula, which is exact for a fair coin."""
    size = np.rint(size)
    return np.rint(special.binom(size, x)) * prob**x * (1 - prob) ** (size - x)


def _any_size(tape: Tape, at: Ints, size: Real, prob: Real) -> Draws:
    def by_inversion(tape: Tape, at: Ints, size: Real, prob: Real) -> Draws:
        return BINOMIAL.quantile(tape.uniform(at), False, size, prob), at + 1

    return either(size < _HUGE, binomial, by_inversion, tape, at, size, prob)


@r_function
def dbinom(x: Numbers, size: Numbers, prob: Numbers, log: bool = False) -> Values:
    """The probability of each value under the binomial distribution.

    R: `stats::dbinom`.

    >>> round(r.dbinom(4, 12, 0.3), 4)
    0.2311
    """
    return Density(BINOMIAL, log)(x, size, prob)


@r_function
def pbinom(q: Numbers, size: Numbers, prob: Numbers, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The probability of at most `q` under the binomial distribution.

    R: `stats::pbinom`.

    >>> round(r.pbinom(4, 12, 0.3), 4)
    0.7237
    """
    return Probability(BINOMIAL, log_p, lower_tail)(q, size, prob)


@r_function
def qbinom(p: Numbers, size: Numbers, prob: Numbers, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The quantiles of the binomial distribution.

    R: `stats::qbinom`.

    >>> round(r.qbinom(0.9, 12, 0.3), 4)
    6.0
    """
    return Quantile(BINOMIAL, log_p, lower_tail)(p, size, prob)


@r_function
def rbinom(n: Numbers, size: Numbers, prob: Numbers) -> Array:
    """Draws from the binomial distribution, the same as R's for the same seed.

    R: `stats::rbinom`.

    >>> r.set_seed(1)
    >>> r.rbinom(2, 12, 0.3)
    array([3, 3])
    """
    return draws(BINOMIAL, n, size, prob)
