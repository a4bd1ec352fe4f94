"""Local polynomial regression."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity import generics
from rparity.arguments import match_arg, one_number, r_function, whole_number
from rparity.arrays import Floats
from rparity.base.frames import as_matrix, is_automatic, is_table, unprinted
from rparity.base.labelled import named_vector
from rparity.base.vectors import Factor, as_vector
from rparity.errors import ArgumentError, InputError, NotFoundError, did_you_mean
from rparity.formula.calls import ModelCall
from rparity.formula.frame import ModelFrame, build_frame
from rparity.formula.replay import replay
from rparity.formula.values import numbers
from rparity.generics import as_method, frozen
from rparity.models.flexible import FlexibleFit, typed_in_order
from rparity.models.predictions import Prediction, refuse_data_argument
from rparity.numerics.local_fits import LocalModel
from rparity.numerics.loess import LoessCurve, fit_loess

_ORDER = (
    *("formula", "data", "weights", "subset", "na_action", "span", "enp_target", "degree"),
    *("parametric", "drop_square", "normalize", "family", "control"),
)


class LoessSettings(NamedTuple):
    """R's `$pars`."""

    span: float
    degree: int
    normalize: bool
    parametric: tuple[bool, ...]
    drop_square: tuple[bool, ...]
    family: str
    surface: str
    statistics: str
    trace_hat: str
    cell: float
    iterations: int


@frozen
class Loess(FlexibleFit):
    """A loess fit. `s`, `enp`, `trace_hat`, `one_delta` and `two_delta` are R's."""

    call: ModelCall
    frame: ModelFrame
    pars: LoessSettings
    curve: LoessCurve
    n: int
    s: float
    enp: float
    trace_hat: float
    one_delta: float
    two_delta: float

    summary = as_method(generics.summary)
    anova = as_method(generics.anova)

    @property
    def x(self) -> Floats:
        return _predictors(self.frame)

    @property
    def y(self) -> "pd.Series[float]":
        return named_vector(self.frame.numeric_response().flatten(), self.frame.labels.view())

    @property
    def fitted(self) -> "pd.Series[float]":
        return named_vector(self.curve.fitted.copy(), unprinted(self.frame.labels))

    @property
    def residuals(self) -> "pd.Series[float]":
        return self.y - self.curve.fitted

    @property
    def robust(self) -> Floats:
        return self.curve.robust.copy()


@r_function
def loess_control(
    surface: str = "interpolate",
    statistics: str = "approximate",
    trace_hat: str = "exact",
    cell: float = 0.2,
    iterations: int = 4,
) -> dict[str, Any]:
    """Settings for how `loess` computes.

    R: `stats::loess.control`. Not supported: `iterTrace`, `statistics = "none"`.

    >>> loess_control(surface="dir")["surface"]
    'direct'
    """
    return {
        "surface": match_arg(surface, ("interpolate", "direct"), "surface"),
        "statistics": match_arg(statistics, ("approximate", "exact"), "statistics"),
        "trace_hat": match_arg(trace_hat, ("exact", "approximate"), "trace_hat"),
        "cell": one_number(cell, "cell", 0, 1e6),
        "iterations": whole_number(iterations, "iterations", 1, 1000),
    }


@r_function
def loess(
    formula: Any,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: Any = None,
    *,
    span: float | None = None,
    enp_target: float | None = None,
    degree: int = 2,
    parametric: Any = False,
    drop_square: Any = False,
    normalize: bool = True,
    family: str = "gaussian",
    control: Mapping[str, Any] | None = None,
    surface: str | None = None,
    statistics: str | None = None,
    trace_hat: str | None = None,
    cell: float | None = None,
    iterations: int | None = None,
    env: Mapping[str, Any] | None = None,
) -> Loess:
    """Fit a smooth curve or surface by local polynomials in one to four numeric predictors.

    R: `stats::loess`. Not supported: `model`, `method`. `span` is 0.75 unless `enp_target` is given. The
    settings of `loess_control` can also be given directly.

    >>> round(r.loess("dist ~ speed", r.data("cars")).s, 2)
    15.29
    """
    arguments = dict(locals())
    call = typed_in_order(loess, arguments, _ORDER)
    frame = build_frame(formula, data, env, subset=subset, weights=weights, na_action=na_action)
    x, y = _predictors(frame), frame.numeric_response()
    names = [frame.terms.variable_labels[at] for at in frame.terms.predictors]
    if x.shape[1] > 4 or y.size != len(y) or frame.offset is not None:
        raise InputError("loess() takes one response and at most four predictors, and no offset.")
    if (is_constant := (x == x[0]).all(axis=0)).any():
        name = names[int(is_constant.argmax())] if len(names) == x.shape[1] else names[0]
        raise InputError(f"`{name}` has only one distinct value, so no curve can be fitted along it.")
    pars = _settings(arguments, names, x.shape[1])
    curve = fit_loess(
        x,
        y.ravel(),
        frame.weights,
        span=pars.span,
        degree=pars.degree,
        parametric=pars.parametric,
        drop_square=pars.drop_square,
        normalize=pars.normalize,
        iterations=pars.iterations,
        direct=pars.surface == "direct",
        cell=pars.cell,
        exact_trace=pars.trace_hat == "exact",
        exact_statistics=pars.statistics == "exact",
    )
    return Loess(
        call,
        frame,
        pars,
        curve,
        len(y),
        curve.s,
        curve.enp,
        curve.trace_hat,
        curve.one_delta,
        curve.two_delta,
    )


