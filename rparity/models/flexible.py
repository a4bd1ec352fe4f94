"""What smoothers and classifiers share: their `Call:`, their methods, and the labels of their results."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from rparity import generics
from rparity.errors import ArgumentError
from rparity.formula.calls import ModelCall, record_call
from rparity.formula.formula import Formula
from rparity.formula.frame import ModelFrame
from rparity.generics import Result, as_method
from rparity.models.given_arguments import defaults_of, given_arguments


class FlexibleFit(Result):
    """A fit that is not linear in a design. `frame` is `None` if it was given arrays, not a formula."""

    frame: ModelFrame | None

    predict = as_method(generics.predict)
    plot = as_method(generics.plot)

    @property
    def formula(self) -> Formula | None:
        return None if self.frame is None else self.frame.terms.formula


def is_formula(value: object) -> bool:
    return isinstance(value, str | Formula)


def typed_in_order(
    function: Callable[..., Any], values: Mapping[str, Any], first: Sequence[str], last: Sequence[str] = ()
) -> ModelCall:
    """The call as R matches it: the arguments in `first`, then the others as typed, then those in `last`."""
    given = given_arguments(function, values)[0]
    names = [*first, *(name for name in given if name not in last), *last]
    ordered = {name: given[name] for name in names if name in given and name != "env"}
    return record_call(function.__name__, tuple(defaults_of(function)), ordered)


def refuse_unused(function: str, form: str, **arguments: Any) -> None:
    """Refuse arguments that belong to the function's other form."""
    for name, value in arguments.items():
        if value is not None:
            raise ArgumentError(f"{function}() does not use `{name}` when it is given {form}.")
