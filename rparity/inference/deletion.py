"""What leaving out each row would do to a fit, from its leverages and without fitting again.

The formulas are those of Belsley, Kuh and Welsch (1980), and for a generalized model the one-step
approximations of Williams (1987).
"""

import math
import weakref

import numpy as np

from rparity.arrays import Bools, Floats
from rparity.layout.missing import NAN
from rparity.models.fit import LinearFit
from rparity.models.glm import GeneralizedLinearModel
from rparity.numerics.blocks import map_blocks

_sum = np.add.reduce
_EPSILON = float(np.finfo(np.float64).eps)
_MOST_LEVERAGE = 1 - 1e-4
_leverages: weakref.WeakKeyDictionary[LinearFit, Floats] = weakref.WeakKeyDictionary()


def leverages(fit: LinearFit) -> Floats:
    """The diagonal of the hat matrix, with 0 for a row without weight. Never write to it."""
    if (hat := _leverages.get(fit)) is None:
        solution, weights = fit.solution, fit.solve_weights
        hat = solution.unscaled_variances(fit.design)
        if weights is not None:
            hat *= weights
        if hat[hat.argmax()] > 0.999:
            # A row that is fitted exactly misses 1 by rounding, which grows with the design's condition.
            condition = np.hypot.reduce(solution.factor, axis=0) @ solution.unscaled_errors
            hat[hat > 1 - 10 * _EPSILON * condition] = 1.0
        _leverages[fit] = hat
    return hat


def held_out_residuals(fit: LinearFit) -> Floats | None:
    """How far least squares on the other rows misses each row (Allen, 1974), unless digits would be lost."""
    hat = leverages(fit)
    return fit.residuals_of("response") / (1 - hat) if hat.max() < _MOST_LEVERAGE else None


def whitened_design(fit: LinearFit) -> Floats:
    """The design's kept columns, transposed, and turned so that they are orthonormal under the weights."""
    whitened = np.empty((fit.rank, fit.design.shape[0]))

    def fill(block: Floats, rows: slice) -> None:
        np.matmul(fit.solution.inverse.T, block.T, out=whitened[:, rows])

    map_blocks(fill, fit.design, fit.solution.kept)
    return whitened


def weighted_rows(fit: LinearFit) -> Bools | None:
    """Which rows have a positive weight, or `None` if all do."""
    if fit.row_count == fit.design.shape[0]:
        return None
    weights = fit.prior_weight_array if isinstance(fit, GeneralizedLinearModel) else fit.frame.weights
    assert weights is not None
    return weights > 0


def _finite(values: Floats) -> Floats:
    """New values, in which what a division by zero has made is R's `NaN`."""
    if not math.isfinite(_sum(values)):
        values[~np.isfinite(values)] = NAN
    return values


class Deletion:
    """The measures of influence, as arrays for the rows that have a positive weight.

    Much is computed in place, because new arrays cost more than their arithmetic.
    """

    def __init__(self, fit: LinearFit) -> None:
        self.fit, self.counted = fit, weighted_rows(fit)
        self.hat = self._on_counted(leverages(fit))
        self._remainders, self._residuals = 1.0 - self.hat, self._on_counted(fit.residuals_of("deviance"))
        self._deviance = fit.deviance if isinstance(fit, GeneralizedLinearModel) else fit.solution.rss

    def _on_counted(self, values: Floats) -> Floats:
        return values if self.counted is None else values[self.counted]

    def residuals(self, kind: str = "deviance") -> Floats:
        """The weighted residuals. Never write to them."""
        return self._residuals if kind == "deviance" else self._on_counted(self.fit.residuals_of(kind))

    def _left_out_residuals(self) -> Floats:
        """The residuals from the fits without each row; 0 for a row that is fitted exactly."""
        values = self._residuals / self._remainders
        if not self._remainders[self._remainders.argmin()]:
            values[self._remainders == 0] = 0.0
        return values

    def _variances(self) -> Floats:
        """The residual variance without each row."""
        df, values = self.fit.df_residual - 1, self._left_out_residuals()
        values *= self._residuals
        np.subtract(self._deviance, values, values)
        values *= 1 / df if df > 0 else NAN
        return values

    def _scaled_residuals(self) -> Floats:
        """The residuals over their standard deviations in the fits without each row."""
        values = self._variances()
        values *= self._remainders
        return np.divide(self._residuals, np.sqrt(values, values), values)

    @np.errstate(all="ignore")
    def sigmas(self) -> Floats:
        return _finite(np.sqrt(self._variances()))

    @np.errstate(all="ignore")
    def standardized(self, kind: str = "deviance") -> Floats:
        return _finite(self.residuals(kind) / np.sqrt(self.fit.dispersion * self._remainders))

    @np.errstate(all="ignore")
    def predictive(self) -> Floats:
        return _finite(self._residuals / self._remainders)

    @np.errstate(all="ignore")
    def studentized(self) -> Floats:
        if not isinstance(self.fit, GeneralizedLinearModel):
            return _finite(self._scaled_residuals())
        squares = self._residuals**2 + self.hat * self.residuals("pearson") ** 2 / self._remainders
        if not self.fit.has_fixed_dispersion:
            squares /= self._variances()
        return _finite(np.sign(self._residuals) * np.sqrt(squares))

    @np.errstate(all="ignore")
    def cooks_distance(self) -> Floats:
        squares = np.square(self.residuals("pearson") / self._remainders)
        return _finite(squares * self.hat / (self.fit.dispersion * self.fit.rank))

    @np.errstate(all="ignore")
    def dffits(self) -> Floats:
        values = self.hat / self._remainders
        np.sqrt(values, values)
        values *= self._scaled_residuals()
        return _finite(values)

    @np.errstate(all="ignore")
    def covratio(self) -> Floats:
        values = self._variances()
        values *= self.fit.df_residual / self._deviance if self._deviance else NAN
        values **= self.fit.rank
        values /= self._remainders
        return _finite(values)

    @np.errstate(all="ignore")
    def coefficient_changes(self, scaled: bool = False) -> Floats:
        """A column for each kept coefficient: its change or, if `scaled`, that in standard errors."""
        solution, weights = self.fit.solution, self.fit.solve_weights
        sizes = self._left_out_residuals()
        if scaled:
            sizes /= np.sqrt(self._variances())
        if self.counted is not None:
            sizes, counted_sizes = np.zeros(len(self.counted)), sizes
            sizes[self.counted] = counted_sizes
        if weights is not None:
            sizes = sizes * np.sqrt(weights)
        # Two products with the triangle's inverse keep digits that one with the covariance would lose.
        back = solution.inverse / solution.unscaled_errors[:, None] if scaled else solution.inverse
        changes = np.empty((solution.rank, len(sizes)))

        def fill(block: Floats, rows: slice) -> None:
            np.multiply(back @ (solution.inverse.T @ block.T), sizes[rows], out=changes[:, rows])

        map_blocks(fill, self.fit.design, solution.kept)
        if not math.isfinite(_sum(sizes)):
            changes[:, ~np.isfinite(sizes)] = NAN
        return self._on_counted(changes.T)
