"""The Wilcoxon and Kruskal-Wallis tests."""

import math
from typing import Any

import numpy as np

from rparity.arguments import one_number, r_function
from rparity.base.ranks import tie_runs
from rparity.distributions.tails import chisq_upper
from rparity.errors import InputError, warn
from rparity.inference.htest.hypotheses import level_of, normal_p, p_from_tails, quotient, side_of
from rparity.inference.htest.rank_statistics import (
    approximate_location,
    exact_location,
    rank_statistic,
    tied_cubes,
)
from rparity.inference.htest.result import HTest
from rparity.inference.htest.samples import grouped_sample, one_or_two_samples
from rparity.numerics.rank_distributions import rank_sum, signed_rank


@r_function
def wilcox_test(
    x: Any = None,
    y: Any = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    exact: bool | None = None,
    correct: bool = True,
    conf_int: bool = False,
    conf_level: float = 0.95,
    tol_root: float = 1e-4,
    digits_rank: float = math.inf,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
) -> HTest:
    """The signed rank test of one sample or of pairs, or the rank sum (Mann-Whitney) test of two samples.

    R: `stats::wilcox.test`. Not supported: `na.action`. Formulas are as for `t_test`.

    >>> r.wilcox_test([1, 2, 4], [3, 7]).p_value
    0.4
    """
    side, level = side_of(alternative), level_of(conf_level)
    mu, digits = one_number(mu, "mu", -1e308, 1e308), one_number(digits_rank, "digits_rank")
    x, y, name, _, paired = one_or_two_samples("wilcox_test", x, y, formula, data, subset, paired)
    if not len(x) or (y is not None and not len(y)):
        raise InputError(f"There are no `{'y' if len(x) else 'x'}` observations without NA.")
    has_zeroes = y is None and bool((x == mu).any())
    x = x[x != mu] if has_zeroes else x
    statistic = rank_statistic(x, y, digits, mu)
    exact = max(len(x), 0 if y is None else len(y)) < 50 if exact is None else exact
    if exact and (statistic.has_ties or has_zeroes):
        warn(f"Cannot compute an exact p-value with {'ties' if statistic.has_ties else 'zeroes'}.")
        exact = False
    location = None
    if exact:
        null = signed_rank(len(x)) if y is None else rank_sum(len(x), len(y))
        p_value = p_from_tails(side, null.at_most(statistic.value), null.at_least(statistic.value))
        if conf_int:
            location = exact_location(x, y, null, side, level)
    else:
        p_value = normal_p(side, statistic.z(side, correct))
        if conf_int:
            tolerance = one_number(tol_root, "tol_root", 1e-300)
            location = approximate_location(x, y, side, level, correct, digits, tolerance)
    kind = "exact test" if exact else "test with continuity correction" if correct else "test"
    return HTest(
        f"Wilcoxon {'signed rank' if y is None else 'rank sum'} {kind}",
        name,
        p_value,
        statistics={"V" if y is None else "W": statistic.value},
        estimates=location.estimates if location else {},
        null_values={"location" if y is None and not paired else "location shift": mu},
        alternative=side,
        interval=location.interval if location else None,
        conf_level=location.level if location else None,
    )


@r_function
def kruskal_test(
    x: Any = None, g: Any = None, *, formula: str | None = None, data: Any = None, subset: Any = None
) -> HTest:
    """Test that groups have one location. They come as a list, as `x` and `g`, or by a formula `y ~ group`.

    R: `stats::kruskal.test`. Not supported: `na.action`.

    >>> round(r.kruskal_test("count ~ spray", data=r.data("InsectSprays")).statistic, 3)
    54.691
    """
    sample = grouped_sample("kruskal_test", x, g, formula, data, subset)
    order, size, df = sample.x.argsort(), len(sample.x), len(sample.groups.levels) - 1
    runs, codes = tie_runs(sample.x[order]), sample.groups.codes[order]
    centred_ranks = ((runs[:-1] + runs[1:] - size) / 2).repeat(runs[1:] - runs[:-1])
    between = (np.bincount(codes, centred_ranks) ** 2 / np.bincount(codes)).sum()
    statistic = quotient(12 * (size - 1) * between, size**3 - size - tied_cubes(runs))
    return HTest(
        "Kruskal-Wallis rank sum test",
        sample.name,
        float(chisq_upper(statistic, df)),
        statistics={"Kruskal-Wallis chi-squared": statistic},
        parameters={"df": df},
    )
