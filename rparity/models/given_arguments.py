"""Which arguments a call gave, for the `Call:` lines of functions whose defaults are not `None`."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any

from rparity.base.call_site import typed_call


@functools.cache
def defaults_of(function: Callable[..., Any]) -> dict[str, Any]:
    """In the order of the signature. Never write to the result."""
    return {name: each.default for name, each in inspect.signature(function).parameters.items()}


def given_arguments(function: Callable[..., Any], values: Mapping[str, Any]) -> tuple[dict[str, Any], int]:
    """The `values` that were typed, in that order, or are not the defaults; and how many had no name."""
    defaults, call = defaults_of(function), typed_call(function.__name__)
    unnamed = list(defaults)[: len(call.args) if call else 1]
    typed = unnamed + [keyword.arg for keyword in (call.keywords if call else ()) if keyword.arg]
    changed = [
        name
        for name, value in values.items()
        if type(value) is not type(defaults.get(name)) or (value is not None and value != defaults[name])
    ]
    return {name: values[name] for name in (*typed, *changed)}, len(unnamed)
