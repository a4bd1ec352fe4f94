"""Wilcoxon's two statistics, and the confidence intervals that come from inverting their tests."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from rparity.arrays import Floats, Ints
from rparity.base.quantiles import median, order_statistics
from rparity.base.ranks import tie_runs
from rparity.errors import InputError, warn
from rparity.inference.htest.hypotheses import quotient, sided_interval, tail_share
from rparity.layout.missing import NAN
from rparity.layout.rounding import signif
from rparity.numerics.rank_distributions import RankDistribution
from rparity.numerics.roots import bracketed_root

_UNREACHABLE = "The requested `conf_level` is not achievable."


class RankStatistic(NamedTuple):
    """A statistic with its mean and variance under the null hypothesis."""

    value: float
    mean: float
    variance: float
    has_ties: bool

    def z(self, side: str, correct: bool) -> float:
        deviation = self.value - self.mean
        if correct:
            towards = {"less": -1, "greater": 1}.get(side) or (deviation > 0) - (deviation < 0)
            deviation -= towards / 2
        return quotient(deviation, math.sqrt(max(self.variance, 0)))


class Location(NamedTuple):
    """An estimate under R's name for it, with an interval and the level that it achieves."""

    estimates: dict[str, float]
    interval: tuple[float, float]
    level: float


def tied_cubes(runs: Ints) -> float:
    """The sum of t³ - t over runs of t equal values."""
    sizes = (runs[1:] - runs[:-1]).astype(np.float64)
    return float((sizes * sizes - 1) @ sizes)


def _rank_total(first: Floats, second: Floats) -> tuple[float, float]:
    """The sum of the ranks of `first` among both samples, and the tied cubes."""
    first = np.sort(first)
    # A stable sort merges the two sorted runs in one pass.
    pooled = np.concatenate((first, np.sort(second)))
    order = pooled.argsort(kind="stable")
    runs, is_first = tie_runs(pooled[order]), order < len(first)
    if len(runs) > len(pooled):
        return float(is_first.nonzero()[0].sum() + len(first)), 0.0
    counts = np.add.reduceat(is_first, runs[:-1], dtype=np.int64)
    return float(counts @ (runs[:-1] + runs[1:] + 1)) / 2, tied_cubes(runs)


def rank_statistic(x: Floats, y: Floats | None, digits: float, shift: float) -> RankStatistic:
    """The signed rank statistic of `x - shift` or, with `y`, its rank sum statistic."""
    x = x - shift if shift else x
    if math.isfinite(digits):
        x, y = signif(x, digits), None if y is None else signif(y, digits)
    if y is None:
        ascending = np.sort(x)
        positive, negative = ascending[ascending > 0], -ascending[ascending < 0]
        (total, cubes), n = _rank_total(positive, negative), len(positive) + len(negative)
        return RankStatistic(total, n * (n + 1) / 4, n * (n + 1) * (2 * n + 1) / 24 - cubes / 48, cubes > 0)
    (total, cubes), m, n = _rank_total(x, y), len(x), len(y)
    variance = m * n / 12 * (m + n + 1 - cubes / ((m + n) * (m + n - 1)))
    return RankStatistic(total - m * (m + 1) / 2, m * n / 2, variance, cubes > 0)


def _estimates(y: Floats | None, value: float) -> dict[str, float]:
    return {"(pseudo)median" if y is None else "difference in location": value}


@np.errstate(invalid="ignore")
def exact_location(x: Floats, y: Floats | None, null: RankDistribution, side: str, level: float) -> Location:
    """The estimate of Hodges and Lehmann, with Bauer's (1972) interval."""
    shifts = (x[:, None] + x)[np.tri(len(x), dtype=bool)] / 2 if y is None else (x[:, None] - y).ravel()
    outside = max(null.quantile(tail_share(side, level)), 1) - 1
    low, high = order_statistics(shifts, [outside, len(shifts) - 1 - outside])
    missed = null.at_most(outside) * (2 if side == "two.sided" else 1)
    if missed > 1.5 * (1 - level):
        warn(_UNREACHABLE)
        level = 1 - (float(signif(missed, 2)) if y is None else missed)
    return Location(_estimates(y, median(shifts)), sided_interval(side, low, high), level)


def approximate_location(
    x: Floats, y: Floats | None, side: str, level: float, correct: bool, digits: float, tolerance: float
) -> Location:
    """The shifts at which the normal approximation rejects, and the one at which it is zero."""
    if not len(x):
        return Location({"": NAN}, (NAN, NAN), 0.0)
    x, y = np.sort(x), None if y is None else np.sort(y)
    least, most = (float(x[0]), float(x[-1])) if y is None else (float(x[0] - y[-1]), float(x[-1] - y[0]))
    if not math.isfinite(most - least):
        raise InputError("An approximate confidence interval needs finite values. Leave out the others.")
    if least == most:
        warn("Cannot compute a confidence interval when all observations are tied.")
        return Location({"midrange": least}, sided_interval(side, NAN, NAN), 0.0)
    statistic = functools.cache(functools.partial(rank_statistic, x, y, digits))

    def z(shift: float) -> float:
        return statistic(shift).z(side, correct)

    def critical(level: float) -> float:
        return -float(special.ndtri(tail_share(side, level)))

    if y is None:
        reach = min(math.inf if side == "less" else z(least), math.inf if side == "greater" else -z(most))
        missed = 1 - level
        while missed < 1 and reach < critical(1 - missed):
            missed *= 2
        if missed > 1 - level:
            warn(_UNREACHABLE)
            level = 1 - min(missed, 1)
    if level:
        low = least if side == "less" else _crossing(z, critical(level), least, most, tolerance)
        high = most if side == "greater" else _crossing(z, -critical(level), least, most, tolerance)
    else:
        low = high = median(x)
    estimate = _crossing(lambda shift: statistic(shift).z(side, False), 0, least, most, tolerance)
    return Location(_estimates(y, estimate), sided_interval(side, low, high), level)


def _crossing(
    z: Callable[[float], float], value: float, least: float, most: float, tolerance: float
) -> float:
    """Where the falling steps of `z` pass `value`."""
    if z(least) <= value:
        return least
    if z(most) >= value:
        return most
    return bracketed_root(lambda shift: z(shift) - value, least, most, tolerance)
