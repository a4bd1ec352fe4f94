"""What a family of distributions defines, and what follows from that."""

import math
from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from rparity.arrays import Floats
from rparity.distributions.piecewise import Real, patch, select

# SciPy's tails lose digits as they near underflow, and its quantiles well before.
_FAR_TAIL = 1e-250
_FAR_QUANTILE = 1e-50
_MAGNITUDE = np.int64(2**63 - 1)


class Family(ABC):
    """The formulas for regular parameters, inside the support. evaluate.py deals with everything else.

    Each method takes the parameters last, as numbers or vectors.
    """

    parameters: ClassVar[tuple[str, ...]]
    requirement: ClassVar[str]
    is_discrete: ClassVar[bool] = False

    @abstractmethod
    def is_regular(self, *parameters: Any, **_: Any) -> Any:
        """Whether the formulas hold."""

    def atom(self, *parameters: Any, **_: Any) -> Real:
        """For parameters that are not regular: the one value that can occur, or `nan` if they are invalid."""
        return np.nan

    def support(self, *parameters: Any, **_: Any) -> tuple[Real, Real]:
        return 0.0, np.inf

    @abstractmethod
    def log_density(self, x: Real, *parameters: Any, **_: Any) -> Real: ...

    def density(self, x: Real, *parameters: Any, **_: Any) -> Real:
        return np.exp(self.log_density(x, *parameters))

    def edge_density(self, x: Real, *parameters: Any, **_: Any) -> Real:
        return np.exp(self.edge_log_density(x, *parameters))

    def edge_log_density(self, x: Real, *parameters: Any, **_: Any) -> Real:
        """The log density at a finite end of the support."""
        return self.log_density(x, *parameters)

    @abstractmethod
    def tail(self, x: Real, lower: bool, *parameters: Any, **_: Any) -> Real:
        """The probability of at most `x`, or else of more."""

    def far_log_tail(self, x: Real, lower: bool, *parameters: Any, **_: Any) -> Real:
        """The logarithm of a tail that is about to underflow."""
        return np.log(self.tail(x, lower, *parameters))

    def log_tail(self, x: Real, lower: bool, *parameters: Any, **_: Any) -> Real:
        p = self.tail(x, lower, *parameters)
        logs = patch(np.log(p), p < _FAR_TAIL, self.far_log_tail, x, lower, *parameters)
        return patch(logs, p > 0.9, lambda *given: np.log1p(-self.tail(*given)), x, not lower, *parameters)

    @abstractmethod
    def quantile(self, p: Real, lower: bool, *parameters: Any, **_: Any) -> Real: ...

    def log_quantile(self, log_p: Real, lower: bool, *parameters: Any, **_: Any) -> Real:
        """The quantile for the logarithm of a probability."""

        def near(log_p: Real, *parameters: Real) -> Real:
            return select(
                log_p > -math.log(2),
                lambda log_p, *rest: self.guarded_quantile(-np.expm1(log_p), not lower, *rest),
                lambda log_p, *rest: self.quantile(np.exp(log_p), lower, *rest),
                log_p,
                *parameters,
            )

        def far(log_p: Real, *parameters: Real) -> Real:
            return self.solved_quantile(log_p, lower, *parameters)

        return select(log_p < math.log(_FAR_QUANTILE), far, near, log_p, *parameters)

    def solved_quantile(self, log_p: Real, lower: bool, *parameters: Real) -> Real:
        """The first number at which the tail passes `log_p`, by bisecting the floats in their order."""
        shape = np.broadcast(log_p, *parameters).shape
        low, high = (_rank(np.full(shape, end).view(np.int64)) for end in self.support(*parameters))
        first = low + 1
        for _ in range(64):
            middle = np.maximum((low >> 1) + (high >> 1) + (low & high & 1), first)
            logs = self.log_tail(_rank(middle).view(np.float64), lower, *parameters)
            has_passed = logs >= log_p if lower else logs <= log_p
            low, high = np.where(has_passed, low, middle), np.where(has_passed, middle, high)
        # A quantile beyond the last float before an end of the support is that end.
        return _rank(np.where(high == first, first - 1, high)).view(np.float64)

    def guarded_quantile(self, p: Real, lower: bool, *parameters: Real) -> Real:
        """`quantile`, or the slow and sure way in a far tail."""

        def far(p: Real, lower: bool, *parameters: Real) -> Real:
            return self.solved_quantile(np.log(p), lower, *parameters)

        return select(p < _FAR_QUANTILE, far, self.quantile, p, lower, *parameters)

    def is_drawable(self, *parameters: Any, **_: Any) -> Any:
        """Whether a draw takes anything from the stream."""
        return self.is_regular(*parameters)

    def certain_draw(self, *parameters: Any, **_: Any) -> Real:
        """The draw when it does not."""
        return self.atom(*parameters)

    @abstractmethod
    def draw(self, count: int, *parameters: Any, **_: Any) -> Floats:
        """Draws from this thread's stream. A parameter that is a vector has `count` values."""


def _rank(bits: Any) -> Any:
    """Turn the bits of floats into integers in the same order, or back."""
    return bits ^ ((bits >> 63) & _MAGNITUDE)
