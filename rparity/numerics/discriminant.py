"""Linear and quadratic discriminants, after Ripley (1996), "Pattern Recognition and Neural Networks".

Matrices of scores have a row for each class and a column for each case.
"""

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.numerics.blocks import DenseRows
from rparity.numerics.triangle import triangle_of
from rparity.numerics.votes import last_to_take_the_lead

# Posteriors this close, relative to the largest, are tied for R.
_TIE = 1e-5


def class_means(x: Floats, classes: Ints, counts: Ints) -> Floats:
    return np.array([np.bincount(classes, column, len(counts)) for column in x.T]).T / counts[:, None]


def condensed(x: Floats) -> Floats:
    """A short matrix whose QR and SVD are those of `x`, signs included.

    Householder's signs depend on the first p rows alone, so the others can give way to their triangle.
    """
    width = x.shape[1]
    if len(x) < max(2000, 4 * width):
        return x
    rest = triangle_of(DenseRows(x[width:]), np.empty((len(x) - width, 0)))
    return np.vstack([x[:width], rest])


def sphering(within: Floats, deviations: Floats, tolerance: float) -> Floats:
    """The map that gives `within`'`within` the identity, on the directions in which it varies."""
    _, singular, right = np.linalg.svd(within / deviations, full_matrices=False)
    kept = singular > tolerance
    return np.asarray(right[kept].T / singular[kept] / deviations[:, None])


def discriminants(means: Floats, prior: Floats, weight: float, tolerance: float) -> tuple[Floats, Floats]:
    """The directions in which sphered means spread, and their spreads."""
    between = np.sqrt(weight * prior)[:, None] * (means - prior @ means)
    _, singular, right = np.linalg.svd(between, full_matrices=False)
    kept = singular > tolerance * singular[0]
    return right[kept].T, singular[kept]


def left_out_linear_distances(x: Floats, means: Floats, classes: Ints, counts: Ints, divisor: int) -> Floats:
    """Squared distances to the sphered means, as if each case had had no part in the fit."""
    own, share = x - means[classes], (counts / (counts - 1))[classes]
    weight = share / (divisor - share * (own * own).sum(axis=1))
    distances = np.empty((len(means), len(x)))
    for number, mean in enumerate(means):
        offsets = np.where((classes == number)[:, None], share[:, None] * own, x - mean)
        distances[number] = (offsets * offsets).sum(axis=1) + weight * (offsets * own).sum(axis=1) ** 2
    return distances * (divisor - 1) / divisor


def left_out_quadratic_costs(distances: Floats, count: int, divisor: int, width: int) -> Floats:
    """For a class's own cases: squared distance plus the change in log determinant, without that case."""
    share, shrink = count / (count - 1), (divisor - 1) / divisor
    rest = np.maximum(1 - share * distances / divisor, 1e-10)
    return np.asarray(distances * share**2 * shrink / rest + np.log(rest) - width * np.log(shrink))


def posteriors(scores: Floats) -> Floats:
    """Probabilities from log probabilities that lack a constant. `scores` is overwritten."""
    scores -= scores.max(axis=0)
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=0)
    return scores


def most_probable(posterior: Floats) -> Ints:
    """Each case's class, or -1 if it has no posterior. Near ties are drawn, with R's use of the stream."""
    tolerance, leading = _TIE * posterior.max(axis=0), posterior[0]
    takes, ties = np.zeros((2, *posterior.shape), dtype=bool)
    takes[0] = ~np.isnan(tolerance)
    for number, values in enumerate(posterior[1:], 1):
        takes[number] = values > leading + tolerance
        ties[number] = ~takes[number] & (values >= leading - tolerance)
        leading = np.where(takes[number], values, leading)
    return last_to_take_the_lead(takes, ties)
