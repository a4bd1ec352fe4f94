"""Data frames, matrices and arrays."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity.arrays import Array
from rparity.base.labelled_array import MATRIX_COLUMNS
from rparity.generics import render
from rparity.layout.arrays import MAX_PRINT, matrix_at, omitted_line, slice_lines
from rparity.layout.matrices import matrix_lines, numbered_rows
from rparity.layout.text import escape_all
from rparity.layout.vectors import vector_lines
from rparity.printing.cells import as_array, axis_labels, index_labels, is_quoted, value_cells

_STORAGE = {"f": "double", "i": "integer", "u": "integer", "b": "logical"}


@render.register(pd.DataFrame)
def render_frame(frame: pd.DataFrame, digits: int | None = None) -> str:
    """A frame with names on both sides prints the same whether R holds it as a matrix or a data frame."""
    rows, columns = frame.shape
    if not columns:
        return f"data frame with 0 columns and {rows} row{'s' * (rows != 1)}"
    if not rows:
        listed = vector_lines(escape_all(index_labels(frame.columns)), right=False)
        return "\n".join([*listed, "<0 rows> (or 0-length row.names)"])
    if rows * columns > MAX_PRINT:
        frame = frame.iloc[: max(MAX_PRINT // columns, 1), :MAX_PRINT]
    names = axis_labels(frame.columns)
    named = zip(column_arrays(frame), names or itertools.repeat("x"), strict=False)
    cells = [value_cells(column, digits, name=name) for column, name in named]
    for matrix in frame.attrs.get(MATRIX_COLUMNS, ()):
        places = np.flatnonzero(frame.columns.isin(matrix) & (frame.dtypes == np.float64)).tolist()
        shared = value_cells(frame.iloc[:, places].to_numpy().ravel(order="F"), digits)
        for order, place in enumerate(places):
            cells[place] = shared[order * len(frame) : (order + 1) * len(frame)]
    titles = (
        (str(frame.index.name), str(frame.columns.name)) if frame.index.name and frame.columns.name else None
    )
    lines = matrix_lines(axis_labels(frame.index), names, cells, dimension_names=titles)
    if frame.shape != (rows, columns):
        lines.append(omitted_line(rows=rows - len(frame), column=columns - len(cells)))
    return "\n".join(lines)


def column_arrays(frame: pd.DataFrame) -> Sequence[Any]:
    """Each column as a NumPy or pandas array."""
    if frame.shape[1] > 8 and all(dtype == np.float64 for dtype in frame.dtypes.tolist()):
        return list(frame.to_numpy().T)
    return [as_array(column) for _, column in frame.items()]


def array_lines(values: Array, digits: int | None) -> list[str]:
    """An array of two or more dimensions, without labels."""
    if values.ndim == 2:
        return _matrix_lines(values, digits)
    if 0 in values.shape[2:]:
        extent = " x ".join(map(str, values.shape))
        frame = matrix_lines(numbered_rows(len(values)), None, [[""] * len(values)] * values.shape[1])
        return [
            f"<{extent} array of {_STORAGE.get(values.dtype.kind, 'character')}>",
            *map(str.rstrip, frame),
            "",
        ]
    return slice_lines(values.shape, lambda place: _matrix_lines(matrix_at(values, place), digits))


def _matrix_lines(values: Array, digits: int | None) -> list[str]:
    rows, count = values.shape
    if not rows and not count:
        return ["<0 x 0 matrix>"]
    shown = values[: max(MAX_PRINT // max(count, 1), 1), :MAX_PRINT]
    columns = [value_cells(column, digits, quoted=True) for column in shown.T]
    is_text = is_quoted(values, itertools.chain.from_iterable(columns))
    lines = matrix_lines(numbered_rows(len(shown), rows) or None, None, columns, right=not is_text)
    if shown.shape != values.shape:
        lines.append(omitted_line(row=rows - len(shown), column=count - len(columns)))
    return lines
