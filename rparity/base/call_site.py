"""The line from which the user called us: its source and its variables.

R shows arguments as they were typed. Python keeps the source position of each call, so we read the same.
"""

import ast
import inspect
import itertools
import linecache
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
    return call if callee == function else None


def _call_at(code: CodeType, instruction: int) -> ast.Call | None:
    first, last, start, end = next(itertools.islice(code.co_positions(), instruction // 2, None))
    if first is None or last is None or start is None:
        return None
    lines = [line.encode() for line in linecache.getlines(code.co_filename)[first - 1 : last]]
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
