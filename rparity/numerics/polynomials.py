"""Polynomials that are orthonormal over a set of points."""

import dataclasses
import itertools
import math
import operator
from collections.abc import Sequence

import numpy as np
from scipy.linalg import blas

from rparity.arrays import Bools, Floats
from rparity.errors import InputError
from rparity.generics import frozen
from rparity.numerics.blocks import single_threaded_blas

_EPSILON = float(np.finfo(np.float64).eps)
_ORTHOGONAL = 1e-12
_REPLAYED = 1e-8
_CACHED = 8192


@frozen
class OrthogonalBasis:
    """The recurrence `norms[k + 1] p[k + 1] = (x - centre - shifts[k]) p[k] - norms[k] p[k - 1]`.

    `p[0]` is the constant `1 / norms[0]`. `is_stable` says that the recurrence reproduces the basis on the
    points it was learned from. At high degrees, or beside an outlier, rounding errors grow along it.
    """

    centre: float
    shifts: tuple[float, ...]
    norms: tuple[float, ...]
    is_stable: bool = True

    def evaluate(self, x: Floats) -> Floats:
        """The polynomials of degree 1 and up, as columns."""
        values, norms = np.empty((len(self.norms), len(x))), self.norms
        values[0] = 1 / norms[0]
        shifts, divisors = np.array((self.shifts, norms[1:]))[:, :, None]
        ratios = list(map(operator.truediv, norms[1:], norms[2:]))
        with single_threaded_blas(len(x)):
            for start in range(0, len(x), _CACHED):
                block = values[:, start : start + _CACHED]
                factors = np.subtract(x[start : start + _CACHED] - self.centre, shifts, block[1:])
                factors /= divisors
                rows, count = list(block), block.shape[1]
                rows[1] *= rows[0]
                for previous, latest, following, ratio in zip(rows, rows[1:], rows[2:], ratios, strict=False):
                    following *= latest
                    blas.daxpy(previous, following, count, -ratio)
        return values[1:].T

    def unreliable(self, x: Floats) -> Bools:
        """The points where a change in the last bit shows in the basis, so rounding does too."""
        nudge = _EPSILON * (np.abs(x - self.centre) + np.abs(x) + max(self.norms[1:]))
        basis = self.evaluate(x)
        change = np.abs(self.evaluate(x + nudge) - basis).max(axis=1)
        return np.asarray(change > 100 * _REPLAYED * np.maximum(np.abs(basis).max(axis=1), 1))


def learn_orthogonal(x: Floats, degree: int, counts: Floats | None = None) -> tuple[OrthogonalBasis, Floats]:
    """The basis for these points, and its values on them: times the roots of the points' `counts`, if any."""
    if degree < len(x):
        with single_threaded_blas(len(x)):
            basis, values = _arnoldi(x, degree, counts, thorough=False)
            # Orthogonality, once lost, stays lost: the last column tells for all.
            overlaps = values[:-1].dot(values[-1])
        if overlaps.dot(overlaps) < _ORTHOGONAL**2 and basis.norms[-1] < math.inf:
            return basis, values[1:].T
    if degree >= (distinct := len(np.unique(x))):
        raise InputError(f"The degree must be less than the number of distinct points, which is {distinct}.")
    basis, values = _arnoldi(x, degree, counts, thorough=True)
    if not np.abs(values @ values.T - np.eye(degree + 1)).max() < _REPLAYED:
        raise InputError(f"The points are too close together, or too large, to carry degree {degree}.")
    roots = 1.0 if counts is None else np.sqrt(counts)[:, None]
    is_stable = bool(np.abs(basis.evaluate(x) * roots - values[1:].T).max() < _REPLAYED)
    return OrthogonalBasis(basis.centre, basis.shifts, basis.norms, is_stable), values[1:].T


def gauss_rule(x: Floats, degree: int, origin: float) -> Floats:
    """A row of points, measured from `origin`, and a row of their counts, that have the same basis as `x`.

    They have its moments up to twice the degree (Golub and Welsch, 1969), so such rules can be pooled.
    """
    try:
        basis = learn_orthogonal(x, degree + 1)[0]
    except InputError:
        points, counts = np.unique(x, return_counts=True)
        return np.array([points - origin, counts])
    points, vectors = np.linalg.eigh(np.diag(basis.shifts) + np.diag(basis.norms[1:-1], -1))
    return np.array([points + (basis.centre - origin), len(x) * vectors[0] ** 2])


def learn_from_rules(rules: Sequence[Floats], degree: int, origin: float) -> OrthogonalBasis:
    """The basis for all the points that these rules stand for."""
    points, counts = np.hstack(rules)
    basis = learn_orthogonal(points, degree, counts)[0]
    centre = basis.centre + origin
    rounding = basis.centre - (centre - origin)
    return dataclasses.replace(basis, centre=centre, shifts=tuple(shift + rounding for shift in basis.shifts))


def _arnoldi(x: Floats, degree: int, counts: Floats | None, thorough: bool) -> tuple[OrthogonalBasis, Floats]:
    """Multiply by x and orthogonalise: against the last two polynomials or, if `thorough`, against all."""
    count = len(x)
    total = count if counts is None else float(counts.sum())
    centre = float(np.add.reduce(x) if counts is None else counts.dot(x)) / total
    centred, values = x - centre, np.empty((degree + 1, count))
    shifts, norms = list[float](), [math.sqrt(total)]
    rows = list(values)
    rows[0].fill(1 / norms[0])
    if counts is not None:
        rows[0] *= np.sqrt(counts)
    dot, add, previous, norm = blas.ddot, blas.daxpy, rows[0], 0.0
    for latest, following in itertools.pairwise(rows):
        add(previous, np.multiply(centred, latest, following), count, -norm)
        shifts.append(shift := dot(following, latest))
        add(latest, following, count, -shift)
        if thorough:
            for _ in range(2):
                following -= (values[: len(shifts)] @ following) @ values[: len(shifts)]
        norms.append(norm := math.sqrt(dot(following, following)) or math.nan)
        blas.dscal(1 / norm, following)
        previous = latest
    return OrthogonalBasis(centre, tuple(shifts), tuple(norms)), values
