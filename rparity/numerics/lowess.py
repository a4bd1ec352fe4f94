"""Cleveland (1979), "Robust locally weighted regression and smoothing scatterplots"."""

import bisect
from collections.abc import Iterator

import numpy as np
from numpy.polynomial import chebyshev

from rparity.arrays import Floats, Ints
from rparity.base.quantiles import median
from rparity.numerics.local_fits import blocks
from rparity.numerics.loess import biweights

_MOST_KEPT_WEIGHTS = 2**24
# The tricube has degree 9, and a line's sums of squares add 2.
_NODE_COUNT = 12
_NODES = chebyshev.chebpts1(_NODE_COUNT)
_FROM_MOMENTS = np.linalg.inv(chebyshev.chebvander(_NODES, _NODE_COUNT - 1))


def lowess_curve(x: Floats, y: Floats, share: float, iterations: int, delta: float) -> Floats:
    """The smooth at sorted `x`. Lines are fitted at anchors about `delta` apart, and joined."""
    if len(x) < 2:
        return y.copy()
    anchors = _anchors(x, delta)
    centres, count = x[anchors], max(2, min(len(x), int(share * len(x) + 1e-7)))
    starts = (x[:-count] + x[count:]).searchsorted(2 * centres)
    radii = np.maximum(centres - x[starts], x[starts + count - 1] - centres)
    summary = _Summary(x, centres, radii) if len(x) > 8 * _NODE_COUNT * len(anchors) else None
    points = x if summary is None else summary.nodes
    reach = min(count, len(points))
    kept = (
        list(_kernels(points, centres, radii, reach)) if len(anchors) * reach <= _MOST_KEPT_WEIGHTS else None
    )
    robust, values, extent = np.ones(len(x)), np.empty(len(anchors)), x[-1] - x[0]
    for remaining in range(iterations, -1, -1):
        masses = np.array([robust, robust * y])
        masses = masses if summary is None else summary.at_nodes(masses)
        for block, rows, kernel in kept or _kernels(points, centres, radii, reach):
            origin = centres[block][0]
            lines = _lines(kernel, points[rows] - origin, masses[:, rows], centres[block] - origin, extent)
            values[block] = np.where(np.isnan(lines), y[anchors[block]], lines)
        fitted = np.interp(x, centres, values)
        sizes = np.abs(y - fitted)
        # A fit that is exact at most points would make the weights erratic.
        if not remaining or 6 * median(sizes) <= 1e-7 * sizes.mean():
            break
        robust = biweights(sizes)
    return np.asarray(fitted)


class _Summary:
    """A few nodes that stand for each run of points in which no anchor's kernel changes its formula.

    There, every summand of a line's fit is a polynomial in x, which Chebyshev interpolation keeps exactly.
    """

    def __init__(self, x: Floats, centres: Floats, radii: Floats) -> None:
        reaches = np.outer((0.001, 0.999), radii)
        cuts = np.union1d(x.searchsorted(centres - reaches), x.searchsorted(centres + reaches, "right"))
        self.starts = np.union1d(0, cuts[cuts < len(x)])
        sizes = np.diff(self.starts, append=len(x))
        low, high = x[self.starts], x[self.starts + sizes - 1]
        self.nodes = (low[:, None] + np.outer(high - low, (_NODES + 1) / 2)).ravel()
        places = (x - low.repeat(sizes)) * (2 / np.where(high > low, high - low, np.inf)).repeat(sizes) - 1
        self.polynomials = chebyshev.chebvander(places, _NODE_COUNT - 1).T

    def at_nodes(self, masses: Floats) -> Floats:
        moments = [
            [np.add.reduceat(mass * values, self.starts) for values in self.polynomials] for mass in masses
        ]
        return np.asarray(np.array(moments).mT @ _FROM_MOMENTS).reshape(len(masses), -1)


def _anchors(x: Floats, delta: float) -> Ints:
    """From each anchor, the last point within `delta`, or else the next distinct one."""
    points, anchors = x.data, [0]
    while (after := bisect.bisect_right(points, points[anchors[-1]], anchors[-1])) < len(x):
        anchors.append(max(after, bisect.bisect_right(points, points[anchors[-1]] + delta, after) - 1))
    return np.array(anchors)


def _kernels(x: Floats, centres: Floats, radii: Floats, count: int) -> Iterator[tuple[slice, slice, Floats]]:
    """For blocks of anchors, the rows that they reach and the tricube weights of those."""
    for block in blocks(len(centres), max(count, 256)):
        centre, radius = centres[block], radii[block]
        rows = slice(
            x.searchsorted((centre - radius).min()), x.searchsorted((centre + radius).max(), "right")
        )
        distances = np.abs(x[rows] - centre[:, None])
        is_far, is_near = distances > 0.999 * radius[:, None], distances <= 0.001 * radius[:, None]
        distances *= 1 / np.where(radius > 0, radius, np.inf)[:, None]
        rest = 1 - distances * distances * distances
        kernel = rest * rest * rest
        kernel[is_far], kernel[is_near] = 0, 1
        yield block, rows, kernel


def _lines(kernel: Floats, x: Floats, masses: Floats, centres: Floats, extent: float) -> Floats:
    """Each weighted line at its centre: a mean where x hardly varies, and `nan` where nothing has weight."""
    weights, weighted_y = masses
    sums = np.array([weights, weights * x, weights * x * x, weighted_y, weighted_y * x]) @ kernel.T
    mean_x, mean_square, mean_y, mean_product = sums[1:] / np.where(sums[0] > 0, sums[0], np.nan)
    variance = mean_square - mean_x * mean_x
    slopes = (mean_product - mean_x * mean_y) / np.where(variance > (0.001 * extent) ** 2, variance, np.inf)
    return np.asarray(mean_y + slopes * (centres - mean_x))
