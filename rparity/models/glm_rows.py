"""Rows in memory: what they give at some coefficients, and their fit to any design."""

import dataclasses
import functools
import math
from collections.abc import Callable

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.formula.design import Design
from rparity.generics import frozen
from rparity.models.glm_response import Observations
from rparity.models.irls import Control, Iterations, iterate
from rparity.numerics.blocks import DenseRows, Rows, map_blocks, read_block, single_threaded_blas
from rparity.numerics.least_squares import Solution, solve
from rparity.numerics.triangle import triangle_of, upper_factor

# A design of up to this many numbers is encoded once, not in each iteration.
_DENSE_CELLS = 2_000_000
# Up to here a plain QR, which is as accurate as R's, takes less time than the kernel needs to set up.
_TINY_CELLS = 2_000


class ChosenColumns:
    """Some columns of a matrix."""

    def __init__(self, whole: Rows, columns: Ints) -> None:
        self.whole, self.columns = whole, columns
        self.shape = whole.shape[0], len(columns)
        self.has_intercept = whole.has_intercept and len(columns) > 0 and columns[0] == 0

    def fill(self, out: Floats, rows: slice) -> None:
        out[:] = read_block(self.whole, rows)[:, self.columns]


def prepared(design: Rows) -> Rows:
    """The design in the form that is quickest to read many times."""
    if (
        isinstance(design, DenseRows)
        or not getattr(design, "is_in_memory", True)
        or math.prod(design.shape) > _DENSE_CELLS
        or getattr(design, "cells", None)
    ):
        return design
    return DenseRows(read_block(design, slice(0, design.shape[0])), design.has_intercept)


class RowStep:
    """Rows at one value of the linear predictor: an `irls.Step`. NumPy's warnings must be off."""

    def __init__(self, design: Rows, observed: Observations, eta: Floats) -> None:
        family = observed.family
        self.design, self.observed, self.eta = design, observed, eta
        self.mean, self.slope = family.curve.mean_and_slope(eta)
        self.deviance = observed.deviance(self.mean) if family.allows(eta, self.mean) else math.inf

    @classmethod
    def at(cls, design: Rows, observed: Observations, coefficients: Floats) -> "RowStep":
        if isinstance(design, DenseRows):
            eta = design.matrix.dot(coefficients)
        elif isinstance(design, Design):
            eta = design.times(coefficients)
        else:
            eta = np.concatenate(map_blocks(lambda block, _: block @ coefficients, design))
        return cls(design, observed, eta if observed.offset is None else eta + observed.offset)

    def working_weights(self) -> Floats:
        family, weights = self.observed.family, self.observed.weights * self.slope
        return (
            weights if family.slope_is_variance else weights * self.slope / family.spread.function(self.mean)
        )

    def working_residuals(self) -> Floats:
        return (self.observed.y - self.mean) / self.slope

    def working_response(self) -> Floats:
        offset = self.observed.offset
        return self.working_residuals() + (self.eta if offset is None else self.eta - offset)

    def triangle(self) -> Floats:
        design, response, weights = self.design, self.working_response(), self.working_weights()
        if not isinstance(design, DenseRows) or design.matrix.size > _TINY_CELLS:
            return triangle_of(design, response, weights)
        stack, roots = np.empty((design.shape[1] + 1, len(response))), np.sqrt(weights)
        np.multiply(design.matrix.T, roots, stack[:-1])
        np.multiply(response, roots, stack[-1])
        return upper_factor(stack.T)


@frozen
class Estimate:
    """The fit of some observations to a design. Never write to its arrays."""

    observed: Observations
    iterations: Iterations[RowStep]

    @property
    def design(self) -> Rows:
        return self.iterations.last.design

    @property
    def deviance(self) -> float:
        return self.iterations.last.deviance

    @property
    def rank(self) -> int:
        return self.iterations.solution.rank

    @property
    def df_residual(self) -> int:
        return self.observed.row_count - self.rank

    @property
    def solution(self) -> Solution:
        solution = self.iterations.solution
        if not self.iterations.was_halved:
            return solution
        return dataclasses.replace(solution, estimates=self.iterations.coefficients[solution.kept])

    @functools.cached_property
    @np.errstate(all="ignore")
    def aic(self) -> float:
        """It counts an estimated dispersion as a parameter, and is `nan` for a quasi family."""
        family = self.observed.family
        if family.likelihood is None:
            return math.nan
        return 2 * (self.rank + math.isnan(family.dispersion)) - self.twice_likelihood

    @property
    def twice_likelihood(self) -> float:
        return self.observed.twice_likelihood(self.iterations.last.mean, self.deviance)

    @property
    def pearson_sum(self) -> float:
        """The weighted sum of the squared working residuals."""
        return float(self.working_weights.dot(np.square(self.working_residuals)))

    @property
    def last_move(self) -> Floats:
        """The change in the linear predictor in the last iteration."""
        return self.iterations.last.eta - self.iterations.before.eta

    @functools.cached_property
    def extremes(self) -> Floats:
        """Three maxima over the rows: of minus the mean, of the mean, and of the last move's length."""
        means = self.iterations.last.mean
        return np.array([-means.min(), means.max(), np.abs(self.last_move).max()])

    def greatest(self, measure: "Callable[[Estimate], Floats]") -> Floats:
        """Maxima over the rows, which `measure` finds for any of them."""
        return measure(self)

    def on_rows(self) -> "Callable[[Design], Estimate]":
        """What gives the estimate for the rows that a measure of `Design.total` is handed."""
        return lambda _: self

    @functools.cached_property
    @np.errstate(all="ignore")
    def working_weights(self) -> Floats:
        return self.iterations.before.working_weights()

    @functools.cached_property
    @np.errstate(all="ignore")
    def working_residuals(self) -> Floats:
        return self.iterations.last.working_residuals()

    def score_triangle(self, larger: Rows) -> Floats:
        return triangle_of(larger, self.working_residuals, self.working_weights)

    def score_statistic(self, larger: Rows) -> float:
        """Rao's statistic for a larger design, times the dispersion."""
        effects = solve(self.score_triangle(larger)).effects
        effects = effects[int(larger.has_intercept) :]
        return float(effects.dot(effects))


@np.errstate(all="ignore")
def estimate(
    design: Rows,
    observed: Observations,
    control: Control,
    start: Floats | None = None,
    eta: Floats | None = None,
) -> Estimate:
    """Fit from the linear predictor `eta`, else from the coefficients `start`, else from the response."""
    design = prepared(design)
    step_at = functools.partial(RowStep.at, design, observed)
    with single_threaded_blas(design.shape[0]):
        if eta is None and start is not None:
            return Estimate(observed, iterate(step_at, step_at(start), start, control))
        eta = observed.family.curve.linkfun(observed.start_means()) if eta is None else eta
        return Estimate(observed, iterate(step_at, RowStep(design, observed, eta), start, control))
