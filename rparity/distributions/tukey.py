"""The studentized range distribution, by quadrature (Copenhaver and Holland 1988).

`TukeyHSD` prints more decimals than R's quadrature gets right, so the rules here are the ones that give R's
values, not the most accurate ones.
"""

import functools
import math
from collections.abc import Callable

import numpy as np
from scipy import special

from rparity.arguments import r_function
from rparity.arrays import Floats
from rparity.distributions.kernels import log_gamma_kernel
from rparity.distributions.piecewise import Real
from rparity.distributions.recycling import Numbers, Values, elementwise
from rparity.errors import warn
from rparity.layout.missing import NAN

# The largest degrees of freedom for each width of the panels over the variance. Beyond, it counts as known.
_PANEL_WIDTHS = ((100, 1.0), (800, 0.5), (5000, 0.25), (25000, 0.125))
_LAST_Z = 8.0
_QUANTILES_AT_ONCE = 32
_NAMES = ("nmeans", "df", "nranges")


@functools.cache
def _legendre(points: int, panels: int) -> tuple[Floats, Floats]:
    """Nodes and weights over 0 to `panels`, with `points` in each unit."""
    nodes, weights = np.polynomial.legendre.leggauss(points)
    return np.add.outer(np.arange(panels), (nodes + 1) / 2).ravel(), np.tile(weights / 2, panels)


def _range_below(w: Floats, means: float) -> Floats:
    """The probability that the range of standard normal values is below `w`, in Hartley's form."""
    values = np.asarray(special.erf(w / math.sqrt(8)) ** means)
    for panels, where in ((3, w <= 3), (2, (w > 3) & (w < 2 * _LAST_Z))):
        if not where.any():
            continue
        nodes, weights = _legendre(12, panels)
        width = w[where][:, None]
        step = (_LAST_Z - width / 2) / panels
        z = width / 2 + step * nodes
        heights = np.exp(-0.5 * z * z) * (special.ndtr(z) - special.ndtr(z - width)) ** (means - 1)
        values[where] += means * math.sqrt(2 / math.pi) * step[:, 0] * (heights @ weights)
    return np.minimum(values, 1.0)


@functools.lru_cache(maxsize=64)
def _deviation_rule(df: float) -> tuple[Floats, Floats]:
    """Values of the estimated standard deviation, and their weights."""
    width = next((width for most, width in _PANEL_WIDTHS if df <= most), None)
    if width is None:
        return np.ones(1), np.ones(1)
    nodes, weights = _legendre(16, 50)
    weights = weights / nodes * np.exp(log_gamma_kernel(np.float64(df / 2), df / 2 * width * nodes))
    matters = weights > 1e-17
    return np.sqrt(width * nodes[matters]), weights[matters]


def _probability(q: Floats, means: float, df: float, ranges: float) -> Floats:
    deviations, weights = _deviation_rule(df)
    parts = [
        _range_below(np.outer(np.maximum(q[start : start + _QUANTILES_AT_ONCE], 0), deviations), means)
        ** ranges
        @ weights
        for start in range(0, len(q), _QUANTILES_AT_ONCE)
    ]
    return np.where(q == np.inf, 1.0, np.minimum(np.concatenate(parts), 1.0))


def _quantile(p: float, means: float, df: float, ranges: float) -> float:
    from scipy.optimize import brentq

    if not 0 < p < 1:
        return 0.0 if p == 0 else math.inf if p == 1 else NAN

    @functools.cache
    def excess(q: float) -> float:
        return float(_probability(np.array([q]), means, df, ranges)[0]) - p

    # Bonferroni's bound over all the pairs is a little too high.
    high = -math.sqrt(2) * float(special.stdtrit(df, (1 - p) / (means * (means - 1) * ranges))) + 0.01
    low = 0.85 * high
    while excess(high) < 0:
        low, high = high, 2 * high
        if high > 1e9:  # The quadrature never gets as near to 1 as p is.
            return NAN
    return float(brentq(excess, low if excess(low) < 0 else 0.0, high, xtol=1e-13))


@np.errstate(all="ignore")
def _by_parameters(formula: Callable[..., Floats], x: Real, *parameters: Real) -> Real:
    """Apply `formula(x, means, df, ranges)` to each group of values that share their parameters."""
    groups: dict[tuple[float, ...], list[int]] = {}
    flat, *columns = np.broadcast_arrays(np.atleast_1d(x), *parameters)
    for place, key in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
        groups.setdefault(key, []).append(place)
    values = np.full(len(flat), NAN)
    for (means, df, ranges), places in groups.items():
        if 2 <= means < math.inf and df >= 2 and 1 <= ranges < math.inf:
            values[places] = formula(flat[places], means, df, ranges)
    for given in (*columns, flat):
        np.copyto(values, given, where=np.isnan(given))
    return values if np.ndim(x) else values[0]


def _evaluate(formula: Callable[..., Floats], name: str, *given: Numbers) -> Values:
    has_failed = False

    def checked(*arguments: Real) -> Real:
        nonlocal has_failed
        values = _by_parameters(formula, *arguments)
        has_failed |= bool(np.any(np.isnan(values) & ~np.isnan(sum(map(abs, arguments)))))
        return values

    values = elementwise(checked, (name, *_NAMES), given)
    if has_failed:
        warn(
            "NaNs produced: `nmeans` and `df` must be at least 2, `nranges` at least 1, and a probability "
            "from 0 to 1 but not within rounding of 1."
        )
    return values


@r_function
def ptukey(
    q: Numbers,
    nmeans: Numbers,
    df: Numbers,
    nranges: Numbers = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The probability that the studentized range of `nmeans` means is at most `q`.

    R: `stats::ptukey`.

    >>> round(r.ptukey(3, 3, 10), 7)
    0.8650166
    """

    def formula(q: Floats, *parameters: float) -> Floats:
        below = _probability(q, *parameters)
        p = below if lower_tail else 1 - below
        return np.log(p) if log_p else p

    return _evaluate(formula, "q", q, nmeans, df, nranges)


@r_function
def qtukey(
    p: Numbers,
    nmeans: Numbers,
    df: Numbers,
    nranges: Numbers = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The quantiles of the studentized range of `nmeans` means.

    R: `stats::qtukey`.

    >>> round(r.qtukey(0.95, 3, 27), 6)
    3.506426
    """

    def formula(p: Floats, *parameters: float) -> Floats:
        plain = np.exp(p) if log_p else p
        return np.array(
            [_quantile(below, *parameters) for below in (plain if lower_tail else 1 - plain).tolist()]
        )

    return _evaluate(formula, "p", p, nmeans, df, nranges)
