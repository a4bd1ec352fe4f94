"""The caller's own functions, as a fit keeps them."""

import contextlib
import copy
import dis
from collections.abc import Iterator
from types import CellType, CodeType, FunctionType
from typing import Any

import numpy as np
import pandas as pd

from rparity.base.vectors import Factor, to_python
from rparity.formula.scope import snapshot
from rparity.formula.values import Columns, as_value, plain

_GLOBAL_READS = ("LOAD_GLOBAL", "LOAD_NAME")
_MODULE_NAMES = ("__builtins__", "__name__", "__package__")


class OwnFunction:
    """A function of R values that runs the caller's, on copies of its arguments."""

    def __init__(self, function: FunctionType) -> None:
        self.function = function

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        keywords = {name: _own_copy(item) for name, item in kwargs.items()}
        return as_value(self.function(*map(_own_copy, args), **keywords))

    def __deepcopy__(self, _: object) -> "OwnFunction":
        return self

    def __getstate__(self) -> bytes:
        import cloudpickle

        # `pickle` stores a function by its name, which a lambda, a local function or a pinned one lacks.
        return bytes(cloudpickle.dumps(self.function))

    def __setstate__(self, state: bytes) -> None:
        import cloudpickle

        self.function = cloudpickle.loads(state)


def _own_copy(value: Any) -> Any:
    if isinstance(value, np.ndarray | Factor) and len(value) != 1:
        return to_python(value).copy()
    return plain(value).copy() if isinstance(value, Columns | pd.DataFrame) else plain(value)


def pinned(function: FunctionType, done: dict[FunctionType, FunctionType] | None = None) -> FunctionType:
    """A twin whose outer variables stay as they are now, as do those of the neighbours that it calls."""
    done = {} if done is None else done
    if function in done:
        return done[function]
    module, outer_cells = function.__globals__, function.__closure__ or ()
    namespace = {name: module[name] for name in _MODULE_NAMES if name in module}
    cells = tuple(CellType() for _ in outer_cells)
    twin = done[function] = FunctionType(function.__code__, namespace, None, function.__defaults__, cells)
    twin.__kwdefaults__ = function.__kwdefaults__

    def kept(value: Any) -> Any:
        if type(value) is FunctionType and value.__globals__ is module:
            return pinned(value, done)
        if isinstance(value, pd.DataFrame | pd.Series):
            return snapshot(value)
        return copy.copy(value) if isinstance(value, np.ndarray | list | dict | set) else value

    namespace.update({name: kept(module[name]) for name in module.keys() & _global_names(function.__code__)})
    for cell, outer in zip(cells, outer_cells, strict=True):
        with contextlib.suppress(ValueError):  # The variable has no value yet.
            cell.cell_contents = kept(outer.cell_contents)
    return twin


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in _GLOBAL_READS)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)
