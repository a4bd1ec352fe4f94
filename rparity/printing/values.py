"""`rprint`, and the print-outs of scalars, vectors, factors and lists."""

import datetime
import decimal
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import r_function, whole_number
from rparity.base.frames import as_frame, is_table
from rparity.base.names import make_names
from rparity.base.vectors import as_vector, refuse_dask
from rparity.errors import LimitError
from rparity.generics import render
from rparity.layout.arrays import MAX_PRINT, omitted_line
from rparity.layout.text import display_width, escape, escape_all
from rparity.layout.vectors import named_vector_lines, vector_lines
from rparity.options import current_options, options
from rparity.printing.cells import as_array, index_labels, is_quoted, r_type, value_cells
from rparity.printing.frames import array_lines
from rparity.printing.style import CellStyle, styled

DEEPEST_LIST = 100
SCALARS = (str, int, float, np.generic, decimal.Decimal, datetime.date, type(pd.NA))
_EMPTY = {"text": "character(0)", "date": "Date of length 0", "date-time": "POSIXct of length 0"}


@r_function
def rprint(
    x: Any,
    digits: int | None = None,
    *,
    row_names: bool = True,
    signif_stars: bool | None = None,
    quote: bool = True,
    na_print: str | None = None,
    zero_print: str | None = None,
) -> None:
    """Print any value as R does.

    R: `base::print`. Not supported: `right`, `max`, `print.gap`, `width`,
    `useSource`, `showEnv`, `max.levels`, `intercept`, `tol`.

    >>> r.rprint([1.5, 22.25, None])
    [1]  1.50 22.25    NA
    """
    refuse_dask(x, "x")
    texts = (None if text is None else escape(str(text)) for text in (na_print, zero_print))
    style = CellStyle(bool(quote), *texts)
    if not row_names:
        frame = as_frame(x, "x")
        x = frame.set_axis([""] * len(frame))
    with options(show_signif_stars=signif_stars), styled(style):
        print(_text(x, None if digits is None else whole_number(digits, "digits", 0, 22)))


def _text(value: Any, digits: int | None) -> str:
    # Other libraries' tables and columns have no registered printer: that would need their import.
    is_arrow = hasattr(type(value), "__arrow_c_stream__") or hasattr(type(value), "__arrow_c_array__")
    if is_arrow and not isinstance(value, pd.DataFrame | pd.Series):
        value = as_frame(value) if is_table(value) else as_array(value)
    return str(render(value, digits))


@render.register(type(None))
def _null(value: None, digits: int | None = None) -> str:
    return "NULL"


@render.register(*SCALARS, range, np.ndarray, pd.Index, pd.api.extensions.ExtensionArray)
def _vector(value: Any, digits: int | None = None) -> str:
    values = as_array(value)
    if values.ndim > 1:
        return "\n".join(array_lines(values, digits))
    if values.dtype.names:
        return _text(as_frame(values), digits)
    return "\n".join(_vector_lines(values, None, digits))


@render.register(pd.Series)
def _named_vector(series: "pd.Series[Any]", digits: int | None = None) -> str:
    names = None if series.index.name == "" else series.index
    return "\n".join(_vector_lines(as_array(series), names, digits))


@render.register(datetime.timedelta, np.timedelta64)
def _duration(value: Any, digits: int | None = None) -> str:
    return _vector(pd.to_timedelta([value]), digits)


def _vector_lines(values: Any, names: "pd.Index[Any] | None", digits: int | None) -> list[str]:
    count, is_factor = len(values), isinstance(values, pd.Categorical)
    if not count:
        empty = _empty_text(values)
        return [empty, _levels_line(values)] if is_factor else [("" if names is None else "named ") + empty]
    if count > MAX_PRINT + 1:  # R does not cut off a single entry.
        values, names = values[:MAX_PRINT], None if names is None else names[:MAX_PRINT]
    cells = value_cells(values, digits, quoted=True)
    if names is not None:
        lines = named_vector_lines(index_labels(names), cells)
    else:
        lines = vector_lines(cells, right=not (is_factor or is_quoted(values, cells)))
    if len(cells) < count:
        lines.append(omitted_line(entries=count - len(cells)))
    if values.dtype.kind == "m":
        return [f"Time difference of {cells[0]} days"] if count == 1 else ["Time differences in days", *lines]
    return [*lines, _levels_line(values)] if is_factor else lines


def _empty_text(values: Any) -> str:
    if isinstance(values, pd.Categorical):
        return "ordered()" if values.ordered else "factor()"
    kind = "text" if values.dtype.kind in "UT" else r_type(values, as_vector(values))
    return _EMPTY.get(kind, f"{kind}(0)")


def _levels_line(factor: "pd.Categorical[Any]") -> str:
    """All the levels if they fit on the line; otherwise their number, the first few and the last."""
    count, separator = len(factor.categories), " < " if factor.ordered else " "
    room = current_options().width - 15
    most = max(room, 2)  # No more levels than this can fit, so the others need not be read.
    candidates = factor.categories if count <= most else factor.categories[[*range(most), -1]]
    levels = escape_all(index_labels(candidates))
    ends = np.cumsum([display_width(level) + len(separator) for level in levels])
    if count <= 1 or ends[-1] <= room:
        return "Levels: " + separator.join(levels)
    fitting = max(int((ends <= room).sum()), 1)
    shown = [*levels[: max(fitting - 1, 1)], "...", *(levels[-1:] if fitting > 1 else [])]
    return f"{count} Levels: " + separator.join(shown)


def is_list(value: object) -> bool:
    """Whether a value is R's list: a dict, or a sequence that holds more than scalars."""
    if isinstance(value, list | tuple):
        kinds = set(map(type, value)) - {type(None)}
        return not value or not all(issubclass(kind, SCALARS) for kind in kinds)
    return isinstance(value, Mapping)


@render.register(list, tuple, Mapping)
def _list(value: Any, digits: int | None = None) -> str:
    return "\n".join(_list_lines(value, digits, "", 0)) if is_list(value) else _vector(value, digits)


def _list_lines(items: Any, digits: int | None, path: str, depth: int) -> list[str]:
    if depth > DEEPEST_LIST:
        raise LimitError(f"The list is nested more than {DEEPEST_LIST} deep, or holds itself.")
    is_named = isinstance(items, Mapping)
    if not items:
        return ["named list()" if is_named else "list()"]
    lines: list[str] = []
    for at, (name, item) in enumerate(items.items() if is_named else (("", item) for item in items), 1):
        tag = path + (_dollar(str(name)) if name != "" else f"[[{at}]]")
        body = _list_lines(item, digits, tag, depth + 1) if is_list(item) else [_text(item, digits)]
        lines += [tag, *body, ""]
    return lines


def _dollar(name: str) -> str:
    return f"${name}" if make_names([name]) == [name] else f"$`{escape(name)}`"
