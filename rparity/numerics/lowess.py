"""Cleveland (1979), "Robust locally weighted regression and smoothing scatterplots"."""

import bisect
from collections.abc import Iterator

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.base.quantiles import median
from rparity.numerics.local_fits import blocks
from rparity.numerics.loess import biweights

_MOST_KEPT_WEIGHTS = 2**24


def lowess_curve(x: Floats, y: Floats, share: float, iterations: int, delta: float) -> Floats:
    """The smooth at sorted `x`. Lines are fitted at anchors about `delta` apart, and joined."""
    if len(x) < 2:
        return y.copy()
    anchors = _anchors(x, delta)
    centres, count = x[anchors], max(2, min(len(x), int(share * len(x) + 1e-7)))
    starts = (x[:-count] + x[count:]).searchsorted(2 * centres)
    radii = np.maximum(centres - x[starts], x[starts + count - 1] - centres)
    is_kept = len(anchors) * count <= _MOST_KEPT_WEIGHTS
    kept = list(_kernels(x, centres, radii, count)) if is_kept else None
    robust, values = np.ones(len(x)), np.empty(len(anchors))
    for remaining in range(iterations, -1, -1):
        for block, rows, kernel in kept or _kernels(x, centres, radii, count):
            origin = centres[block][0]
            lines = _lines(
                kernel, x[rows] - origin, y[rows], robust[rows], centres[block] - origin, x[-1] - x[0]
            )
            values[block] = np.where(np.isnan(lines), y[anchors[block]], lines)
        fitted = np.interp(x, centres, values)
        sizes = np.abs(y - fitted)
        # A fit that is exact at most points would make the weights erratic.
        if not remaining or 6 * median(sizes) <= 1e-7 * sizes.mean():
            break
        robust = biweights(sizes)
    return np.asarray(fitted)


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


def _lines(kernel: Floats, x: Floats, y: Floats, weights: Floats, centres: Floats, extent: float) -> Floats:
    """Each weighted line at its centre: a mean where x hardly varies, and `nan` where nothing has weight."""
    weighted = weights * x
    sums = np.array([weights, weighted, weighted * x, weights * y, weighted * y]) @ kernel.T
    mean_x, mean_square, mean_y, mean_product = sums[1:] / np.where(sums[0] > 0, sums[0], np.nan)
    variance = mean_square - mean_x * mean_x
    slopes = (mean_product - mean_x * mean_y) / np.where(variance > (0.001 * extent) ** 2, variance, np.inf)
    return np.asarray(mean_y + slopes * (centres - mean_x))
