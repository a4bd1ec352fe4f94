"""Correlations and covariances."""

import math
from typing import Any, NamedTuple

import numpy as np

from rparity.arguments import match_arg, r_function
from rparity.arrays import Bools, Floats
from rparity.base.frames import Matrix, as_matrix, is_table, unnamed_axis
from rparity.base.labelled import named_matrix
from rparity.base.pairing import check_paired
from rparity.base.ranks import average_ranks, tie_runs
from rparity.base.vectors import as_floats
from rparity.errors import ArgumentError, InputError, warn
from rparity.layout.missing import NAN

_USES = ("all.obs", "complete.obs", "pairwise.complete.obs", "everything", "na.or.complete")
_METHODS = ("pearson", "kendall", "spearman")
# Up to this many rows, comparing all pairs is quicker than SciPy's merge sort.
_MOST_ROWS_FOR_ALL_PAIRS = 160
# Deviations are formed in blocks that stay in the processor's cache.
CACHED_BLOCK = 8192


class _Products(NamedTuple):
    """For each column of x with each of y: the sum of products, each one's sum of squares, and the rows."""

    xy: Floats
    xx: Floats
    yy: Floats
    rows: Any


def deviations(x: Floats) -> Floats:
    """Values or columns less their means. Those of a constant are exactly zero."""
    shifted: Floats = x - x[0]
    shifted -= np.add.reduce(shifted) / len(x)
    return shifted


def dwarfs_rounding(squares: float, mean: float, count: int) -> bool:
    """Whether a sum of squared deviations is finite, and too large for the mean's rounding error to show."""
    return 1e-12 * count * mean * mean < squares < math.inf


def _cross(x: Floats, y: Floats, count: int) -> _Products:
    xy = x.T @ y
    if y is x:
        return _Products(xy, xy.diagonal()[:, None], xy.diagonal()[None], count)
    return _Products(xy, np.einsum("ij,ij->j", x, x)[:, None], np.einsum("ij,ij->j", y, y)[None], count)


def _scores(x: Floats, method: str) -> Floats:
    """Columns whose inner products are the method's sums."""
    if method == "kendall":
        columns = x.T[:, :, None]
        signs = (columns > x.T[:, None]).view(np.int8) - (columns < x.T[:, None]).view(np.int8)
        return np.asarray(signs.reshape(x.shape[1], -1).T, dtype=np.float64)
    if method == "spearman":
        return np.array([average_ranks(column) for column in x.T]).T - (len(x) + 1) / 2
    return deviations(x)


def _untied_pairs(x: Floats) -> Floats:
    """For each column, the ordered pairs of rows whose values differ."""
    runs = (np.diff(tie_runs(np.sort(column))).astype(np.float64) for column in x.T)
    return np.array([len(x) ** 2 - sizes.dot(sizes) for sizes in runs])


def _concordance(x: Floats, y: Floats) -> _Products:
    from scipy.stats import kendalltau

    xx, yy = _untied_pairs(x)[:, None], _untied_pairs(y)[None]
    tau = np.eye(x.shape[1]) if y is x else np.zeros((x.shape[1], y.shape[1]))
    for i, j in np.argwhere(xx * yy > 0):
        if y is not x or i != j:
            tau[i, j] = tau[j, i] if y is x and j < i else kendalltau(x[:, i], y[:, j]).statistic
    return _Products(np.round(tau * np.sqrt(xx * yy)), xx, yy, len(x))


def _products(x: Floats, y: Floats, method: str) -> _Products:
    if len(x) < 2 or not (x.size and y.size):
        zeros = np.zeros((x.shape[1], y.shape[1]))
        return _Products(zeros, zeros, zeros, len(x))
    if method == "kendall" and len(x) > _MOST_ROWS_FOR_ALL_PAIRS:
        return _concordance(x, y)
    scores = _scores(x, method)
    return _cross(scores, scores if y is x else _scores(y, method), len(x))


