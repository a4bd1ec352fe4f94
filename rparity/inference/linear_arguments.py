"""Arguments that several diagnostics take: a fit or its formula, and further variables for its rows."""

from typing import Any

import numpy as np

from rparity.base.frames import as_frame
from rparity.base.pairing import check_same_order
from rparity.errors import InputError
from rparity.formula.calls import ModelCall
from rparity.formula.frame import ModelFrame, build_frame
from rparity.formula.values import Value, as_value, as_variable, missing_rows
from rparity.inference.likelihood import one_fit
from rparity.models.fit import LinearFit, given_settings
from rparity.models.flexible import is_formula
from rparity.models.lm import fit_least_squares
from rparity.models.update import current_source


def fit_or_formula(given: Any, data: Any, function: str, **settings: Any) -> LinearFit:
    """The fit that was given, or that of `lm` for a formula."""
    if is_formula(given):
        given = fit_least_squares(ModelCall("lm", {}), given, data, None, given_settings(**settings))
    elif unused := given_settings(**settings):
        raise InputError(
            f"{function}() takes `{next(iter(unused))}` only with a formula. Pass it to the fit."
        )
    return one_fit(given, function)


def further_frame(fit: LinearFit, formula: Any, data: Any, argument: str) -> ModelFrame:
    """The frame of a second formula, on the fit's rows. Without `data`, it reads the fit's."""
    own, (current, variables) = fit.frame.source.data, current_source(fit)
    if data is None:
        # The caller's frame may have gained columns since the fit, but its rows may have changed too.
        data = own if own is None or not as_frame(current).index.equals(own.index) else current
    frame = build_frame(formula, data, variables, na_action="pass", finite=False)
    if not frame.terms.predictors:
        raise InputError(f'`{argument}` must name at least one variable, as in "~ x".')
    if (rows := _fitted_rows(fit, len(frame), frame.labels, argument)) is not None:
        frame = frame.take(rows)
    for at in frame.terms.predictors:
        _refuse_gaps(fit, frame.values[at], frame.terms.variable_labels[at])
    return frame


def further_variable(fit: LinearFit, values: Any, argument: str) -> Value:
    """A vector with a value for each row of the fit or of its data, on the fit's rows."""
    variable = as_variable(as_value(values, argument), argument)
    labels = getattr(values, "axes", [None])[0]
    if (rows := _fitted_rows(fit, len(variable), labels, argument)) is not None:
        variable = variable[rows]
    _refuse_gaps(fit, variable, argument)
    return variable


def _fitted_rows(fit: LinearFit, count: int, labels: Any, argument: str) -> Any:
    """The places of the fit's rows among `count` rows, or `None` if they are just those."""
    frame, source = fit.frame, fit.frame.source
    if count == source.row_count and frame.positions is not None:
        if labels is not None and source.data is not None:
            check_same_order(source.data.index, labels, ("the fit's data", argument))
        return frame.positions
    if count == len(frame):
        if labels is not None:
            check_same_order(frame.labels, labels, ("the fit's data", argument))
        return None
    if frame.omitted and count == len(frame.omitted.is_complete):
        return np.flatnonzero(frame.omitted.is_complete)
    raise InputError(f"`{argument}` has {count} rows, but the model was fitted to {len(frame)}.")


def _refuse_gaps(fit: LinearFit, variable: Value, name: str) -> None:
    gaps = missing_rows(variable)
    if isinstance(variable, np.ndarray) and variable.dtype.kind == "f":
        gaps = ~np.isfinite(variable)
    if gaps.any():
        raise InputError(
            f"`{name}` is missing or infinite in row {fit.frame.labels[int(gaps.argmax())]}, which the fit "
            "uses. Drop such rows, and fit again."
        )
