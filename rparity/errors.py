"""The error and warning types."""

import contextlib
import difflib
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from types import FrameType

import numpy as np

# Our code, and that of the decorators which it uses.
_OURS = (os.path.dirname(__file__) + os.sep, contextlib.__file__, np.errstate.__call__.__code__.co_filename)
_held: ContextVar[list[str] | None] = ContextVar("held", default=None)


class RparityError(Exception):
    """The base of every error that rparity raises on purpose."""


class InputError(RparityError, ValueError):
    """A value that cannot be used."""


class FormulaError(InputError):
    """A formula or an R expression that cannot be read or evaluated."""


class LimitError(InputError):
    """Input past a stated limit of size or nesting."""


class ArgumentError(RparityError, TypeError):
    """An argument of the wrong type, a missing one, or one of R's that is not supported."""


class NotFoundError(RparityError, KeyError):
    """A name that matches no column, variable, term or level."""

    def __str__(self) -> str:
        # KeyError would show the message in quotes, with its line breaks escaped.
        return Exception.__str__(self)


class RparityWarning(UserWarning):
    """What R would report as a warning."""


def calling_frame() -> tuple[FrameType, int]:
    """The nearest frame outside the package, and how many frames above our caller it is."""
    frame, depth = sys._getframe(1), 0
    while frame.f_code.co_filename.startswith(_OURS) and (outer := frame.f_back):
        frame, depth = outer, depth + 1
    return frame, depth


def warn(message: str) -> None:
    """Warn at the user's own line, however deep in the package the cause lies."""
    if (held := _held.get()) is not None:
        held.append(message)
    else:
        warnings.warn(message, RparityWarning, stacklevel=calling_frame()[1] + 1)


@contextlib.contextmanager
def held_warnings() -> Iterator[list[str]]:
    """Collect the messages of `warn` in this thread, which `warnings.catch_warnings` cannot single out."""
    token = _held.set(messages := list[str]())
    try:
        yield messages
    finally:
        _held.reset(token)


def did_you_mean(name: str, candidates: Iterable[object]) -> str:
    """A sentence to append that suggests the nearest candidate, or nothing if none is near.

    >>> did_you_mean("Speeed", ["speed", "dist"])
    ' Did you mean `speed`?'
    """
    by_folded_name = {str(candidate).casefold(): candidate for candidate in candidates}
    nearest = difflib.get_close_matches(name.casefold(), by_folded_name, n=1)
    return f" Did you mean `{by_folded_name[nearest[0]]}`?" if nearest else ""
