"""`tidy`, `glance` and `augment` of smoothers and, in the manner of broom, which lacks them, classifiers."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.base.frames import as_frame
from rparity.base.vectors import Factor
from rparity.errors import ArgumentError
from rparity.formula.frame import ModelFrame
from rparity.formula.values import numbers
from rparity.generics import augment, fitted, glance, predict, residuals, tidy
from rparity.inference.broom.rows import new_response, on_fitted_rows, with_columns
from rparity.inference.broom.table import one_row, tidy_table
from rparity.models.knn import NeighbourFit
from rparity.models.loess import Loess
from rparity.models.naive_bayes import NaiveBayes
from rparity.models.posteriors import Discriminant
from rparity.models.smooth_spline import SmoothSpline


def _added(frame: ModelFrame | None, data: Any, newdata: Any, columns: dict[str, Any]) -> pd.DataFrame:
    """The columns beside their rows, with residuals if they predict numbers that are known."""
    if frame is not None and newdata is None and frame.omitted:
        is_complete = frame.omitted.is_complete
        columns = {
            name: each[is_complete] if len(each) > len(frame) else each for name, each in columns.items()
        }
    if frame is not None and ".fitted" in columns:
        response = frame.response if newdata is None else new_response(frame, newdata)
        if response is not None:
            columns[".resid"] = numbers(response).ravel() - columns[".fitted"]
    if newdata is None and frame is not None:
        return on_fitted_rows(frame, data, columns)
    if newdata is None and data is None:
        raise ArgumentError("This fit was not made from a formula, so augment() needs `data` or `newdata`.")
    return with_columns(as_frame(data if newdata is None else newdata), columns)


@augment.register(Loess)
def _loess_rows(fit: Loess, data: Any = None, newdata: Any = None, se_fit: bool = False) -> pd.DataFrame:
    predicted = predict(fit, newdata, se=se_fit)
    columns = {".fitted": predicted.fit, ".se.fit": predicted.se_fit} if se_fit else {".fitted": predicted}
    return _added(fit.frame, data, newdata, {name: np.asarray(each) for name, each in columns.items()})


@glance.register(Loess)
def _loess(fit: Loess) -> pd.DataFrame:
    return one_row(
        {"span": fit.pars.span, "enp": fit.enp, "df": fit.trace_hat, "sigma": fit.s, "nobs": fit.n}
    )


@augment.register(SmoothSpline)
def _spline_rows(fit: SmoothSpline, data: Any = None) -> pd.DataFrame:
    columns = {".fitted": np.asarray(fitted(fit)), ".resid": np.asarray(residuals(fit))}
    if data is None:
        return tidy_table(fit.data._asdict() | columns)
    return _added(fit.frame, data, None, columns)


@glance.register(SmoothSpline)
def _spline(fit: SmoothSpline) -> pd.DataFrame:
    criteria = {"cv.crit": fit.cv_crit, "pen.crit": fit.pen_crit, "crit": fit.crit}
    return one_row({"df": fit.df, "lambda": fit.lambda_, **criteria, "spar": fit.spar, "nobs": len(fit.x)})


def _class_columns(classes: Any, probabilities: pd.DataFrame) -> dict[str, Any]:
    shares = {f".prob.{level}": column.to_numpy() for level, column in probabilities.items()}
    return {".class": pd.Categorical(classes), **shares}


@tidy.register(Discriminant)
def _class_means(fit: Discriminant) -> pd.DataFrame:
    means = fit.means
    terms = list(map(str, means.columns))
    return tidy_table(
        {
            "class": [level for level in means.index for _ in terms],
            "prior": np.repeat(fit.groups.prior, len(terms)),
            "term": terms * len(means),
            "mean": means.to_numpy().ravel(),
        }
    )


@glance.register(Discriminant)
def _discriminant(fit: Discriminant) -> pd.DataFrame:
    return one_row({"classes": len(fit.groups.levels), "nobs": fit.N})


@augment.register(Discriminant)
def _discriminant_rows(fit: Discriminant, data: Any = None, newdata: Any = None) -> pd.DataFrame:
    predicted = predict(fit, newdata)
    return _added(fit.frame, data, newdata, _class_columns(predicted.class_, predicted.posterior))


@tidy.register(NaiveBayes)
def _conditionals(fit: NaiveBayes) -> pd.DataFrame:
    frame, rows = fit.frame, []
    for at, table in zip(frame.terms.predictors, fit.conditionals, strict=True):
        value = frame.values[at]
        is_logical = isinstance(value, np.ndarray) and value.dtype.kind == "b"
        names = (
            value.levels if isinstance(value, Factor) else ("FALSE", "TRUE") if is_logical else ("mean", "sd")
        )
        for level, estimates in zip(fit.levels, table.tolist(), strict=True):
            rows += [
                (level, frame.terms.variable_names[at], *pair) for pair in zip(names, estimates, strict=True)
            ]
    classes, terms, parameters, values = zip(*rows, strict=True)
    return tidy_table(
        {"class": classes, "term": terms, "parameter": parameters, "estimate": np.array(values)}
    )


@glance.register(NaiveBayes)
def _naive_bayes(fit: NaiveBayes) -> pd.DataFrame:
    return one_row({"classes": len(fit.levels), "nobs": len(fit.frame)})


@augment.register(NaiveBayes)
def _naive_bayes_rows(fit: NaiveBayes, data: Any = None, newdata: Any = None) -> pd.DataFrame:
    return _added(
        fit.frame, data, newdata, _class_columns(predict(fit, newdata), predict(fit, newdata, type="raw"))
    )


@glance.register(NeighbourFit)
def _neighbours(fit: NeighbourFit) -> pd.DataFrame:
    return one_row({"k": fit.k, "nobs": len(fit.response)})


@augment.register(NeighbourFit)
def _neighbour_rows(fit: NeighbourFit, data: Any = None, newdata: Any = None) -> pd.DataFrame:
    predicted = predict(fit, newdata)
    is_class = isinstance(fit.response, Factor)
    columns = {".class": pd.Categorical(predicted)} if is_class else {".fitted": np.asarray(predicted)}
    return _added(fit.frame, data, newdata, columns)
