"""The many ways in which R's plotting functions are told where the points are."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.arrays import Array, Floats
from rparity.base.frames import as_frame
from rparity.base.pairing import check_paired
from rparity.base.vectors import Factor, Vector, as_floats, as_vector, kind_of
from rparity.errors import ArgumentError, InputError
from rparity.formula.calls import argument_labels
from rparity.formula.formula import Formula
from rparity.formula.frame import ModelFrame, build_frame
from rparity.formula.values import Columns
from rparity.generics import frozen
from rparity.plots.parameters import Par
from rparity.plots.rows import check_row_order, on_fitted_rows


@frozen
class Variable:
    """Values, and what an axis calls them."""

    name: str
    values: Vector


def typed(function: str, **arguments: Any) -> dict[str, str]:
    """How the user wrote the first arguments of `function`, which are given here in their order."""
    return argument_labels(function, list(arguments), arguments)


def formula_variables(
    formula: str | Formula, data: Any, subset: Any, par: Par | None = None
) -> tuple[Variable | None, list[Variable]]:
    """A formula's response and its other variables. `subset` also narrows what `par` holds for each row."""
    frame = build_frame(
        formula, data, subset=subset, na_action="pass", drop_unused_levels=False, finite=False
    )
    if par:
        par.update(on_fitted_rows(par, frame))

    def variable(at: int) -> Variable:
        value = frame.values[at]
        return _one_column(
            frame.terms.variable_names[at], value.values if isinstance(value, Columns) else value
        )

    return variable(0) if frame.terms.response else None, list(map(variable, frame.terms.predictors))


def predictor_variables(frame: ModelFrame, most: int) -> list[Variable]:
    """The variables that a fit predicts from: `x` for `poly(x, 2)`."""
    inputs = frame.inputs()
    if not inputs:
        raise InputError('This figure needs a predictor that goes by a bare name, as in "y ~ x" but not d$x.')
    if len(inputs) > most:
        raise InputError(
            f"This figure has room for {'one predictor' if most == 1 else 'one or two predictors'}, but the "
            f"fit has {len(inputs)}: {', '.join(inputs)}. For an lm or glm, termplot() shows each in turn."
        )
    return [
        _one_column(name, value.values if isinstance(value, Columns) else value)
        for name, value in inputs.items()
    ]


def frame_variables(frame: pd.DataFrame) -> list[Variable]:
    """The columns of a frame."""
    return [Variable(str(name), as_vector(column, str(name))) for name, column in frame.items()]


def numbers(vector: Vector) -> Floats:
    """Values as places on an axis: a factor's levels stand at 1, 2, ..., and infinite values nowhere."""
    if isinstance(vector, Factor):
        return np.where(vector.codes < 0, np.nan, vector.codes + 1)
    values = as_floats(vector)
    return np.where(np.isfinite(values), values, np.nan)


def positions(vector: Vector) -> Array:
    """Like `numbers`, but dates stay dates."""
    is_date = kind_of(vector).startswith("date")
    return np.asarray(vector).astype("datetime64[us]") if is_date else numbers(vector)


def coordinates(
    function: str, x: Any, y: Any, par: Par, data: Any = None, subset: Any = None, recycle: bool = False
) -> tuple[Variable, Variable]:
    """The two axes of: `x` and `y`; a formula; two columns; anything with fields `x` and `y`; one vector."""
    if isinstance(x, str | Formula):
        response, others = formula_variables(x, y if data is None else data, subset, par)
        if response is None or len(others) != 1:
            raise InputError(f"{function}() needs a formula with one variable on each side, not `{x}`.")
        return others[0], response
    if data is not None or subset is not None:
        raise ArgumentError(f'`data` and `subset` go with a formula, as in {function}("y ~ x", data=d).')
    check_row_order(par, x)
    names = typed(function, x=x, y=y)
    if y is None:
        return _from_one(names["x"], x)
    across, up = _one_column(names["x"], x), _one_column(names["y"], y)
    if recycle and 1 in (len(across.values), len(up.values)):
        rows = np.arange(len(across.values) * len(up.values))
        across, up = (Variable(v.name, v.values[rows % max(len(v.values), 1)]) for v in (across, up))
    else:
        check_paired(
            x=x if hasattr(x, "__len__") else across.values, y=y if hasattr(y, "__len__") else up.values
        )
    return across, up


def _one_column(name: str, values: Any) -> Variable:
    vector = as_vector(values, name)
    if isinstance(vector, np.ndarray) and vector.ndim > 1:
        if vector.shape[1:] != (1,):
            raise InputError(f"`{name}` has several columns. Choose one, or draw them all with matplot().")
        vector = vector.ravel()
    return Variable(name, vector)


def _from_one(name: str, x: Any) -> tuple[Variable, Variable]:
    if isinstance(x, Mapping) or hasattr(x, "columns"):
        columns = frame_variables(as_frame(x, name))
        by_name = {column.name: column for column in columns}
        columns = [by_name["x"], by_name["y"]] if {"x", "y"} <= set(by_name) else columns
    elif hasattr(x, "x") and hasattr(x, "y") and not isinstance(x, pd.Series):
        columns = [_one_column(f"{name}${field}", getattr(x, field)) for field in "xy"]
    elif isinstance(vector := as_vector(x, name), np.ndarray) and vector.ndim == 2:
        columns = [Variable(f"{name}[,{at}]", column) for at, column in enumerate(vector.T, start=1)]
    else:
        columns = [Variable(name, vector)]
    if not columns:
        raise InputError(f"`{name}` has no columns to plot.")
    if len(columns) == 1:
        return Variable("Index", np.arange(1, len(columns[0].values) + 1)), columns[0]
    return columns[0], columns[1]
