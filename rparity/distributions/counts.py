"""Families on the whole numbers, whose quantiles are found by search."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from rparity.distributions.family import Family
from rparity.distributions.piecewise import Real, choose, subset


def tabulated(formula: Callable[..., Real], counts: Real, *arguments: Any) -> Real:
    """`formula(counts, *arguments)`, through a table where many counts lie in a short range."""
    if counts.size > 32 and not any(type(value) is np.ndarray for value in arguments):
        least, most = counts.min(), counts.max()
        if most - least < counts.size // 2 and most < 2**52:
            return formula(np.arange(least, most + 1), *arguments).take((counts - least).astype(np.intp))
    return formula(counts, *arguments)


class Counts(Family):
    """A family on the whole numbers from 0."""

    is_discrete = True

    @abstractmethod
    def moments(self, *parameters: Any, **_: Any) -> tuple[Real, Real, Real]:
        """The mean, the variance and the third central moment."""

    def quantile(self, p: Real, lower: bool, *parameters: Real) -> Real:
        # The slack lets a probability that was itself computed from a count lead back to that count.
        slack = 8 * np.finfo(float).eps
        target = p * (1 - slack) if lower else choose(p < 1 - 4 * slack, p * (1 + slack), p)
        return self._search(self.tail, target, special.ndtri(p), lower, parameters)

    guarded_quantile = quantile

    def log_quantile(self, log_p: Real, lower: bool, *parameters: Real) -> Real:
        slack = 2 * np.finfo(float).eps
        target = log_p * (1 + slack if lower else 1 - slack)
        return self._search(self.log_tail, target, special.ndtri_exp(log_p), lower, parameters)

    def _search(self, tail: Any, target: Real, z: Real, lower: bool, parameters: tuple[Real, ...]) -> Real:
        """The first count at which the tail passes the target, starting from the Cornish-Fisher guess."""
        mean, variance, third = self.moments(*parameters)
        guess = mean + np.sqrt(variance) * (z if lower else -z) + third / variance * (z * z - 1) / 6
        high = np.zeros(np.shape(guess) or 1) + np.minimum(self.support(*parameters)[1], 1e300)
        low, probe = np.full(len(high), -1.0), np.clip(np.rint(guess), 0, high - 1)
        open_, step = np.arange(len(high)), 1.0
        while open_.size:
            wanted, *given = subset((target, *parameters), open_)
            reached = tabulated(tail, probe, lower, *given)
            has_passed = reached >= wanted if lower else reached <= wanted
            high[open_[has_passed]], low[open_[~has_passed]] = probe[has_passed], probe[~has_passed]
            # Stride away from the guess in doubling steps, and bisect once the answer is bracketed.
            middle = np.floor((low[open_] + high[open_]) / 2)
            probe = np.where(has_passed, np.maximum(probe - step, middle), np.minimum(probe + step, middle))
            is_open = (low[open_] < middle) & (middle < high[open_])
            open_, probe, step = open_[is_open], probe[is_open], 2 * step
        return high if np.ndim(guess) else high[0]
