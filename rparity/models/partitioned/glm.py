"""The generalized linear model of a Dask frame."""

import functools
import math
from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np

from rparity.arrays import Floats
from rparity.errors import ArgumentError
from rparity.formula.calls import ModelCall
from rparity.formula.coding import DesignSpec
from rparity.formula.design import Design
from rparity.formula.frame import ModelFrame
from rparity.generics import frozen
from rparity.layout.missing import NAN
from rparity.models.families import as_family
from rparity.models.fit import LinearFit
from rparity.models.glm import GeneralizedLinearModel, Holder, checked
from rparity.models.glm_response import Observations, check_counted
from rparity.models.glm_rows import ChosenColumns, Estimate
from rparity.models.glm_start import default_start, given_start
from rparity.models.irls import control_from
from rparity.models.partitioned.absent import refuse
from rparity.models.partitioned.design import OfRows, PartitionedDesign, measured_design
from rparity.models.partitioned.irls import PartitionedEstimate, estimate_in_passes, sums_at
from rparity.models.partitioned.lazy import PartitionedFit, lazy_field, register_lazy_methods
from rparity.numerics.blocks import Rows


@frozen
class _Part(GeneralizedLinearModel):
    """The fit on one partition's rows."""

    whole_count: int
    whole_dispersion: float

    @functools.cached_property
    def row_count(self) -> int:
        return self.whole_count

    @functools.cached_property
    def dispersion(self) -> float:
        return self.whole_dispersion


def _part(
    call: ModelCall, on_rows: Callable[[Design], Estimate], totals: tuple[int, float], design: Design
) -> _Part:
    found = on_rows(design)
    return _Part(call, {}, design, found.solution, found, *totals)


def _start_of_refit(observed: Observations, _: ModelFrame) -> Floats:
    return observed.start_of_refit()


@frozen
class PartitionedGeneralizedModel(PartitionedFit, GeneralizedLinearModel):
    """A `GeneralizedLinearModel` whose fields with a value for each row are lazy."""

    design: PartitionedDesign
    estimate: PartitionedEstimate

    y = lazy_field("y")
    fitted_values = lazy_field("fitted_values")
    linear_predictors = lazy_field("linear_predictors")
    residuals = lazy_field("residuals")
    weights = lazy_field("weights")
    prior_weights = lazy_field("prior_weights")
    link_array = fitted_array = solve_response = property(refuse)

    def fit_on(self) -> Callable[[Design], LinearFit]:
        return functools.partial(_part, self.call, self.estimate.on_rows(), (self.row_count, self.dispersion))

    @property
    def row_count(self) -> int:
        return self.estimate.observed.row_count

    def _estimate_for(self, rows: Rows) -> Estimate:
        return estimate_in_passes(rows, self.family, self.quiet_control, _start_of_refit)

    def on_rows_of(self, formula: object, data: Any, variables: Mapping[str, Any]) -> tuple[Self, Design]:
        return self, measured_design(formula, data, variables, self.settings)[0]

    def holder(self, place: int) -> Holder:
        others = ChosenColumns(self.design, np.delete(self.solution.kept, place))

        def holding(value: float, near: Any) -> Estimate:
            held = self.solution.spread(value * np.eye(1, self.rank, place)[0], 0.0)
            point = near.iterations.last.point
            return estimate_in_passes(others, self.family, self.quiet_control, point, held=held)

        return holding

    @functools.cached_property
    def null_deviance(self) -> float:
        if self.design.has_intercept and self.frame.offset is not None:
            ones, point = ChosenColumns(self.design, np.arange(1)), self.estimate.iterations.last.point
            return estimate_in_passes(ones, self.family, self.quiet_control, point).deviance
        deviance = self.estimate.closing.null_deviance
        return NAN if math.isnan(deviance) else deviance


register_lazy_methods(PartitionedGeneralizedModel)


def fit_partitioned(
    call: ModelCall,
    formula: object,
    data: Any,
    variables: Mapping[str, Any] | None,
    settings: Mapping[str, Any],
) -> GeneralizedLinearModel:
    """The fit that `glm`'s arguments describe."""
    family, control = as_family(settings.get("family", "gaussian")), control_from(settings)
    for name in sorted(settings.keys() & {"etastart", "mustart"}):
        raise ArgumentError(
            f"`{name}` has a value for each row, so it does not suit a Dask frame. Pass `start`."
        )

    def first_measure(_: ModelFrame, spec: DesignSpec) -> OfRows:
        start = given_start(settings, spec)
        return functools.partial(sums_at, family, default_start if start is None else start)

    design, first = measured_design(formula, data, variables, settings, first_measure)
    check_counted(first.row_count, design.frame)
    start = given_start(settings, design.spec)
    point = default_start if start is None else start
    found = estimate_in_passes(design, family, control, point, first=first, start=start)
    return checked(PartitionedGeneralizedModel(call, settings, design, found.solution, found))
