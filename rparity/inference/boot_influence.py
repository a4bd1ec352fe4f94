"""How much each row moves a bootstrapped statistic (Davison and Hinkley, 1997, section 2.7)."""

import numpy as np

from rparity.arrays import Floats
from rparity.errors import InputError
from rparity.inference.boot import Bootstrap, Statistic, statistic_values
from rparity.inference.repetition import repeat
from rparity.numerics.blocks import DenseRows
from rparity.numerics.least_squares import solve
from rparity.numerics.triangle import triangle_of

_NUDGE = 0.001


def influence_values(out: Bootstrap, column: int, t: Floats | None) -> Floats:
    """The empirical influence on one statistic, or on the replicates `t`, by the method that R would choose.

    Where R's regression lacks the samples that it needs, the jackknife takes over.
    """
    if not out.draws_with_replacement:
        raise InputError(
            f'A BCa interval needs rows drawn with replacement, not sim="{out.sim}". Or pass `L`.'
        )
    if t is None and out.stype == "w":
        return _by_derivative(out.evaluate, column)
    if (values := _by_regression(out, out.t[:, column] if t is None else t)) is not None:
        return values
    if t is not None:
        raise InputError("A BCa interval for `t` needs more samples than the data have rows. Or pass `L`.")
    return _by_jackknife(out.evaluate, column)


def _by_derivative(statistic: Statistic, column: int) -> Floats:
    weights, step = 1 / statistic.stratum_sizes, _NUDGE / len(statistic.data)
    original, values = statistic_values(statistic.given(weights.copy()))[column], np.empty(len(weights))
    for rows in statistic.groups:
        for row in rows:
            nudged = weights.copy()
            nudged[rows] *= 1 - step
            nudged[row] += step
            values[row] = (statistic_values(statistic.given(nudged))[column] - original) / step
    return values


def _by_regression(out: Bootstrap, t: Floats) -> Floats | None:
    """The slopes of the replicates on each row's share of its stratum, if these can all be estimated."""
    statistic, is_finite = out.evaluate, np.isfinite(t)
    size = len(statistic.data)
    # The shares of a stratum add up to one, so its first is left out.
    free = np.setdiff1d(np.arange(size), [rows[0] for rows in statistic.groups])
    if out.simple or is_finite.sum() <= len(free):
        return None
    cells = out.resamples()[is_finite] + size * np.arange(is_finite.sum())[:, None]
    counts = np.bincount(cells.ravel(), minlength=cells.size).reshape(cells.shape)
    shares = np.ones((len(counts), len(free) + 1), order="F")
    np.divide(counts[:, free], statistic.stratum_sizes[free], out=shares[:, 1:])
    solution = solve(triangle_of(DenseRows(shares, has_intercept=True), t[is_finite]))
    if solution.rank <= len(free):
        return None
    values = np.zeros(size)
    values[free] = solution.estimates[1:]
    return _centred(values, statistic)


def _by_jackknife(statistic: Statistic, column: int) -> Floats:
    everyone, sizes = np.arange(len(statistic.data)), statistic.stratum_sizes
    without = repeat(
        lambda row: statistic(np.delete(everyone, row))[column], range(len(sizes)), label="jackknife"
    )
    return _centred((1 - sizes) * np.array(without), statistic)


def _centred(values: Floats, statistic: Statistic) -> Floats:
    for rows in statistic.groups:
        values[rows] -= values[rows].mean()
    return values
