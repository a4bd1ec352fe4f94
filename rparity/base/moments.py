"""Variances, and centring and scaling."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import r_function
from rparity.arrays import Floats
from rparity.base.correlation import CACHED_BLOCK, associate, deviations, dwarfs_rounding
from rparity.base.frames import as_matrix, is_table, matrix_rows
from rparity.base.labelled import named_matrix
from rparity.base.vectors import as_floats, without_missing
from rparity.errors import ArgumentError, InputError
from rparity.layout.missing import NAN


@np.errstate(all="ignore")
def variance(x: Floats) -> float:
    """The sample variance of a vector."""
    count = len(x)
    if count < 2:
        return math.nan
    mean, squares = float(np.add.reduce(x)) / count, 0.0
    for start in range(0, count, CACHED_BLOCK):
        centred = x[start : start + CACHED_BLOCK] - mean
        squares += float(centred.dot(centred))
    if dwarfs_rounding(squares, mean, count):
        return squares / (count - 1)
    if not math.isfinite(mean):
        return math.nan if np.isnan(x).any() else NAN
    centred = deviations(x)
    return float(centred.dot(centred)) / (count - 1)


@r_function
def var(x: Any, y: Any = None, na_rm: bool = False, use: str | None = None) -> Any:
    """The variance of a vector, or the covariances of columns, with divisor n - 1.

    R: `stats::var`.

    >>> r.var([1, 2, 3, 6])
    4.666666666666667
    """
    if y is None and use is None and (type(x) is pd.Series or not is_table(x)):
        x = as_floats(x)
        if x.ndim == 1:
            return variance(without_missing(x) if na_rm else x)
    use = use or ("na.or.complete" if na_rm else "everything")
    return associate(x, x if y is None and not is_table(x) else y, use, "pearson", standardise=False)


@r_function
def sd(x: Any, na_rm: bool = False) -> float:
    """The standard deviation, with divisor n - 1.

    R: `stats::sd`.

    >>> r.sd([1, 3, None, 5], na_rm=True)
    2.0
    """
    if type(x) is not pd.Series and is_table(x):
        raise ArgumentError("sd() takes a vector, not a frame. For each column's, write `x.apply(r.sd)`.")
    values = as_floats(x).ravel()
    spread = variance(without_missing(values) if na_rm else values)
    return spread if math.isnan(spread) else math.sqrt(spread)


def _per_column(given: Any, count: int, argument: str) -> Floats:
    values = as_floats(given, argument).flatten()
    if len(values) != count:
        raise InputError(f"`{argument}` has {len(values)} values, but `x` has {count} columns.")
    return values


def _means(matrix: Floats) -> Floats:
    """Column means that skip `NA`, and are exact for a constant column."""
    # A mean of a few short decimals often lies on a rounding tie, so its last bit decides what is printed.
    precision = np.longdouble if matrix.size <= 10_000 else np.float64
    means: Floats = (np.einsum("ij->j", matrix, dtype=precision) / len(matrix)).astype(np.float64)
    for j in np.flatnonzero(np.isnan(means)):
        present = without_missing(matrix[:, j])
        means[j] = present.sum() / len(present)
    if len(matrix):
        for j in np.flatnonzero(~(np.abs(matrix[0] - means) > 1e-8 * np.abs(means)) & np.isfinite(means)):
            means[j] += without_missing(matrix[:, j] - means[j]).mean()
    return means


def _root_mean_squares(matrix: Floats) -> Floats:
    squares = np.einsum("ij,ij->j", matrix, matrix) / max(len(matrix) - 1, 1)
    for j in np.flatnonzero(np.isnan(squares)):
        present = without_missing(matrix[:, j])
        squares[j] = present.dot(present) / max(len(present) - 1, 1)
    return np.asarray(np.sqrt(squares))


@np.errstate(all="ignore")
def standardise(matrix: Floats, center: Any, scale: Any) -> tuple[Floats, Floats | None, Floats | None]:
    """R's `scale` of a 2-D array: a new array, and the centres and scales, or `None` for one not applied."""
    centres = scales = None
    if not isinstance(center, bool | np.bool_):
        centres = _per_column(center, matrix.shape[1], "center")
    elif center:
        centres = _means(matrix)
    result = matrix.copy(order="K") if centres is None else matrix - centres
    if not isinstance(scale, bool | np.bool_):
        scales = _per_column(scale, matrix.shape[1], "scale")
    elif scale:
        scales = _root_mean_squares(result)
    if scales is not None:
        result /= scales
    if any(used is not None and not np.isfinite(used).all() for used in (centres, scales)) or (
        scales is not None and not scales.all()
    ):
        result[np.isnan(result) & ~np.isnan(matrix)] = NAN
    return result, centres, scales


def centre_and_scale(
    matrix: Floats, center: Any = True, scale: Any = True
) -> tuple[Floats | None, Floats | None]:
    """What `scale` subtracts from each column, and what it then divides by. A vector is one column."""
    return standardise(matrix if matrix.ndim == 2 else matrix[:, None], center, scale)[1:]


@r_function
def scale(x: Any, center: Any = True, scale: Any = True) -> Any:
    """The columns, centred on their means and divided by their standard deviations, skipping `NA`.

    R: `base::scale`. A frame gives a frame, with R's attributes "scaled:center" and "scaled:scale" in its
    `attrs`. A vector gives a matrix of one column.

    >>> r.scale([1, 2, 3]).ravel()
    array([-1.,  0.,  1.])
    """
    matrix = as_matrix(x)
    values, centres, scales = standardise(matrix.values, center, scale)
    if matrix.columns is None:
        return values
    frame = named_matrix(values, matrix_rows(matrix.rows, len(values)), matrix.columns)
    for name, used in (("scaled:center", centres), ("scaled:scale", scales)):
        if used is not None:
            frame.attrs[name] = dict(zip(matrix.columns.tolist(), used.tolist(), strict=True))
    return frame
