"""The generalized linear model."""

import dataclasses
import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd

from rparity import generics
from rparity.arguments import match_arg, r_function
from rparity.arrays import Floats, Ints
from rparity.base.frames import is_partitioned
from rparity.errors import warn
from rparity.formula.calls import ModelCall, record_call
from rparity.formula.design import Design
from rparity.formula.scope import snapshot
from rparity.generics import frozen
from rparity.layout.missing import NAN
from rparity.models.families import Family, as_family
from rparity.models.fit import LinearFit, design_for, given_settings, partial_residuals
from rparity.models.glm_response import check_counted, observe
from rparity.models.glm_rows import ChosenColumns, Estimate, estimate, prepared
from rparity.models.glm_start import first_predictor, given_start
from rparity.models.irls import Control, control_from
from rparity.models.separation import warn_of_trouble
from rparity.numerics.blocks import DenseRows, Rows

Holder: TypeAlias = Callable[[float, Estimate], Estimate]
"""The fit with one coefficient held at a value, found from a fit that is near it."""

_POSITIONS = (
    *("formula", "family", "data", "weights", "subset", "na_action"),
    *("start", "etastart", "mustart", "offset", "control"),
)


def fit_generalized(
    call: ModelCall,
    formula: object,
    data: Any,
    variables: Mapping[str, Any] | None,
    settings: Mapping[str, Any],
) -> "GeneralizedLinearModel":
    """The fit that `glm`'s arguments describe."""
    if is_partitioned(data):
        from rparity.models.partitioned.glm import fit_partitioned

        return fit_partitioned(call, formula, data, variables, settings)
    family, control = as_family(settings.get("family", "gaussian")), control_from(settings)
    design = design_for(formula, data, variables, settings)
    observed, start = observe(design.frame, family), given_start(settings, design.spec)
    check_counted(observed.row_count, design.frame)
    found = estimate(design, observed, control, start, first_predictor(settings, observed, design.frame))
    return checked(GeneralizedLinearModel(call, settings, design, found.solution, found))


def checked(fit: "GeneralizedLinearModel") -> "GeneralizedLinearModel":
    """The fit, if it can be used; with a warning if it cannot be taken at face value."""
    fit.check_rank()
    warn_of_trouble(fit.design, fit.estimate)
    return fit


@frozen
class GeneralizedLinearModel(LinearFit):
    """A fit by iteratively reweighted least squares, with R's fields."""

    estimate: Estimate

    fitter = staticmethod(fit_generalized)
    argument_order = (*_POSITIONS, "singular_ok", "contrasts", "epsilon", "maxit", "trace")

    def refit_on(self, design: Rows | None = None, columns: Sequence[int] | Ints | None = None) -> Estimate:
        """The same response, weights, offset and family on another design, or on some columns of either."""
        rows = self.estimate.design if design is None else design
        if columns is not None:
            rows = ChosenColumns(rows, np.asarray(columns, dtype=np.intp))
        found = self._estimate_for(rows)
        if not found.iterations.converged:
            warn("A model that this one is compared with did not converge. Raise `maxit` in glm().")
        return found

    def _estimate_for(self, rows: Rows) -> Estimate:
        observed = self.estimate.observed
        return estimate(rows, observed, self.quiet_control, eta=observed.start_of_refit())

    def on_rows_of(self, formula: object, data: Any, variables: Mapping[str, Any]) -> tuple[Self, Design]:
        """Another formula's design, which may have other rows, and the fit whose `refit_on` suits those."""
        design = design_for(formula, data, variables, self.settings)
        on_its_rows = dataclasses.replace(self.estimate, observed=observe(design.frame, self.family))
        return dataclasses.replace(self, estimate=on_its_rows), design

    def holder(self, place: int) -> Holder:
        """What fits the other coefficients while the kept one at this place is held."""
        solution, observed, control = self.solution, self.estimate.observed, self.quiet_control
        others = prepared(ChosenColumns(self.estimate.design, np.delete(solution.kept, place)))
        own = self.design.times(solution.spread(np.eye(1, self.rank, place)[0], 0.0))

        def holding(value: float, near: Estimate) -> Estimate:
            offset = value * own if observed.offset is None else observed.offset + value * own
            held = dataclasses.replace(observed, offset=offset)
            return estimate(others, held, control, eta=near.iterations.last.eta)

        return holding

    @property
    def quiet_control(self) -> Control:
        return control_from(self.settings)._replace(trace=False)

    @property
    def tolerance(self) -> float:
        return control_from(self.settings).tolerance

    @property
    def family(self) -> Family:
        return self.estimate.observed.family

    @property
    def control(self) -> dict[str, Any]:
        return control_from(self.settings)._asdict()

    @property
    def deviance(self) -> float:
        return self.estimate.deviance

    @property
    def aic(self) -> float:
        return self.estimate.aic

    @property
    def iter(self) -> int:
        return self.estimate.iterations.count if self.design.shape[1] else 0

    @property
    def converged(self) -> bool:
        return self.estimate.iterations.converged

    @property
    def boundary(self) -> bool:
        return self.estimate.iterations.was_halved

    @functools.cached_property
    def row_count(self) -> int:
        return self.estimate.observed.row_count

    @property
    def df_null(self) -> int:
        return self.row_count - self.design.has_intercept

    @functools.cached_property
    @np.errstate(all="ignore")
    def null_deviance(self) -> float:
        observed, has_intercept = self.estimate.observed, self.design.has_intercept
        if has_intercept and observed.offset is not None:
            ones = DenseRows(np.ones((self.design.shape[0], 1)), True)
            return estimate(ones, observed, self.quiet_control, eta=self.link_array).deviance
        mean = observed.y.dot(observed.weights) / observed.weights.sum() if has_intercept else None
        deviance = observed.deviance_about(mean)
        return NAN if math.isnan(deviance) else deviance

    @property
    def has_fixed_dispersion(self) -> bool:
        return not math.isnan(self.family.dispersion)

    @functools.cached_property
    def dispersion(self) -> float:
        if self.has_fixed_dispersion:
            return self.family.dispersion
        return self.estimate.pearson_sum / self.df_residual if self.df_residual else NAN

    @property
    def solve_weights(self) -> Floats:
        return self.estimate.working_weights

    @property
    @np.errstate(all="ignore")
    def solve_response(self) -> Floats:
        return self.estimate.iterations.before.working_response()

    @property
    def response_values(self) -> Floats:
        return self.estimate.observed.y

    @property
    def prior_weight_array(self) -> Floats:
        """The weights, times the trials of a binomial. Never write to them."""
        return self.estimate.observed.weights

    @property
    def link_array(self) -> Floats:
        """The linear predictor, unlabelled. Never write to it."""
        return self.estimate.iterations.last.eta

    @property
    def fitted_array(self) -> Floats:
        """The fitted means, unlabelled. Never write to them."""
        return self.estimate.iterations.last.mean

    def residuals_of(self, kind: str) -> Floats:
        if kind == "working":
            return self.estimate.working_residuals
        y, means, weights = self.response_values, self.fitted_array, self.prior_weight_array
        if kind == "response":
            return y - means
        if kind == "pearson":
            return (y - means) * np.sqrt(weights / self.family.variance(means))
        if not self.df_residual:
            return np.zeros(len(y))
        sizes = np.sqrt(np.maximum(self.family.dev_resids(y, means, weights), 0.0))
        return np.where(y > means, sizes, -sizes)

    @property
    def y(self) -> "pd.Series[float]":
        return self._labelled(self.response_values)

    @property
    def linear_predictors(self) -> "pd.Series[float]":
        return self._labelled(self.link_array)

    @property
    def weights(self) -> "pd.Series[float]":
        return self._labelled(self.solve_weights)

    @property
    def prior_weights(self) -> "pd.Series[float]":
        return self._labelled(self.prior_weight_array)


