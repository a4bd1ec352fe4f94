"""Summaries of vectors and frames."""

import math
from collections.abc import Sequence

import pandas as pd

from rparity.generics import render
from rparity.inference.describe import MISSING, FrameSummary, VectorSummary
from rparity.layout.matrices import matrix_lines
from rparity.layout.numbers import format_numbers
from rparity.layout.rounding import zapsmall
from rparity.layout.text import display_width, escape_all, pad_all, quote
from rparity.layout.vectors import named_vector_lines
from rparity.options import current_options
from rparity.printing.cells import as_array, moment_texts

# What lies this many digits below the last printed digit of the largest value is shown as zero.
_ZAP_DIGITS = 4
# In a frame, R first rounds to this many digits, which can settle a tie.
_FRAME_DIGITS = 12


@render.register(VectorSummary)
def render_vector_summary(summary: VectorSummary, digits: int | None = None) -> str:
    if not len(summary):
        return "integer(0)"
    labels, cells = summary.levels[0], _cells(summary, digits)
    if summary.kind in ("date", "date-time"):
        cells = [cell if cell == "NA" else quote(cell) for cell in cells]
    elif summary.kind == "numeric" and labels[-1] != MISSING:
        cells = ["" if cell.endswith(("NA", "NaN")) else cell for cell in cells]
    lines = named_vector_lines(labels, cells)
    return "\n".join(["Time differences in days", *lines] if summary.kind == "duration" else lines)


def _cells(summary: VectorSummary, digits: int | None, in_frame: bool = False) -> list[str]:
    values = summary.values.tolist()
    if summary.kind not in ("numeric", "duration", "date", "date-time"):
        return [str(value) for value in values]
    counts = [values.pop()] if summary.levels[0][-1] == MISSING else []
    missing = [f"{count:.0f}" for count in counts]
    if summary.kind in ("date", "date-time"):
        texts = zip(moment_texts(as_array(pd.DatetimeIndex(values))), summary.levels[0], strict=False)
        return [text or ("NaN" if label == "Mean" else "NA") for text, label in texts] + missing
    digits = max(current_options().digits - 3, 3) if digits is None else digits
    unit = " days" if in_frame and summary.kind == "duration" else ""
    if in_frame:
        values = [float(f"{value:.{_FRAME_DIGITS}g}") if value == value else value for value in values]
    # R lets the count of missing values take part in deciding what is small.
    finite = iter(zapsmall([*filter(math.isfinite, values), *counts], digits + _ZAP_DIGITS))
    numbers = format_numbers([next(finite) if math.isfinite(value) else value for value in values], digits)
    return [text + unit for text in numbers] + missing


@render.register(FrameSummary)
def render_frame_summary(summary: FrameSummary, digits: int | None = None) -> str:
    """R turns the numbers into text as it summarises, so `digits` has no effect here."""
    if not summary.columns:
        return "< table of extent 0 x 0 >"
    rows = max(map(len, summary.columns))
    headings, columns = [], []
    for name, column in zip(summary.names, summary.columns, strict=True):
        labels = pad_all(escape_all(column.levels[0]))
        entries = _entries(labels, column, summary.digits)
        # The name is centred on the colons.
        indent = (display_width(labels[0]) if labels else 0) - display_width(name) / 2
        headings.append(" " * math.floor(indent) + name)
        columns.append([*entries, *[""] * (rows - len(entries))])
    return "\n".join(matrix_lines([""] * rows, headings, columns, right=False))


def _entries(labels: Sequence[str], column: VectorSummary, digits: int | None) -> Sequence[str]:
    if not labels:
        return []
    cells = _cells(column, digits, in_frame=True)
    cells = pad_all(cells, right=column.kind == "factor")
    return [f"{label}:{cell}  " for label, cell in zip(labels, cells, strict=True)]
