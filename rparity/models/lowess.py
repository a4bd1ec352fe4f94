"""`lowess`, and the points that it and `smooth_spline` take and give."""

from typing import Any

import numpy as np

from rparity.arguments import one_number, r_function, whole_number
from rparity.arrays import Floats
from rparity.base.frames import as_frame, is_table
from rparity.base.pairing import check_paired
from rparity.base.vectors import as_floats
from rparity.errors import InputError
from rparity.formula.frame import ModelFrame, build_frame
from rparity.formula.values import numbers
from rparity.generics import Result, frozen
from rparity.models.flexible import is_formula
from rparity.numerics.lowess import lowess_curve


@frozen
class Curve(Result):
    """R's list of `x` and `y`."""

    x: Floats
    y: Floats


def only_predictor(frame: ModelFrame) -> Floats:
    """The values of a formula's single numeric predictor."""
    predictors = frame.terms.predictors
    if len(predictors) == 1 and frame.offset is None:
        value, name = frame.values[predictors[0]], frame.terms.variable_labels[predictors[0]]
        values = as_floats(getattr(value, "values", value), name)
        if values.size == len(values):
            return values.ravel()
    raise InputError(f"This smoother takes exactly one predictor, unlike {frame.terms.formula!r}.")


def finite_points(x: Any, y: Any) -> tuple[Floats, Floats]:
    """Two vectors; or two columns in `x`; or, from `x` alone, its values against their positions."""
    if y is None and isinstance(x, Curve):
        x, y = x.x, x.y
    elif y is None and is_table(x):
        table = as_frame(x, "x")
        x, y = (table.iloc[:, 0], table.iloc[:, 1] if table.shape[1] > 1 else None)
    elif y is None and np.ndim(x) == 2 and np.shape(x)[1] > 1:
        x, y = as_floats(x).T[:2]
    if y is None:
        x, y = np.arange(1, len(as_floats(x)) + 1), x
    check_paired(x=x, y=y)
    points = as_floats(x, "x"), as_floats(y, "y")
    for name, values in zip("xy", points, strict=True):
        if values.size != len(values) or not len(values):
            raise InputError(f"`{name}` must be a vector with at least one value.")
        if not (is_finite := np.abs(values) < 1e150).all():
            raise InputError(
                f"`{name}` is missing, infinite or too large to square at position {is_finite.argmin() + 1}."
            )
    return points[0].ravel(), points[1].ravel()


@r_function
def lowess(x: Any, y: Any = None, f: float = 2 / 3, iter: int = 3, delta: float | None = None) -> Curve:
    """Smooth a scatter plot by robust local lines.

    R: `stats::lowess`. `x` may also be a table of two columns, or a formula with its data as `y`.

    >>> r.lowess([3, 1, 2, 4, 5], [9, 1, 4, 16, 25], f=1).y.round(2)
    array([ 0.41,  4.87,  9.55, 16.87, 24.41])
    """
    if is_formula(x):
        frame = build_frame(x, y)
        x, y = only_predictor(frame), numbers(frame.numeric_response())
    x, y = finite_points(x, y)
    order = x.argsort()
    x, y = x[order], y[order]
    delta = 0.01 * (x[-1] - x[0]) if delta is None else one_number(delta, "delta", 0)
    if (share := one_number(f, "f", 0)) == 0:
        raise InputError("`f` must be above 0.")
    return Curve(x, lowess_curve(x, y, min(share, 1), whole_number(iter, "iter", 0, 10_000), delta))
