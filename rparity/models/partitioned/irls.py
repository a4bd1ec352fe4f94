"""Iteratively reweighted least squares over partitions. Each step is one pass."""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.formula.design import Design
from rparity.formula.frame import ModelFrame
from rparity.generics import frozen
from rparity.models.families import Family
from rparity.models.glm_response import Observations, observe
from rparity.models.glm_rows import ChosenColumns, Estimate, RowStep
from rparity.models.irls import Control, Iterations, iterate
from rparity.models.partitioned.absent import Absent, refuse
from rparity.models.partitioned.design import PartitionedDesign
from rparity.numerics.blocks import Rows
from rparity.numerics.least_squares import select
from rparity.numerics.triangle import Triangle

Point: TypeAlias = Floats | Callable[[Observations, ModelFrame], Floats]
"""A linear predictor that any partition can compute: coefficients for all columns, or a rule to start by."""


class Sums(NamedTuple):
    """What rows give at a point. The triangle is of all columns, and is of no use if a mean is invalid."""

    deviance: float
    triangle: Triangle | None
    row_count: int
    weight: float
    weighted_response: float


def _row_step(design: Design, observed: Observations, point: Point) -> RowStep:
    if callable(point):
        return RowStep(design, observed, point(observed, design.frame))
    return RowStep.at(design, observed, point)


def sums_at(family: Family, point: Point, design: Design) -> Sums:
    """The measure of one step."""
    observed = observe(design.frame, family)
    step, weights = _row_step(design, observed, point), observed.weights
    triangle = Triangle(step.triangle()) if math.isfinite(step.deviance) else None
    return Sums(step.deviance, triangle, observed.row_count, weights.sum(), weights.dot(observed.y))


@frozen
class _Step:
    """An `irls.Step` for a model of some `columns`, in which the others are `held` at given coefficients."""

    point: Point
    sums: Sums
    columns: Ints
    held: Floats

    @property
    def deviance(self) -> float:
        return self.sums.deviance

    def triangle(self) -> Floats:
        assert self.sums.triangle is not None
        whole = self.sums.triangle.values.copy()
        whole[:, -1] -= whole[:, :-1] @ self.held
        return select(whole, self.columns)


@frozen
class _Counted(Observations):
    count: int = 0

    @functools.cached_property
    def row_count(self) -> int:
        return self.count


def estimate_on(family: Family, iterations: Iterations[Any], design: Design) -> Estimate:
    """The estimate as the rows of one partition see it."""
    observed = observe(design.frame, family)
    with np.errstate(all="ignore"):
        before, last = (
            _row_step(design, observed, step.point) for step in (iterations.before, iterations.last)
        )
    return Estimate(observed, iterations._replace(before=before, last=last))


def _on_estimate(
    on_rows: Callable[[Design], Estimate], measure: Callable[[Estimate], Any], design: Design
) -> Any:
    return measure(on_rows(design))


def _listed(measure: Callable[[Estimate], Floats], found: Estimate) -> list[Floats]:
    return [measure(found)]


def _likelihood_share(whole: Sums, count: int, found: Estimate) -> float:
    # With a share of the deviance that keeps its mean, a partition gets the dispersion of the whole.
    rows = found.observed
    share = len(rows.y) / count if rows.family.family == "gaussian" else rows.weights.sum() / whole.weight
    return rows.twice_likelihood(found.iterations.last.mean, share * whole.deviance) if share else 0.0


class _Closing(NamedTuple):
    """All that a summary needs of the rows beyond the last step, so that one pass gives it."""

    twice_likelihood: float
    pearson_sum: float
    null_deviance: float
    extremes: list[Floats]


def _closing(whole: Sums, count: int, found: Estimate) -> _Closing:
    mean = whole.weighted_response / whole.weight if found.design.has_intercept else None
    likelihood = _likelihood_share(whole, count, found)
    return _Closing(likelihood, found.pearson_sum, found.observed.deviance_about(mean), [found.extremes])


def _score_triangle(on_rows: Callable[[Design], Estimate], larger: Design, own: Design) -> Triangle:
    return Triangle(on_rows(own).score_triangle(larger))


def columns_of(rows: Rows) -> tuple[PartitionedDesign, Ints]:
    """The design that these are some columns of, and which."""
    if isinstance(rows, ChosenColumns):
        design, columns = columns_of(rows.whole)
        return design, columns[rows.columns]
    assert isinstance(rows, PartitionedDesign)
    return rows, np.arange(rows.shape[1])


@frozen
class PartitionedEstimate(Estimate):
    """An `Estimate` whose sums over rows are passes."""

    iterations: Iterations[Any]
    rows: Rows

    working_weights = working_residuals = property(refuse)

    @property
    def design(self) -> Rows:
        return self.rows

    def on_rows(self) -> Callable[[Design], Estimate]:
        """What gives the in-memory estimate for a partition."""
        return functools.partial(estimate_on, self.observed.family, self.iterations)

    def _total(self, measure: Callable[[Estimate], Any]) -> Any:
        return columns_of(self.rows)[0].total(functools.partial(_on_estimate, self.on_rows(), measure))

    def greatest(self, measure: Callable[[Estimate], Floats]) -> Floats:
        return np.asarray(np.max(self._total(functools.partial(_listed, measure)), axis=0))

    @functools.cached_property
    def closing(self) -> _Closing:
        found: _Closing = self._total(
            functools.partial(_closing, self.iterations.last.sums, self.rows.shape[0])
        )
        return found

    @property
    def twice_likelihood(self) -> float:
        return self.closing.twice_likelihood

    @property
    def pearson_sum(self) -> float:
        return self.closing.pearson_sum

    @functools.cached_property
    def extremes(self) -> Floats:
        return np.asarray(np.max(self.closing.extremes, axis=0))

    def score_triangle(self, larger: Rows) -> Floats:
        design, columns = columns_of(larger)
        measure = functools.partial(_score_triangle, self.on_rows())
        return select(design.total_beside(columns_of(self.rows)[0], measure).values, columns)


def estimate_in_passes(
    rows: Rows,
    family: Family,
    control: Control,
    point: Point,
    *,
    first: Sums | None = None,
    start: Floats | None = None,
    held: Floats | None = None,
) -> PartitionedEstimate:
    """Fit from a point, whose sums may be known already. `held` has coefficients for the other columns."""
    design, columns = columns_of(rows)
    others = np.zeros(design.shape[1]) if held is None else held

    def step_from(at: Point, sums: Sums | None = None) -> _Step:
        return _Step(at, sums or design.total(functools.partial(sums_at, family, at)), columns, others)

    def step_at(coefficients: Floats) -> _Step:
        placed = others.copy()
        placed[columns] = coefficients
        return step_from(placed)

    iterations = iterate(step_at, step_from(point, first), start, control)
    absent: Any = Absent(design.shape[0])
    observed = _Counted(family, absent, absent, design.frame.offset, count=iterations.last.sums.row_count)
    return PartitionedEstimate(observed, iterations, rows)
