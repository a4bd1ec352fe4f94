"""`str_`: the type and the first values of anything, a line for each column or item."""

import dataclasses
import itertools
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import one_number, r_function, whole_number
from rparity.base.frames import as_frame, is_table
from rparity.base.tables import Table
from rparity.base.vectors import as_floats, as_vector
from rparity.errors import ArgumentError, LimitError
from rparity.generics import Result
from rparity.layout.numbers import format_numbers
from rparity.layout.text import display_width, escape_controls, pad_all, quote
from rparity.options import current_options
from rparity.printing.cells import as_array, index_labels, moment_texts, r_type, value_cells
from rparity.printing.frames import column_arrays
from rparity.printing.values import DEEPEST_LIST, is_list

_TYPE_NAMES = {
    "numeric": "num",
    "integer": "int",
    "logical": "logi",
    "text": "chr",
    "duration": "'difftime' num",
}
_NEEDLESS_ZEROS = re.compile(r"(\.\d*[1-9])0+$|\.0+$|(\.\d+)e\+00$")
_LONGEST_TEXT = 128
_TRUNCATED = "| __truncated__"


@dataclasses.dataclass(frozen=True)
class _Style:
    """`str_`'s arguments, and the place in the nesting. `vec_len` is `None` where the page decides."""

    max_level: float
    vec_len: float | None
    digits: int
    list_len: int
    depth: int = 0
    is_column: bool = False

    @property
    def indent(self) -> str:
        return " " + " .." * self.depth

    def count(self, factor: float = 1) -> int:
        return round(factor * (4 if self.vec_len is None else self.vec_len))


@r_function
def str_(
    object: Any,
    max_level: int | None = None,
    vec_len: float | None = None,
    digits_d: int = 3,
    *,
    list_len: int = 99,
) -> None:
    """Print the structure of a frame, a vector or a list.

    R: `utils::str`. Not supported: `nchar.max`, `give.attr`, `give.head`, `give.length`, `strict.width`,
    `drop.deparse.attr`, `width`, `nest.lev`, `indent.str`, `comp.str`, `no.list`, `envir`, `formatNum`,
    `deparse.lines`.

    >>> r.str_(r.data_frame(x=[1.5, 2], g=["a", "b"]))
    'data.frame':   2 obs. of  2 variables:
     $ x: num  1.5 2
     $ g: chr  "a" "b"
    """
    style = _Style(
        math.inf if max_level is None else whole_number(max_level, "max_level"),
        None if vec_len is None else one_number(vec_len, "vec_len", 0, 10_000),
        whole_number(digits_d, "digits_d", 1, 22),
        whole_number(list_len, "list_len"),
    )
    print("\n".join(_lines(object, style)))


def _lines(value: Any, style: _Style) -> list[str]:
    if style.depth > DEEPEST_LIST:
        raise LimitError(f"The list is nested more than {DEEPEST_LIST} deep, or holds itself.")
    if value is None:
        return [" NULL"]
    if is_list(value):
        is_named = isinstance(value, Mapping)
        names, items = (map(str, value), value.values()) if is_named else ([""] * len(value), value)
        title = f"List of {len(value)}" if value else " Named list()" if is_named else " list()"
        return [title, *_item_lines(list(names), list(items), dataclasses.replace(style, is_column=False))]
    if is_table(value):
        return _frame_lines(as_frame(value, "object"), style)
    if isinstance(value, Table):
        return _table_lines(value, style)
    if isinstance(value, Result):
        raise ArgumentError(
            f"str_() applies to data, not to a {type(value).__name__}. Use dir() for its fields."
        )
    values = as_array(value)
    # A Series with a name is a frame's column, which in R has no names.
    if isinstance(value, pd.Series) and value.name is None and value.index.dtype.kind == "O":
        names_line = _vector_lines(as_array(value.index), _inside(style))[0]
        return [" Named" + _vector_lines(values, style)[0], f'{style.indent}- attr(*, "names")={names_line}']
    return _vector_lines(values, style)


def _inside(style: _Style) -> _Style:
    return dataclasses.replace(
        style, depth=style.depth + 1, vec_len=4 if style.vec_len is None else style.vec_len
    )


def _frame_lines(frame: pd.DataFrame, style: _Style) -> list[str]:
    rows, count = frame.shape
    title = f"'data.frame':\t{rows} obs. of  {count} variable{'s' * (count != 1)}{':' * (count > 0)}"
    # Only a frame at the top leaves out the length of its columns.
    style = dataclasses.replace(style, is_column=not style.depth)
    return [title, *_item_lines(index_labels(frame.columns), column_arrays(frame), style)]


def _table_lines(table: Table, style: _Style) -> list[str]:
    line = " 'table'" + _vector_lines(table.values, style)[0]
    levels = [np.array(axis, dtype=object) for axis in table.levels]
    return [
        line.replace("]", "(1d)]", 1) if table.ndim == 1 else line,
        f'{style.indent}- attr(*, "dimnames")=List of {table.ndim}',
        *_item_lines(table.names, levels, _inside(style)),
    ]


