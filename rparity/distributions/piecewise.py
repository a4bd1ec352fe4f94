"""Formulas that differ from case to case, over arguments that are numbers or vectors of one length."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np

# A `float64` or a vector of them. A number stays a number, so what depends only on it is worked out once.
Real: TypeAlias = Any


def subset(arguments: Iterable[Any], places: Any) -> list[Any]:
    return [value[places] if type(value) is np.ndarray else value for value in arguments]


def patch(values: Real, applies: Any, formula: Callable[..., Real], *arguments: Any) -> Real:
    """`values`, overwritten with `formula(*arguments)` where that applies. It is computed only there."""
    if type(applies) is not np.ndarray:
        return formula(*arguments) if applies else values
    (places,) = applies.nonzero()
    if places.size:
        values[places] = formula(*subset(arguments, places))
    return values


def select(condition: Any, yes: Callable[..., Real], no: Callable[..., Real], *arguments: Any) -> Real:
    """`yes(*arguments)` where the condition holds and `no(*arguments)` elsewhere, computed only there."""
    if type(condition) is not np.ndarray:
        return yes(*arguments) if condition else no(*arguments)
    if everywhere(condition):
        return yes(*arguments)
    return patch(patch(np.empty(len(condition)), condition, yes, *arguments), ~condition, no, *arguments)


def choose(condition: Any, yes: Real, no: Real) -> Real:
    """`np.where`, but numbers stay numbers."""
    if type(condition) is np.ndarray:
        return np.where(condition, yes, no)
    chosen = yes if condition else no
    return chosen if type(chosen) is np.ndarray else np.float64(chosen)


def everywhere(condition: Any) -> bool:
    return bool(np.count_nonzero(condition) == condition.size if type(condition) is np.ndarray else condition)


def polynomial(x: Real, *coefficients: Real) -> Real:
    """The polynomial with these coefficients, from the constant up."""
    total = coefficients[-1] * x
    for coefficient in coefficients[-2:0:-1]:
        total += coefficient
        total *= x
    return total + coefficients[0]
