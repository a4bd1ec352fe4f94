"""The response of a generalized linear model: its forms, its range, and the means to start from."""

import dataclasses
import functools
import math

import numpy as np

from rparity.arrays import Bools, Floats, Ints
from rparity.base.vectors import Factor
from rparity.errors import InputError, warn
from rparity.formula.frame import ModelFrame
from rparity.generics import frozen
from rparity.models.families import Family
from rparity.models.variances import is_whole


@frozen
class Observations:
    """What is known of each row, but for its predictors.

    A binomial `y` is a proportion. If it came as successes and failures, `weights` include the `trials`.
    """

    family: Family
    y: Floats
    weights: Floats
    offset: Floats | None = None
    trials: Floats | None = None

    @functools.cached_property
    def row_count(self) -> int:
        return int(np.count_nonzero(self.weights))

    @functools.cached_property
    def _failures(self) -> Floats | None:
        """1 - y, if each row is one success or one failure."""
        failures = 1.0 - self.y
        return failures if self.family.spread.high == 1 and not np.count_nonzero(failures * self.y) else None

    def deviance(self, mean: Floats) -> float:
        if self._failures is not None:  # One logarithm does the work of two.
            return -2 * float(np.log(np.abs(self._failures - mean)).dot(self.weights))
        return 2 * float(self.family.spread.half_deviance(self.y, mean).dot(self.weights))

    def deviance_about(self, mean: float | None) -> float:
        """The deviance of one mean for all rows or, without one, of the offset alone."""
        count, family = len(self.y), self.family
        eta = np.zeros(count) if self.offset is None else self.offset
        means = family.linkinv(eta) if mean is None else np.full(count, mean)
        return float(family.dev_resids(self.y, means, self.weights).sum())

    def twice_likelihood(self, mean: Floats, deviance: float) -> float:
        """It is `nan` for a quasi family."""
        likelihood = self.family.likelihood
        return likelihood(self.y, mean, self.weights, self.trials, deviance) if likelihood else math.nan

    def take(self, rows: Ints) -> "Observations":
        offset, trials = (None if values is None else values[rows] for values in (self.offset, self.trials))
        return Observations(self.family, self.y[rows], self.weights[rows], offset, trials)

    def start_means(self) -> Floats:
        """The response, moved off the ends of its range by as much as R moves it."""
        family, y = self.family, self.y
        if family.is_binomial:
            sizes = self.weights if self.trials is None else self.trials
            return (sizes * y + 0.5) / (sizes + 1.0)
        if family.family in ("poisson", "quasipoisson"):
            return y + 0.1
        if family.spread.high == 1:
            return y.clip(0.001, 0.999)
        return y + 0.1 * (y == 0) if family.spread.low == 0 else y

    def start_of_refit(self) -> Floats:
        """R's refits see proportions and weights, and so start from another predictor than the fit did."""
        plain = self if self.trials is None else dataclasses.replace(self, trials=None)
        return self.family.linkfun(plain.start_means())


def check_counted(row_count: int, frame: ModelFrame) -> None:
    """Refuse successes and failures that leave no row with a weight."""
    if not row_count:
        raise InputError(f"`{_name(frame)}` holds no success and no failure.")


def observe(frame: ModelFrame, family: Family) -> Observations:
    """The frame's response, checked against the family."""
    weights = np.ones(len(frame)) if frame.weights is None else frame.weights
    response, trials = frame.response, None
    y = _second_level(response, frame) if family.is_binomial and isinstance(response, Factor) else None
    y = frame.numeric_response() if y is None else y
    if y.ndim == 2 and y.shape[1] == 2 and family.is_binomial:
        _refuse_rows(frame, family, y.min(axis=1), y.min(axis=1) < 0, "counts that are not negative")
        if family.likelihood and not is_whole(y, 1e-3):
            warn(f"`{_name(frame)}` holds counts that are not whole. Use r.quasibinomial for such data.")
        trials = y[:, 0] + y[:, 1]
        y, weights = y[:, 0] / (trials + (trials == 0)), weights * trials
    elif y.ndim == 2 and y.shape[1] > 1:
        raise InputError(
            f"The response `{_name(frame)}` has {y.shape[1]} columns. It must have one or, for a binomial "
            "family, two: cbind(successes, failures)."
        )
    else:
        y = y.ravel()
        if family.is_binomial and frame.weights is not None:
            y = np.where(weights == 0, 0.0, y)
        _check_range(frame, family, y, weights)
    return Observations(family, y, weights, frame.offset, trials)


def _name(frame: ModelFrame) -> str:
    return frame.terms.variable_labels[0]


def _second_level(response: Factor, frame: ModelFrame) -> Floats:
    name, levels = _name(frame), response.levels
    if len(levels) == 1:
        raise InputError(
            f'The response `{name}` is "{levels[0]}" in every row. A binomial fit needs two levels.'
        )
    if len(levels) > 2:
        raise InputError(
            f"The response `{name}` has {len(levels)} levels, but a binomial fit compares two. To model the "
            f'first level against the rest, as R would, write I({name} != "{levels[0]}") on the left.'
        )
    return response.codes.astype(np.float64)


def _check_range(frame: ModelFrame, family: Family, y: Floats, weights: Floats) -> None:
    spread = family.spread
    if spread.high == 1:
        need = "values from 0 to 1 (for counts, write cbind(successes, failures))"
        _refuse_rows(frame, family, y, (y < 0) | (y > 1), need)
    elif family.family == "Gamma" or spread.name == "mu^3":
        _refuse_rows(frame, family, y, y <= 0, "values above 0")
    elif spread.low == 0:
        _refuse_rows(frame, family, y, y < 0, "values that are not negative")
    if family.family == "binomial" and not is_whole(y * weights, 1e-3):
        warn(
            f"`{_name(frame)}` times its weights is not a whole number of successes. "
            "Pass the numbers of trials as `weights`, or use r.quasibinomial."
        )
    if family.family == "poisson" and not is_whole(y, 1e-7):
        warn(f"`{_name(frame)}` holds counts that are not whole, so the AIC is infinite. Use r.quasipoisson.")


def _refuse_rows(frame: ModelFrame, family: Family, values: Floats, is_bad: Bools, need: str) -> None:
    if is_bad.any():
        row = int(is_bad.argmax())
        raise InputError(
            f"The {family.family} family needs {need}, but `{_name(frame)}` is {values[row]:.10g} "
            f"in row {frame.labels[row]}."
        )