def _item_lines(names: Sequence[str], items: Sequence[Any], style: _Style) -> list[str]:
    if style.depth >= style.max_level:
        return []
    lines, inner, labels = [], _inside(style), pad_all([escape_controls(name) for name in names])
    for label, item in zip(labels[: style.list_len], items, strict=False):
        first, *rest = _lines(item, inner)
        lines += [f"{style.indent}$ {label}:{first}", *rest]
    return [*lines, f"{style.indent} [list output truncated]"] if len(items) > style.list_len else lines


def _vector_lines(values: Any, style: _Style) -> list[str]:
    count = values.size
    if isinstance(values, pd.Categorical):
        codes = [str(code + 1) if code >= 0 else "NA" for code in values.codes[: style.count(2.5)].tolist()]
        return [f" {_factor_title(values, style)}: {_first(codes, count)}"]
    most = max(style.count(3), current_options().width)
    head = values[:most] if values.ndim == 1 else values.T.flat[:most]
    kind = r_type(head, as_vector(head))
    if values.dtype == object and kind != "text":  # Its first values may all be missing, or whole.
        kind = r_type(values, as_vector(values))
    extent = ", ".join("0 " if not size else "1" if size == 1 else f"1:{size}" for size in values.shape)
    if kind in ("date", "date-time"):
        return [_moments_line(values, kind, style)]
    title = f" {_TYPE_NAMES[kind]}"
    if not count and values.ndim == 1:
        return [title + (" " if style.is_column else "(0) ")]
    title += " " if count == 1 and values.ndim == 1 else "  " if style.is_column else f" [{extent}] "
    line = title + _first(_first_cells(head, kind, style, title), count)
    return [line, f'{style.indent}- attr(*, "units")= chr "days"'] if kind == "duration" else [line]


def _first(cells: Sequence[str], count: int) -> str:
    return " ".join([*cells, "..."] if len(cells) < count else cells)


def _first_cells(head: Any, kind: str, style: _Style, title: str) -> Sequence[str]:
    """As many values as R shows for this type: fewer of the kinds that take more room."""
    if kind == "logical":
        return value_cells(head[: style.count(1.5)], None)
    if kind == "text":
        texts = [None if pd.isna(text) else str(text) for text in head]
        if style.vec_len is not None:
            return [_quoted(text) for text in texts[: style.count()]]
        return _fitting(texts, current_options().width - len(title) - 3)
    if kind == "integer":
        return value_cells(head[: style.count(2.5)], None)
    numbers = as_floats(head[: style.count(2.5)])
    is_short = all(
        _is_short(abs(value), style.digits) for value in numbers.tolist() if value and value == value
    )
    cells = format_numbers(numbers if is_short else numbers[: style.count(1.25)], style.digits)
    return [_NEEDLESS_ZEROS.sub(r"\1\2", cell.strip()) for cell in cells]


def _is_short(size: float, digits: int) -> bool:
    return 1e-10 < size < 1e10 and math.isclose(size, float(f"{size:.{digits}g}"), rel_tol=9e-16)


def _moments_line(values: Any, kind: str, style: _Style) -> str:
    count, name = len(values), "Date" if kind == "date" else "POSIXct"
    if not count:
        return f" '{name}' num{' ' if style.is_column else '(0) '}"
    texts = moment_texts(values[:1000])
    cells = list(map(_quoted, texts[:2])) if style.depth else _fitting(texts, current_options().width - 9)
    return f" {name}{'' if style.is_column else f'[1:{count}]'}, format: {_first(cells, count)}"


def _fitting(texts: Sequence[str | None], room: int) -> list[str]:
    """The first text in quotes, and as many more as there is room for."""
    cells = list(map(_quoted, texts))
    ends = itertools.accumulate(display_width(cell) + 1 for cell in cells)
    return cells[: max(sum(end < room for end in ends), 1)]


def _quoted(text: str | None) -> str:
    if text is None:
        return "NA"
    quoted = quote(text)
    return (
        quoted
        if len(quoted) <= _LONGEST_TEXT
        else quoted[: _LONGEST_TEXT - len(_TRUNCATED) - 1] + '"' + _TRUNCATED
    )


def _factor_title(factor: "pd.Categorical[Any]", style: _Style) -> str:
    """The number of levels and the first few: up to the one that takes their text past 13 columns."""
    count, separator = len(factor.categories), "<" if factor.ordered else ","
    levels = [_quoted(level) for level in index_labels(factor.categories[:6])]
    ends = itertools.accumulate(display_width(level) + 1 for level in levels)
    shown = next((at for at, end in enumerate(ends, 1) if end > 13), count)
    listed = separator.join([*levels[:shown], ".."] if shown < count else levels)
    title = f"{'Ord.factor' if factor.ordered else 'Factor'} w/ {count} level{'s' * (count != 1)}"
    return f"{title} {listed}" if count else title
