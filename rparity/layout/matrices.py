"""Matrices, in blocks of columns that wrap at the `width` option."""

from collections.abc import Sequence

from rparity.layout.text import display_width, escape, escape_all, pad_all, widest
from rparity.options import current_options


def matrix_lines(
    row_labels: Sequence[str] | None,
    column_labels: Sequence[str] | None,
    columns: Sequence[Sequence[str]],
    right: bool = True,
    gap: int = 1,
    dimension_names: tuple[str, str] | None = None,
) -> list[str]:
    """Columns of cells, ready to show, with labels, which are escaped here.

    A side whose labels are `None` is numbered, as in `[1,]` and `[,1]`.

    >>> matrix_lines(["a", "b"], None, [["1", "2"], ["30", "4"]])
    ['  [,1] [,2]', 'a    1   30', 'b    2    4']
    """
    if column_labels is None:
        column_labels = [f"[,{number}]" for number in range(1, len(columns) + 1)]
    stub = _stub(row_labels, len(columns[0]) if columns else 0, dimension_names)
    stub_width, page_width = display_width(stub[-1]), current_options().width
    blocks: list[list[list[str]]] = [[stub]]
    used = stub_width
    for label, cells in zip(escape_all(column_labels), columns, strict=True):
        column = pad_all([label, *cells], right=right)
        width = display_width(column[0])
        if used + gap + width >= page_width and len(blocks[-1]) > 1:
            blocks.append([stub])
            used = stub_width
        blocks[-1].append(column)
        used += gap + width
    lines: list[str] = []
    for block in blocks:
        if dimension_names:
            lines.append(" " * stub_width + escape(dimension_names[1]))
        lines += map((" " * gap).join, zip(*block, strict=True))
    return lines


def numbered_rows(count: int, total: int | None = None) -> list[str]:
    """The labels `[1,]` to `[count,]`, aligned for a matrix of `total` rows."""
    width = len(str((count if total is None else total) + 1)) + 3
    return [f"[{number},]".rjust(width) for number in range(1, count + 1)]


def _stub(labels: Sequence[str] | None, count: int, dimension_names: tuple[str, str] | None) -> list[str]:
    """The column of row labels, under the name of their dimension."""
    if labels is None and not count:
        return [" " * len("[0,]")]
    labels = numbered_rows(count) if labels is None else escape_all(labels)
    if not dimension_names:
        return pad_all(["", *labels])
    title = escape(dimension_names[0])
    indent = " " * max(display_width(title) - widest(labels), 2)
    width = len(indent) + widest(labels)
    # R pads the title by its bytes, not by its display width.
    return [
        title + " " * (width - len(title.encode())),
        *pad_all([indent + label for label in labels], width),
    ]
