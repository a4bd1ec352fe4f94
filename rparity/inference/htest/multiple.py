"""Many tests at once: adjusted p-values, and t-tests between all pairs of groups.

statsmodels' `multipletests` has neither R's `n` nor missing values, and collects garbage on every call.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from rparity.arguments import match_arg, r_function, whole_number
from rparity.arrays import Floats, Ints
from rparity.base.labelled import name_index, named_matrix, named_vector
from rparity.base.vectors import as_vector, to_factor
from rparity.errors import ArgumentError, InputError, LimitError
from rparity.generics import Result, frozen
from rparity.inference.htest.hypotheses import side_of
from rparity.inference.htest.means import Moments, mean_difference, moments
from rparity.inference.htest.ranks import wilcox_test
from rparity.inference.htest.samples import GroupedSample, numbers, present, values_and_groups
from rparity.layout.missing import undefined

_METHODS = ("holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none")
_MOST_FOR_HOMMEL = 50_000
_MOST_GROUPS = 2000


def _hommel(ascending: Floats, n: int) -> Floats:
    """Wright's (1992) form: the largest Simes p-value of any set of hypotheses that includes each."""
    if n > _MOST_FOR_HOMMEL:
        raise LimitError(f'Hommel\'s method takes at most {_MOST_FOR_HOMMEL:,} p-values. Use "hochberg".')
    padded, sizes = np.append(ascending, np.ones(n - len(ascending))), np.arange(1.0, n + 1)
    adjusted = padded.copy()
    for size in range(2, n + 1):
        simes = size * (padded[-size:] / sizes[:size]).min()
        np.maximum(adjusted, np.minimum(size * padded, simes), out=adjusted)
    return adjusted[: len(ascending)]


def _adjust_sorted(ascending: Floats, method: str, n: int) -> Floats:
    ranks = np.arange(1.0, len(ascending) + 1)
    if method == "holm":
        return np.maximum.accumulate((n + 1 - ranks) * ascending)
    if method == "hommel":
        return _hommel(ascending, n)
    if method == "hochberg":
        factors = n + 1 - ranks
    else:
        factors = n / ranks * (special.digamma(n + 1) + np.euler_gamma if method == "BY" else 1)
    return np.minimum.accumulate((factors * ascending)[::-1])[::-1]


def adjusted(p: Floats, method: str, n: int | None = None) -> Floats:
    """A new array of adjusted p-values, where `n` is by default the number that are not `NA`."""
    known = present(p)
    if n is not None and n < len(known):
        raise InputError(f"`n` must be at least the number of p-values, {len(known)}, not {n}.")
    n = len(known) if n is None else n
    if method == "none" or n <= 1:
        return p.copy()
    if method == "bonferroni":
        return np.minimum(n * p, 1)
    order, result = known.argsort(), p.copy()
    places = order if known is p else (p == p).nonzero()[0][order]
    result[places] = np.minimum(_adjust_sorted(known[order], method, n), 1)
    return result


@r_function
def p_adjust(p: Any, method: str = "holm", n: int | None = None) -> Any:
    """P-values adjusted for their number: "holm", "hochberg", "hommel", "bonferroni", "BH", "BY" or "none".

    R: `stats::p.adjust`. A Series keeps its labels.

    >>> r.p_adjust([0.01, 0.04, 0.03], "BH")
    array([0.03, 0.04, 0.04])
    """
    values, method = numbers(p, "p"), match_arg(method, _METHODS, "method")
    if np.fmin.reduce(values, initial=0) < 0 or np.fmax.reduce(values, initial=0) > 1:
        raise InputError(
            f"P-values lie between 0 and 1, but `p` holds {values[(values < 0) | (values > 1)][0]:g}."
        )
    result = adjusted(values, method, None if n is None else whole_number(n, "n"))
    return named_vector(result, p.index) if isinstance(p, pd.Series) else result


@frozen
class PairwiseTests(Result):
    """R's `pairwise.htest`. `triangle` compares each level but the first with each earlier one."""

    method: str
    data_name: str
    p_adjust_method: str
    levels: tuple[str, ...]
    triangle: Floats

    @property
    def p_value(self) -> pd.DataFrame:
        return named_matrix(self.triangle.copy(), name_index(self.levels[1:]), name_index(self.levels[:-1]))


@np.errstate(all="ignore")
def _pooled(sample: GroupedSample, later: Ints, earlier: Ints) -> tuple[Floats, Any]:
    sizes, means, squares = sample.moments()
    df = len(sample.x) - len(sizes)
    stderrs = np.sqrt(squares.sum() / df * (1 / sizes[later] + 1 / sizes[earlier]))
    return (means[later] - means[earlier]) / stderrs, df


