"""`poly` and `scale`: bases that a fit learns from its data and applies to new rows."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity import generics
from rparity.arguments import r_function, whole_number
from rparity.arrays import Floats
from rparity.base.frames import unnamed_axis
from rparity.base.labelled import named_matrix
from rparity.base.moments import centre_and_scale
from rparity.base.pairing import check_paired
from rparity.errors import ArgumentError, InputError
from rparity.formula.limits import check_columns, check_matrix_size
from rparity.formula.values import Columns, Learned, as_value, formula_function, numbers, plain, shaped_like
from rparity.generics import frozen
from rparity.numerics.polynomials import OrthogonalBasis, learn_orthogonal

NOT_FINITE = "poly() cannot take missing or infinite values. Drop those rows first, or use raw = TRUE."
_SURELY_NARROW = 10


@frozen
class Polynomial:
    """All products of powers up to a total degree. Each variable has a basis, or `None` for raw powers."""

    degree: int
    bases: Sequence[OrthogonalBasis | None]

    def __call__(self, *inputs: Any) -> Columns:
        variables = separate(inputs)
        if len(variables) != len(self.bases):
            raise InputError(f"The polynomial is in {len(self.bases)} variables, not in {len(variables)}.")
        return self.combine([self._powers(basis, x) for basis, x in zip(self.bases, variables, strict=True)])

    def _powers(self, basis: OrthogonalBasis | None, x: Floats) -> Floats:
        if basis is None:
            return np.asarray(np.power(x, np.arange(1.0, self.degree + 1)[:, None])).T
        if not basis.is_stable and (unreliable := basis.unreliable(x)).any():
            raise InputError(
                f"At {x[unreliable][0]:g}, a polynomial of degree {self.degree} on the fitted points cannot "
                "be evaluated accurately. Lower the degree; fitted() has the values at the fitted points."
            )
        return basis.evaluate(x)

    def combine(self, powers: Sequence[Floats]) -> Columns:
        """The products, given each variable's own columns."""
        exponents, names = _exponents(len(powers), self.degree)
        if len(powers) == 1:
            return Columns(powers[0], names)
        products = np.ones((len(exponents), len(powers[0])))
        for product, degrees in zip(products, exponents, strict=True):
            for columns, degree in zip(powers, degrees, strict=True):
                if degree:
                    product *= columns[:, degree - 1]
        return Columns(products.T, names)


@functools.lru_cache(maxsize=64)
def _exponents(count: int, degree: int) -> tuple[list[tuple[int, ...]], tuple[str, ...]]:
    """The degrees in each product, the first variable's varying fastest, and the products' names."""
    rows: list[tuple[int, ...]] = [()]
    for _ in range(count):
        rows = [(power, *row) for row in rows for power in range(degree - sum(row) + 1)]
    return rows[1:], tuple(".".join(map(str, row)) for row in rows[1:])


def separate(inputs: Sequence[Any]) -> list[Floats]:
    """The columns of these vectors and matrices."""
    variables: list[Floats] = []
    for array in map(numbers, inputs):
        if variables and len(array) != len(variables[0]):
            raise InputError(f"The lengths differ: {len(variables[0])} values against {len(array)}.")
        variables += list(array.T) if array.ndim == 2 else [array]
    return variables


def _poly(
    x: Any, *more: Any, degree: Any = 1, coefs: Any = None, raw: Any = False, simple: Any = False
) -> Learned:
    if len(more) == 1 and len(more[0]) == 1 and (len(x) > 1 or degree == 1):
        degree, more = more[0], ()
    inputs, degree = (x, *more), whole_number(plain(degree), "degree", 1)
    variables = separate(inputs)
    if degree * len(variables) > _SURELY_NARROW:
        width = math.comb(degree + len(variables), len(variables)) - 1
        check_columns(width, "The polynomial")
        check_matrix_size(len(x), width, "The polynomial")
    if coefs is not None or plain(raw):
        polynomial = Polynomial(degree, [None] * len(variables) if plain(raw) else _from_coefs(coefs, degree))
        return Learned(polynomial(*inputs), polynomial, inputs)
    try:
        bases, powers = zip(*[learn_orthogonal(variable, degree) for variable in variables], strict=True)
    except InputError:
        if all(np.isfinite(variable).all() for variable in variables):
            raise
        raise InputError(NOT_FINITE) from None
    polynomial = Polynomial(degree, bases)
    return Learned(polynomial.combine(powers), polynomial, inputs)


