"""Bootstrap confidence intervals (Davison and Hinkley, 1997, chapter 5)."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from rparity.arguments import match_arg, one_number, r_function
from rparity.arrays import Floats
from rparity.base.vectors import as_floats
from rparity.errors import ArgumentError, InputError, warn
from rparity.formula.calls import ModelCall, record_call
from rparity.generics import Result, frozen
from rparity.inference.boot import Bootstrap, statistic_values
from rparity.inference.boot_influence import influence_values
from rparity.layout.rounding import round_number

Transform = Callable[[Any], Any]

_POSITIONS = ("boot_out", "conf", "type", "index", "var_t0", "var_t", "t0", "t", "L", "h", "hdot", "hinv")
_TYPES = ("norm", "basic", "stud", "perc", "bca")


@frozen
class BootIntervals(Result):
    """R's `bootci`. Each kind has a row for each level, which starts with it and ends with the two limits.

    Between them, all but `normal` have the two ranks that were used. A kind that was not asked for is `None`.
    """

    R: int
    t0: float
    call: ModelCall
    normal: Floats | None = None
    basic: Floats | None = None
    student: Floats | None = None
    percent: Floats | None = None
    bca: Floats | None = None


@r_function
def boot_ci(
    boot_out: Bootstrap,
    conf: Any = None,
    type: Any = None,
    index: Any = None,
    var_t0: float | None = None,
    var_t: Any = None,
    t0: float | None = None,
    t: Any = None,
    L: Any = None,
    h: Transform | None = None,
    hdot: Transform | None = None,
    hinv: Transform | None = None,
) -> BootIntervals:
    """Intervals of each `type` ("norm", "basic", "stud", "perc", "bca" or "all"), at 95% or at `conf`.

    R: `boot::boot.ci`. `index` counts from 1: the statistic and, if there is a second, its variance.

    >>> r.set_seed(1)
    >>> means = r.boot(r.data("cars")["speed"], lambda x, rows: x.iloc[rows].mean(), R=199)
    >>> r.boot_ci(means, type="perc").percent[0, :3].tolist()
    [0.95, 5.0, 195.0]
    """
    if not isinstance(boot_out, Bootstrap):
        raise ArgumentError(f"`boot_out` must be the result of boot(), not a {boot_out.__class__.__name__}.")
    given = (boot_out, conf, type, index, var_t0, var_t, t0, t, L, h, hdot, hinv)
    call = record_call("boot_ci", _POSITIONS, dict(zip(_POSITIONS, given, strict=True)))
    levels = as_floats(0.95 if conf is None else conf, "conf")
    if not len(levels) or not ((levels > 0) & (levels < 1)).all():
        raise InputError("`conf` must be above 0 and below 1.")
    asked = np.ravel("all" if type is None else type).tolist()
    kinds = {match_arg(name, (*_TYPES, "all"), "type") for name in asked}
    if "all" in kinds:
        kinds |= set(_TYPES) - (set() if boot_out.draws_with_replacement or L is not None else {"bca"})
    default = [1, 2][: boot_out.t.shape[1]]
    columns = [boot_out.column(one) for one in (default if index is None else np.ravel(index).tolist())]
    if not 1 <= len(columns) <= 2:
        raise InputError("`index` takes one statistic, or a statistic and its variance.")
    own_t = None if t is None else _by_sample(t, "t", boot_out)
    tails = np.array([1 - levels, 1 + levels]).T / 2
    with np.errstate(all="ignore"):
        original = _chosen(boot_out, columns, t0, own_t, var_t0, var_t)
        replicates = original.transformed(h, hdot)
        found = _intervals(replicates, kinds, tails, var_t0 is not None)
        if "bca" in kinds:
            # The interval is the same on any scale, so R works on the first and transforms the limits.
            influence = influence_values(boot_out, columns[0], own_t) if L is None else as_floats(L, "L")
            found["bca"] = np.hstack(
                _order_statistics(original.values, _adjusted(tails, original, influence))
            )
            _transform_limits(found["bca"], h)
        for table in found.values():
            _transform_limits(table, hinv)
        estimate = replicates.estimate if hinv is None else _at(hinv, replicates.estimate)
    if any(rank_margin(table[:, :-2], len(original.values)) <= 1 for table in found.values()):
        warn("An interval ends at the smallest or largest replicate. Raise `R`.")
    tables = {name: np.column_stack([levels, table]) for name, table in found.items()}
    return BootIntervals(len(replicates.values), estimate, call, **tables)


def rank_margin(ranks: Floats, count: int) -> float:
    """How near the ranks come to an end of `count` replicates: 1 at the smallest or largest."""
    return float(np.minimum(ranks, count + 1 - ranks).min(initial=np.inf))


def _transform_limits(table: Floats, function: Transform | None) -> None:
    if function is not None:
        table[:, -2:] = np.reshape(function(table[:, -2:].ravel()), (-1, 2))


class _Replicates(NamedTuple):
    """One statistic and its finite replicates, with their variances if there are any."""

    estimate: float
    values: Floats
    variance: float | None
    variances: Floats | None

    def transformed(self, h: Transform | None, hdot: Transform | None) -> "_Replicates":
        """The same on the scale of `h`, with variances by the delta method."""
        estimate, values, variance, variances = self
        if hdot is not None:
            variance = None if variance is None else variance * _at(hdot, estimate) ** 2
            variances = None if variances is None else variances * np.square(hdot(values.copy()))
        if h is not None:
            estimate, values = _at(h, estimate), as_floats(h(values.copy()), "h")
            if not np.isfinite(estimate + values.sum()):
                raise InputError("`h` has no finite value for the statistic or for some of its replicates.")
        return _Replicates(estimate, values, variance, variances)


def _at(function: Transform, value: float) -> float:
    return float(np.ravel(function(np.float64(value)))[0])


def _chosen(
    out: Bootstrap, columns: list[int], t0: float | None, t: Floats | None, var_t0: float | None, var_t: Any
) -> _Replicates:
    if (t is None) != (t0 is None):
        raise ArgumentError("Pass both `t0` and `t`, or neither.")
    originals = statistic_values(out.t0).tolist()
    variance = None if var_t0 is None else one_number(var_t0, "var_t0", 0)
    variances = None if var_t is None else _by_sample(var_t, "var_t", out)
    if len(columns) == 2 and t is None:
        variance = originals[columns[1]] if variance is None else variance
        variances = out.t[:, columns[1]] if variances is None else variances
    estimate = originals[columns[0]] if t0 is None else one_number(t0, "t0")
    values = out.t[:, columns[0]] if t is None else t
    is_finite = np.isfinite(values)
    _check_spread(values[is_finite], estimate)
    return _Replicates(
        estimate, values[is_finite], variance, None if variances is None else variances[is_finite]
    )


def _intervals(replicates: _Replicates, kinds: set[str], tails: Floats, is_known: bool) -> dict[str, Floats]:
    """All but the BCa interval. The normal one uses the statistic's own variance only if it `is_known`."""
    estimate, values, variance, variances = replicates
    found: dict[str, Floats] = {}
    if "norm" in kinds:
        spread = np.sqrt(variance if variance is not None and is_known else values.var(ddof=1))
        found["normal"] = 2 * estimate - values.mean() + spread * ndtri(tails)
    if "basic" in kinds:
        ranks, ends = _order_statistics(values, tails[:, ::-1])
        found["basic"] = np.hstack([ranks, 2 * estimate - ends])
    if "stud" in kinds:
        if variance is not None and variances is not None and not (variance >= 0 and variances.min() >= 0):
            warn("The second statistic is taken as a variance, but is not positive. Pass `index=1`.")
        if variance is None or variances is None or not (variances > 0).any():
            warn("Studentized intervals need the variance of each replicate. Pass `index` or `var_t` for it.")
        else:
            ranks, ends = _order_statistics((values - estimate) / np.sqrt(variances), tails[:, ::-1])
            found["student"] = np.hstack([ranks, estimate - np.sqrt(variance) * ends])
    if "perc" in kinds:
        found["percent"] = np.hstack(_order_statistics(values, tails))
    return found