def _pairwise_products(x: Floats, y: Floats, method: str) -> _Products:
    """The sums for each pair of columns over the rows where both have a value."""
    in_x, in_y = ~np.isnan(x), ~np.isnan(y)
    if method == "pearson":
        sums, unsettled = _masked_products(x, y, in_x, in_y)
    else:
        shape = (x.shape[1], y.shape[1])
        sums, unsettled = _Products(*np.zeros((4, *shape))), np.ones(shape, dtype=bool)
    for i, j in np.argwhere(np.triu(unsettled | unsettled.T) if y is x else unsettled).tolist():
        rows = in_x[:, i] & in_y[:, j]
        pair = _products(x[:, i][rows][:, None], y[:, j][rows][:, None], method)
        xy, xx, yy = pair.xy.item(), pair.xx.item(), pair.yy.item()
        for table, value, mirrored in zip(
            sums, (xy, xx, yy, pair.rows), (xy, yy, xx, pair.rows), strict=True
        ):
            table[i, j] = value
            if y is x:
                table[j, i] = mirrored
    return sums


def _masked_products(x: Floats, y: Floats, in_x: Bools, in_y: Bools) -> tuple[_Products, Bools]:
    """Pearson's sums for all pairs at once, and the pairs for which they lose digits to cancellation."""

    def centred(values: Floats, present: Bools) -> tuple[Floats, Floats]:
        weights, filled = present.astype(np.float64), np.where(present, values, 0.0)
        filled -= filled.sum(axis=0) / weights.sum(axis=0)
        filled *= weights
        return filled, weights

    u, has_u = centred(x, in_x)
    v, has_v = (u, has_u) if y is x else centred(y, in_y)
    count, sum_u, uu = has_u.T @ has_v, u.T @ has_v, (u * u).T @ has_v
    sum_v, vv = (sum_u.T, uu.T) if y is x else (has_u.T @ v, has_u.T @ (v * v))
    xx, yy = uu - sum_u**2 / count, vv - sum_v**2 / count
    return _Products(u.T @ v - sum_u * sum_v / count, xx, yy, count), ~((xx > uu / 100) & (yy > vv / 100))


def _shrunk(x: Floats) -> Floats:
    """Each column divided by its largest finite magnitude."""
    shrunk: Floats = x / np.abs(x).max(axis=0, where=np.isfinite(x), initial=1.0)
    return shrunk


def _rows_to_use(x: Floats, y: Floats, use: str) -> tuple[Floats, Floats]:
    gaps = np.isnan(x).any(axis=1)
    if y is not x:
        gaps |= np.isnan(y).any(axis=1)
    if use == "all.obs" and gaps.any():
        raise InputError('There are missing values, which use="all.obs" does not allow.')
    if use != "na.or.complete" and gaps.all():
        raise InputError("There are no rows without missing values.")
    if not gaps.any():
        return x, y
    kept = x.T.compress(~gaps, axis=1).T
    return kept, kept if y is x else y.T.compress(~gaps, axis=1).T


@np.errstate(all="ignore")
def _association(x: Floats, y: Floats, use: str, method: str, standardise: bool) -> Floats:
    is_pairwise = use == "pairwise.complete.obs"
    if not is_pairwise and use != "everything":
        x, y = _rows_to_use(x, y, use)
    sums = _pairwise_products(x, y, method) if is_pairwise else _products(x, y, method)
    if standardise and (np.isinf(sums.xx).any() or np.isinf(sums.yy).any()):
        # The squares overflowed, and a correlation does not depend on the scale.
        shrunk = _shrunk(x)
        return _association(shrunk, shrunk if y is x else _shrunk(y), use, method, standardise)
    result: Floats
    if standardise:
        result = sums.xy / (np.sqrt(sums.xx) * np.sqrt(sums.yy))
    else:
        result = sums.xy / (1 if method == "kendall" else sums.rows - 1)
    if method != "pearson" or len(x) < 2 or is_pairwise or not math.isfinite(result.sum()):
        unknown = np.broadcast_to(sums.rows < 2, result.shape)
        if use == "everything":
            unknown = unknown | np.isnan(x.T).any(axis=1, keepdims=True) | np.isnan(y).any(axis=0)
        result[np.isnan(result)] = NAN
        if standardise and (flat := ~unknown & ((sums.xx == 0) | (sums.yy == 0))).any():
            warn("A standard deviation is zero, so the correlation is missing.")
            unknown = unknown | flat
        result[unknown] = np.nan
    if standardise:
        np.minimum(np.maximum(result, -1.0, out=result), 1.0, out=result)
        if y is x and len(x) > 1:
            diagonal = result.diagonal()
            result.flat[:: len(result) + 1] = (
                np.where(np.isnan(diagonal), diagonal, 1.0) if is_pairwise else 1.0
            )
    return result


