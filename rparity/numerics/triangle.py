"""Householder QR over blocks of rows, which keeps only the small triangle.

The triangle R of `[design, responses]` has the same cross products as the rows, so it stands in for them:
every least-squares result follows from it, and triangles of different rows merge by one more QR.
"""

import functools
import itertools
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.linalg import lapack

from rparity.arrays import Bools, Floats
from rparity.generics import frozen
from rparity.numerics.blocks import Cells, DenseRows, Rows, in_parallel, row_blocks, single_threaded_blas

# The shares do not depend on the number of cores, so neither does the rounding.
_MOST_SHARES = 8
_LEAST_BLOCKS_PER_SHARE = 3
# From here on LAPACK works in matrix products, which BLAS's threads do speed up.
_WIDE = 256


def triangle_of(design: Rows, response: Floats, weights: Floats | None = None) -> Floats:
    """The triangle of `[design, response]`, with each row times the root of its weight.

    It has fewer rows than columns if the data do. `response` may have several columns.
    """
    count, columns = design.shape
    responses = response[:, None] if response.ndim == 1 else response
    width = columns + responses.shape[1]
    if (cells := getattr(design, "cells", None)) is not None:
        return _triangle_by_cell(cells, responses, weights)
    blocks = row_blocks(count, width)
    with single_threaded_blas(count * width / 4 if width < _WIDE else 0):
        first = np.empty((width, blocks[0].stop)).T
        centres = _prepare(first, blocks[0], design, responses, weights)
        triangle = upper_factor(first)

        def fold(share: Sequence[slice]) -> Floats:
            folded, space = np.empty((0, width)), np.empty((len(first) + width) * width)
            for rows in share:
                stack = space[: (len(folded) + rows.stop - rows.start) * width].reshape(width, -1).T
                stack[: len(folded)] = folded
                _prepare(stack[len(folded) :], rows, design, responses, weights, centres)
                folded = upper_factor(stack)
            return folded

        if rest := blocks[1:]:
            shares = max(min(len(rest) // _LEAST_BLOCKS_PER_SHARE, _MOST_SHARES) // 2 * 2, 1)
            triangle = merge([triangle, *in_parallel(fold, [rest[start::shares] for start in range(shares)])])
    if centres is not None:
        # Centring subtracted multiples of the first column, which only the first row records.
        top = triangle[0]
        top += top.item(0) * centres
    return triangle


def _prepare(
    block: Floats,
    rows: slice,
    design: Rows,
    responses: Floats,
    weights: Floats | None,
    centres: Floats | None = None,
) -> Floats | None:
    """Fill a block with centred and weighted rows, and return the centres: its own means if none are given.

    A large mean costs digits, and any centre near it saves them.
    """
    columns = design.shape[1]
    design.fill(block[:, :columns], rows)
    block[:, columns:] = responses[rows]
    if design.has_intercept:
        if centres is None:
            centres = (block[:, 0] if weights is None else weights[rows]).dot(block)
            centres /= centres.item(0) or 1.0
            centres[0] = 0
        block -= centres
    if weights is not None:
        block *= np.sqrt(weights[rows])[:, None]
    return centres


def _triangle_by_cell(cells: Cells, responses: Floats, weights: Floats | None) -> Floats:
    """Reduce each cell's few distinct columns first, and spread only those triangles over the design."""
    responses, distinct = responses.take(cells.order, axis=0), cells.numerics.shape[1]
    weights = None if weights is None else weights.take(cells.order)
    width, numeric = len(cells.sources), np.flatnonzero(cells.sources)
    tops, others = np.empty((len(cells.multipliers), width + responses.shape[1])), []
    with single_threaded_blas():
        for cell, bounds in enumerate(itertools.pairwise(cells.starts)):
            rows, multipliers = slice(*bounds), cells.multipliers[cell]
            numerics = DenseRows(cells.numerics[rows], has_intercept=True)
            own = triangle_of(numerics, responses[rows], None if weights is None else weights[rows])
            tops[cell, :width], tops[cell, width:] = own[0, cells.sources] * multipliers, own[0, distinct:]
            # Below its first row, a cell's triangle is zero in the columns that are constant in the cell.
            others.append(
                np.hstack([own[1:, cells.sources[numeric]] * multipliers[numeric], own[1:, distinct:]])
            )
    within = upper_factor(np.vstack(others))
    spread = np.zeros((len(within), tops.shape[1]))
    spread[:, [*numeric, *range(width, tops.shape[1])]] = within
    return merge([tops, spread])


def merge(triangles: Iterable[Floats]) -> Floats:
    """The triangle of all the rows that these triangles stand for."""
    return functools.reduce(lambda top, other: upper_factor(np.vstack([top, other])), triangles)


@frozen
class Triangle:
    """A triangle, which `+` merges with another."""

    values: Floats

    def __add__(self, other: "Triangle") -> "Triangle":
        return Triangle(merge([self.values, other.values]))


def upper_factor(matrix: Floats) -> Floats:
    """The R of a QR. A column-major `matrix` is overwritten."""
    rows, width = matrix.shape
    if not rows or not width:
        return np.zeros((0, width))
    # Unlike SciPy's other QR routines, this one lets go of the interpreter lock.
    factored = lapack.dgeqrf(matrix, 64 * width, True)[0][:width]
    return (
        np.where(_upper_mask(min(rows, width), width), factored, 0.0) if width <= 256 else np.triu(factored)
    )


@functools.lru_cache(maxsize=128)
def _upper_mask(rows: int, width: int) -> Bools:
    return np.asfortranarray(np.triu(np.ones((rows, width), dtype=bool)))
