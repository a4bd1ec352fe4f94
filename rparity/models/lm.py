"""The linear model."""

import dataclasses
import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity import generics
from rparity.arguments import match_arg, one_number, r_function
from rparity.arrays import Floats
from rparity.base.call_site import CallerVariables
from rparity.base.frames import is_partitioned, unnamed_axis
from rparity.base.labelled import name_index, named_matrix, named_vector
from rparity.base.quantiles import quantile_values
from rparity.errors import InputError
from rparity.formula.calls import ModelCall, record_call
from rparity.formula.design import Design
from rparity.formula.frame import ModelFrame
from rparity.formula.scope import snapshot
from rparity.formula.values import Columns
from rparity.generics import frozen
from rparity.layout.missing import NAN
from rparity.models.fit import FormulaFit, LinearFit, design_for, given_settings, partial_residuals
from rparity.numerics.least_squares import TOLERANCE, Solution, least_squares, polished, select, solve
from rparity.numerics.triangle import triangle_of

_POSITIONS = ("formula", "data", "subset", "weights", "na_action")


def fit_least_squares(
    call: ModelCall,
    formula: object,
    data: Any,
    variables: Mapping[str, Any] | None,
    settings: Mapping[str, Any],
) -> Any:
    """A `LinearModel`, or a `MultipleLinearModel` if the response is a matrix."""
    if is_partitioned(data):
        from rparity.models.partitioned.lm import fit_partitioned

        return fit_partitioned(call, formula, data, variables, settings)
    design = design_for(formula, data, variables, settings)
    frame, tolerance = design.frame, one_number(settings.get("tol", TOLERANCE), "tol", 0, 1)
    response = frame.numeric_response()
    if response.ndim == 2 and response.shape[1] > 1:
        return _fit_several(call, settings, design, response, tolerance)
    target = least_squares_target(frame)
    return checked(
        LinearModel(call, settings, design, least_squares(design, target, frame.weights, tolerance))
    )


def least_squares_target(frame: ModelFrame) -> Floats:
    """The one response, without the offset."""
    response = frame.numeric_response().ravel()
    return response if frame.offset is None else response - frame.offset


def checked(fit: "LinearModel") -> "LinearModel":
    """The fit, if it can be used."""
    if "singular_ok" in fit.settings:
        fit.check_rank()
    if not math.isfinite(fit.solution.rss) or 0 < abs(fit.solution.triangle[-1, -1]) < 1e-150:
        raise InputError("The response is too large or too small for its squares to be computed. Rescale it.")
    return fit


@frozen
class LinearModel(LinearFit):
    """A least-squares fit, with R's fields. What has a value for each row is computed on first use."""

    fitter = staticmethod(fit_least_squares)

    @property
    def dispersion(self) -> float:
        df = self.df_residual
        return self.solution.rss / df if df else NAN

    @property
    def response_values(self) -> Floats:
        return self.frame.numeric_response().ravel()

    @functools.cached_property
    def fitted_array(self) -> Floats:
        """The fitted values, unlabelled. Never write to them."""
        if self.design.shape[0] == self.rank:  # The fit is exact, whatever rounding says.
            return self.response_values
        return self.predictor(self.design)

    @functools.cached_property
    def residual_array(self) -> Floats:
        """The residuals, unlabelled and unweighted. Never write to them."""
        return self.response_values - self.fitted_array

    def residuals_of(self, kind: str) -> Floats:
        if kind in ("working", "response") or self.frame.weights is None:
            return self.residual_array
        return self.residual_array * np.sqrt(self.frame.weights)

    @property
    def weights(self) -> Floats | None:
        return None if self.frame.weights is None else self.frame.weights.copy()

    @property
    def solve_response(self) -> Floats:
        return least_squares_target(self.frame)

    @property
    def weighted_residuals(self) -> "pd.Series[float]":
        return self._labelled(self.residuals_of("pearson"))

    def listed_residuals(self) -> "pd.Series[float]":
        """The weighted residuals of a fit with so few rows that its summary lists them."""
        return self.weighted_residuals

    def residual_quantiles(self, probs: Sequence[float]) -> Floats:
        """The quantiles of the weighted residuals."""
        return quantile_values(self.residuals_of("pearson"), probs)

    @property
    def log_weight_sum(self) -> float:
        """The sum of the logarithms of the positive weights."""
        weights = self.frame.weights
        return 0.0 if weights is None else float(np.log(weights[weights > 0]).sum())

    @property
    def has_unequal_weights(self) -> bool:
        weights = self.frame.weights
        return weights is not None and bool(weights.min() < weights.max())


