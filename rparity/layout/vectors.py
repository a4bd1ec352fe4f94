"""Vectors in rows that wrap at the `width` option."""

from collections.abc import Sequence

from rparity.layout.text import escape_all, pad_all, widest
from rparity.options import current_options


def vector_lines(cells: Sequence[str], right: bool = True, gap: int = 1) -> list[str]:
    """Cells, ready to show, in rows that each start with the position of their first.

    >>> vector_lines(["1", "20"])
    ['[1]  1 20']
    """
    padded, label_width, space = pad_all(cells, right=right), len(str(len(cells))) + 2, " " * gap
    width = widest(padded[:1])
    per_line = max((current_options().width - label_width) // (width + gap), 1)
    return [
        f"[{start + 1}]".rjust(label_width) + space + space.join(padded[start : start + per_line])
        for start in range(0, len(cells), per_line)
    ]


def named_vector_lines(names: Sequence[str], cells: Sequence[str], gap: int = 1) -> list[str]:
    """Rows of names, which are escaped here, over rows of cells, which are ready to show.

    >>> named_vector_lines(["a", "b"], ["1", "20"])
    [' a  b ', ' 1 20 ']
    """
    names = escape_all(names)
    width, space = max(widest(names), widest(cells)), " " * gap
    per_line = max(current_options().width // (width + gap), 1)
    rows = pad_all(names, width, right=True), pad_all(cells, width, right=True)
    return [
        space.join(row[start : start + per_line]) + space
        for start in range(0, len(cells), per_line)
        for row in rows
    ]