@np.errstate(all="ignore")
def _plain_pearson(x: Floats, y: Floats, standardise: bool) -> float:
    """The common case of two vectors, without the cost of matrices; `nan` if they need more care."""
    if len(x) < 2:
        return math.nan
    mean_x, mean_y = float(np.add.reduce(x)) / len(x), float(np.add.reduce(y)) / len(x)
    xy = xx = yy = 0.0
    for start in range(0, len(x), CACHED_BLOCK):
        u, v = x[start : start + CACHED_BLOCK] - mean_x, y[start : start + CACHED_BLOCK] - mean_y
        xy, xx, yy = xy + float(u.dot(v)), xx + float(u.dot(u)), yy + float(v.dot(v))
    if not (dwarfs_rounding(xx, mean_x, len(x)) and dwarfs_rounding(yy, mean_y, len(x))):
        return math.nan
    return max(-1.0, min(xy / (math.sqrt(xx) * math.sqrt(yy)), 1.0)) if standardise else xy / (len(x) - 1)


def _operand(values: Any, name: str) -> Floats | Matrix:
    numbers = None if is_table(values) else as_floats(values, name)
    if numbers is not None and numbers.ndim == 1:
        return numbers
    return as_matrix(values if numbers is None else numbers, name)


def associate(x: Any, y: Any, use: str, method: str, standardise: bool) -> Any:
    """What `cor` or, without `standardise`, `cov` returns."""
    use, method = match_arg(use, _USES, "use"), match_arg(method, _METHODS, "method")
    left = _operand(x, "x")
    if y is None and not isinstance(left, Matrix):
        raise ArgumentError("`x` is a single vector, so `y` is needed too.")
    right = left if y is None else _operand(y, "y")
    if y is not None:
        check_paired(x=_paired(x, left), y=_paired(y, right))
    if not isinstance(left, Matrix) and not isinstance(right, Matrix):
        if method != "kendall":
            scores = (left, right) if method == "pearson" else (average_ranks(left), average_ranks(right))
            if math.isfinite(value := _plain_pearson(scores[0], scores[1], standardise)):
                return value
        return _association(left[:, None], right[:, None], use, method, standardise).item()
    first, second = (side if isinstance(side, Matrix) else Matrix(side[:, None]) for side in (left, right))
    # Sums down the columns are quickest, and most accurate, in column order.
    columns = np.asfortranarray(first.values)
    others = columns if y is None else np.asfortranarray(second.values)
    result = _association(columns, others, use, method, standardise)
    if first.columns is None and second.columns is None:
        return result
    rows = unnamed_axis(result.shape[0]) if first.columns is None else first.columns
    return named_matrix(
        result, rows, unnamed_axis(result.shape[1]) if second.columns is None else second.columns
    )


def _paired(given: Any, converted: Floats | Matrix) -> Any:
    """What stands for an argument when lengths and row labels are compared."""
    if hasattr(given, "iloc"):
        return given
    return converted.values if isinstance(converted, Matrix) else converted


@r_function
def cor(x: Any, y: Any = None, use: str = "everything", method: str = "pearson") -> Any:
    """The correlation of two vectors, or those between columns.

    R: `stats::cor`.

    >>> round(r.cor([1, 2, 3, 4], [1, 3, 2, 9], method="spearman"), 4)
    0.8
    """
    return associate(x, y, use, method, standardise=True)


@r_function
def cov(x: Any, y: Any = None, use: str = "everything", method: str = "pearson") -> Any:
    """The covariance of two vectors, or those between columns, with divisor n - 1.

    R: `stats::cov`.

    >>> r.cov([1, 2, 3], [2, 4, 9])
    3.5
    """
    return associate(x, y, use, method, standardise=False)
