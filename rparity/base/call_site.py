"""The line from which the user called us: its source and its variables.

R shows arguments as they were typed. Python keeps the source position of each call, so we read the same.
"""

import ast
import inspect
import itertools
import linecache
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from types import CodeType, FrameType
from typing import Any

from rparity.errors import calling_frame

# By the code's identity, since its hash is slow. Each entry keeps its code alive, and so its key unique.
_SITES: dict[tuple[int, int], tuple[CodeType, ast.Call | None]] = {}
_MOST_SITES = 1024
_lent: ContextVar[Mapping[str, Any] | None] = ContextVar("lent", default=None)


@contextmanager
def lending(variables: Mapping[str, Any]) -> Iterator[None]:
    """Let formulas see these variables too, in a function of the user's that we call on their behalf."""
    token = _lent.set(variables)
    try:
        yield
    finally:
        _lent.reset(token)


class CallerVariables(Mapping[str, Any]):
    """The variables that the user's line can see. It holds their frame, so keep it no longer than a call."""

    out_of_reach: frozenset[str] = frozenset()
    """The variables of enclosing functions whose frames are gone. They still hide globals of their names."""

    def __init__(self) -> None:
        self.frame = calling_frame()[0]
        self._searched: list[Mapping[str, Any]] | None = None

    def _scopes(self) -> Iterator[Mapping[str, Any]]:
        frame = self.frame
        yield frame.f_locals
        if lent := _lent.get():
            yield lent
        # A nested function or a comprehension is given only the outer variables that its code names,
        # and a name inside a formula's string is not among those.
        code, outer = frame.f_code, frame.f_back
        while outer and code.co_flags & inspect.CO_NESTED:
            if any(constant is code for constant in outer.f_code.co_consts):
                yield outer.f_locals
                code = outer.f_code
            outer = outer.f_back
        if code.co_flags & inspect.CO_NESTED and (lost := _enclosing_names(code, frame.f_globals)):
            self.out_of_reach = lost
            yield {name: value for name, value in list(frame.f_globals.items()) if name not in lost}
        else:
            yield frame.f_globals

    def get(self, name: str, default: Any = None) -> Any:
        if self._searched is None:
            self._searched = list(self._scopes())
        for scope in self._searched:
            if name in scope:
                return scope[name]
        return default

    def __getitem__(self, name: str) -> Any:
        if (value := self.get(name, self)) is self:
            raise KeyError(name)
        return value

    def __iter__(self) -> Iterator[str]:
        return iter({name: None for scope in self._scopes() for name in scope})

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _enclosing_names(code: CodeType, module: Mapping[str, Any]) -> frozenset[str]:
    """The variables of the functions around some code, if the outermost can be found by its name."""
    first, *members = code.co_qualname.partition(".<locals>")[0].split(".")
    holder = module.get(first)
    for member in members:
        holder = inspect.getattr_static(holder, member, None)
    outer = getattr(inspect.unwrap(holder), "__code__", None) if callable(holder) else None
    names: set[str] = set()
    while outer and code.co_qualname.startswith(outer.co_qualname + "."):
        names.update(outer.co_varnames, outer.co_cellvars)
        inner = (item for item in outer.co_consts if isinstance(item, CodeType))
        outer = next((item for item in inner if code.co_qualname.startswith(item.co_qualname + ".")), None)
    return frozenset(names)


def typed_call(function: str, frame: FrameType | None = None) -> ast.Call | None:
    """The user's call as typed, if its source is at hand and it is a call to `function`."""
    frame = frame or calling_frame()[0]
    site = id(frame.f_code), frame.f_lasti
    if (known := _SITES.get(site)) is None:
        if len(_SITES) > _MOST_SITES:
            _SITES.clear()
        known = _SITES[site] = frame.f_code, _call_at(frame.f_code, frame.f_lasti)
    call = known[1]
    callee = call and (getattr(call.func, "attr", None) or getattr(call.func, "id", None))
    return call if callee == function or (call and _is_alias(call.func, function, frame)) else None


def _is_alias(callee: ast.expr, function: str, frame: FrameType) -> bool:
    """Whether a name holds our `function`, as after `from rparity import lm as ols`."""
    if not isinstance(callee, ast.Name):
        return False
    held = frame.f_locals.get(callee.id, frame.f_globals.get(callee.id))
    return inspect.isfunction(held) and held.__name__ == function and held.__module__.startswith("rparity.")


def _source_lines(filename: str) -> list[str]:
    if filename == "<string>" and "-c" in sys.orig_argv[:-1]:  # `linecache` has it only from Python 3.13.
        return [line + "\n" for line in sys.orig_argv[sys.orig_argv.index("-c") + 1].split("\n")]
    return linecache.getlines(filename)


def _call_at(code: CodeType, instruction: int) -> ast.Call | None:
    first, last, start, end = next(itertools.islice(code.co_positions(), instruction // 2, None))
    if first is None or last is None or start is None:
        return None
    lines = [line.encode() for line in _source_lines(code.co_filename)[first - 1 : last]]
    if not lines:
        return None
    lines[-1] = lines[-1][:end]
    try:
        node = ast.parse(b"(" + b"".join(lines)[start:].lstrip(b".") + b")", mode="eval").body
    except (SyntaxError, ValueError):  # The file has been edited since it was loaded.
        return None
    return node if isinstance(node, ast.Call) else None


def typed_arguments(
    function: str,
    positions: Sequence[str],
    values: Mapping[str, object],
    variables: CallerVariables | None = None,
) -> dict[str, ast.expr | None]:
    """The source of each argument in `values`, given the names of the `positions` in the signature.

    Without source (`exec`, an old REPL, `**kwargs`) it is the name of a variable that holds the very
    object, or else `None`.
    """
    variables = CallerVariables() if variables is None else variables
    typed: dict[str | None, ast.expr] = {}
    if call := typed_call(function, variables.frame):
        for position, argument in zip(positions, call.args, strict=False):
            if isinstance(argument, ast.Starred):
                break
            typed[position] = argument
        for keyword in call.keywords:
            typed[keyword.arg] = keyword.value
    return {name: typed.get(name) or _variable_holding(value, variables) for name, value in values.items()}


def _variable_holding(value: object, variables: CallerVariables) -> ast.Name | None:
    if value is None or isinstance(value, int | float | str):  # Python shares these between variables.
        return None
    for scope in variables._scopes():
        for name, held in list(scope.items()):
            if held is value and not name.startswith(("_", ".")):
                return ast.Name(name)
    return None
