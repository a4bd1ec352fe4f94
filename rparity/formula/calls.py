"""The call that made a result, as R would show it."""

import ast
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from rparity.base.call_site import CallerVariables, typed_arguments, typed_call
from rparity.base.frames import is_table
from rparity.formula.deparse import deparse, deparse_lines
from rparity.formula.formula import as_formula
from rparity.formula.parse import parse
from rparity.formula.python_source import EXPRESSIONS, literal, r_name, translate
from rparity.formula.syntax import Argument, Call, Keyword, Name, Node
from rparity.generics import frozen

_CALLS: "dict[tuple[object, ...], ModelCall]" = {}
_MOST_CALLS = 1024


@frozen
class ModelCall:
    """A function's name and its arguments as R code, in the order of R's signature.

    `scope` tells apart the places that calls are made from, so that `update` knows whose `data` a name means.
    """

    function: str
    arguments: Mapping[str, Node]
    scope: tuple[str, str] | None = None

    @property
    def node(self) -> Call:
        arguments = (Argument(value, r_name(name)) for name, value in self.arguments.items())
        return Call(Name(r_name(self.function)), tuple(arguments))

    def lines(self, cutoff: int = 60) -> list[str]:
        return deparse_lines(self.node, cutoff)

    def __repr__(self) -> str:
        return "\n".join(self.lines())


def scope_of(caller: CallerVariables) -> tuple[str, str]:
    """What names the function or the module that calls us."""
    frame = caller.frame
    return frame.f_globals.get("__name__", ""), frame.f_code.co_qualname


def record_call(
    function: str, positions: Sequence[str], values: Mapping[str, Any], caller: CallerVariables | None = None
) -> ModelCall:
    """The user's call of `function`, whose signature starts with the names in `positions`.

    `values` holds the arguments in R's order; those that are `None` were not given.
    """
    caller = CallerVariables() if caller is None else caller
    given = {name: value for name, value in values.items() if value is not None}
    # At one place in the source, the call depends on nothing but the text of its strings.
    typed = typed_call(function, caller.frame)
    key = typed, function, *given, *[value if type(value) is str else None for value in given.values()]
    if typed and (known := _CALLS.get(key)):
        return known
    sources = typed_arguments(function, positions, given, caller)
    arguments = {name: argument_node(name, value, sources[name]) for name, value in given.items()}
    call = ModelCall(function, arguments, scope_of(caller))
    is_all_typed = all(hasattr(source, "lineno") for source in sources.values())
    if typed and is_all_typed and type(given.get("formula", "")) is str:
        if len(_CALLS) > _MOST_CALLS:
            _CALLS.clear()
        _CALLS[key] = call
    return call


def argument_node(name: str, value: Any, source: ast.expr | None) -> Node:
    """One argument as R code: from its source if there is any, and else from its value."""
    if name == "formula":
        return as_formula(value).node
    if name in EXPRESSIONS and isinstance(value, str):
        return parse(value)
    if source is not None:
        return translate(source)
    # `d.x > 5` and `1 / d.x` are named x too, which would misstate a subset or weights.
    if isinstance(value, pd.Series) and isinstance(value.name, str) and name not in EXPRESSIONS:
        return Name(value.name)
    return literal(value) or Keyword("<data frame>" if is_table(value) else f"<{name}>")


def argument_labels(function: str, positions: Sequence[str], values: Mapping[str, Any]) -> dict[str, str]:
    """Each argument as R would label it, as in a test's `data:` line or on an axis."""
    sources = typed_arguments(function, positions, values)
    nodes = {name: argument_node(name, value, sources[name]) for name, value in values.items()}
    return {name: name if node == Keyword(f"<{name}>") else deparse(node) for name, node in nodes.items()}
