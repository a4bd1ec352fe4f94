"""Tests of no correlation."""

import math
from typing import Any

import numpy as np
from scipy import special

from rparity.arguments import match_arg, one_number, r_function
from rparity.arrays import Floats
from rparity.base.correlation import associate
from rparity.base.ranks import tie_runs
from rparity.errors import InputError, warn
from rparity.inference.htest.hypotheses import (
    normal_p,
    p_from_tails,
    quotient,
    side_of,
    sided_interval,
    t_p,
    tail_share,
)
from rparity.inference.htest.result import HTest
from rparity.inference.htest.samples import paired_variables
from rparity.numerics.rank_distributions import concordant_pairs, spearman_at_least

_TIES = "Cannot compute an exact p-value with ties."
_RANK_METHODS = {"kendall": ("Kendall's", "tau", "T"), "spearman": ("Spearman's", "rho", "S")}


def _t_value(r: float, size: int) -> float:
    return r if math.isnan(r) else quotient(r * math.sqrt(size - 2), math.sqrt(max((1 - r) * (1 + r), 0)))


def _pearson(r: float, size: int, name: str, side: str, level: float) -> HTest:
    t, interval = _t_value(r, size), None
    if size > 3:
        margin = -float(special.ndtri(tail_share(side, level))) / math.sqrt(size - 3)
        centre = math.atanh(r) if abs(r) < 1 else r * math.inf
        ends = (r, r) if math.isnan(r) else (math.tanh(centre - margin), math.tanh(centre + margin))
        interval = sided_interval(side, *ends, -1.0, 1.0)
    return HTest(
        "Pearson's product-moment correlation",
        name,
        t_p(side, t, size - 2),
        statistics={"t": t},
        parameters={"df": size - 2},
        estimates={"cor": r},
        null_values={"correlation": 0.0},
        alternative=side,
        interval=interval,
        conf_level=level,
    )


def _tie_sums(x: Floats) -> tuple[float, float]:
    """The numbers of ordered pairs and of ordered triples of equal values."""
    runs = tie_runs(np.sort(x))
    if len(runs) > len(x):
        return 0.0, 0.0
    sizes = (runs[1:] - runs[:-1]).astype(np.float64)
    pairs = sizes * (sizes - 1)
    return float(pairs.sum()), float(pairs @ (sizes - 2))


def _kendall(
    tau: float, x: Floats, y: Floats, side: str, exact: bool | None, continuity: bool
) -> tuple[str, float, float]:
    size, (pairs_x, triples_x), (pairs_y, triples_y) = len(x), _tie_sums(x), _tie_sums(y)
    pairs, triples = size * (size - 1), size * (size - 1) * (size - 2)
    if size < 50 if exact is None else exact:
        if not pairs_x + pairs_y:
            count, null = round((tau + 1) * pairs / 4), concordant_pairs(size)
            return "T", count, p_from_tails(side, null.at_most(count), null.at_least(count))
        warn(_TIES)
    score = round(tau * math.sqrt((pairs - pairs_x) * (pairs - pairs_y)) / 2)
    # Kendall's variance with ties, in factors.
    variance = (pairs - pairs_x) * (pairs - pairs_y) / (2 * pairs)
    variance += (triples - triples_x) * (triples - triples_y) / (9 * triples or 1)
    z = (score - (score > 0) + (score < 0) if continuity else score) / math.sqrt(variance)
    return "z", z, normal_p(side, z)


def _spearman(
    rho: float, x: Floats, y: Floats, side: str, exact: bool | None, continuity: bool
) -> tuple[str, float, float]:
    size = len(x)
    mean = (size**3 - size) / 6
    s = mean * (1 - rho)
    if exact or exact is None:
        if _tie_sums(x)[0] or _tie_sums(y)[0]:
            warn(_TIES)
        elif size <= 1290:
            s = round(s)
            lower, upper = spearman_at_least(s, size), spearman_at_least(2 * mean - s, size)
            return "S", s, p_from_tails(side, lower, upper)
    return "S", s, t_p(side, _t_value(1 - s / (mean + 1) if continuity else rho, size), size - 2)


@r_function
def cor_test(
    x: Any = None,
    y: Any = None,
    alternative: str = "two.sided",
    method: str = "pearson",
    exact: bool | None = None,
    conf_level: float = 0.95,
    continuity: bool = False,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
) -> HTest:
    """Test that two vectors, or the variables of a formula `~ u + v`, are uncorrelated.

    R: `stats::cor.test`. Not supported: `na.action`.

    >>> r.cor_test([1, 2, 3, 4], [1, 3, 5, 9], method="kendall", alternative="greater").p_value * 24
    1.0
    """
    side, level = side_of(alternative), one_number(conf_level, "conf_level", 0, 1)
    method = match_arg(method, ("pearson", *_RANK_METHODS), "method")
    x, y, name = paired_variables("cor_test", x, y, formula, data, subset)
    if len(x) < (least := 3 if method == "pearson" else 2):
        raise InputError(f"The test needs at least {least} complete pairs, but there are {len(x)}.")
    estimate = associate(x, y, "everything", method, standardise=True)
    if 1 - abs(estimate) < 4 * math.ulp(1):  # Perfect but for rounding.
        estimate = float(round(estimate))
    if method == "pearson":
        return _pearson(estimate, len(x), name, side, level)
    author, coefficient, symbol = _RANK_METHODS[method]
    statistic = p_value = math.nan
    if not math.isnan(estimate):
        test = _kendall if method == "kendall" else _spearman
        symbol, statistic, p_value = test(estimate, x, y, side, exact, continuity)
    return HTest(
        f"{author} rank correlation {coefficient}",
        name,
        p_value,
        statistics={symbol: statistic},
        estimates={coefficient: estimate},
        null_values={coefficient: 0.0},
        alternative=side,
    )
