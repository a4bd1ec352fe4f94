"""`bs` and `ns`: spline bases, which keep their knots for new rows."""

from typing import Any

import pandas as pd

from rparity import generics
from rparity.arguments import r_function, whole_number
from rparity.arrays import Floats
from rparity.errors import InputError, warn
from rparity.formula.bases import basis_table
from rparity.formula.limits import check_columns, check_matrix_size
from rparity.formula.values import Columns, Learned, as_value, formula_function, numbers, plain
from rparity.generics import Result, frozen
from rparity.numerics.splines import BSplineBasis, NaturalSplineBasis

MOST_DEGREE = 100


@frozen
class SplineColumns:
    """A learned basis, as a function of new values."""

    basis: BSplineBasis | NaturalSplineBasis
    warns_outside: bool = False

    def __call__(self, x: Any) -> Columns:
        values, basis = _values(x), self.basis
        check_matrix_size(len(values), basis.width, "The spline")
        low, high = basis.boundary
        if self.warns_outside and ((values < low) | (values > high)).any():
            warn(f"Some values lie beyond the boundary knots of bs(), {low:g} and {high:g}: it extrapolates.")
        return Columns(basis.evaluate(values), tuple(map(str, range(1, basis.width + 1))))


def _values(x: Any) -> Floats:
    values = numbers(x)
    if values.size != len(values):
        raise InputError(f"A spline takes one variable, not {values.shape[1]}.")
    return values.ravel()


def _placement(df: Any, knots: Any, intercept: Any, boundary: Any) -> dict[str, Any]:
    df = None if df is None else whole_number(plain(df), "df")
    knots, boundary = (None if given is None else numbers(given).ravel() for given in (knots, boundary))
    check_columns(df or 0 if knots is None else len(knots), "The spline")
    return {"df": df, "knots": knots, "intercept": bool(plain(intercept)), "boundary": boundary}


@formula_function("bs")
def _bs(
    x: Any,
    df: Any = None,
    knots: Any = None,
    degree: Any = 3,
    intercept: Any = False,
    Boundary_knots: Any = None,
    warn_outside: Any = True,
) -> Learned:
    degree = whole_number(plain(degree), "degree", 1, MOST_DEGREE)
    basis = BSplineBasis.learn(_values(x), degree=degree, **_placement(df, knots, intercept, Boundary_knots))
    columns = SplineColumns(basis, bool(plain(warn_outside)))
    return Learned(columns(x), columns, (x,))


@formula_function("ns")
def _ns(
    x: Any, df: Any = None, knots: Any = None, intercept: Any = False, Boundary_knots: Any = None
) -> Learned:
    columns = SplineColumns(
        NaturalSplineBasis.learn(_values(x), **_placement(df, knots, intercept, Boundary_knots))
    )
    return Learned(columns(x), columns, (x,))


class SplineBasis(Result, pd.DataFrame):
    """A `DataFrame` of basis columns that knows its knots. Its slices are plain frames."""

    _metadata = ["spline"]  # noqa: RUF012  (pandas pickles the attributes that are listed here.)
    spline: SplineColumns

    @property
    def knots(self) -> Floats:
        return self.spline.basis.knots.copy()

    @property
    def Boundary_knots(self) -> list[float]:
        return list(self.spline.basis.boundary)

    @property
    def degree(self) -> int:
        return self.spline.basis.degree

    @property
    def intercept(self) -> bool:
        return self.spline.basis.intercept


def _table(columns: Any, spline: Any, x: Any) -> SplineBasis:
    table = SplineBasis(basis_table(columns, x))
    table.spline = spline
    return table


@generics.predict.register(SplineBasis)
def _predict(basis: SplineBasis, newx: Any = None) -> SplineBasis:
    return basis if newx is None else _table(basis.spline(as_value(newx, "newx")), basis.spline, newx)


@r_function
def bs(
    x: Any,
    df: int | None = None,
    knots: Any = None,
    degree: int = 3,
    intercept: bool = False,
    Boundary_knots: Any = None,
    warn_outside: bool = True,
) -> SplineBasis:
    """The B-spline basis of piecewise polynomials. `predict` evaluates it at other points.

    R: `splines::bs`. R's attributes are fields.

    >>> r.bs([1, 2, 3, 4, 9], df=4).knots
    array([3.])
    """
    knots, boundary = as_value(knots, "knots"), as_value(Boundary_knots, "Boundary_knots")
    return _table(*_bs(as_value(x), df, knots, degree, intercept, boundary, warn_outside)[:2], x)


@r_function
def ns(
    x: Any, df: int | None = None, knots: Any = None, intercept: bool = False, Boundary_knots: Any = None
) -> SplineBasis:
    """The basis of cubic splines that are straight beyond the boundary. `predict` evaluates it elsewhere.

    R: `splines::ns`. R's attributes are fields.

    >>> r.predict(r.ns([1, 2, 3], df=2), [2]).to_numpy().round(4)
    array([[ 0.5663, -0.2108]])
    """
    knots, boundary = as_value(knots, "knots"), as_value(Boundary_knots, "Boundary_knots")
    return _table(*_ns(as_value(x), df, knots, intercept, boundary)[:2], x)