@r_function
def glm(
    formula: Any,
    family: Any = None,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: Any = None,
    start: Any = None,
    etastart: Any = None,
    mustart: Any = None,
    offset: Any = None,
    control: Mapping[str, Any] | None = None,
    *,
    singular_ok: bool | None = None,
    contrasts: Mapping[str, Any] | None = None,
    epsilon: float | None = None,
    maxit: int | None = None,
    trace: bool | None = None,
    env: Mapping[str, Any] | None = None,
) -> GeneralizedLinearModel:
    """Fit a generalized linear model. The family is `gaussian` unless one is given.

    R: `stats::glm`. Not supported: `model`, `method`, `x`, `y`. `subset`, `weights` and `offset` take
    values, or an R expression over the data. `env` replaces the caller's variables.

    >>> r.glm("am ~ wt", family=r.binomial, data=r.data("mtcars")).coefficients.round(3).tolist()
    [12.04, -4.024]
    """
    arguments = given_settings(
        formula=formula,
        family=family,
        data=data,
        weights=weights,
        subset=subset,
        na_action=na_action,
        start=start,
        etastart=etastart,
        mustart=mustart,
        offset=offset,
        control=control,
        singular_ok=singular_ok,
        contrasts=contrasts,
        epsilon=epsilon,
        maxit=maxit,
        trace=trace,
    )
    call = record_call("glm", _POSITIONS, arguments)
    settings = {name: snapshot(value) for name, value in arguments.items() if name not in ("formula", "data")}
    return fit_generalized(call, formula, data, env, settings)


@generics.fitted.register(GeneralizedLinearModel)
def _fitted(fit: GeneralizedLinearModel) -> Any:
    return fit.frame.by_row(fit.fitted_array)


@generics.residuals.register(GeneralizedLinearModel)
def _residuals(fit: GeneralizedLinearModel, type: str = "deviance") -> Any:
    kind = match_arg(type, ("deviance", "pearson", "working", "response", "partial"), "type")
    if kind != "partial":
        return fit.frame.by_row(fit.residuals_of(kind))
    return partial_residuals(fit, fit.residuals_of("working"))


@generics.weights.register(GeneralizedLinearModel)
def _weights(fit: GeneralizedLinearModel, type: str = "prior") -> Any:
    is_prior = match_arg(type, ("prior", "working"), "type") == "prior"
    return fit.frame.by_row(fit.prior_weight_array if is_prior else fit.solve_weights)


@generics.sigma.register(GeneralizedLinearModel)
def _sigma(fit: GeneralizedLinearModel) -> float:
    return math.sqrt(fit.dispersion)


@generics.deviance.register(GeneralizedLinearModel)
def _deviance(fit: GeneralizedLinearModel) -> float:
    return fit.deviance
