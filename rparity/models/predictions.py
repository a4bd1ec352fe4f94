"""Predictions of a linear fit, with their standard errors and intervals."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rparity import generics
from rparity.arguments import match_arg, one_number
from rparity.arrays import Floats
from rparity.base.labelled import name_index
from rparity.base.vectors import as_floats, as_vector, to_labels
from rparity.distributions.tails import t_quantile
from rparity.errors import ArgumentError, InputError, NotFoundError, did_you_mean, warn
from rparity.formula.design import Design
from rparity.formula.evaluate import evaluate_text
from rparity.formula.missing import action_name
from rparity.formula.operators import positions
from rparity.generics import Result, frozen
from rparity.layout.missing import NAN
from rparity.models.fit import FormulaFit, LinearFit
from rparity.models.lm import LinearModel, MultipleLinearModel
from rparity.numerics.blocks import map_blocks

_LIMITS = ("fit", "lwr", "upr")


@frozen
class Prediction(Result):
    """R's list of predictions with their standard errors. A part that does not apply is `None`."""

    fit: Any
    se_fit: Any
    lwr: Any = None
    upr: Any = None
    df: float | None = None
    residual_scale: float | None = None


def refuse_data_argument(data: object) -> None:
    """R would ignore `predict(fit, data = new)`."""
    if data is not None:
        raise ArgumentError("predict() takes the new rows as `newdata`, not as `data`.")


def design_to_predict(fit: FormulaFit, newdata: Any, na_action: Any = None) -> Design:
    """The design of `newdata`, or the fit's own. Its frame labels the results."""
    if newdata is None:
        return fit.design
    design, action = fit.design.on(newdata), action_name(na_action, "pass")
    if action == "pass":
        return design
    frame = design.frame
    return Design(
        design.spec,
        frame.complete(frame.columns(keep=lambda value: len(value) > 0), action.replace("exclude", "omit")),
    )


def linear_prediction(fit: LinearFit, design: Design) -> Floats:
    """The linear predictor, with a warning if aliased columns leave it open for some of the rows."""
    solution = fit.solution
    if design is not fit.design and solution.rank < design.shape[1]:
        aliased = np.setdiff1d(np.arange(design.shape[1]), solution.kept)
        # In the fitted rows, the aliased columns are these combinations of the kept ones.
        triangle = solution.triangle
        combinations = np.linalg.lstsq(triangle[:, solution.kept] @ solution.inverse, triangle[:, aliased])[0]
        combinations = solution.inverse @ combinations

        def count_open(block: Floats, _: slice) -> int:
            gaps = np.abs(block[:, aliased] - block[:, solution.kept] @ combinations)
            sizes = np.abs(block[:, aliased]) + np.abs(block[:, solution.kept]) @ np.abs(combinations)
            return int((gaps > 1e-6 * sizes + 1e-10).any(axis=1).sum())

        doubtful = sum(map_blocks(count_open, design))
        verdict = f"the data do not determine {doubtful} of the rows" if doubtful else "these rows are sound"
        warn(f"Prediction from a rank-deficient fit: aliased coefficients count as 0, and {verdict}.")
    return fit.predictor(design)


def term_predictions(fit: LinearFit, design: Design, terms: Any, variance: float | None) -> tuple[Any, Any]:
    """Each term's part of the predictor, centred if there is an intercept; with a `variance`, its error."""
    spec, solution = design.spec, fit.solution
    labels = list(spec.terms.term_labels)
    chosen = range(len(labels)) if terms is None else pick_names(terms, labels, "terms")
    coefficients = solution.spread(solution.estimates, 0.0)
    means = fit.design.column_means() if design.has_intercept else np.zeros(design.shape[1])
    columns = [spec.codings[term].columns for term in chosen]
    parts = np.empty((design.shape[0], len(columns)), order="F")
    for part, term, own in zip(parts.T, chosen, columns, strict=True):
        part[:] = design.times(coefficients, term) - means[own] @ coefficients[own]
    names = name_index([labels[term] for term in chosen])
    table = design.frame.by_row(parts, names)
    table.attrs["constant"] = float(means @ coefficients)
    if variance is None:
        return table, None
    inverse = solution.spread(solution.inverse, 0.0)

    def errors(block: Floats, _: slice) -> Floats:
        squares = [np.square((block[:, own] - means[own]) @ inverse[own]).sum(axis=1) for own in columns]
        return np.sqrt(variance * np.reshape(squares, (len(columns), len(block))).T)

    return table, design.frame.by_row(np.vstack(map_blocks(errors, design)), names)