def _groups(x: Any, g: Any, levels: tuple[str, ...], paired: bool) -> list[Floats]:
    # Missing values must stay in place here, or the pairs would shift.
    values, codes = numbers(x, "x"), to_factor(as_vector(g, "g")).with_levels(levels).codes
    groups = [values[codes == code] for code in range(len(levels))]
    if paired and len({len(group) for group in groups}) > 1:
        raise InputError("For paired tests, all groups must have the same number of rows.")
    return groups


def _pairs_of(levels: tuple[str, ...]) -> tuple[Ints, ...]:
    """The later and the earlier level of each pair, row by row."""
    if not 2 <= len(levels) <= _MOST_GROUPS:
        raise InputError(f"`g` must have from 2 to {_MOST_GROUPS:,} groups with data, not {len(levels):,}.")
    return np.tri(len(levels), k=-1, dtype=bool).nonzero()


def _pairwise(title: str, sample: GroupedSample, p: Floats, method: str) -> PairwiseTests:
    levels = sample.groups.levels
    triangle = np.full((len(levels) - 1, len(levels) - 1), np.nan)
    triangle[np.tri(len(triangle), dtype=bool)] = undefined(adjusted(p, method))
    return PairwiseTests(title, sample.name, method, levels, triangle)


@r_function
def pairwise_t_test(
    x: Any,
    g: Any,
    p_adjust_method: str = "holm",
    pool_sd: bool | None = None,
    paired: bool = False,
    alternative: str = "two.sided",
    *,
    var_equal: bool = False,
) -> PairwiseTests:
    """Compare the means of all pairs of groups, with adjusted p-values.

    R: `stats::pairwise.t.test`. `pool_sd` is by default the opposite of `paired`.

    >>> plants = r.data("PlantGrowth")
    >>> r.pairwise_t_test(plants["weight"], plants["group"]).p_value.round(3)
           ctrl   trt1
    trt1  0.194    NaN
    trt2  0.175  0.013
    """
    side, method = side_of(alternative), match_arg(p_adjust_method, _METHODS, "p_adjust_method")
    if paired and pool_sd:
        raise ArgumentError("Paired tests cannot pool the standard deviation. Leave out `pool_sd`.")
    sample = values_and_groups("pairwise_t_test", x, g)
    levels = sample.groups.levels
    later, earlier = _pairs_of(levels)
    if not paired and (pool_sd or pool_sd is None):
        title, (t, df) = "t tests with pooled SD", _pooled(sample, later, earlier)
    else:
        pairs = list(zip(later.tolist(), earlier.tolist(), strict=True))
        if paired:
            title, values = "paired t tests", _groups(x, g, levels, paired)
            differences = [mean_difference(moments(present(values[i] - values[j]))) for i, j in pairs]
        else:
            groups = list(map(Moments, *(column.tolist() for column in sample.moments())))
            title = "t tests with non-pooled SD"
            differences = [mean_difference(groups[i], groups[j], var_equal) for i, j in pairs]
        estimates, stderrs, df = np.array(differences).T
        with np.errstate(all="ignore"):
            t = estimates / stderrs
    p = (
        2 * special.stdtr(df, -np.abs(t))
        if side == "two.sided"
        else special.stdtr(df, t if side == "less" else -t)
    )
    return _pairwise(title, sample, p, method)


@r_function
def pairwise_wilcox_test(
    x: Any,
    g: Any,
    p_adjust_method: str = "holm",
    paired: bool = False,
    *,
    alternative: str = "two.sided",
    exact: bool | None = None,
    correct: bool = True,
) -> PairwiseTests:
    """Compare the locations of all pairs of groups by their ranks, with adjusted p-values.

    R: `stats::pairwise.wilcox.test`.

    >>> r.pairwise_wilcox_test([1, 2, 4, 3, 7], ["a", "a", "a", "b", "b"]).p_value
         a
    b  0.4
    """
    method = match_arg(p_adjust_method, _METHODS, "p_adjust_method")
    sample = values_and_groups("pairwise_wilcox_test", x, g)
    later, earlier = _pairs_of(sample.groups.levels)
    groups = _groups(x, g, sample.groups.levels, paired)
    tests = [
        wilcox_test(groups[i], groups[j], alternative, paired=paired, exact=exact, correct=correct)
        for i, j in zip(later.tolist(), earlier.tolist(), strict=True)
    ]
    return _pairwise(tests[0].method, sample, np.array([test.p_value for test in tests]), method)
