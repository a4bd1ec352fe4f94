"""Formula functions that learn numbers from all rows, as inquiries. Each gives the recipe of its call."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity.arrays import Floats
from rparity.base.quantiles import median
from rparity.base.vectors import as_floats, without_missing
from rparity.errors import InputError
from rparity.formula.bases import NOT_FINITE, Polynomial, separate
from rparity.formula.recipes import Apply, Fixed, Recipe
from rparity.formula.values import FUNCTIONS, numbers, plain
from rparity.generics import frozen
from rparity.models.partitioned.order import Values, quantiles
from rparity.models.partitioned.passes import Inquiry
from rparity.models.partitioned.samples import value_on
from rparity.numerics.polynomials import gauss_rule, learn_from_rules


class Operand(NamedTuple):
    """An argument: its value on the sample, and its recipe."""

    value: Any
    recipe: Recipe


def _ordinary(name: str, *values: Any, **settings: Any) -> Any:
    return FUNCTIONS[name].function(*values, **settings)


def _constant(*values: float) -> Fixed:
    return Fixed(np.array(values))


def _rules(
    recipes: Sequence[Recipe], origins: Sequence[float], degree: int, table: pd.DataFrame
) -> tuple[list[Floats], ...]:
    variables = separate([value_on(recipe, table) for recipe in recipes])
    if not all(np.isfinite(variable).all() for variable in variables):
        raise InputError(NOT_FINITE)
    return tuple([gauss_rule(x, degree, origin)] for x, origin in zip(variables, origins, strict=True))


def _poly(
    inputs: Sequence[Operand], degree: Any = 1, *, coefs: Any = None, raw: Any = False, simple: Any = False
) -> Inquiry[Recipe]:
    values, recipes = zip(*inputs, strict=True)
    given = _ordinary("poly", *values, degree=degree, coefs=coefs, raw=raw if coefs else True).replay
    if coefs is not None or plain(raw):
        return Apply(given, recipes)
    degree, origins = given.degree, [median(x) for x in separate(values)]
    rules = yield functools.partial(_rules, recipes, origins, degree)
    bases = [learn_from_rules(own, degree, origin) for own, origin in zip(rules, origins, strict=True)]
    return Apply(Polynomial(degree, bases), recipes)


@frozen
class _Moments:
    """For each column: its counts of values and of gaps, its sum, and its squares about its mean."""

    count: Floats
    gaps: Floats
    total: Floats
    squares: Floats

    @classmethod
    def of(cls, recipe: Recipe, pooled: bool, table: pd.DataFrame) -> "_Moments":
        matrix = numbers(value_on(recipe, table))
        rows = []
        for column in [matrix.ravel()] if pooled else separate([matrix]):
            x = without_missing(column)
            rows.append((len(x), len(column) - len(x), x.sum(), len(x) and x.var() * len(x)))
        return cls(*np.array(rows, dtype=np.float64).T)

    @property
    @np.errstate(all="ignore")
    def mean(self) -> Floats:
        return self.total / self.count

    @np.errstate(all="ignore")
    def __add__(self, other: "_Moments") -> "_Moments":
        count, pairs = self.count + other.count, self.count * other.count
        between = np.where(pairs > 0, np.square(self.mean - other.mean) * pairs / count, 0.0)
        squares = self.squares + other.squares + between
        return _Moments(count, self.gaps + other.gaps, self.total + other.total, squares)


def _scale(inputs: Sequence[Operand], center: Any = True, scale: Any = True) -> Inquiry[Recipe]:
    [(value, recipe)] = inputs
    _ordinary("scale", value, center, scale)
    if plain(center) is True or plain(scale) is True:
        found: _Moments = yield functools.partial(_Moments.of, recipe, False)
        center = found.mean if plain(center) is True else center
        if plain(scale) is True:
            shift = found.mean - (0.0 if plain(center) is False else numbers(center))
            scale = np.sqrt((found.squares + found.count * shift**2) / np.maximum(found.count - 1, 1))
    return Apply(_ordinary("scale", value, center, scale).replay, (recipe,))


def _from_moments(
    formula: Callable[[_Moments], Floats], inputs: Sequence[Operand], *, na_rm: Any = False
) -> Inquiry[Recipe]:
    found: _Moments = yield functools.partial(_Moments.of, inputs[0].recipe, True)
    return _constant(math.nan if found.gaps[0] and not plain(na_rm) else formula(found)[0])


def _variance(found: _Moments) -> Floats:
    return found.squares / (found.count - 1)


def _length(inputs: Sequence[Operand]) -> Inquiry[Recipe]:
    return _constant((yield len))


def _present(recipe: Recipe, refuser: str | None, table: pd.DataFrame) -> Floats:
    values = numbers(value_on(recipe, table))
    if len(present := without_missing(values)) < values.size and refuser:
        raise InputError(f"The argument of {refuser}() has missing values. Write na.rm = TRUE in it.")
    return present


def _values_of(inputs: Sequence[Operand], function: str, na_rm: Any) -> Values:
    return functools.partial(_present, inputs[0].recipe, None if plain(na_rm) else function)


def _median(inputs: Sequence[Operand], *, na_rm: Any = False) -> Inquiry[Recipe]:
    return Fixed((yield from quantiles(_values_of(inputs, "median", na_rm), [0.5])))


def _quantile(
    inputs: Sequence[Operand],
    probs: Any = (0.0, 0.25, 0.5, 0.75, 1.0),
    na_rm: Any = False,
    names: Any = True,
    type: Any = 7,
) -> Inquiry[Recipe]:
    _ordinary("quantile", inputs[0].value, probs, True, type=type)
    wanted = as_floats(probs).clip(0, 1).tolist()
    return Fixed((yield from quantiles(_values_of(inputs, "quantile", na_rm), wanted, int(plain(type)))))


def _iqr(inputs: Sequence[Operand], na_rm: Any = False, type: Any = 7) -> Inquiry[Recipe]:
    lower, upper = (yield from _quantile(inputs, (0.25, 0.75), na_rm, type=type)).value  # type: ignore[union-attr]
    return _constant(upper - lower)


def _within(recipe: Recipe, boundary: Floats | None, table: pd.DataFrame) -> Floats:
    x = _present(recipe, None, table)
    return x if boundary is None else x[(x >= boundary.min()) & (x <= boundary.max())]


def _spline(name: str, x: Operand, boundary: Any, **settings: Any) -> Inquiry[Recipe]:
    probs = []
    if settings["knots"] is None:
        # On the unit interval, the knots are their own probabilities.
        probs = _ordinary(name, np.array([0.0, 1.0]), **settings).replay.basis.knots.tolist()
    stand_in = boundary
    if probs or boundary is None:
        inside = functools.partial(_within, x.recipe, None if boundary is None else numbers(boundary))
        # With each knot three times and each end twice, these few values have the same knots as all do.
        stand_in = (yield from quantiles(inside, [0.0, *probs, 1.0])).repeat(3)[1:-1]
    return Apply(_ordinary(name, stand_in, Boundary_knots=boundary, **settings).replay, (x.recipe,))


def _bs(
    inputs: Sequence[Operand],
    df: Any = None,
    knots: Any = None,
    degree: Any = 3,
    intercept: Any = False,
    Boundary_knots: Any = None,
    warn_outside: Any = True,
) -> Inquiry[Recipe]:
    settings = {"df": df, "knots": knots, "degree": degree, "intercept": intercept}
    return _spline("bs", inputs[0], Boundary_knots, warn_outside=warn_outside, **settings)


def _ns(
    inputs: Sequence[Operand],
    df: Any = None,
    knots: Any = None,
    intercept: Any = False,
    Boundary_knots: Any = None,
) -> Inquiry[Recipe]:
    return _spline("ns", inputs[0], Boundary_knots, df=df, knots=knots, intercept=intercept)


LEARNERS: dict[str, Callable[..., Inquiry[Recipe]]] = {
    "poly": _poly,
    "polym": _poly,
    "scale": _scale,
    "bs": _bs,
    "ns": _ns,
    "mean": functools.partial(_from_moments, lambda found: found.mean),
    "sum": functools.partial(_from_moments, lambda found: found.total),
    "var": functools.partial(_from_moments, _variance),
    "sd": functools.partial(_from_moments, lambda found: np.sqrt(_variance(found))),
    **dict.fromkeys(("length", "nrow", "NROW"), _length),
    "median": _median,
    "quantile": _quantile,
    "IQR": _iqr,
}
"""By name. Each takes the arguments that vary by row, together, and then the values of the others."""
