"""Contingency tables."""

import numpy as np

from rparity.arrays import Array
from rparity.base.factors import NA_LEVEL
from rparity.base.labelled_array import LabelledArray
from rparity.base.tables import Table
from rparity.generics import render
from rparity.layout.arrays import MAX_PRINT, matrix_at, omitted_line, slice_lines
from rparity.layout.matrices import matrix_lines
from rparity.layout.numbers import format_numbers
from rparity.layout.text import escape
from rparity.layout.vectors import named_vector_lines
from rparity.printing.cells import value_cells
from rparity.printing.style import cell_style


@render.register(Table)
def render_table(table: Table, digits: int | None = None, right: bool = True) -> str:
    """`right` aligns the labels of the columns."""
    if not table.values.size:
        return f"< table of extent {' x '.join(map(str, table.shape))} >"
    if table.ndim == 1:
        cells = _cells(table.values[:MAX_PRINT], digits).tolist()
        lines = [escape(table.names[0]), *named_vector_lines(table.levels[0][:MAX_PRINT], cells)]
        return "\n".join(
            [*lines, omitted_line(entries=len(table) - len(cells))] if len(cells) < len(table) else lines
        )
    rows = max(MAX_PRINT // table.shape[1], 1)
    texts = _cells(table.values[:rows], digits)

    def lines_of(place: tuple[int, ...]) -> list[str]:
        columns = matrix_at(texts, place).T.tolist()
        names = table.names[0], table.names[1]
        lines = matrix_lines(table.levels[0][:rows], table.levels[1], columns, right, dimension_names=names)
        return [*lines, omitted_line(row=len(table) - rows)] if len(table) > rows else lines

    if table.ndim == 2:
        return "\n".join(lines_of(()))
    levels = [["NA" if level == NA_LEVEL else level for level in axis] for axis in table.levels]
    return "\n".join(slice_lines(table.shape, lines_of, levels, table.names))


@render.register(LabelledArray)
def _labelled_array(array: LabelledArray, digits: int | None = None) -> str:
    if array.ndim == 1 or not 0 < array.values.size <= MAX_PRINT:
        return render_table(array, digits)
    # Only tapply() makes more than two dimensions, and it names them only if its factors have names.
    has_names = array.ndim == 2 or any(array.names)

    def lines_of(place: tuple[int, ...]) -> list[str]:
        columns = [value_cells(column, digits) for column in matrix_at(array.values, place).T]
        names = (array.names[0], array.names[1]) if has_names else None
        return matrix_lines(array.levels[0], array.levels[1], columns, dimension_names=names)

    if array.ndim == 2:
        return "\n".join(lines_of(()))
    return "\n".join(slice_lines(array.shape, lines_of, array.levels, array.names if has_names else ()))


def _cells(values: Array, digits: int | None) -> Array:
    """All the entries in one format and one width. Missing ones are blank."""
    flat = values.ravel()
    texts = format_numbers(flat, digits) if flat.dtype.kind == "f" else value_cells(flat, digits)
    width = max(map(len, texts))
    cells = np.array([text.rjust(width) for text in texts], dtype=object)
    if flat.dtype.kind == "f":
        cells[np.isnan(flat)] = cell_style().na_print or ""
    if (zero := cell_style().zero_print) is not None:
        cells[flat == 0] = zero.rjust(width)
    return cells.reshape(values.shape)
