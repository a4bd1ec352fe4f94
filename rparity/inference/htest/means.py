"""Student's and Welch's t-tests."""

import math
from typing import Any, NamedTuple

import numpy as np

from rparity.arguments import one_number, r_function
from rparity.arrays import Floats
from rparity.distributions.tails import t_quantile
from rparity.errors import InputError
from rparity.inference.htest.hypotheses import quotient, side_of, sided_interval, t_p, tail_share
from rparity.inference.htest.result import HTest
from rparity.inference.htest.samples import one_or_two_samples
from rparity.layout.missing import NAN

_BLOCK = 1 << 15


class Moments(NamedTuple):
    """A sample's size, its mean, and its sum of squares about the mean."""

    size: int
    mean: float
    squares: float


class Difference(NamedTuple):
    """A mean or a difference of means, with its standard error and degrees of freedom."""

    estimate: float
    stderr: float
    df: float


@np.errstate(all="ignore")
def moments(x: Floats) -> Moments:
    """Without missing values. Those of a constant are exact."""
    if not len(x):
        return Moments(0, NAN, NAN)
    centre, offset, squares = float(np.add.reduce(x)) / len(x), 0.0, 0.0
    if not math.isfinite(centre):
        return Moments(len(x), quotient(centre, 1), NAN)
    for start in range(0, len(x), _BLOCK):  # Blocks stay in the cache.
        deviations = x[start : start + _BLOCK] - centre
        offset += float(np.add.reduce(deviations))
        squares += float(deviations.dot(deviations))
    return Moments(len(x), centre + offset / len(x), max(squares - offset * offset / len(x), 0.0))


def mean_difference(x: Moments, y: Moments | None = None, var_equal: bool = False) -> Difference:
    """The mean of `x`, less that of `y` if there is one."""
    pooled = var_equal and y is not None
    for name, sample in (("x", x), ("y", y)):
        if sample is not None and sample.size < (1 if pooled else 2):
            raise InputError(f"There are not enough `{name}` observations: {sample.size} without NA.")
    if y is None:
        difference = Difference(x.mean, math.sqrt(x.squares / (x.size - 1) / x.size), x.size - 1)
    elif pooled:
        if not (df := x.size + y.size - 2):
            raise InputError("There are not enough observations: one sample must have at least two.")
        stderr = math.sqrt((x.squares + y.squares) / df * (1 / x.size + 1 / y.size))
        difference = Difference(x.mean - y.mean, stderr, df)
    else:
        of_x, of_y = x.squares / (x.size - 1) / x.size, y.squares / (y.size - 1) / y.size
        share_x, share_y = quotient(of_x, of_x + of_y), quotient(of_y, of_x + of_y)
        welch = quotient(1, share_x**2 / (x.size - 1) + share_y**2 / (y.size - 1))
        difference = Difference(x.mean - y.mean, math.sqrt(of_x + of_y), welch)
    if difference.stderr < 10 * math.ulp(1) * max(abs(x.mean), abs(y.mean) if y else 0):
        raise InputError("The data are essentially constant, so there is no standard error to test with.")
    return difference


@r_function
def t_test(
    x: Any = None,
    y: Any = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
) -> HTest:
    """Test a mean, or the difference of two, in vectors or by a formula `y ~ group`.

    R: `stats::t.test`. Not supported: `na.action`. The formula may also be `y ~ 1` or `Pair(a, b) ~ 1`.

    >>> round(r.t_test("extra ~ group", data=r.data("sleep")).p_value, 5)
    0.07939
    """
    side, mu, level = side_of(alternative), one_number(mu, "mu"), one_number(conf_level, "conf_level", 0, 1)
    samples = one_or_two_samples("t_test", x, y, formula, data, subset, paired)
    paired = samples.paired
    first, second = moments(samples.x), None if samples.y is None else moments(samples.y)
    estimate, stderr, df = mean_difference(first, second, var_equal)
    if second is None:
        method, null = ("Paired t-test", "mean difference") if paired else ("One Sample t-test", "mean")
        estimates = {null if paired else "mean of x": estimate}
    else:
        method, null = f"{'' if var_equal else 'Welch'} Two Sample t-test", "difference in means"
        names = [f"mean in group {group}" for group in samples.groups] or ["mean of x", "mean of y"]
        estimates = dict(zip(names, (first.mean, second.mean), strict=True))
        if samples.groups:
            null += " between group {} and group {}".format(*samples.groups)
    t = quotient(estimate - mu, stderr)
    margin = -float(t_quantile(tail_share(side, level), df)) * stderr
    ends = (estimate - margin, estimate + margin) if t == t else (NAN, NAN)
    return HTest(
        method,
        samples.name,
        t_p(side, t, df),
        statistics={"t": t},
        parameters={"df": df},
        estimates=estimates,
        null_values={null: mu},
        alternative=side,
        interval=sided_interval(side, *ends),
        conf_level=level,
        stderr=stderr,
    )