def _by_sample(given: Any, name: str, out: Bootstrap) -> Floats:
    values = as_floats(given, name).ravel()
    if len(values) != out.R:
        raise InputError(f"`{name}` has {len(values)} values, but there are {out.R} samples.")
    return values


def _check_spread(values: Floats, estimate: float) -> None:
    if not np.isfinite(estimate) or len(values) < 2:
        raise InputError(
            "The statistic is missing for the data or for nearly all samples, so it has no interval."
        )
    if np.ptp(values) <= 1e-14 * np.abs(values).max():
        raise InputError(f"The statistic is {values[0]:g} in every sample, so it has no interval.")


def _order_statistics(values: Floats, tails: Floats) -> tuple[Floats, Floats]:
    """The ranks of these quantiles, and the values there, interpolated on the normal scale."""
    ordered = np.sort(values[np.isfinite(values)])
    count = len(ordered)
    ranks = np.vectorize(round_number)((count + 1) * tails, 2)
    return ranks, np.interp(ndtri(tails), ndtri(np.arange(1, count + 1) / (count + 1)), ordered)


def _adjusted(tails: Floats, replicates: _Replicates, influence: Floats) -> Floats:
    """The tail probabilities, corrected for bias and skewness (Efron, 1987)."""
    bias = ndtri(np.mean(replicates.values < replicates.estimate))
    acceleration = np.sum(influence**3) / (6 * np.sum(influence**2) ** 1.5)
    if not np.isfinite(bias + acceleration):
        raise InputError(
            "A BCa interval needs replicates on both sides of the estimate, and rows that influence it. "
            "Choose another `type`."
        )
    shifted = bias + ndtri(tails)
    return np.asarray(ndtr(bias + shifted / (1 - acceleration * shifted)))
