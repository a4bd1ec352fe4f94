"""Least squares from a triangle, with R's rule for aliased columns."""

import dataclasses
import functools
import math
import operator
from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack

from rparity.arrays import Floats, Ints
from rparity.generics import frozen
from rparity.numerics.blocks import Rows, map_blocks
from rparity.numerics.refinement import CONDITION, gradient_parts, needs_refinement, refine
from rparity.numerics.triangle import triangle_of, upper_factor

TOLERANCE = 1e-7


@frozen
class Solution:
    """The fit of a response to the `kept` columns. The other columns are aliased.

    `triangle` is that of `[design, response]`, from which any submodel can be solved. `factor` is that of the
    kept columns alone, `effects` are the response's parts along it, and `unscaled_errors` are the standard
    errors for a residual variance of 1. `estimates` are for the kept columns too. `condition` bounds
    the factor by which the other columns shorten any one.
    """

    triangle: Floats
    kept: Ints
    factor: Floats
    inverse: Floats
    effects: Floats
    estimates: Floats
    unscaled_errors: Floats
    rss: float
    condition: float = 1.0

    @property
    def rank(self) -> int:
        return len(self.kept)

    def spread(self, values: Floats, aliased: float = np.nan) -> Floats:
        """Values for the kept columns, placed among all columns."""
        if len(values) == self.triangle.shape[1] - 1:
            return values.copy()
        placed = np.full((self.triangle.shape[1] - 1, *values.shape[1:]), aliased)
        placed[self.kept] = values
        return placed

    def unscaled_covariance(self) -> Floats:
        return self.inverse @ self.inverse.T

    def unscaled_variances(self, design: Rows) -> Floats:
        """The fit's variance at each row, for a residual variance of 1. Times its weight, the leverage."""

        def squared_lengths(block: Floats, _: slice) -> Floats:
            rotated = self.inverse.T @ block.T
            return np.asarray(np.einsum("ij,ij->j", rotated, rotated))

        return np.concatenate(map_blocks(squared_lengths, design, self.kept))


def least_squares(
    design: Rows, response: Floats, weights: Floats | None = None, tolerance: float = TOLERANCE
) -> Solution:
    """The weighted least-squares fit.

    >>> from rparity.numerics.blocks import DenseRows
    >>> x = np.array([[1.0, 0, 0], [1, 1, 2], [1, 2, 4]])
    >>> fit = least_squares(DenseRows(x, has_intercept=True), np.array([1.0, 3, 5]))
    >>> fit.spread(fit.estimates).round(12)
    array([ 1.,  2., nan])
    """
    return polished(solve(triangle_of(design, response, weights), tolerance), design, response, weights)


def polished(solution: Solution, design: Rows, response: Floats, weights: Floats | None) -> Solution:
    """The solution with the digits restored that ill conditioning has cost, if it has."""
    if solution.condition < CONDITION or not needs_refinement(
        solution.factor, solution.unscaled_errors, design
    ):
        return solution
    gradient_at = functools.partial(gradient_parts, design, solution.kept, response, weights)
    estimates = refine(gradient_at, solution.inverse, solution.estimates)
    return dataclasses.replace(solution, estimates=estimates)


def select(triangle: Floats, columns: Sequence[int] | Ints, response: int = -1) -> Floats:
    """The triangle of some columns, in this order, and one response."""
    return upper_factor(triangle[:, [*columns, response]])


def solve(triangle: Floats, tolerance: float = TOLERANCE) -> Solution:
    """Solve the triangle of `[design, response]`.

    From left to right, a column is aliased if the earlier ones leave less than `tolerance` of its length.
    """
    columns, lengths = triangle.shape[1] - 1, np.hypot.reduce(triangle, axis=0).tolist()
    if len(triangle) >= columns:
        # No column can lose more of its length to the earlier ones than to all the others.
        solution = _solved(triangle, np.arange(columns), triangle, lengths)
        if solution.condition * tolerance < 1:
            return solution
    kept, reduced = _drop_aliased(triangle, lengths, tolerance)
    return _solved(triangle, kept, reduced, [lengths[column] for column in kept])


def _solved(triangle: Floats, kept: Ints, reduced: Floats, lengths: Sequence[float]) -> Solution:
    rank = len(kept)
    factor, effects = reduced[:rank, :rank], reduced[:rank, -1]
    residual = math.hypot(*reduced[rank:, -1].tolist())
    if not rank:
        return Solution(triangle, kept, factor, factor, effects, effects, effects, residual * residual)
    (inverse, is_singular), estimates = lapack.dtrtri(factor), lapack.dtrtrs(factor, effects)[0]
    errors = np.hypot.reduce(inverse, axis=1, initial=0.0)
    condition = math.inf if is_singular else math.hypot(*map(operator.mul, errors.tolist(), lengths))
    return Solution(
        triangle, kept, factor, inverse, effects, estimates, errors, residual * residual, condition
    )


def _drop_aliased(triangle: Floats, lengths: Sequence[float], tolerance: float) -> tuple[Ints, Floats]:
    """The columns that are kept, and the triangle of these and the response."""
    work, kept = np.array(triangle, order="C"), list[int]()
    for column, length in enumerate(lengths[:-1]):
        # What is left of a column lies between the next free row and the diagonal.
        band = work[len(kept) : column + 1, column:]
        remainder = math.hypot(*band[:, 0].tolist())
        if remainder <= tolerance * length:
            continue
        if len(band) > 1:
            normal = band[:, 0] / math.copysign(remainder, band[0, 0])
            normal[0] += 1
            band -= np.outer(normal / normal[0], normal @ band)
            band[1:, 0] = 0
        kept.append(column)
    return np.array(kept, dtype=np.intp), work[:, [*kept, -1]]
