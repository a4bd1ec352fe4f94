"""Fisher's exact test."""

import math
from typing import Any

import numpy as np
from scipy import special

from rparity.arguments import one_number, r_function
from rparity.arrays import Floats
from rparity.errors import InputError
from rparity.inference.htest.counts import counts_and_name
from rparity.inference.htest.hypotheses import level_of, side_of, sided_interval, tail_share
from rparity.inference.htest.result import HTest
from rparity.inference.htest.simulation import simulated_p_value
from rparity.numerics.contingency import AS_LIKELY, exact_p_value, log_weight

# Tables further than this many standard deviations from the likeliest have a probability under 1e-308.
_UNDERFLOW = 40
_METHOD = "Fisher's Exact Test for Count Data"


class _Tables:
    """The tables with the margins of the observed one, each known by its shift in the first cell."""

    def __init__(self, a: float, b: float, c: float, d: float) -> None:
        self.cells, self.lowest, self.highest = (a, b, c, d), -min(a, d), min(b, c)

    def log_weights(self, centre: float, deviations: int) -> tuple[Floats, Floats]:
        """The shifts within `deviations` of `centre`, and their log probabilities but for a constant."""
        a, b, c, d = self.cells
        # The root of the least cell is at least the standard deviation. The rest allows for skewness.
        least_cell = max(min(centre - self.lowest, self.highest - centre), 0)
        reach = deviations * math.ceil(math.sqrt(least_cell) + 5)
        shifts = np.arange(max(self.lowest, centre - reach), min(self.highest, centre + reach) + 1)
        steps, logs = shifts[:-1], np.zeros(len(shifts))
        np.log((b - steps) * (c - steps) / ((a + 1 + steps) * (d + 1 + steps))).cumsum(out=logs[1:])
        return shifts, logs

    def _likeliest(self, odds: float) -> float:
        """The shift at which the table's own odds ratio is `odds`: the root of a quadratic."""
        a, b, c, d = self.cells
        linear, constant = a + d + odds * (b + c), a * d - odds * b * c
        root = math.sqrt(max(linear**2 - 4 * (1 - odds) * constant, 0))
        return round(-2 * constant / (linear + root or 1))

    def p_value(self, side: str, odds: float) -> float:
        shifts, logs = self.log_weights(self._likeliest(odds), _UNDERFLOW)
        logs += shifts * math.log(odds)
        logs -= logs.max()
        weights, observed = np.exp(logs), int(-shifts[0])
        if side == "two.sided":
            if not 0 <= observed < len(shifts):
                return 0.0
            extreme = logs <= logs[observed] + AS_LIKELY
        else:
            extreme = shifts <= 0 if side == "less" else shifts >= 0
        return min(float(weights[extreme].sum() / weights.sum()), 1.0)

    def odds_ratios(self, tail: float) -> list[float]:
        """The conditional estimate, and the ratios under which `tail` lies at or above, and at or below."""
        shifts, logs = self.log_weights(0, _UNDERFLOW // 2)
        above, below = shifts > 0, shifts < 0
        # Each ratio is where the log of one weighted sum of probabilities over another meets its target.
        sums = np.array([(shifts * above, -shifts * below), (~below, below), (above, ~above)])
        logit, z = float(special.logit(tail)), float(special.ndtri(tail))
        a, b, c, d = (cell + 0.5 for cell in self.cells)
        centre, margin = math.log(a * d / (b * c)), z * math.sqrt(1 / a + 1 / b + 1 / c + 1 / d)
        exists = [self.lowest < 0 < self.highest, self.lowest < 0, self.highest > 0]
        targets = np.array([0, logit, -logit])[exists]
        found = np.array([centre, centre + margin, centre - margin])[exists]
        sums = np.concatenate([sums, sums * shifts], axis=1)[exists]
        for _ in range(100 if len(found) else 0):
            exponents = logs + found[:, None] * shifts
            weights = np.exp(exponents - exponents.max(axis=1, keepdims=True))
            top, bottom, top_slope, bottom_slope = np.vecdot(sums, weights[:, None]).T
            step = (np.log(top / bottom) - targets) / (top_slope / top - bottom_slope / bottom)
            found -= step
            if np.abs(step).max() < 1e-8:  # Newton's method has squared that error.
                break
        ratios = np.array([math.inf if self.lowest < 0 else 0, 0, math.inf])
        ratios[exists] = np.exp(found)
        return list(ratios.tolist())


@r_function
def fisher_test(
    x: Any,
    y: Any = None,
    *,
    or_: float = 1,
    alternative: str = "two.sided",
    conf_int: bool = True,
    conf_level: float = 0.95,
    simulate_p_value: bool = False,
    B: int = 2000,
) -> HTest:
    """Test independence in a table, or between two factors, exactly.

    R: `stats::fisher.test`. Not supported: `workspace`, `hybrid`, `hybridPars`, `control`. A table larger
    than 2 by 2 has only a two-sided p-value, which `simulate_p_value` takes from `B` random tables.

    >>> round(r.fisher_test([[3, 1], [1, 3]], alternative="greater").p_value, 4)
    0.2429
    """
    side, level, odds = side_of(alternative), level_of(conf_level), one_number(or_, "or_", 1e-100, 1e100)
    counts, name = counts_and_name("fisher_test", x, y)
    if counts.values.ndim < 2 or min(counts.values.shape) < 2:
        raise InputError("fisher_test() needs a table of at least 2 rows and 2 columns, or `x` and `y`.")
    cells = counts.whole()
    if cells.shape != (2, 2):
        if side != "two.sided" or odds != 1:
            raise InputError("`alternative` and `or_` are about the odds ratio, which needs a 2 by 2 table.")
        cells = cells[cells.any(axis=1)][:, cells.any(axis=0)]
        if min(cells.shape) < 2:
            p_value, how = 1.0, ""
        elif simulate_p_value:
            p_value, how = simulated_p_value(cells, lambda tables: -log_weight(tables), B)
        else:
            p_value, how = exact_p_value(cells), ""
        return HTest(_METHOD + how, name, p_value, alternative=side)
    tables = _Tables(*cells.astype(np.float64).ravel().tolist())
    estimate, low, high = tables.odds_ratios(tail_share(side, level))
    return HTest(
        _METHOD,
        name,
        tables.p_value(side, odds),
        estimates={"odds ratio": estimate},
        null_values={"odds ratio": odds},
        alternative=side,
        interval=sided_interval(side, low, high, least=0.0) if conf_int else None,
        conf_level=level,
    )