def pick_names(wanted: Any, names: list[str], argument: str) -> list[int]:
    """The places of names, given as names or as R's positions."""
    vector = as_vector(wanted, argument)
    if isinstance(vector, np.ndarray):
        return list(positions(vector, len(names)))
    for name in to_labels(vector):
        if name not in names:
            raise NotFoundError(
                f"`{argument}` names `{name}`, which the fit lacks.{did_you_mean(name, names)}"
            )
    return [names.index(name) for name in to_labels(vector)]


@generics.predict.register(LinearModel)
def _predict(
    fit: LinearModel,
    newdata: Any = None,
    se_fit: bool = False,
    scale: float | None = None,
    df: float = math.inf,
    interval: str = "none",
    level: float = 0.95,
    type: str = "response",
    terms: Any = None,
    na_action: Any = None,
    pred_var: Any = None,
    weights: Any = None,
    *,
    se: bool = False,
    data: None = None,
) -> Any:
    # R lets `se` stand for `se.fit`, and textbooks rely on it.
    refuse_data_argument(data)
    se_fit, interval = se_fit or se, match_arg(interval, ("none", "confidence", "prediction"), "interval")
    by_term = match_arg(type, ("response", "terms"), "type") == "terms"
    design = design_to_predict(fit, newdata, na_action)
    frame = design.frame
    if not by_term and not se_fit and interval == "none":
        return frame.by_row(fit.fitted_array if newdata is None else linear_prediction(fit, design))

    variance, df = (
        (fit.dispersion, fit.df_residual) if scale is None else (one_number(scale, "scale", 0) ** 2, df)
    )
    noise: Any = 0.0
    if interval == "prediction":
        noise = _new_variance(fit, design, newdata, variance, pred_var, weights)
    multiplier = -t_quantile((1 - one_number(level, "level", 0, 1)) / 2, df)
    extras = {"df": df, "residual_scale": math.sqrt(variance)}
    if by_term:
        parts, errors = term_predictions(
            fit, design, terms, variance if se_fit or interval != "none" else None
        )
        if interval == "none":
            return Prediction(parts, errors, **extras) if se_fit else parts
        spread = frame.by_row(np.broadcast_to(noise, len(frame))).to_numpy()[:, None]
        reach = multiplier * np.sqrt(errors.to_numpy() ** 2 + spread)
        return Prediction(parts, errors, parts - reach, parts + reach, **extras)

    values = fit.fitted_array if newdata is None else linear_prediction(fit, design)
    variances = variance * fit.solution.unscaled_variances(design)
    if interval == "none":
        predicted = frame.by_row(values)
    else:
        reach = (multiplier if df else NAN) * np.sqrt(variances + noise)
        predicted = frame.by_row(np.array([values, values - reach, values + reach]).T, name_index(_LIMITS))
    if not se_fit:
        return predicted
    errors = frame.by_row(np.sqrt(variances))
    # R's errors lose their names with a single row or coefficient, and for the rows of an unweighted fit.
    is_named = min(len(frame), fit.rank) > 1 if newdata is not None else fit.frame.weights is not None
    return Prediction(predicted, errors if is_named else np.array(errors), **extras)


def _new_variance(
    fit: LinearModel, design: Design, newdata: Any, variance: float, pred_var: Any, weights: Any
) -> Floats:
    """The variance of a new observation at each row."""
    if pred_var is None and weights is None and fit.frame.weights is not None:
        if newdata is None:
            weights = fit.frame.weights
        else:
            warn("The fit is weighted, but new observations are taken to have weight 1. Pass `weights`.")
    if isinstance(weights, str):
        table = fit.frame.source.data if newdata is None else newdata
        weights = evaluate_text(weights.strip().removeprefix("~"), table)
        if newdata is None and fit.frame.positions is not None:
            weights = weights[fit.frame.positions]
    name, given = (
        ("weights", 1.0 if weights is None else weights) if pred_var is None else ("pred_var", pred_var)
    )
    values, omitted = as_floats(given, name), design.frame.omitted
    if omitted and len(values) == len(omitted.is_complete):
        values = values[omitted.is_complete]
    if len(values) not in (1, design.shape[0]) or (values < 0).any():
        raise InputError(f"`{name}` must be one number or {design.shape[0]}, and none may be negative.")
    with np.errstate(divide="ignore", invalid="ignore"):
        return variance / values if pred_var is None else values


@generics.predict.register(MultipleLinearModel)
def _predict_several(
    fit: MultipleLinearModel, newdata: Any = None, *, na_action: Any = None, data: None = None
) -> pd.DataFrame:
    refuse_data_argument(data)
    design = design_to_predict(fit, newdata, na_action)
    first = fit.fits[0].predictor(design) if newdata is None else linear_prediction(fit.fits[0], design)
    values = np.column_stack([first, *(one.predictor(design) for one in fit.fits[1:])])
    table: pd.DataFrame = design.frame.by_row(values, fit.columns)
    return table
