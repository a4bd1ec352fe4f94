"""Arrays of three or more dimensions, and the cut-off for long print-outs."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, cast

from rparity.arrays import Array
from rparity.layout.text import escape_controls

# R's default for the option `max.print`.
MAX_PRINT = 99_999


def omitted_line(**counts: int) -> str:
    """The line that ends a print-out that was cut off.

    >>> omitted_line(row=1, column=3)
    ' [ reached \\'max\\' / getOption("max.print") -- omitted 1 row and 3 columns ]'
    """
    listed = " and ".join(
        f"{count} {noun}{'s' * (count > 1 and not noun.endswith('s'))}"
        for noun, count in counts.items()
        if count
    )
    return f""" [ reached 'max' / getOption("max.print") -- omitted {listed} ]"""


def matrix_at(values: Array, place: tuple[int, ...]) -> Array:
    """The matrix at these positions in the third and later dimensions."""
    key: Any = (..., *place)
    return cast(Array, values[key])


def slice_lines(
    shape: Sequence[int],
    lines_of: Callable[[tuple[int, ...]], list[str]],
    levels: Sequence[Sequence[str]] | None = None,
    names: Sequence[str] = (),
) -> list[str]:
    """Each matrix of an array under its heading. `lines_of` takes the positions in the later dimensions."""
    lines: list[str] = []
    places = [place[::-1] for place in itertools.product(*map(range, shape[:1:-1]))]
    shown = max(MAX_PRINT // max(shape[0] * shape[1], 1), 1)
    for place in places[:shown]:
        labels = [
            (f"{names[axis]} = " if names else "") + (levels[axis][at] if levels else str(at + 1))
            for axis, at in enumerate(place, 2)
        ]
        lines += [escape_controls(", , " + ", ".join(labels)), "", *lines_of(place), ""]
    if len(places) > shown:
        lines.append(omitted_line(slice=len(places) - shown) + " ")
    return lines
