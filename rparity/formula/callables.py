"""Which function a formula's call means, and how its arguments reach it."""

import functools
import inspect
import os
import sysconfig
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

import numpy as np

from rparity.arguments import python_name
from rparity.errors import ArgumentError, FormulaError, did_you_mean
from rparity.formula import (  # noqa: F401  (For the table.)
    bases,
    factor_functions,
    position_functions,
    splines,
    text_functions,
)
from rparity.formula.contrasts import named_contrasts
from rparity.formula.functions import OnValues, on_numbers
from rparity.formula.own_functions import OwnFunction, pinned
from rparity.formula.scope import Scope
from rparity.formula.values import FUNCTIONS, FormulaFunction

_DISTRIBUTIONS = ("norm", "t", "chisq", "f", "binom", "pois", "exp", "gamma", "beta", "unif")
_LIBRARIES = (
    "<frozen",
    os.path.dirname(os.path.dirname(__file__)) + os.sep,
    *{sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib")},
)


def find_function(name: str, scope: Scope) -> FormulaFunction:
    """A function that the caller defined, else one of R's, else a NumPy ufunc."""
    held = scope.variables.get(name)
    if type(held) is FunctionType and _is_callers_own(held, scope):
        held = OwnFunction(pinned(held))
    if type(held) is OwnFunction:  # A fit that is made again brings its own.
        scope.used[name] = held
        return FormulaFunction(held)
    if name in FUNCTIONS:
        return FUNCTIONS[name]
    module, _, attribute = name.partition(".")
    if module == "contr":
        return FormulaFunction(OnValues(named_contrasts(name)))
    if name[:1] in "dpqr" and name[1:] in _DISTRIBUTIONS:
        from rparity.distributions import functions

        return FormulaFunction(OnValues(getattr(functions, name)))
    ufunc = vars(np).get(attribute) if module in ("np", "numpy") else held
    if isinstance(ufunc, np.ufunc) and ufunc.nout == 1 and not ufunc.signature:
        if ufunc is held:
            scope.used[name] = held
        return FormulaFunction(on_numbers(ufunc))
    raise FormulaError(
        f"`{name}` is not a formula function.{did_you_mean(name, FUNCTIONS)} A formula can call R's vector "
        "functions, NumPy's ufuncs and plain functions that you defined."
    )


def _is_callers_own(function: FunctionType, scope: Scope) -> bool:
    """Whether the user wrote it, so that an imported `run` or `rmtree` is out of a formula's reach."""
    caller = getattr(scope.variables, "frame", None)
    if caller and function.__globals__ is caller.f_globals:
        return True
    path = function.__code__.co_filename
    return not path.startswith(_LIBRARIES) and "-packages" + os.sep not in path


def invoke(function: Callable[..., Any], values: Sequence[Any], names: Sequence[str | None]) -> Any:
    """Call as R does: names match first, whole or by their start, and the other values fill what is left."""
    if not any(names):
        return function(*values)
    leading, trailing, takes_more_values, takes_more_names = _parameters(function)
    positional = [value for value, name in zip(values, names, strict=True) if not name]
    keywords: dict[str, Any] = {}
    for value, name in zip(values, names, strict=True):
        if name:
            spelt, known = python_name(name), leading + trailing
            matches = [spelt] if spelt in known else [full for full in known if full.startswith(spelt)]
            if len(matches) != 1 and not takes_more_names:
                raise ArgumentError(
                    f"The argument `{name}` is not supported here.{did_you_mean(spelt, known)}"
                )
            keywords[matches[0] if len(matches) == 1 else spelt] = value
    ordered = []
    for parameter in leading:
        if parameter not in keywords and not positional:
            break
        ordered.append(keywords.pop(parameter) if parameter in keywords else positional.pop(0))
    if positional and not takes_more_values:
        raise ArgumentError("There are too many arguments.")
    return function(*ordered, *positional, **keywords)


@functools.lru_cache(maxsize=256)
def _parameters(function: Callable[..., Any]) -> tuple[list[str], list[str], bool, bool]:
    parameters = inspect.signature(function).parameters.values()
    kinds = {parameter.kind for parameter in parameters}
    return (
        [parameter.name for parameter in parameters if parameter.kind is parameter.POSITIONAL_OR_KEYWORD],
        [parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY],
        inspect.Parameter.VAR_POSITIONAL in kinds,
        inspect.Parameter.VAR_KEYWORD in kinds,
    )
