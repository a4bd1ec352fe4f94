"""Principal components, by the singular value decomposition of the centred data."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import lapack

from rparity.arguments import one_number, r_function, whole_number
from rparity.arrays import Floats
from rparity.base.frames import Matrix, as_frame, as_matrix, is_table, matrix_rows, unnamed_axis
from rparity.base.labelled import name_index, named_matrix, named_vector
from rparity.base.moments import standardise
from rparity.errors import ArgumentError, FormulaError, InputError, NotFoundError, did_you_mean
from rparity.formula.formula import Formula
from rparity.formula.frame import build_frame
from rparity.formula.tables import frame_table
from rparity.generics import Result, frozen, predict, summary


def component_names(count: int) -> list[str]:
    """PC1, PC2, ..."""
    return [f"PC{number}" for number in range(1, count + 1)]


def _by_component(values: Floats, rows: "pd.Index[Any] | None") -> pd.DataFrame:
    labels = unnamed_axis(len(values)) if rows is None else rows
    return named_matrix(values, labels, name_index(component_names(values.shape[1])))


@frozen
class Prcomp(Result):
    """Principal components: R's `sdev`, `rotation`, `center`, `scale` and `x`."""

    sdev: Floats
    loadings: Floats
    centres: Floats | None
    scales: Floats | None
    scores: Floats | None
    rows: "pd.Index[Any] | None"
    variables: "pd.Index[Any] | None"

    @property
    def rotation(self) -> pd.DataFrame:
        """The weight of each variable in each component."""
        return _by_component(self.loadings.copy(), self.variables)

    @property
    def x(self) -> pd.DataFrame | None:
        """The components of each row."""
        return None if self.scores is None else _by_component(self.scores.copy(order="K"), self.rows)

    @property
    def center(self) -> Any:
        """What was subtracted from each variable, or `False`."""
        return self._by_variable(self.centres)

    @property
    def scale(self) -> Any:
        """What each variable was divided by, or `False`."""
        return self._by_variable(self.scales)

    def _by_variable(self, values: Floats | None) -> Any:
        if values is None:
            return False
        return values.copy() if self.variables is None else named_vector(values.copy(), self.variables.view())

    def summary(self) -> Any:
        return summary(self)

    def predict(self, newdata: Any = None) -> pd.DataFrame:
        return predict_components(self, newdata)


def _as_r_matrix(x: Any, name: str) -> Matrix:
    data = as_matrix(x, name)
    return data._replace(rows=matrix_rows(data.rows, len(data.values)))


def _variable_name(data: Matrix, position: int) -> str:
    return f"Column {position + 1}" if data.columns is None else f"`{data.columns[position]}`"


def _check_finite(data: Matrix) -> None:
    if not data.values.size:
        raise InputError("`x` needs at least one row and one column.")
    if not (finite := np.isfinite(data.values)).all():
        row, column = np.argwhere(~finite)[0].tolist()
        label = row + 1 if data.rows is None else data.rows[row]
        raise InputError(
            f"{_variable_name(data, column)} is missing or infinite in row {label}. "
            "Principal components need complete rows: drop the others first."
        )


def _principal_axes(values: Floats) -> tuple[Floats, Floats]:
    """The singular values, and the right singular vectors as columns."""
    rows, columns = values.shape
    if rows >= 2 * columns:
        # LAPACK's SVD starts a tall matrix with this very step, so the signs are the ones that R gets.
        # Taking it here spares the left singular vectors.
        values = np.triu(lapack.dgeqrt(min(columns, 32), values)[0][:columns])
    _, singular_values, axes = np.linalg.svd(values, full_matrices=False)
    return singular_values, axes.T


@np.errstate(invalid="ignore")
def _project(values: Floats, loadings: Floats) -> Floats:
    return np.asarray(loadings.T @ values.T).T  # In column order, as a frame keeps it.


