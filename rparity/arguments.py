"""Checks on the arguments of public functions."""

import functools
import inspect
import keyword
import math
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any, ParamSpec, TypeVar

import numpy as np

from rparity.errors import ArgumentError, InputError, did_you_mean

P = ParamSpec("P")
T = TypeVar("T")


def r_function(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a public function: arguments that it does not take raise an error that says so."""

    @functools.wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return function(*args, **kwargs)
        except TypeError as error:
            if never_entered(error):
                raise bad_call(function.__name__, function, kwargs, error) from None
            raise

    return checked


def never_entered(error: TypeError) -> bool:
    """Whether the arguments of a call were refused, as opposed to an error inside the function."""
    return error.__traceback__ is not None and error.__traceback__.tb_next is None


def bad_call(
    name: str, function: Callable[..., Any], keywords: Mapping[str, object], error: TypeError
) -> ArgumentError:
    """Our error for arguments that do not fit a function's signature."""
    parameters = inspect.signature(function).parameters.values()
    known = [p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    unknown = [given for given in keywords if given not in known]
    if not unknown or any(p.kind is p.VAR_KEYWORD for p in parameters):
        return ArgumentError(f"{name}(){str(error).partition('()')[2]}.")
    takes = f" It takes {', '.join(known)}." if known else ""
    return ArgumentError(
        f"The argument `{unknown[0]}` is not supported by {name}().{did_you_mean(unknown[0], known)}{takes}"
    )


def python_name(r_name: str) -> str:
    """Our spelling of an R name.

    >>> python_name("na.action"), python_name("lambda")
    ('na_action', 'lambda_')
    """
    return r_name.replace(".", "_") + "_" * keyword.iskeyword(r_name)


def match_arg(value: object, choices: Sequence[str], argument: str) -> str:
    """The choice that `value` spells or, as in R, abbreviates.

    >>> match_arg("conf", ["none", "confidence", "prediction"], "interval")
    'confidence'
    """
    if isinstance(value, str) and value:
        matches = [value] if value in choices else [choice for choice in choices if choice.startswith(value)]
        if len(matches) == 1:
            return matches[0]
    listed = ", ".join(f'"{choice}"' for choice in choices)
    raise InputError(f"`{argument}` must be one of {listed}, not {value!r}.")


def one_number(value: object, argument: str, low: float = -math.inf, high: float = math.inf) -> float:
    """A single number from `low` to `high`; a vector of length one counts, as in R."""
    if type(value) is not float and type(value) is not int:
        items = np.ravel(np.asarray(value, dtype=object))
        if items.size != 1 or not isinstance(items[0], Real | np.bool_):
            found = f"{items.size} values" if items.size != 1 else repr(items[0])
            raise ArgumentError(f"`{argument}` must be a single number, not {found}.")
        value = float(items[0])
    if not low <= value <= high:
        span = f"at least {low:g}" if high == math.inf else f"between {low:g} and {high:g}"
        raise InputError(f"`{argument}` must be {span if low > -math.inf else 'a number'}, not {value:g}.")
    return float(value)


def whole_number(value: object, argument: str, low: float = 0, high: float = math.inf) -> int:
    """A single whole number from `low` to `high`."""
    number = one_number(value, argument, low, high)
    if not number.is_integer():
        raise InputError(f"`{argument}` must be a whole number, not {number:g}.")
    return int(number)
