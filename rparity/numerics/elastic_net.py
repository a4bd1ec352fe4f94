"""The elastic net's path for squared error, solved to convergence.

Once it is known which coefficients are not zero, and their signs, the solution has a closed form, and
the optimality conditions show for which penalties it holds and which signs change next. Coordinate descent
is far slower to converge on correlated columns, so it runs only where the signs do not settle.
"""

import math
import warnings
from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from rparity.arrays import Bools, Floats, Ints
from rparity.errors import InputError

# The optimality conditions may be off by this share of a column's length. The response's is at most 1.
_ROUNDING = 1e-13
_ALIASED = 1e-7
_MOST_CORRECTIONS = 20
_LEAST_STEP = 1.001
_SCREENED_FROM, _SCREENED_STEPS = 400, 8
# How many numbers a look ahead along the path may cost.
_LOOK_AHEAD = 3000


def ridge_path(x: Floats, y: Floats, penalties: Floats) -> Floats:
    """The minimisers of |y - x b|² + penalty |b|², one in each row."""
    left, values, right = np.linalg.svd(x, full_matrices=False)
    kept = values > values[0] * _ROUNDING
    shrunk = values[kept] / (values[kept] ** 2 + penalties[:, None])
    return np.asarray(shrunk * (y @ left[:, kept]) @ right[kept])


def elastic_net_path(
    x: Floats, y: Floats, weights: Floats, alpha: float, lambdas: Floats
) -> Iterator[Floats]:
    """The solutions for falling `lambdas`, one in each row, a few rows at a time.

    Of very many columns, only the likely ones are solved for, and the others are checked afterwards.
    """
    last = np.zeros(x.shape[1])
    if x.shape[1] < max(_SCREENED_FROM, 2 * len(x)):
        yield from ElasticNet(x, y, weights, alpha).stretches(lambdas, last)
        return
    pulls, slack = alpha * weights, _ROUNDING * np.sqrt(np.einsum("ij,ij->j", x, x))
    slopes, working = y @ x, last != 0
    while len(lambdas):
        spare = _SCREENED_FROM // 4 + int(working.sum()) // 2
        keenness = np.where(working, -1, np.abs(slopes) / pulls)
        working[keenness.argpartition(-min(spare, len(last)))[-spare:]] = True
        chosen, batch = x[:, working], lambdas[:_SCREENED_STEPS]
        solved = np.vstack(
            list(ElasticNet(chosen, y, weights[working], alpha).stretches(batch, last[working]))
        )
        all_slopes = (y - solved @ chosen.T) @ x
        missed = ((np.abs(all_slopes) > batch[:, None] * pulls + slack) & ~working).any(axis=1)
        good = int(missed.argmax()) if missed.any() else len(batch)
        slopes = all_slopes[min(good, len(batch) - 1)]
        if good:
            solutions = np.zeros((good, len(last)))
            solutions[:, working] = solved[:good]
            yield solutions
            lambdas, last, working = lambdas[good:], solutions[-1], solutions[-1] != 0