@frozen
class MultipleLinearModel(FormulaFit):
    """Several responses on one design. `fits` has a `LinearModel` for each."""

    fits: tuple[LinearModel, ...]
    response_names: tuple[str, ...] | None

    fitter = staticmethod(fit_least_squares)

    @property
    def columns(self) -> "pd.Index[Any]":
        return name_index(self.response_names) if self.response_names else unnamed_axis(len(self.fits))

    @property
    def rank(self) -> int:
        return self.fits[0].rank

    @property
    def df_residual(self) -> int:
        return self.fits[0].df_residual

    @property
    def coefficients(self) -> pd.DataFrame:
        values = np.column_stack([fit.solution.spread(fit.solution.estimates) for fit in self.fits])
        return named_matrix(values, name_index(self.design.spec.names), self.columns)

    @property
    def fitted_array(self) -> Floats:
        return np.column_stack([fit.fitted_array for fit in self.fits])

    def residuals_of(self, kind: str) -> Floats:
        return np.column_stack([fit.residuals_of(kind) for fit in self.fits])

    @property
    def fitted_values(self) -> pd.DataFrame:
        return named_matrix(self.fitted_array, self.frame.labels, self.columns)

    @property
    def residuals(self) -> pd.DataFrame:
        return named_matrix(self.residuals_of("response"), self.frame.labels, self.columns)


def _fit_several(
    call: ModelCall, settings: Mapping[str, Any], design: Design, responses: Floats, tolerance: float
) -> MultipleLinearModel:
    frame, width = design.frame, design.shape[1]
    targets = responses if frame.offset is None else responses - frame.offset[:, None]
    triangle, fits = triangle_of(design, targets, frame.weights), []
    for place in range(responses.shape[1]):
        solution: Solution = solve(select(triangle, range(width), width + place), tolerance)
        own = dataclasses.replace(frame, values=(responses[:, place], *frame.values[1:]))
        solution = polished(solution, design, targets[:, place], frame.weights)
        fits.append(checked(LinearModel(call, settings, Design(design.spec, own), solution)))
    names = frame.response.names if isinstance(frame.response, Columns) else None
    return MultipleLinearModel(call, settings, design, tuple(fits), names)


@r_function
def lm(
    formula: Any,
    data: Any = None,
    subset: Any = None,
    weights: Any = None,
    na_action: Any = None,
    *,
    singular_ok: bool | None = None,
    contrasts: Mapping[str, Any] | None = None,
    offset: Any = None,
    tol: float | None = None,
    env: Mapping[str, Any] | None = None,
) -> Any:
    """Fit a linear model by least squares.

    R: `stats::lm`. Not supported: `method`, `model`, `x`, `y`, `qr`. `subset`, `weights` and `offset` take
    values, or an R expression over the data. `env` replaces the caller's variables.

    >>> r.lm("dist ~ speed", data=r.data("cars"))
    <BLANKLINE>
    Call:
    lm(formula = dist ~ speed, data = cars)
    <BLANKLINE>
    Coefficients:
    (Intercept)        speed
        -17.579        3.932
    <BLANKLINE>
    """
    settings = given_settings(
        subset=subset,
        weights=weights,
        na_action=na_action,
        singular_ok=singular_ok,
        contrasts=contrasts,
        offset=offset,
        tol=tol,
    )
    caller = CallerVariables()
    call = record_call("lm", _POSITIONS, {"formula": formula, "data": data, **settings}, caller)
    return fit_least_squares(
        call, formula, data, caller if env is None else env, settings and snapshot(settings)
    )


@generics.fitted.register(LinearModel, MultipleLinearModel)
def _fitted(fit: LinearModel | MultipleLinearModel) -> Any:
    return fit.frame.by_row(fit.fitted_array, getattr(fit, "columns", None))


@generics.residuals.register(LinearModel, MultipleLinearModel)
def _residuals(fit: LinearModel | MultipleLinearModel, type: str = "working") -> Any:
    kind = match_arg(type, ("working", "response", "deviance", "pearson", "partial"), "type")
    if kind == "partial":
        return partial_residuals(fit, fit.residuals_of("working"))
    return fit.frame.by_row(fit.residuals_of(kind), getattr(fit, "columns", None))


@generics.weights.register(LinearModel, MultipleLinearModel)
def _weights(fit: FormulaFit) -> Floats | None:
    return None if fit.frame.weights is None else np.array(fit.frame.by_row(fit.frame.weights))


@generics.deviance.register(LinearModel)
def _deviance(fit: LinearModel) -> float:
    return fit.solution.rss


@generics.sigma.register(LinearFit)
def _sigma(fit: LinearFit) -> float:
    return math.sqrt(generics.deviance(fit) / fit.df_residual) if fit.df_residual else NAN


def _for_each_response(generic: generics.Generic, fit: MultipleLinearModel) -> Any:
    values = np.array([generic(one) for one in fit.fits])
    return named_vector(values, fit.columns) if fit.response_names else values


generics.deviance.register(MultipleLinearModel)(functools.partial(_for_each_response, generics.deviance))
generics.sigma.register(MultipleLinearModel)(functools.partial(_for_each_response, generics.sigma))


@generics.coef.register(MultipleLinearModel)
def _several_coefs(fit: MultipleLinearModel) -> pd.DataFrame:
    return fit.coefficients


@generics.df_residual.register(MultipleLinearModel)
def _several_df(fit: MultipleLinearModel) -> int:
    return fit.df_residual
