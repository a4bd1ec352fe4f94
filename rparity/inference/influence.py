"""R's measures of influence, labelled by row. Rows without weight are left out, as in R."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rparity import generics
from rparity.arguments import match_arg, python_name, r_function
from rparity.arrays import Floats
from rparity.base.labelled import name_index, named_matrix, named_vector
from rparity.inference.deletion import Deletion
from rparity.inference.likelihood import one_fit
from rparity.models.fit import FormulaFit
from rparity.models.glm import GeneralizedLinearModel
from rparity.models.lm import MultipleLinearModel


def padded_rows(deletion: Deletion, values: Floats, fill: Any = np.nan) -> tuple[Floats, "pd.Index[Any]"]:
    """A measure and its row labels. With `na_exclude`, the rows that had missing values hold `fill`."""
    frame, counted = deletion.fit.frame, deletion.counted
    if not (frame.omitted and frame.omitted.is_padded):
        return values, frame.labels.view() if counted is None else frame.labels[counted]
    is_complete = frame.omitted.is_complete
    is_shown = np.ones(len(is_complete), dtype=bool)
    if counted is not None:
        is_shown[is_complete] = counted
    padded = np.full((np.count_nonzero(is_shown), *values.shape[1:]), fill)
    padded[is_complete[is_shown]] = values
    return padded, frame.omitted.labels[is_shown]


def _by_row(model: Any, function: str, measure: Callable[[Deletion], Floats]) -> Any:
    if isinstance(model, MultipleLinearModel):
        deletions = [Deletion(fit) for fit in model.fits]
        values = np.column_stack([measure(deletion) for deletion in deletions])
        return named_matrix(*padded_rows(deletions[0], values), model.columns)
    deletion = Deletion(one_fit(model, function))
    return named_vector(*padded_rows(deletion, measure(deletion)))


def _by_coefficient(model: Any, function: str, scaled: bool) -> pd.DataFrame:
    deletion = Deletion(one_fit(model, function))
    changes, labels = padded_rows(deletion, deletion.coefficient_changes(scaled), 0.0)
    return named_matrix(changes, labels, name_index(deletion.fit.kept_names))


@r_function
def hatvalues(model: Any) -> Any:
    """The leverage of each row: the diagonal of the hat matrix.

    R: `stats::hatvalues`. Not supported: `infl`.

    >>> r.hatvalues(r.lm("dist ~ speed", r.data("cars"))).head(3).round(4).tolist()
    [0.1149, 0.1149, 0.0715]
    """
    has_several = isinstance(model, MultipleLinearModel)
    deletion = Deletion(one_fit(model.fits[0] if has_several else model, "hatvalues"))
    values, labels = padded_rows(deletion, deletion.hat.copy(), 0.0)
    return values if has_several else named_vector(values, labels)


@r_function
def rstandard(model: Any, *, type: str | None = None) -> Any:
    """The residuals, scaled to a variance of 1.

    R: `stats::rstandard`. Not supported: `infl`, `sd`. `type` is "sd.1" or "predictive" (leave-one-out
    residuals) for `lm`, and "deviance" or "pearson" for `glm`.

    >>> r.rstandard(r.lm("dist ~ speed", r.data("cars"))).head(3).round(3).tolist()
    [0.266, 0.819, -0.401]
    """
    kinds = ("deviance", "pearson") if isinstance(model, GeneralizedLinearModel) else ("sd.1", "predictive")
    kind = kinds[0] if type is None else match_arg(type, kinds, "type")
    if kind == "predictive":
        return _by_row(model, "rstandard", Deletion.predictive)
    residuals = "pearson" if kind == "pearson" else "deviance"
    return _by_row(model, "rstandard", lambda deletion: deletion.standardized(residuals))


@r_function
def rstudent(model: Any) -> Any:
    """The residuals, each scaled by the standard deviation of the fit without its row.

    R: `stats::rstudent`. Not supported: `infl`, `res`.

    >>> r.rstudent(r.lm("dist ~ speed", r.data("cars"))).head(3).round(3).tolist()
    [0.263, 0.816, -0.398]
    """
    return _by_row(model, "rstudent", Deletion.studentized)


@r_function
def cooks_distance(model: Any) -> Any:
    """How far all fitted values move when a row is left out.

    R: `stats::cooks.distance`. Not supported: `infl`, `res`, `sd`, `hat`, `dispersion`.

    >>> int(r.cooks_distance(r.lm("dist ~ speed", r.data("cars"))).idxmax())
    49
    """
    return _by_row(model, "cooks_distance", Deletion.cooks_distance)


@r_function
def dffits(model: Any) -> Any:
    """How far a row's own fitted value moves when it is left out, in standard errors.

    R: `stats::dffits`. Not supported: `infl`, `res`.

    >>> r.dffits(r.lm("dist ~ speed", r.data("cars"))).head(3).round(3).tolist()
    [0.095, 0.294, -0.11]
    """
    return _by_row(model, "dffits", Deletion.dffits)


@r_function
def covratio(model: Any) -> Any:
    """The determinant of the coefficients' covariance without each row, over that with it.

    R: `stats::covratio`. Not supported: `infl`, `res`.

    >>> r.covratio(r.lm("dist ~ speed", r.data("cars"))).head(3).round(3).tolist()
    [1.175, 1.146, 1.116]
    """
    return _by_row(model, "covratio", Deletion.covratio)


@r_function
def dfbeta(model: Any) -> pd.DataFrame:
    """The coefficients, minus those of the fit without each row.

    R: `stats::dfbeta`. Not supported: `infl`, a fit of several responses.

    >>> r.dfbeta(r.lm("dist ~ speed", r.data("cars"))).loc[49].round(3).tolist()
    [-3.577, 0.293]
    """
    return _by_coefficient(model, "dfbeta", scaled=False)


@r_function
def dfbetas(model: Any) -> pd.DataFrame:
    """`dfbeta` in standard errors of the fit without each row.

    R: `stats::dfbetas`. Not supported: `infl`, a fit of several responses.

    >>> r.dfbetas(r.lm("dist ~ speed", r.data("cars"))).loc[49].round(3).tolist()
    [-0.577, 0.769]
    """
    return _by_coefficient(model, "dfbetas", scaled=True)


@generics.row_measure.register(FormulaFit)
def _named_measure(fit: FormulaFit, name: str) -> Any:
    measures = hatvalues, rstandard, rstudent, cooks_distance, dffits
    return {measure.__name__: measure for measure in measures}[python_name(name)](fit)