def _predictors(frame: ModelFrame) -> Floats:
    if not frame.terms.predictors:
        raise InputError("loess() needs at least one predictor.")
    for at in frame.terms.predictors:
        if isinstance(frame.values[at], Factor):
            raise InputError(
                f"The predictors of loess() must be numeric, but `{frame.terms.variable_labels[at]}` is not."
            )
    return np.column_stack([numbers(frame.values[at]) for at in frame.terms.predictors])


def _settings(given: Mapping[str, Any], names: list[str], count: int) -> LoessSettings:
    direct = {name: given[name] for name in LoessSettings._fields[6:] if given[name] is not None}
    if not isinstance(given["control"], Mapping | None):
        raise ArgumentError("`control` must come from loess_control().")
    control = loess_control(**{**(given["control"] or {}), **direct})
    family = match_arg(
        getattr(given["family"], "__name__", given["family"]), ("gaussian", "symmetric"), "family"
    )
    degree = whole_number(given["degree"], "degree", 0, 2)
    parametric, dropped = (_chosen(given[name], name, names, count) for name in ("parametric", "drop_square"))
    if all(parametric):
        raise InputError("At least one predictor must not be `parametric`. For a global fit, use lm().")
    if any(dropped) and (degree < 2 or count == 1):
        raise InputError("`drop_square` needs degree=2 and more than one predictor.")
    span = 0.75 if given["span"] is None else one_number(given["span"], "span", 0, 1e100)
    if given["enp_target"] is not None:
        if given["span"] is not None:
            raise ArgumentError("Give `span` or `enp_target`, not both.")
        terms = LocalModel(span, degree, count, tuple(not flag for flag in dropped)).terms
        span = 1.2 * terms / one_number(given["enp_target"], "enp_target", 1e-9)
    control["iterations"] = control["iterations"] if family == "symmetric" else 1
    return LoessSettings(span, degree, bool(given["normalize"]), parametric, dropped, family, **control)


def _chosen(choice: Any, argument: str, names: list[str], count: int) -> tuple[bool, ...]:
    """A flag for each predictor, from flags, names or numbers from 1."""
    if isinstance(choice, bool):
        return (choice,) * count
    vector = as_vector(choice, argument)
    if isinstance(vector, Factor):
        for name in set(vector.levels) - set(names):
            raise NotFoundError(f"`{argument}` names no predictor: `{name}`.{did_you_mean(name, names)}")
        places = [names.index(name) for name in vector.levels]
    elif vector.dtype.kind == "b":
        if len(vector) not in (1, count):
            raise InputError(f"`{argument}` has {len(vector)} values for {count} predictors.")
        return tuple(np.resize(vector, count).tolist())
    else:
        places = [whole_number(number, argument, 1, count) - 1 for number in vector.tolist()]
    return tuple(place in places for place in range(count))


@generics.fitted.register(Loess)
def _fitted(fit: Loess) -> "pd.Series[float]":
    values: pd.Series[float] = fit.frame.by_row(fit.curve.fitted)
    values.index = unprinted(values.index)
    return values


@generics.residuals.register(Loess)
def _residuals(fit: Loess) -> Any:
    return fit.frame.by_row(fit.frame.numeric_response().ravel() - fit.curve.fitted)


@generics.nobs.register(Loess)
def _nobs(fit: Loess) -> int:
    return fit.n


@generics.predict.register(Loess)
def _predict(fit: Loess, newdata: Any = None, se: bool = False, *, data: Any = None) -> Any:
    refuse_data_argument(data)
    if newdata is None and not se:
        return _fitted(fit)
    x, labels = (fit.x, fit.frame.labels.view()) if newdata is None else _new_points(fit, newdata)
    values, errors = fit.curve.predict(x, bool(se))
    fitted, se_fit = (
        part if labels is None or part is None else named_vector(part, labels) for part in (values, errors)
    )
    return LoessPrediction(fitted, se_fit, df=fit.curve.df, residual_scale=fit.s) if se else fitted


@frozen
class LoessPrediction(Prediction):
    """R lists `df` last here."""


def _new_points(fit: Loess, newdata: Any) -> tuple[Floats, "pd.Index[Any] | None"]:
    if is_table(newdata):
        frame = replay(fit.frame, newdata)
        # R loses the names of exactly two numbered rows.
        is_unnamed = len(frame) == 2 and is_automatic(frame.labels)
        return _predictors(frame), unprinted(frame.labels) if is_unnamed else frame.labels.view()
    x, count = as_matrix(newdata, "newdata").values, len(fit.pars.parametric)
    if x.shape[1] != count:
        raise InputError(
            f"`newdata` must have a column for each of the {count} predictors, not {x.shape[1]}."
        )
    return x, unprinted(newdata.index) if isinstance(newdata, pd.Series) else None
