"""`augment` of linear and generalized linear models: predictions, residuals and influence by row."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import match_arg
from rparity.arrays import Floats
from rparity.base.frames import as_frame
from rparity.formula.values import numbers
from rparity.generics import augment, predict, sigma
from rparity.inference.broom.rows import new_response, on_fitted_rows, with_columns
from rparity.inference.deletion import Deletion
from rparity.models.fit import LinearFit
from rparity.models.glm import GeneralizedLinearModel
from rparity.models.lm import LinearModel, MultipleLinearModel


def _influence(fit: LinearFit, kind: str) -> dict[str, Floats]:
    deletion = Deletion(fit)
    columns = {
        ".hat": deletion.hat,
        ".sigma": deletion.sigmas(),
        ".cooksd": deletion.cooks_distance(),
        ".std.resid": deletion.standardized(kind),
    }
    if deletion.counted is None:
        return columns
    whole = {name: np.full(len(fit.frame), np.nan if name == ".std.resid" else 0.0) for name in columns}
    for name, values in columns.items():
        whole[name][deletion.counted] = values
    return whole


def _with_influence(
    fit: LinearFit, data: Any, columns: dict[str, Floats], kind: str = "deviance"
) -> pd.DataFrame:
    # A row that the fit lacks has no leverage, and leaving it out changes nothing.
    absent = {".hat": 0.0, ".sigma": sigma(fit)}
    return on_fitted_rows(fit.frame, data, columns | _influence(fit, kind), absent)


def _predictions(fit: LinearFit, newdata: Any, se_fit: bool, **options: Any) -> dict[str, Floats]:
    predicted = predict(fit, newdata, se_fit=se_fit, **options)
    values = np.asarray(predicted.fit if se_fit else predicted)
    columns = dict(zip((".fitted", ".lower", ".upper"), np.atleast_2d(values.T), strict=False))
    if se_fit:
        columns[".se.fit"] = np.asarray(predicted.se_fit)
    if newdata is None and (omitted := fit.frame.omitted) and omitted.is_padded:
        return {name: column[omitted.is_complete] for name, column in columns.items()}
    return columns


@augment.register(LinearModel)
def _linear(
    fit: LinearModel,
    data: Any = None,
    newdata: Any = None,
    se_fit: bool = False,
    interval: str = "none",
    conf_level: float = 0.95,
) -> pd.DataFrame:
    columns = _predictions(fit, newdata, se_fit, interval=interval, level=conf_level)
    if newdata is None:
        return _with_influence(fit, data, columns | {".resid": fit.residual_array})
    if (response := new_response(fit.frame, newdata)) is not None:
        columns[".resid"] = numbers(response).ravel() - columns[".fitted"]
    return with_columns(as_frame(newdata, "newdata"), columns)


@augment.register(GeneralizedLinearModel)
def _generalized(
    fit: GeneralizedLinearModel,
    data: Any = None,
    newdata: Any = None,
    type_predict: str = "link",
    type_residuals: str = "deviance",
    se_fit: bool = False,
) -> pd.DataFrame:
    scale = match_arg(type_predict, ("link", "response"), "type_predict")
    kind = match_arg(type_residuals, ("deviance", "pearson"), "type_residuals")
    columns = _predictions(fit, newdata, se_fit, type=scale)
    if newdata is not None:
        return with_columns(as_frame(newdata, "newdata"), columns)
    return _with_influence(fit, data, columns | {".resid": fit.residuals_of(kind)}, kind)


@augment.register(MultipleLinearModel)
def _several(fit: MultipleLinearModel, data: Any = None, newdata: Any = None) -> pd.DataFrame:
    parts = {".fitted": fit.fitted_array if newdata is None else predict(fit, newdata).to_numpy()}
    if newdata is None:
        parts[".resid"] = fit.residuals_of("response")
    columns = {
        f"{name}.{number}": column for name, part in parts.items() for number, column in enumerate(part.T, 1)
    }
    if newdata is None:
        return on_fitted_rows(fit.frame, data, columns)
    return with_columns(as_frame(newdata, "newdata"), columns)