formula_function("poly", "polym")(_poly)


def _to_coefs(basis: OrthogonalBasis) -> dict[str, list[float]]:
    squares = np.cumprod(np.square([1.0, *basis.norms]))
    return {"alpha": [basis.centre + shift for shift in basis.shifts], "norm2": squares.tolist()}


def _from_coefs(coefs: Any, degree: int) -> list[OrthogonalBasis | None]:
    bases: list[OrthogonalBasis | None] = []
    for one in coefs if isinstance(coefs, list) else [coefs]:
        if not isinstance(one, dict) or len(one.get("alpha", ())) < degree or len(one["norm2"]) < degree + 2:
            raise ArgumentError('`coefs` must be the `attrs["coefs"]` of a poly() of at least this degree.')
        squares = np.asarray(one["norm2"])[: degree + 2]
        bases.append(
            OrthogonalBasis(0.0, tuple(one["alpha"][:degree]), tuple(np.sqrt(squares[1:] / squares[:-1])))
        )
    return bases


@r_function
def poly(
    x: Any, *more: Any, degree: int = 1, coefs: Any = None, raw: bool = False, simple: bool = False
) -> pd.DataFrame:
    """Orthogonal polynomials of one or several variables or, if `raw`, their plain powers.

    R: `stats::poly`. For other points, use `predict` on the result, or pass its `attrs["coefs"]`.

    >>> r.rprint(r.poly([1, 2, 3, 4], 2))
                  1    2
    [1,] -0.6708204  0.5
    [2,] -0.2236068 -0.5
    [3,]  0.2236068 -0.5
    [4,]  0.6708204  0.5
    """
    check_paired(x=x, **{f"...{place}": other for place, other in enumerate(more, 1) if np.ndim(other)})
    with np.errstate(all="ignore"):
        columns, polynomial, _ = _poly(*map(as_value, (x, *more)), degree=degree, coefs=coefs, raw=raw)
    assert isinstance(columns, Columns)
    assert isinstance(polynomial, Polynomial)
    table = basis_table(columns, x)
    if not simple:
        with np.errstate(over="ignore", under="ignore"):
            learned = [_to_coefs(basis) for basis in polynomial.bases if basis]
        table.attrs.update(
            degree=polynomial.degree, coefs=learned[0] if len(learned) == 1 else learned or None
        )
    return table


def basis_table(columns: Columns, x: Any) -> pd.DataFrame:
    """A basis as users get it. Its rows print as R's do, `[1,]`, but keep the labels of `x`."""
    is_labelled = isinstance(x, pd.Series | pd.DataFrame) and x.index.nlevels == 1
    rows = x.index.rename("") if is_labelled else unnamed_axis(len(columns))
    return named_matrix(columns.values, rows, columns.names or ())


@generics.predict.register(pd.DataFrame)
def _predict(basis: pd.DataFrame, newdata: Any = None) -> pd.DataFrame:
    if "coefs" not in basis.attrs:
        raise ArgumentError("predict() takes the fit first, and the data frame as `newdata`.")
    degree, coefs = basis.attrs["degree"], basis.attrs["coefs"]
    return basis if newdata is None else poly(newdata, degree=degree, coefs=coefs, raw=coefs is None)


def _standardised(x: Any, centres: Floats | None, scales: Floats | None) -> Any:
    matrix = numbers(x).reshape(len(x), -1) if len(x) else np.empty((0, 1))
    centred = matrix if centres is None else matrix - centres
    return shaped_like(centred if scales is None else centred / scales, x)


@formula_function("scale")
def _scale(x: Any, center: Any = True, scale: Any = True) -> Learned:
    centres, scales = centre_and_scale(numbers(x), plain(center), plain(scale))
    replay = functools.partial(_standardised, centres=centres, scales=scales)
    return Learned(replay(x), replay, (x,))
