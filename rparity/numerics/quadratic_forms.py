"""The distribution of a weighted sum of chi-squared variables, by inverting its Laplace transform."""

import math

import numpy as np

from rparity.arrays import Floats

_STEP = 0.125
# Shares of the way from 0 to the transform's first singularity, among which the contour is chosen.
_SHARES = 1 / (1 + np.exp(np.linspace(-6, 8, 36)))


def sign_probabilities(weights: Floats) -> tuple[float, float]:
    """The probabilities that the sum of `weights` times squared standard normals is negative, and positive.

    Each keeps its relative accuracy, however small it is.

    >>> np.round(sign_probabilities(np.array([1.0, 1.0, -3.0, -3.0])), 12)
    array([0.75, 0.25])
    """
    if weights.sum() < 0:
        return sign_probabilities(-weights)[::-1]
    negative = _negative_tail(weights) if weights.min() < 0 else 0.0
    return negative, 1 - negative


def _negative_tail(weights: Floats) -> float:
    """The path runs upward near the saddle point, where the integrand hardly oscillates (Rice, 1980)."""
    candidates = _SHARES / (2 * weights.min())
    heights = -np.log1p(-2 * candidates[:, None] * weights).sum(axis=1) / 2 - np.log(-candidates)
    best = int(heights.argmin())
    rates = 2 * weights / (1 - 2 * candidates[best] * weights)
    width = (rates @ rates / 2 + candidates[best] ** -2) ** -0.5
    # With t = width × sinh(u) the tails fall exponentially, and so does the error of the trapezoid rule.
    u = np.arange(0, 6 + 70 / len(weights), _STEP)
    t = width * np.sinh(u)
    slopes, pole = t[:, None] * rates, t / candidates[best]
    sizes = np.exp(-np.log1p(slopes**2).sum(axis=1) / 4) / np.hypot(1, pole)
    terms = sizes * np.cos(np.arctan(slopes).sum(axis=1) / 2 - np.arctan(pole)) * np.cosh(u)
    return float(math.exp(heights[best]) * width * _STEP * (terms.sum() - terms[0] / 2) / math.pi)
