"""Penalised least squares on glmnet's scale: standardising, the path of penalties, and where it stops.

The data are the triangle of a constant, the predictors and the response.
"""

import contextlib
import math
from typing import NamedTuple

import numpy as np

from rparity.arrays import Floats
from rparity.errors import InputError
from rparity.numerics.blocks import single_threaded_blas
from rparity.numerics.elastic_net import elastic_net_path, ridge_path

# Ridge has no penalty that makes all coefficients zero. Its path starts as if `alpha` were this large,
_LEAST_ALPHA = 1e-3
# and its first fit has this penalty, which stands for infinity.
_HUGE = 9.9e35
# A column is constant if centring leaves less than this share of it.
_CONSTANT = 1e-14
# BLAS uses no threads on fewer columns than this.
_WIDE = 64


class Penalty(NamedTuple):
    """What defines a path. A column whose entry in `factors` is infinite is left out."""

    alpha: float
    factors: Floats
    standardize: bool
    intercept: bool
    lambdas: Floats | None
    nlambda: int
    lambda_min_ratio: float | None
    fdev: float = 1e-5
    devmax: float = 0.999
    mnlam: float = 5
    dfmax: float = math.inf


class Path(NamedTuple):
    """For each of the falling `lambdas`, a row of coefficients that starts with the intercept."""

    lambdas: Floats
    coefficients: Floats
    dev_ratio: Floats
    null_deviance: float

    def at(self, penalties: Floats) -> Floats:
        """The coefficients, interpolated linearly between the fitted penalties and constant beyond them."""
        last = len(self.lambdas) - 1
        places = np.interp(-penalties, -self.lambdas, np.arange(last + 1.0))
        left = places.astype(np.intp)
        share = (places - left)[:, None]
        blend = self.coefficients[left] * (1 - share) + self.coefficients[np.minimum(left + 1, last)] * share
        return np.asarray(blend, dtype=np.float64)


def column_lengths(triangle: Floats, centred: bool) -> Floats:
    """The weighted lengths of the columns after the constant. One that is constant centres to exactly 0."""
    rows = triangle[int(centred) :, 1:]
    lengths = np.sqrt(np.einsum("ij,ij->j", rows, rows))
    return np.where(lengths > _CONSTANT * np.abs(triangle[0, 1:]), lengths, 0.0)


def without_blas_threads(width: int) -> contextlib.AbstractContextManager[None]:
    """For work in many small steps, which BLAS's threads make several times slower."""
    return single_threaded_blas() if width >= _WIDE else contextlib.nullcontext()


def fit_path(triangle: Floats, count: int, penalty: Penalty) -> Path:
    """The path for `count` observations."""
    with without_blas_threads(triangle.shape[1]):
        return _fit_path(triangle, count, penalty)


def _fit_path(triangle: Floats, count: int, penalty: Penalty) -> Path:
    if not (root_weight := abs(triangle[0, 0])):
        raise InputError("The rows to be fitted all have a weight of zero.")
    means, data = triangle[0, 1:] / triangle[0, 0], triangle[int(penalty.intercept) :, 1:] / root_weight
    spreads = column_lengths(triangle, centred=True) / root_weight
    if not penalty.intercept:
        spreads[-1] = np.linalg.norm(data[:, -1])
    if not spreads[-1]:
        raise InputError("`y` is constant, so there is nothing to fit.")
    usable = (spreads[:-1] > 0) & (penalty.factors < math.inf)
    factors = np.where(penalty.factors < math.inf, penalty.factors, 1.0)
    shrunk, free = (usable & (factors > 0)).nonzero()[0], (usable & (factors == 0)).nonzero()[0]
    if not len(shrunk):
        raise InputError("No column of `x` both varies and has a penalty.")
    # On this scale the ridge penalty is the same for all columns.
    roots = np.sqrt(factors[shrunk] / factors.mean())
    scales = roots * spreads[shrunk] if penalty.standardize else roots
    x, y = data[:, shrunk] / scales, data[:, -1] / spreads[-1]
    if len(free):
        on_free = np.linalg.lstsq(data[:, free] / spreads[free], np.column_stack([x, y]))[0]
        explained = data[:, free] / spreads[free] @ on_free
        x, y = x - explained[:, :-1], y - explained[:, -1]
    lambdas, solved_at = _lambdas(float(np.abs(y @ x / roots).max()), spreads[-1], count, penalty)
    solutions, dev_ratio = _solve(x, y, roots, solved_at, len(free), penalty)
    coefficients = np.zeros((len(solutions), len(spreads)))
    coefficients[:, shrunk + 1] = solutions * (spreads[-1] / scales)
    if len(free):
        coefficients[:, free + 1] = (
            (on_free[:, -1] - solutions @ on_free[:, :-1].T) * spreads[-1] / spreads[free]
        )
    if penalty.intercept:
        coefficients[:, 0] = means[-1] - coefficients[:, 1:] @ means[:-1]
    return Path(lambdas[: len(solutions)], coefficients, dev_ratio, float(spreads[-1] * root_weight) ** 2)


def _lambdas(steepest: float, y_scale: float, count: int, penalty: Penalty) -> tuple[Floats, Floats]:
    """The penalties as they are reported, and those to solve at for a response of length 1."""
    if penalty.lambdas is not None:
        return penalty.lambdas, penalty.lambdas / y_scale
    ratio = penalty.lambda_min_ratio
    ratio = max(ratio, 1e-6) if ratio is not None else 1e-2 if count < len(penalty.factors) else 1e-4
    steps = np.arange(penalty.nlambda) / max(penalty.nlambda - 1, 1)
    solved_at = steepest / max(penalty.alpha, _LEAST_ALPHA) * ratio**steps
    lambdas = solved_at * y_scale
    solved_at[0] = _HUGE
    return lambdas, solved_at


def _solve(
    x: Floats, y: Floats, roots: Floats, lambdas: Floats, free_count: int, penalty: Penalty
) -> tuple[Floats, Floats]:
    """The solutions up to where the path stops, and the share of the null deviance that each explains."""
    if penalty.alpha:
        stretches = elastic_net_path(x, y, roots, penalty.alpha, lambdas)
    else:
        stretches = iter([ridge_path(x, y, lambdas)])
    solutions: list[Floats] = []
    ratios: list[float] = []
    for stretch in stretches:
        used = stretch.any(axis=0) if x.shape[1] > len(x) else slice(None)
        misfit = y - stretch[:, used] @ x[:, used].T
        solutions.append(stretch)
        for solution, unexplained in zip(stretch, np.vecdot(misfit, misfit).tolist(), strict=True):
            ratios.append(1 - unexplained if 1 - unexplained > 1e-15 else 0.0)
            if penalty.lambdas is None and _stops(ratios, solution, free_count, penalty):
                return np.concatenate(solutions)[: len(ratios)], np.array(ratios)
    return np.concatenate(solutions), np.array(ratios)


def _stops(ratios: list[float], solution: Floats, free_count: int, penalty: Penalty) -> bool:
    """Whether a path of our own choosing has gone far enough."""
    if len(ratios) < max(penalty.mnlam, 2):
        return False
    if penalty.dfmax < math.inf and np.count_nonzero(solution) + free_count > penalty.dfmax:
        return True
    return ratios[-1] - ratios[-2] < penalty.fdev * ratios[-1] or ratios[-1] > penalty.devmax