class ElasticNet:
    """The minimisers of |y - x b|² / 2 + λ (alpha Σ weight |b| + (1 - alpha) |b|² / 2), for alpha > 0."""

    def __init__(self, x: Floats, y: Floats, weights: Floats, alpha: float) -> None:
        self.columns, self.y, self.alpha = np.ascontiguousarray(x.T), y, alpha
        self.pulls, self.products = alpha * weights, self.columns @ y
        self.gram = self.columns @ x if 3 * x.shape[0] >= x.shape[1] else None
        self.slack = _ROUNDING * np.sqrt(np.vecdot(self.columns, self.columns))

    def stretches(self, lambdas: Floats, last: Floats) -> Iterator[Floats]:
        """The solutions for falling `lambdas`, a few rows at a time. `last` is one for a larger penalty."""
        signs = np.sign(last)
        reached = first = float(np.abs(self.products / self.pulls).max())
        if signs.any():  # The penalty at which `last` is a solution shows in any active column.
            at = signs.nonzero()[0][0]
            slope = self.columns[at] @ (self.y - last @ self.columns)
            reached = abs(slope) / (self.pulls[at] + (1 - self.alpha) * abs(last[at]))
        halfway: list[float] = []
        while len(lambdas):
            wanted = np.array(halfway[-1:]) if halfway else lambdas
            solved, signs = self._settle(signs, wanted)
            if not len(solved):
                signs = np.sign(last)
                if reached > max(wanted[0] * _LEAST_STEP, first * _ROUNDING):
                    # Fewer signs change in a shorter step.
                    halfway.append(math.sqrt(reached * max(wanted[0], reached / 100)))
                    continue
                wanted, halfway = lambdas, []
                descended = self._descend(last, wanted[0])
                solved, signs = self._settle(np.sign(descended), wanted)
                if not len(solved):
                    solved, signs = self._checked(descended, wanted[0])[None], np.sign(descended)
            reached, last = min(first, wanted[len(solved) - 1]), solved[-1]
            if halfway:
                halfway.pop()
            else:
                lambdas = lambdas[len(solved) :]
                yield solved

    def _settle(self, signs: Floats, lambdas: Floats) -> tuple[Floats, Floats]:
        """As `_follow`, but correcting the signs until they suit the first penalty, if they soon do."""
        for attempt in range(_MOST_CORRECTIONS):
            solved, signs = self._follow(signs, lambdas, attempt)
            if len(solved):
                break
        return solved, signs

    def _follow(self, signs: Floats, lambdas: Floats, attempt: int) -> tuple[Floats, Floats]:
        """The leading solutions that have these signs, and the likely signs of the next."""
        active = signs.nonzero()[0]
        cost = len(signs) if self.alpha == 1 else len(signs) + 2 * len(active) ** 2
        lambdas, active_signs = lambdas[: 1 + min(_LOOK_AHEAD // cost, 15), None], signs[active]
        chosen = (self.columns if self.gram is None else self.gram).take(active, 0)
        gram = chosen @ chosen.T if self.gram is None else chosen.take(active, 1)
        values = self._closed_form(
            gram, self.products[active] - lambdas * (self.pulls[active] * active_signs), lambdas
        )
        if isinstance(values, int):
            return np.empty(0), signs * (np.arange(len(signs)) != active[values])
        explained = values @ chosen
        slopes = (self.y - explained) @ self.columns.T if self.gram is None else self.products - explained
        excess = np.abs(slopes) - (lambdas[: len(values)] * self.pulls + self.slack)
        excess[:, active] = values * -active_signs
        wrong = excess > 0
        row, column = divmod(int(wrong.argmax()), len(signs))
        if wrong[row, column]:
            signs = _corrected(
                signs, wrong[row].nonzero()[0], excess[row], slopes[row], 0 if row else attempt
            )
            values = values[:row]
        solutions = np.zeros((len(values), len(signs)))
        solutions[:, active] = values
        return solutions, signs

    def _closed_form(self, gram: Floats, targets: Floats, lambdas: Floats) -> Floats | int:
        """The active coefficients at the leading penalties, or else which of them is aliased."""
        if not len(gram):
            return targets
        if self.alpha < 1:
            ridges = (1 - self.alpha) * lambdas
            if len(ridges) > 1 and ridges[-1, 0] > _ROUNDING * gram.max():
                systems = gram + ridges[:, None] * np.eye(len(gram))
                return np.asarray(np.linalg.solve(systems, targets[:, :, None])[:, :, 0], dtype=np.float64)
            gram.flat[:: len(gram) + 1] += ridges[0]
            targets = targets[:1]
        factor, values, _ = lapack.dposv(gram.T, targets.T, lower=True)
        aliased = factor.diagonal() < _ALIASED * np.sqrt(gram.diagonal())
        position = int(aliased.argmax())
        return position if aliased[position] else values.T

    def _descend(self, last: Floats, penalty: float) -> Floats:
        """One solution by coordinate descent from `last`, on the columns that may be active."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import enet_path

        solution, working = last.copy(), (last != 0) | self._entering(last, penalty)
        while working.any():
            # As further rows, the ridge penalty leaves a lasso, whose weights go into the columns.
            pulls = self.pulls[working]
            ridge = math.sqrt((1 - self.alpha) * penalty) * np.eye(len(pulls) * (self.alpha < 1), len(pulls))
            x, y = (
                np.vstack([self.columns[working].T, ridge]) / pulls,
                np.append(self.y, np.zeros(len(ridge))),
            )
            with warnings.catch_warnings():
                # Rounding can keep the duality gap above so tight a tolerance.
                warnings.simplefilter("ignore", ConvergenceWarning)
                start = solution[working] * pulls
                path = enet_path(
                    x,
                    y,
                    l1_ratio=1,
                    alphas=[penalty / len(y)],
                    coef_init=start,
                    tol=_ROUNDING,
                    max_iter=100_000,
                )
            solution[working] = path[1][:, 0] / pulls
            if not (entering := self._entering(solution, penalty) & ~working).any():
                break
            working |= entering
        return solution

    def _checked(self, solution: Floats, penalty: float) -> Floats:
        slopes = self.columns @ (self.y - solution @ self.columns) - (1 - self.alpha) * penalty * solution
        bounds = penalty * self.pulls
        excess = np.where(solution, np.abs(slopes - bounds * np.sign(solution)), np.abs(slopes) - bounds)
        if (excess > self.slack * _ALIASED / _ROUNDING).any():
            raise InputError("The fit does not converge: columns are nearly aliased. Use larger penalties.")
        return solution

    def _entering(self, solution: Floats, penalty: float) -> Bools:
        slopes = self.columns @ (self.y - solution @ self.columns)
        return np.asarray(np.abs(slopes) > penalty * self.pulls + self.slack)


def _corrected(signs: Floats, wrong: Ints, excess: Floats, slopes: Floats, attempt: int) -> Floats:
    """The signs, once the `wrong` columns have left or entered."""
    if attempt > _MOST_CORRECTIONS // 2:  # Changing one at a time, in a fixed order, cannot go in circles.
        wrong = wrong[-1:]
    elif len(wrong) > 1:
        is_active = signs[wrong] != 0
        leaving, entering = wrong[is_active], wrong[~is_active]
        # Correlated columns all seem to belong until one of them is in, so only the keenest enter.
        keenest = entering[excess[entering].argsort()[-3 - np.count_nonzero(signs) // 4 :]]
        wrong = leaving if attempt > 1 and len(leaving) else np.concatenate((leaving, keenest))
    corrected = signs.copy()
    for column in wrong.tolist():
        corrected[column] = 0 if signs[column] else 1 if slopes[column] > 0 else -1
    return corrected
