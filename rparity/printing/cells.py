"""The values of a vector, and the labels of an index, as the texts that R shows for them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity.base.factors import NA_LEVEL
from rparity.base.vectors import (
    Factor,
    Text,
    Vector,
    as_vector,
    is_missing,
    kind_of,
    pandas_series,
    to_labels,
)
from rparity.layout.numbers import format_numbers
from rparity.layout.text import escape_all, quote
from rparity.printing.style import cell_style

_LABELLED = (pd.Series, pd.Index)
_LARGEST_INTEGER = 2**31 - 1


def as_array(values: Any) -> Any:
    """A NumPy or pandas array, which can be sliced by position before any more work is spent on it."""
    if hasattr(type(values), "to_pandas"):
        values = pandas_series(values)
    if isinstance(values, _LABELLED):
        values = values.values if isinstance(values.dtype, np.dtype) else values.array
    if isinstance(values, np.ndarray):
        return np.asarray(values) if isinstance(values, np.matrix) else np.atleast_1d(values)
    if isinstance(values, pd.api.extensions.ExtensionArray):
        return values.astype("str") if isinstance(values.dtype, pd.PeriodDtype | pd.IntervalDtype) else values
    if isinstance(values, range):
        return as_vector(values)
    items = values if isinstance(values, list | tuple) else [values]
    # As objects, whole numbers stay whole beside a missing value, and numbers among text become R's text.
    return np.array(
        items, dtype=None if all(isinstance(item, float | np.number) for item in items) else object
    )


def r_type(values: Any, vector: Vector) -> str:
    """As `kind_of`, with "integer" and "duration" too. `vector` is `as_vector(values)`."""
    kind = kind_of(vector)
    if kind != "numeric" or isinstance(vector, Factor):
        return kind
    source = values.dtype.kind
    if source == "m":
        return "duration"
    if source in "iu" or (source == "O" and pd.api.types.infer_dtype(values).startswith("integer")):
        # R holds larger whole numbers as doubles.
        return kind if (np.abs(vector) > _LARGEST_INTEGER).any() else "integer"
    return kind


def value_cells(values: Any, digits: int | None, quoted: bool = False, name: str = "x") -> Sequence[str]:
    """Each value of an array from `as_array`, escaped. `quoted` is for a vector, as opposed to a column."""
    cells, replacement = _value_cells(values, digits, quoted, name), cell_style().na_print
    if replacement is None:
        return cells
    gaps = is_missing(as_vector(values, name)).tolist()
    return [replacement if gap and cell != "NaN" else cell for cell, gap in zip(cells, gaps, strict=True)]


def _value_cells(values: Any, digits: int | None, quoted: bool, name: str) -> Sequence[str]:
    if type(values) is np.ndarray and values.dtype == np.float64:
        return format_numbers(values, digits)
    vector = as_vector(values, name)
    kind = r_type(values, vector)
    if isinstance(vector, Factor):
        return _level_cells(vector, quoted and cell_style().quote and isinstance(vector, Text))
    if kind in ("numeric", "duration"):
        cells = format_numbers(vector, digits)
        return [f"{cell} days" for cell in cells] if kind == "duration" and not quoted else cells
    if kind == "integer" and vector.dtype.kind == "i":
        return list(map(str, vector.tolist()))
    if kind == "integer":
        return [f"{value:.0f}" if value == value else "NA" for value in vector.tolist()]
    if kind == "logical":
        return [{True: "TRUE", False: "FALSE", None: "NA"}[value] for value in vector.tolist()]
    texts = moment_texts(values, with_zone=quoted)
    return [
        ("NA" if quoted else NA_LEVEL) if text is None else quote(text) if quoted else text for text in texts
    ]


def is_quoted(values: Any, cells: Iterable[str]) -> bool:
    """Whether these cells of the values show text, which R aligns left."""
    if values.dtype.kind in "fiub":
        return False
    if not cell_style().quote and isinstance(as_vector(values.ravel()), Text):
        return True
    return any(cell[:1] == '"' for cell in cells)


def _level_cells(factor: Factor, quoted: bool) -> list[str]:
    if len(factor.levels) > len(factor):
        factor = factor.without_unused_levels()
    texts = [*map(quote, factor.levels), "NA"] if quoted else [*escape_all(factor.levels), NA_LEVEL]
    return [texts[code] for code in factor.codes.tolist()]


def moment_texts(values: Any, with_zone: bool = False) -> list[str | None]:
    """Dates, or times by the clock of their own zone; `None` where missing."""
    zone = getattr(values.dtype, "tz", None)
    vector = np.asarray(as_vector(values if zone is None else pd.DatetimeIndex(values).tz_localize(None)))
    is_date = kind_of(vector) == "date"
    texts = [
        text.replace("T", " ") for text in np.datetime_as_string(vector, "D" if is_date else "s").tolist()
    ]
    if with_zone and zone is not None:
        texts = [f"{text} {_zone_name(moment)}" for text, moment in zip(texts, values, strict=True)]
    elif with_zone and not is_date:
        texts = [f"{text} UTC" for text in texts]
    return [None if gap else text for text, gap in zip(texts, is_missing(vector).tolist(), strict=True)]


def _zone_name(moment: Any) -> str:
    return "" if pd.isna(moment) else str(moment.tzname())


def index_labels(index: "pd.Index[Any]") -> list[str]:
    """The labels as text, not yet escaped. The parts of a `MultiIndex` are joined by dots."""
    if isinstance(index, pd.MultiIndex):
        parts = [index_labels(index.get_level_values(level)) for level in range(index.nlevels)]
        return [".".join(filter(None, labels)) for labels in zip(*parts, strict=True)]
    if index.dtype.kind in "fbM":
        return [NA_LEVEL if label is None else label for label in to_labels(as_vector(index)).tolist()]
    return [
        label
        if type(label) is str
        else NA_LEVEL
        if label is None or label is pd.NA or label != label
        else str(label)
        for label in index.tolist()
    ]


def axis_labels(index: "pd.Index[Any]") -> list[str] | None:
    """The labels of a matrix's side, or `None` if it is an `unnamed_axis`."""
    return None if index.name == "" else index_labels(index)
