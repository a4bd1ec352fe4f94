"""The cubic smoothing spline, as a ridge regression on B-splines over [0, 1].

A symmetric band is an array with a row for each i, which holds the entries (i, i) to (i, i + 3).
"""

import functools
import math
from typing import Self

import numpy as np
from scipy.linalg import blas, lapack

from rparity.arrays import Floats, Ints
from rparity.errors import InputError
from rparity.generics import frozen
from rparity.numerics.local_fits import blocks
from rparity.numerics.splines import clamped_knots, local_basis

_ROWS, _COLUMNS = np.triu_indices(4)
_PLACES = 3 * _ROWS + _COLUMNS
_BOTH_SIDES = np.array([1.0, 2.0, 2.0, 2.0])
_FOUR = np.arange(4)[:, None]


def default_knot_count(distinct: int) -> int:
    """All the points below 50; then growing log-linearly through 100, 140 and 200 knots, and slowly after."""
    if distinct < 50:
        return distinct
    for start, end, first, last in ((50, 200, 50, 100), (200, 800, 100, 140), (800, 3200, 140, 200)):
        if distinct < end:
            low, high = math.log2(first), math.log2(last)
            return int(2 ** (low + (high - low) * (distinct - start) / (end - start)))
    return int(200 + (distinct - 3200) ** 0.2)


@frozen
class Spline:
    """A cubic spline on [0, 1], which goes on in straight lines."""

    knots: Floats
    coefficients: Floats

    def __call__(self, x: Floats, derivative: int = 0) -> Floats:
        inside = np.minimum(np.maximum(x, 0), 1)
        values = self._within(inside, derivative)
        if len(beyond := np.flatnonzero(x != inside)):
            if derivative == 0:
                with np.errstate(invalid="ignore"):
                    values[beyond] += self._within(inside[beyond], 1) * (x[beyond] - inside[beyond])
            elif derivative > 1:
                values[beyond] = np.where(np.isnan(x[beyond]), np.nan, 0)
        return values

    def _within(self, x: Floats, derivative: int) -> Floats:
        values = np.empty(len(x))
        for block in blocks(len(x), 8):
            first, basis = local_basis(self.knots, 3, x[block], derivative)
            values[block] = np.einsum("ij,ij->j", self.coefficients.take(first + _FOUR), basis)
        return values


@frozen
class SplineProblem:
    """Everything about sorted, distinct points that does not depend on the amount of smoothing."""

    knots: Floats
    y: Floats
    weights: Floats
    counts: Ints
    basis: Floats
    gram: Floats
    penalty: Floats
    moments: Floats

    @classmethod
    def of(cls, x: Floats, y: Floats, weights: Floats, inner_knots: Floats) -> Self:
        knots, size = clamped_knots(0, inner_knots, 1, 3), len(inner_knots) + 4
        basis, first = np.empty((4, len(x))), np.empty(len(x), dtype=np.intp)
        gram, moments = np.zeros((size, 4)), np.zeros(size)
        for block in blocks(len(x), 8):
            first[block], basis[:, block] = local_basis(knots, 3, x[block])
            weighted = basis[:, block] * weights[block]
            gram += _band(first[block], weighted[_ROWS] * basis[_COLUMNS, block], size)
            moments += np.bincount((first[block] + _FOUR).ravel(), (weighted * y[block]).ravel(), size)
        return cls(
            knots, y, weights, np.bincount(first, minlength=size - 3), basis, gram, _penalty(knots), moments
        )

    @functools.cached_property
    def ratio(self) -> float:
        """The scale of λ: the ratio of the traces, away from the ends."""
        return float(self.gram[2:-3, 0].sum() / self.penalty[2:-3, 0].sum()) if len(self.gram) > 5 else 1.0

    @functools.cached_property
    def total_weight(self) -> float:
        return float(self.weights.sum())

    def lambda_at(self, spar: float) -> float:
        return float(self.ratio * 256 ** (3 * spar - 1))

    def factor(self, lambda_: float) -> Floats:
        """The Cholesky factor of the penalised normal equations, as a band."""
        factor, failed = lapack.dpbtrf((self.gram + lambda_ * self.penalty).T, lower=1, overwrite_ab=1)
        if failed:
            raise InputError(
                f"The smoothing spline cannot be computed at lambda = {lambda_:.3g}, which is too extreme "
                "for these points. Give a `spar` nearer to 0.5, or fewer knots."
            )
        return np.asarray(factor).T

    def coefficients(self, factor: Floats) -> Floats:
        return np.asarray(lapack.dpbtrs(factor.T, self.moments, lower=1)[0])

    def fitted(self, coefficients: Floats) -> Floats:
        local = coefficients.take(self._windows).repeat(self.counts, axis=1)
        return np.asarray(np.einsum("ij,ij->j", local, self.basis))

    def trace(self, inverse: Floats) -> float:
        return float(np.vdot(inverse, self._doubled_gram))

    def leverages(self, inverse: Floats) -> Floats:
        entries = (inverse * _BOTH_SIDES).take(4 * self._windows[0] + _PLACES[:, None])
        return np.asarray(np.einsum("ij,ij->j", entries.repeat(self.counts, axis=1), self._products))

    @functools.cached_property
    def _windows(self) -> Ints:
        return np.arange(len(self.counts)) + _FOUR

    @functools.cached_property
    def _doubled_gram(self) -> Floats:
        return np.asarray(self.gram * _BOTH_SIDES)

    @functools.cached_property
    def _products(self) -> Floats:
        return np.asarray((self.basis * self.weights)[_ROWS] * self.basis[_COLUMNS])


def _band(first: Ints, products: Floats, size: int) -> Floats:
    """The sum of symmetric 4-by-4 blocks, each given as a column that holds its upper triangle."""
    return np.asarray(
        np.bincount((4 * first + _PLACES[:, None]).ravel(), products.ravel(), 4 * size), np.float64
    ).reshape(size, 4)


def _penalty(knots: Floats) -> Floats:
    """The integrals of products of second derivatives, which are linear between knots."""
    starts, widths = knots[3:-4], knots[4:-3] - knots[3:-4]
    first, level = local_basis(knots, 3, starts, 2)
    rise = local_basis(knots, 3, starts, 3)[1] * widths
    # R's digits need 0.333 where the integral has a third.
    products = (
        level[_ROWS] * (level + rise / 2)[_COLUMNS] + rise[_ROWS] * (level / 2 + 0.333 * rise)[_COLUMNS]
    )
    return _band(first, products * widths, len(knots) - 4)


# Entry (i, i + d) of the inverse draws on entry (i + k, i + d) for k = 1, 2, 3. Laid out as a band, that
# one lies `_REACH` places further on.
_D, _K = (axis.ravel() for axis in np.mgrid[0:4, 1:4])
_REACH = 4 * np.minimum(_D, _K) + np.abs(_K - _D) - _D
_RECURRENCE = np.zeros((4, 40))
_RECURRENCE[_K, 10 * _D + _REACH] = 1


def inverse_band(factor: Floats) -> Floats:
    """The band of the inverse of LL', by the recurrence of Hutchinson and de Hoog (1985).

    The recurrence is a banded triangular system, so BLAS can run it.
    """
    scale = 1 / factor[:, :1]
    system = ((factor * scale) @ _RECURRENCE).reshape(-1, 10)
    known = np.zeros(factor.shape)
    known[:, :1] = scale * scale
    return np.asarray(blas.dtbsv(9, system.T, known.ravel(), lower=1, trans=1, diag=1)).reshape(-1, 4)