@r_function
def prcomp(
    x: Any,
    retx: Any = True,
    center: Any = True,
    scale_: Any = False,
    tol: float | None = None,
    rank_: int | None = None,
    *,
    scale: Any = None,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    env: Mapping[str, Any] | None = None,
) -> Prcomp:
    """The principal components of a table's columns, or of the variables of a formula such as "~ a + log(b)".

    R: `stats::prcomp`. Not supported: `formula` (give it first, without its name). The sign of a component is
    arbitrary, and can differ between builds of LAPACK. As in R, `scale` is short for `scale_`.

    >>> r.prcomp(r.data("USArrests"), scale_=True).sdev.round(3)
    array([1.575, 0.995, 0.597, 0.416])
    """
    if scale is not None:
        if scale_ is not False:
            raise ArgumentError("`scale` is short for `scale_`: give only one of them.")
        scale_ = scale
    omitted = None
    if isinstance(x, str | Formula):
        if is_table(retx):  # After a formula, R's second argument is the data.
            data, retx = retx, True
        frame = build_frame(x, data, env, subset=subset, na_action=na_action)
        if frame.terms.response or max(frame.terms.order, default=0) != 1:
            raise FormulaError('prcomp() needs variables joined by +, and no response, as in "~ a + b".')
        unused = set(range(len(frame.values))).difference(frame.terms.predictors)
        x = frame_table(frame).drop(columns=[frame.terms.variable_names[at] for at in unused])
        matrix, omitted = as_matrix(x), frame.omitted
    elif any(given is not None for given in (data, subset, na_action, env)):
        raise ArgumentError("`data`, `subset`, `na_action` and `env` need a formula as the first argument.")
    else:
        matrix = _as_r_matrix(x, "x")
    fit = _components(matrix, retx, center, scale_, tol, rank_)
    if omitted and omitted.is_padded and fit.scores is not None:
        return dataclasses.replace(fit, scores=omitted.pad(fit.scores), rows=omitted.labels)
    return fit


def _components(data: Matrix, retx: bool, center: Any, scale_: Any, tol: Any, rank_: Any) -> Prcomp:
    _check_finite(data)
    values, centres, scales = standardise(data.values, center, scale_)
    if scales is not None and not scales.all():
        name = _variable_name(data, int(np.argmin(scales != 0)))
        raise InputError(f"{name} is constant, so it cannot be scaled to unit variance. Leave it out.")
    if any(used is not None and not np.isfinite(used).all() for used in (centres, scales)):
        raise InputError("`center` and `scale_` must be finite.")
    singular_values, loadings = _principal_axes(values)
    kept = len(singular_values) if rank_ is None else whole_number(rank_, "rank_", 1)
    if tol is not None:
        kept = min(kept, int((singular_values > one_number(tol, "tol", 0) * singular_values[0]).sum()))
    loadings = loadings[:, :kept]
    sdev = singular_values / max(len(values) - 1, 1) ** 0.5
    scores = _project(values, loadings) if retx else None
    rows, variables = (None if axis is None else axis.view() for axis in (data.rows, data.columns))
    return Prcomp(sdev, loadings, centres, scales, scores, rows, variables)


def _fitted_variables(fit: Prcomp, newdata: Any) -> Matrix:
    if fit.variables is not None and is_table(newdata):
        newdata = as_frame(newdata, "newdata")
        if not newdata.columns.equals(fit.variables):
            for name in fit.variables.difference(newdata.columns)[:1]:
                hint = did_you_mean(str(name), newdata.columns)
                raise NotFoundError(f"`newdata` has no column `{name}`.{hint}")
            newdata = newdata[fit.variables]
    data = _as_r_matrix(newdata, "newdata")
    if data.values.shape[1] != len(fit.loadings):
        raise InputError(
            f"`newdata` has {data.values.shape[1]} columns, but the fit has {len(fit.loadings)}."
        )
    return data


@predict.register(Prcomp)
def predict_components(fit: Prcomp, newdata: Any = None) -> pd.DataFrame:
    """The components of new rows, or of the fitted ones."""
    if newdata is None:
        if (scores := fit.x) is None:
            raise InputError("The fit was made with retx=False, so it needs `newdata`.")
        return scores
    data = _fitted_variables(fit, newdata)
    centres, scales = (False if used is None else used for used in (fit.centres, fit.scales))
    return _by_component(_project(standardise(data.values, centres, scales)[0], fit.loadings), data.rows)
