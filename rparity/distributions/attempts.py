"""The parts from which a rejection method is written, so that it makes many draws side by side.

A `Method` is given places in the stream. It makes the draw that would start at each of them, and says where
that draw would end. It uses nothing up: schedule.py picks the draws that really follow one another.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.distributions.piecewise import Real, everywhere, subset
from rparity.distributions.stream import Stream, to_normals
from rparity.errors import LimitError

# Even the least efficient method is done long before this, unless it is computing with `nan`.
_MOST_ATTEMPTS = 2000

# The values, and the place after each. Both arrays are the caller's to overwrite.
Draws: TypeAlias = tuple[Floats, Ints]
# Called as `method(tape, at, *parameters)`.
Method: TypeAlias = Callable[..., Draws]


class Tape:
    """The uniforms ahead, by place. It is as long as its readers need."""

    def __init__(self, stream: Stream, length: int) -> None:
        self._stream, self._uniforms = stream, stream.peek(length + 64)
        self._normals = np.empty(0)

    def uniform(self, at: Ints) -> Floats:
        try:
            return self._uniforms.take(at)
        except IndexError:
            self._uniforms = self._stream.peek(int(at.max()) + 64)
            return self._uniforms.take(at)

    def normal(self, at: Ints) -> Floats:
        """The normal made of the two uniforms from each place. Many draws share a place, so they are kept."""
        if (last := int(at.max())) >= len(self._normals):
            uniforms = self._stream.peek(last + 32)[len(self._normals) :]
            self._normals = np.concatenate([self._normals, to_normals(uniforms[:-1], uniforms[1:])])
        return self._normals.take(at)


def normal(tape: Tape, at: Ints, *_: Real) -> Draws:
    return tape.normal(at), at + 2


def constant(value: float) -> Method:
    return lambda tape, at, *_: (np.full(len(at), value), at.copy())


def carry_on(draws: Draws, where: Any, method: Method, tape: Tape, *parameters: Real) -> Draws:
    """Replace some of the draws with those that `method` makes from where they ended."""
    values, ends = draws
    (places,) = where.nonzero()
    if places.size:
        values[places], ends[places] = method(tape, ends[places], *subset(parameters, places))
    return draws


def either(condition: Any, yes: Method, no: Method, tape: Tape, at: Ints, *parameters: Real) -> Draws:
    """Draw by one method where the condition holds, and by another elsewhere."""
    if type(condition) is not np.ndarray or everywhere(condition):
        return (yes if everywhere(condition) else no)(tape, at, *parameters)
    draws = carry_on((np.empty(len(at)), at.copy()), condition, yes, tape, *parameters)
    return carry_on(draws, ~condition, no, tape, *parameters)


def until_accepted(attempt: Method) -> Method:
    """The method that repeats an attempt, which gives `nan` when it is rejected."""

    def method(tape: Tape, at: Ints, *parameters: Real) -> Draws:
        values, ends = attempt(tape, at, *parameters)
        (again,) = np.isnan(values).nonzero()
        for _ in range(_MOST_ATTEMPTS):
            if not again.size:
                return values, ends
            retried, ends[again] = attempt(tape, ends[again], *subset(parameters, again))
            values[again] = retried
            again = again[np.isnan(retried)]
        raise LimitError("Nothing can be drawn: the parameters are so extreme that the arithmetic overflows.")

    return method
