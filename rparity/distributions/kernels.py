"""Logarithms of the gamma and beta densities and tails, accurate for huge shapes and past underflow.

The densities are in saddle-point form (Loader 2000, Fast and Accurate Computation of Binomial
Probabilities), where nothing large cancels.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy import special

from rparity.distributions.piecewise import Real, patch, polynomial, select

LOG_ROOT_TWO_PI = 0.9189385332046728
_SERIES_FROM = 15
# Enough terms for a continued fraction at four or more standard deviations from the mean.
_DEPTH = 48


def stirling_error(n: Real) -> Real:
    """What log(n!) exceeds Stirling's formula by."""
    return select(n > _SERIES_FROM, _stirling_series, _stirling_difference, n)


def _stirling_series(n: Real) -> Real:
    return polynomial(1 / (n * n), 1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188) / n


def _stirling_difference(n: Real) -> Real:
    return special.gammaln(n + 1) - (n + 0.5) * np.log(n) + n - LOG_ROOT_TWO_PI


def deviance(x: Real, mean: Real) -> Real:
    """x log(x / mean) + mean - x."""
    direct = x * np.log(x / mean) + mean - x
    direct = patch(direct, abs(direct) == np.inf, lambda x, m: x * (np.log(x) - np.log(m)) + m - x, x, mean)
    return patch(direct, abs(x - mean) < 0.1 * (x + mean), _small_deviance, x, mean)


def _small_deviance(x: Real, mean: Real) -> Real:
    ratio = (x - mean) / (x + mean)
    square = ratio * ratio
    series = polynomial(square, 1 / 3, 1 / 5, 1 / 7, 1 / 9, 1 / 11, 1 / 13, 1 / 15, 1 / 17)
    return (x - mean) * ratio + 2 * x * ratio * square * series


def log_gamma_kernel(a: Real, x: Real) -> Real:
    """The logarithm of x^a exp(-x) / Γ(a)."""
    return 0.5 * np.log(a) - LOG_ROOT_TWO_PI - stirling_error(a) - deviance(a, x)


def log_beta_kernel(a: Real, b: Real, x: Real, y: Real) -> Real:
    """The logarithm of x^a y^b / B(a, b), where y is 1 - x."""
    n = a + b
    correction = stirling_error(n) - stirling_error(a) - stirling_error(b)
    return 0.5 * np.log(a * (b / n)) - LOG_ROOT_TWO_PI + correction - deviance(a, n * x) - deviance(b, n * y)


def _fraction(numerator: Callable[[int], Real], denominator: Callable[[int], Real]) -> Real:
    """b(0) + a(1) / (b(1) + a(2) / ...), for numerators a and denominators b."""
    value = denominator(_DEPTH)
    for term in range(_DEPTH, 0, -1):
        value = denominator(term - 1) + numerator(term) / value
    return value


def far_gamma_tail(x: Real, lower: bool, a: Real) -> Real:
    """The logarithm of a tiny tail of the gamma distribution (DLMF 8.9)."""
    if lower:
        fraction = _fraction(lambda k: -(a + k // 2) * x if k % 2 else k // 2 * x, lambda k: a + k)
    else:
        fraction = _fraction(lambda k: k * (a - k), lambda k: x - a + 2 * k + 1)
    return log_gamma_kernel(a, x) - np.log(fraction)


def far_beta_tail(x: Real, y: Real, lower: bool, a: Real, b: Real) -> Real:
    """The logarithm of a tiny tail of the beta distribution at x, where y is 1 - x (DLMF 8.17.22)."""
    if not lower:
        x, y, a, b = y, x, b, a

    def numerator(k: int) -> Real:
        m = k // 2
        return (-(a + m) * (a + b + m) if k % 2 else m * (b - m)) * x / ((a + k - 1) * (a + k))

    return log_beta_kernel(a, b, x, y) - np.log(a * _fraction(numerator, lambda _: 1.0))


def log_power_at_zero(shape: Real, factor: Real) -> Real:
    """The logarithm at 0 of a density that behaves there like factor * x^(shape - 1)."""
    return special.xlogy(shape - 1, 0.0) + np.log(factor)


def log_complement(log_p: Real) -> Real:
    """log(1 - p) from log(p)."""
    return select(log_p > -math.log(2), lambda v: np.log(-np.expm1(v)), lambda v: np.log1p(-np.exp(v)), log_p)
