"""The error of predictions, with its standard error."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rparity.arrays import Array, Floats
from rparity.base.vectors import as_floats
from rparity.errors import ArgumentError

_JACKKNIFE_GROUPS = 50


class Estimate(NamedTuple):
    value: float
    se: float


def mean_with_se(values: Floats) -> Estimate:
    """The mean of independent values."""
    count = len(values)
    mean = float(values.mean()) if count else math.nan
    return Estimate(mean, math.sqrt(sample_variance(values) / count) if count > 1 else math.nan)


def sample_variance(values: Floats) -> float:
    known = values[~np.isnan(values)]
    if len(known) < 2:
        return math.nan
    centred = known - known.mean()
    return float(centred @ centred) / (len(known) - 1)


def jackknife_se(statistic: Callable[[Any], Any], count: int, groups: int = _JACKKNIFE_GROUPS) -> Any:
    """The standard error of `statistic(rows)`, from leaving out each of some groups of the rows."""
    groups = min(groups, count)
    group_of = np.arange(count) % groups
    without = np.array([statistic(group_of != group) for group in range(groups)])
    return np.sqrt((groups - 1) * without.var(axis=0))


class Loss:
    """The squared error, the error rate, or the user's `function(observed, predicted)`."""

    def __init__(self, function: Any, classes: Array | None) -> None:
        if function is not None and not callable(function):
            raise ArgumentError("`loss` must be a function of the observed and the predicted values.")
        self.function, self.classes = function, classes
        default = "mean squared error" if classes is None else "error rate"
        name = getattr(function, "__name__", "<")
        self.name = default if function is None else "loss" if name.startswith("<") else name

    def error(self, observed: Floats, predicted: Floats) -> float:
        """The error over the rows that have a prediction."""
        losses = self.losses(*_predicted_rows(observed, predicted))
        return float(losses.mean()) if len(losses) else math.nan

    def estimate(self, observed: Floats, predicted: Floats) -> Estimate:
        """The same with its standard error, for rows that no fit has seen."""
        observed, predicted = _predicted_rows(observed, predicted)
        losses = self.losses(observed, predicted)
        if len(losses) == len(observed):
            return mean_with_se(losses)
        se = jackknife_se(lambda rows: self.error(observed[rows], predicted[rows]), len(observed))
        return Estimate(float(losses[0]), float(se))

    def losses(self, observed: Floats, predicted: Floats) -> Floats:
        """A loss for each row or, from a function that averages them itself, one for all."""
        if self.function is None or not len(observed):
            with np.errstate(over="ignore"):
                return (
                    np.square(observed - predicted)
                    if self.classes is None
                    else np.sign(np.abs(observed - predicted))
                )
        losses = as_floats(self.function(self._shown(observed), self._shown(predicted)), "the loss").ravel()
        if len(losses) not in (1, len(observed)):
            raise ArgumentError(f"`loss` must return one number, or one for each row, not {len(losses)}.")
        return losses

    def of_classes(self) -> Floats:
        """The loss for each observed class, in rows, and each predicted one."""
        assert self.classes is not None
        if self.function is None:
            return 1 - np.eye(len(self.classes))
        codes = np.arange(len(self.classes), dtype=float)[:, None]
        return np.array([[self.error(observed, predicted) for predicted in codes] for observed in codes])

    def _shown(self, values: Floats) -> Any:
        return values.copy() if self.classes is None else self.classes[values.astype(np.intp)]


def _predicted_rows(observed: Floats, predicted: Floats) -> tuple[Floats, Floats]:
    is_known = ~np.isnan(predicted)
    return (observed, predicted) if is_known.all() else (observed[is_known], predicted[is_known])
