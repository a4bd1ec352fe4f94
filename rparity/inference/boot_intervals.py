"""Bootstrap confidence intervals (Davison and Hinkley, 1997, chapter 5)."""

from collections.abc import Callable
from typing import Any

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
    h: Callable[[Any], Any] | None = None,
    hdot: Callable[[Any], Any] | None = None,
    hinv: Callable[[Any], Any] | None = None,
) -> BootIntervals:
    """Intervals of each `type`: "norm", "basic", "stud", "perc", "bca", or by default "all"; at 95% or `conf`.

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
    names = [
        match_arg(name, (*_TYPES, "all"), "type")
        for name in np.ravel("all" if type is None else type).tolist()
    ]
    kinds = set(_TYPES if "all" in names else names)
    if (t is None) != (t0 is None):
        raise ArgumentError("Pass both `t0` and `t`, or neither.")
    default = [1, 2][: boot_out.t.shape[1]]
    column, *rest = map(boot_out.column, default if index is None else np.ravel(index).tolist())
    originals, own_t = statistic_values(boot_out.t0), None if t is None else _by_sample(t, "t", boot_out)
    estimate = originals[column] if t0 is None else one_number(t0, "t0")
    values = boot_out.t[:, column] if own_t is None else own_t
    variance = None if var_t0 is None else one_number(var_t0, "var_t0", 0)
    variances = None if var_t is None else _by_sample(var_t, "var_t", boot_out)
    if rest and t is None:
        variance = originals[rest[0]] if variance is None else variance
        variances = boot_out.t[:, rest[0]] if variances is None else variances
    if "stud" in kinds and (variance is None or variances is None):
        warn("Studentized intervals need the variance of each replicate. Pass `index` or `var_t` for it.")
        kinds.remove("stud")
    if "bca" in kinds and boot_out.sim == "parametric" and "all" in names and L is None:
        kinds.remove("bca")
    is_finite = np.isfinite(values)
    _check_spread(values[is_finite], estimate)

    with np.errstate(all="ignore"):
        slope = 1.0 if hdot is None else float(np.ravel(hdot(estimate))[0])
        if variances is not None:
            variances = (variances if hdot is None else variances * np.square(hdot(values)))[is_finite]
        if h is not None:
            estimate, values = float(np.ravel(h(estimate))[0]), as_floats(h(values.copy()), "h")
        values, tails = values[is_finite], np.array([1 - levels, 1 + levels]).T / 2
        found: dict[str, Floats] = {}
        if "norm" in kinds:
            # R uses a second statistic as the variance only where it also studentizes.
            is_known = variance is not None and ("stud" in kinds or var_t0 is not None or index is not None)
            spread = np.sqrt(variance * slope**2 if variance is not None and is_known else values.var(ddof=1))
            found["normal"] = 2 * estimate - values.mean() + spread * ndtri(tails)
        if "basic" in kinds:
            ranks, ends = _order_statistics(values, tails[:, ::-1])
            found["basic"] = np.hstack([ranks, 2 * estimate - ends])
        if "stud" in kinds and variance is not None and variances is not None:
            if variance < 0 or (variances < 0).any():
                _refuse_variance(names)
            else:
                ranks, ends = _order_statistics((values - estimate) / np.sqrt(variances), tails[:, ::-1])
                found["student"] = np.hstack([ranks, estimate - np.sqrt(variance * slope**2) * ends])
        if "perc" in kinds:
            found["percent"] = np.hstack(_order_statistics(values, tails))
        if "bca" in kinds:
            influence = influence_values(boot_out, column, own_t) if L is None else as_floats(L, "L")
            found["bca"] = np.hstack(
                _order_statistics(values, _adjusted(tails, values, estimate, slope * influence))
            )
        if hinv is not None:
            estimate = float(np.ravel(hinv(estimate))[0])
            for table in found.values():
                table[:, -2:] = np.reshape(hinv(table[:, -2:].ravel()), (-1, 2))
    tables = {name: np.column_stack([levels, table]) for name, table in found.items()}
    return BootIntervals(len(values), float(estimate), call, **tables)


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


def _refuse_variance(names: list[str]) -> None:
    message = "The second statistic is taken as the variance of the first, but it has negative values."
    if "stud" in names:
        raise InputError(f"{message} Say in `index` or `var_t` what the variance is.")
    warn(f"{message} Pass `index=1`, unless it is a variance.")


def _order_statistics(values: Floats, tails: Floats) -> tuple[Floats, Floats]:
    """The ranks of these quantiles, and the values there, interpolated on the normal scale (their 5.8)."""
    ordered = np.sort(values[np.isfinite(values)])
    count = len(ordered)
    ranks = (count + 1) * tails
    if ranks.min() <= 1 or ranks.max() >= count:
        warn("An interval ends at the smallest or largest replicate. Raise `R`.")
    return ranks.round(2), np.interp(ndtri(tails), ndtri(np.arange(1, count + 1) / (count + 1)), ordered)


def _adjusted(tails: Floats, values: Floats, estimate: float, influence: Floats) -> Floats:
    """The tail probabilities, corrected for bias and skewness (Efron, 1987)."""
    bias = ndtri(np.mean(values < estimate))
    acceleration = np.sum(influence**3) / (6 * np.sum(influence**2) ** 1.5)
    if not np.isfinite(bias + acceleration):
        raise InputError(
            "A BCa interval needs replicates on both sides of the estimate, and rows that influence it. "
            "Choose another `type`."
        )
    shifted = bias + ndtri(tails)
    return np.asarray(ndtr(bias + shifted / (1 - acceleration * shifted)))
