"""The linear model of a Dask frame."""

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import one_number
from rparity.arrays import Floats
from rparity.errors import ArgumentError
from rparity.formula.calls import ModelCall
from rparity.formula.coding import DesignSpec
from rparity.formula.design import Design
from rparity.formula.frame import ModelFrame
from rparity.generics import frozen
from rparity.models.fit import LinearFit
from rparity.models.lm import LinearModel, checked, least_squares_target
from rparity.models.partitioned.design import OfRows, PartitionedDesign, measured_design
from rparity.models.partitioned.lazy import PartitionedFit, Parts, lazy_field, register_lazy_methods
from rparity.models.partitioned.order import quantiles
from rparity.numerics.least_squares import TOLERANCE, Solution, solve
from rparity.numerics.refinement import gradient_parts, needs_refinement, refine
from rparity.numerics.triangle import Triangle, triangle_of


@frozen
class _Part(LinearModel):
    """The fit on one partition's rows."""

    whole_count: int

    @property
    def row_count(self) -> int:
        return self.whole_count

    @functools.cached_property
    def fitted_array(self) -> Floats:
        return self.predictor(self.design)


def _weighted_residuals(parts: Parts, table: pd.DataFrame) -> Floats:
    frame = parts.plan.frame_of(table)
    return parts.fit_for(frame).residuals_of("pearson") if len(frame) else np.empty(0)


@frozen
class PartitionedLinearModel(PartitionedFit, LinearModel):
    """A `LinearModel` whose fields with a value for each row are lazy."""

    design: PartitionedDesign

    fitted_values = lazy_field("fitted_values")
    residuals = lazy_field("residuals")
    weighted_residuals = lazy_field("weighted_residuals")
    weights = lazy_field("weights")

    def fit_on(self) -> Callable[[Design], LinearFit]:
        return functools.partial(_Part, self.call, {}, solution=self.solution, whole_count=self.row_count)

    @property
    def has_unequal_weights(self) -> bool:
        return len(set(self.design.census.weight_ends)) > 1

    @property
    def log_weight_sum(self) -> float:
        return self.design.census.log_weights

    def listed_residuals(self) -> "pd.Series[float]":
        listed: pd.Series[float] = self.weighted_residuals.compute()
        return listed

    @functools.cached_property
    def _quantiles(self) -> dict[tuple[float, ...], Floats]:
        return {}

    def residual_quantiles(self, probs: Sequence[float]) -> Floats:
        if (key := tuple(probs)) not in self._quantiles:
            inquiry = quantiles(functools.partial(_weighted_residuals, self.parts()), probs)
            self._quantiles.update(self.design.partitions.answer({key: inquiry}))
        return self._quantiles[key].copy()


register_lazy_methods(PartitionedLinearModel)


def _triangle(design: Design) -> Triangle:
    return Triangle(triangle_of(design, least_squares_target(design.frame), design.frame.weights))


def _first_measure(template: ModelFrame, _: DesignSpec) -> OfRows:
    if template.numeric_response().shape[1:] > (1,):
        raise ArgumentError("Several responses cannot be fitted at once to a Dask frame. Fit each in turn.")
    return _triangle


def _gradient(solution: Solution, estimates: Floats, design: Design) -> list[Floats]:
    frame = design.frame
    return [gradient_parts(design, solution.kept, least_squares_target(frame), frame.weights, estimates)]


def fit_partitioned(
    call: ModelCall,
    formula: object,
    data: Any,
    variables: Mapping[str, Any] | None,
    settings: Mapping[str, Any],
) -> LinearModel:
    """The fit that `lm`'s arguments describe."""
    tolerance = one_number(settings.get("tol", TOLERANCE), "tol", 0, 1)
    design, triangle = measured_design(formula, data, variables, settings, _first_measure)
    solution = solve(triangle.values, tolerance)
    if needs_refinement(solution.factor, solution.unscaled_errors, design):

        def gradient_at(estimates: Floats) -> Floats:
            return np.vstack(design.total(functools.partial(_gradient, solution, estimates)))

        refined = refine(gradient_at, solution.inverse, solution.estimates)
        solution = dataclasses.replace(solution, estimates=refined)
    return checked(PartitionedLinearModel(call, settings, design, solution))
