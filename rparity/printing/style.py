"""The arguments of `rprint` that reach down to single cells."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class CellStyle(NamedTuple):
    """Whether text has quotes, and what stands for a missing value and for a table's zero."""

    quote: bool = True
    na_print: str | None = None
    zero_print: str | None = None


_PLAIN = CellStyle()
_current: ContextVar[CellStyle] = ContextVar("cell_style")


def cell_style() -> CellStyle:
    return _current.get(_PLAIN)


@contextmanager
def styled(style: CellStyle) -> Iterator[None]:
    token = _current.set(style)
    try:
        yield
    finally:
        _current.reset(token)
