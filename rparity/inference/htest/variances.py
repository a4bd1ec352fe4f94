"""Tests of equal variances."""

import math
from typing import Any

import numpy as np
from scipy import special

from rparity.arguments import one_number, r_function
from rparity.arrays import Floats
from rparity.distributions.tails import chisq_upper, f_upper
from rparity.errors import ArgumentError, InputError
from rparity.inference.htest.hypotheses import (
    level_of,
    p_from_tails,
    quotient,
    side_of,
    sided_interval,
    tail_share,
)
from rparity.inference.htest.means import moments
from rparity.inference.htest.result import HTest
from rparity.inference.htest.samples import data_name, grouped_sample, one_or_two_samples
from rparity.models.lm import LinearModel


def _variance_and_df(sample: Floats | LinearModel, name: str) -> tuple[float, float]:
    if isinstance(sample, LinearModel):
        squares, df = sample.solution.rss, sample.df_residual
    else:
        size, _, squares = moments(sample)
        if math.isnan(squares):
            size, _, squares = moments(sample[np.isfinite(sample)])
        df = size - 1
    if df < 1:
        raise InputError(f"There are not enough `{name}` observations to estimate a variance.")
    return squares / df, df


@r_function
def var_test(
    x: Any = None,
    y: Any = None,
    ratio: float = 1,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
) -> HTest:
    """The F test of the ratio of two variances: of vectors, of linear fits, or by a formula `y ~ group`.

    R: `stats::var.test`. Not supported: `na.action`.

    >>> r.var_test([1, 3, 5], [1, 2, 3]).statistic
    4.0
    """
    side, level, ratio = side_of(alternative), level_of(conf_level), one_number(ratio, "ratio", 0)
    if isinstance(x, LinearModel) and isinstance(y, LinearModel):
        name = data_name("var_test", x=x, y=y)
    else:
        x, y, name, *_ = one_or_two_samples("var_test", x, y, formula, data, subset)
        if y is None:
            raise ArgumentError("var_test() needs two samples: give `y`, or a formula `y ~ group`.")
    (of_x, df_x), (of_y, df_y) = _variance_and_df(x, "x"), _variance_and_df(y, "y")
    estimate, tail = quotient(of_x, of_y), tail_share(side, level)
    f = quotient(estimate, ratio)
    low, high = estimate * special.fdtri(df_y, df_x, tail), estimate / special.fdtri(df_x, df_y, tail)
    return HTest(
        "F test to compare two variances",
        name,
        p_from_tails(side, special.fdtr(df_x, df_y, f), f_upper(f, df_x, df_y)),
        statistics={"F": f},
        parameters={"num df": df_x, "denom df": df_y},
        estimates={"ratio of variances": estimate},
        null_values={"ratio of variances": ratio},
        alternative=side,
        interval=sided_interval(side, low, high, least=0.0),
        conf_level=level,
    )


@r_function
def bartlett_test(
    x: Any = None, g: Any = None, *, formula: str | None = None, data: Any = None, subset: Any = None
) -> HTest:
    """Test that groups have one variance. They come as a list, as `x` and `g`, or by a formula `y ~ group`.

    R: `stats::bartlett.test`. Not supported: `na.action`, a list of fits.

    >>> round(r.bartlett_test("weight ~ feed", data=r.data("chickwts")).p_value, 2)
    0.66
    """
    sample = grouped_sample("bartlett_test", x, g, formula, data, subset)
    if math.isinf(np.abs(sample.x).max(initial=0)):
        sample = sample.rows(np.isfinite(sample.x))
    sizes, _, squares = sample.moments()
    if sizes.min() < 2:
        group = sample.groups.levels[sizes.argmin()]
        raise InputError(f"Each group needs at least 2 observations, but group {group} has {sizes.min()}.")
    dfs, df = sizes - 1, len(sizes) - 1
    total = int(dfs.sum())
    with np.errstate(all="ignore"):
        disparity = dfs @ np.log(squares.sum() / total * dfs / squares)
    statistic = quotient(disparity, 1 + ((1 / dfs).sum() - 1 / total) / (3 * df))
    return HTest(
        "Bartlett test of homogeneity of variances",
        sample.name,
        float(chisq_upper(statistic, df)),
        statistics={"Bartlett's K-squared": statistic},
        parameters={"df": df},
    )
