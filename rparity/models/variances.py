"""How the variance grows with the mean, and what follows: the deviance and the likelihood.

The formulas are those of McCullagh and Nelder (1989), Generalized Linear Models, chapter 2.
"""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy import special

from rparity.arrays import Floats
from rparity.generics import frozen
from rparity.models.links import Curve

Likelihood: TypeAlias = Callable[[Floats, Floats, Floats, Floats | None, float], float]
"""Twice the log-likelihood, of `(y, mean, weights, trials, deviance)`."""


@frozen
class Variance:
    """A variance function. Means lie strictly between `low` and `high`; `half_deviance` takes `(y, mean)`."""

    name: str
    function: Curve
    half_deviance: Callable[[Floats, Floats], Floats]
    low: float = -math.inf
    high: float = math.inf


def _y_log_ratio(y: Floats, mean: Floats) -> Floats:
    """y log(y / mean), which is 0 where y is."""
    is_zero = y == 0
    return np.asarray(y * np.log(y / (mean + is_zero) + is_zero))


def _normal_deviance(y: Floats, mean: Floats) -> Floats:
    return 0.5 * np.square(y - mean)


def _binomial_variance(mean: Floats) -> Floats:
    return mean * (1.0 - mean)


def _binomial_deviance(y: Floats, mean: Floats) -> Floats:
    return _y_log_ratio(y, mean) + _y_log_ratio(1.0 - y, 1.0 - mean)


def _poisson_deviance(y: Floats, mean: Floats) -> Floats:
    return _y_log_ratio(y, mean) - (y - mean)


def _gamma_deviance(y: Floats, mean: Floats) -> Floats:
    # Only a quasi family admits y = 0. R takes the log of 1 there, and no less than 0 for the whole.
    return np.asarray(np.maximum((y - mean) / mean - np.log((y + (y == 0)) / mean), 0.0))


def _cube(mean: Floats) -> Floats:
    return mean * mean * mean


def _wald_deviance(y: Floats, mean: Floats) -> Floats:
    return 0.5 * np.square((y - mean) / mean) / y


VARIANCES = {
    variance.name: variance
    for variance in (
        Variance("constant", np.ones_like, _normal_deviance),
        Variance("mu(1-mu)", _binomial_variance, _binomial_deviance, 0, 1),
        Variance("mu", np.positive, _poisson_deviance, 0),
        Variance("mu^2", np.square, _gamma_deviance, 0),
        Variance("mu^3", _cube, _wald_deviance, 0),
    )
}


def is_whole(values: Floats, tolerance: float) -> bool:
    """Whether all values are this near to whole numbers."""
    return bool(np.abs(values - np.rint(values)).max() <= tolerance)


def normal_likelihood(
    y: Floats, mean: Floats, weights: Floats, trials: Floats | None, deviance: float
) -> float:
    return float(np.log(weights).sum() - len(y) * (np.log(2 * np.pi * deviance / len(y)) + 1))


def binomial_likelihood(
    y: Floats, mean: Floats, weights: Floats, trials: Floats | None, deviance: float
) -> float:
    """Weights count trials, unless the response gave these. Then they count copies of a row."""
    sizes = weights if trials is None or trials.max() <= 1 else trials
    total, hits = np.rint(sizes), np.rint(sizes * y)
    logs = hits * np.log(mean) + (total - hits) * np.log1p(-mean)
    if total.max() > 1:
        logs -= np.log1p(total) + special.betaln(hits + 1, total - hits + 1)
    return 2 * float(logs.dot(weights / (sizes + (sizes == 0))))


def poisson_likelihood(
    y: Floats, mean: Floats, weights: Floats, trials: Floats | None, deviance: float
) -> float:
    if not is_whole(y, 1e-7):
        return -math.inf
    return 2 * float(weights.dot(y * np.log(mean) - mean - special.gammaln(y + 1)))


def gamma_likelihood(
    y: Floats, mean: Floats, weights: Floats, trials: Floats | None, deviance: float
) -> float:
    total = weights.sum()
    shape = total / deviance
    # For a large shape the two parts cancel, and Stirling's series gives what is left.
    at_mode = (
        shape * (np.log(shape) - 1) - special.gammaln(shape)
        if shape < 1e4
        else np.log(shape / (2 * np.pi)) / 2 - 1 / (12 * shape)
    )
    return float(2 * (total * at_mode - weights.dot(np.log(y))) - total)


def wald_likelihood(
    y: Floats, mean: Floats, weights: Floats, trials: Floats | None, deviance: float
) -> float:
    total = weights.sum()
    return float(-total * (1 + np.log(2 * np.pi * deviance / total)) - 3 * weights.dot(np.log(y)))
