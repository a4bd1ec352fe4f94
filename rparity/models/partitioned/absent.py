"""What stands in a fit for values by row that are not in memory."""

import sys
from types import FrameType
from typing import Any, NoReturn

from rparity.errors import ArgumentError

# NumPy, pandas, `copy` and notebooks ask for these to learn what an object is.
_PROBES = ("_", "shape", "ndim")
# Our own modules, and those whose decorators we use.
_ON_THE_WAY = ("rparity.", "functools", "contextlib", "numpy")


def _operation() -> str:
    """The function or field that the user asked for: the outermost one of ours that is running."""
    name, frame = "This", sys._getframe(1)
    current: FrameType | None = frame
    while current and (module := current.f_globals.get("__name__", "")).startswith(_ON_THE_WAY):
        own = current.f_code.co_name
        if module == "rparity.generics" and own == "call":
            name = f"{current.f_locals['name']}()"
        elif module == "rparity.arguments":
            name = f"{current.f_locals['function'].__name__}()"
        elif module.startswith("rparity.cli"):
            break
        elif module.startswith("rparity.") and own[0].isalpha() and own != "refuse":
            name = f"`{own}`"
        current = current.f_back
    return name


def refuse(*_: object, **__: object) -> NoReturn:
    """Stop an operation that would need all rows at once."""
    raise ArgumentError(
        f"{_operation()} needs the fit's rows in memory, but it was fitted to a Dask frame. Fit to "
        "`data.compute()` if that is small enough, or else to a sample: `data.sample(frac=0.01).compute()`."
    )


class Absent:
    """Values of which only the number is known. Any other use of them is refused."""

    def __init__(self, count: int) -> None:
        self._count = count

    def __len__(self) -> int:
        return self._count

    def __getattr__(self, name: str) -> Any:
        if name.startswith(_PROBES):
            raise AttributeError(name)
        refuse()

    __array__ = __array_ufunc__ = __array_function__ = __getitem__ = __iter__ = __invert__ = __neg__ = refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = refuse
    __lt__ = __le__ = __gt__ = __ge__ = __eq__ = __ne__ = __pow__ = __matmul__ = refuse
    __hash__ = object.__hash__
