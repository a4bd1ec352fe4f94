"""Write a table as R's `write.csv` does, with text that a spreadsheet cannot take for a formula."""

import functools
import math
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rparity.arguments import r_function
from rparity.arrays import Floats
from rparity.base.frames import as_frame, is_table, row_numbers
from rparity.base.vectors import as_vector, to_labels
from rparity.errors import ArgumentError, InputError
from rparity.io.cells import EMPTY, STRING, Strings, stored_text
from rparity.io.source import COMPRESSIONS, Source, python_encoding
from rparity.layout.labels import number_label
from rparity.options import current_options

_SIGNS = "-=+@＝＋－＠\t\r"
# What starts a formula, and what is harmless in spite of that: a number, or a sign on its own.
_FORMULA, _HARMLESS = r"^(\s*[-=+@＝＋－＠]|[\t\r])", r"^([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|[-+]+)$"


@r_function
def write_csv(
    x: Any,
    file: Source | None = None,
    *,
    quote: bool = True,
    eol: str = "\n",
    na: str = "NA",
    row_names: Any = True,
    fileEncoding: str = "UTF-8",
    escape_formulas: bool = True,
) -> None:
    """Write a frame, a matrix or a vector to a CSV file, or without `file` to standard output.

    R: `utils::write.csv`. Numbers have 15 significant digits. Text that a spreadsheet would run as a formula
    gains a leading apostrophe, unless `escape_formulas=False`.

    >>> r.write_csv(r.data_frame(g=["a", "=1+1"], y=[0.5, None]))
    "","g","y"
    "1","a",0.5
    "2","'=1+1",NA
    """
    frame = _as_table(x)

    def text_cells(values: Any) -> Strings:
        return _text_cells(pa.chunked_array(pa.array(values, STRING)), quote, escape_formulas)

    names = [str(name) for name in frame.columns]
    columns = [_cells(values, str(name), text_cells) for name, values in frame.items()]
    if not isinstance(row_names, bool | np.bool_) or row_names:
        rows = frame.index if isinstance(row_names, bool | np.bool_) else pd.Index(row_names)
        if len(rows) != len(frame):
            raise InputError(f"`row_names` has {len(rows)} labels for {len(frame)} rows.")
        names, columns = ["", *names], [text_cells(_row_text(rows)), *columns]
    options = {"null_handling": "replace", "null_replacement": str(na)}
    lines = [",".join(text_cells(names).to_pylist())]
    if columns and len(frame):
        body = pa.chunked_array(
            pc.binary_join_element_wise(*columns, _scalar(","), **options)
        ).combine_chunks()
        lines.append(
            pc.binary_join(pa.LargeListArray.from_arrays([0, len(body)], body), _scalar(eol))[0].as_py()
        )
    _write(eol.join([*lines, ""]), file, fileEncoding)


def _scalar(text: str) -> Any:
    return pa.scalar(text, STRING)


def _as_table(x: Any) -> pd.DataFrame:
    if is_table(x) or getattr(x, "ndim", 1) == 2:
        return as_frame(x, "x")
    values = x if isinstance(x, pd.Series) else as_frame({"x": x})["x"]
    return values.to_frame("x") if values.name is None else values.to_frame("x").set_axis(row_numbers(len(x)))


def _row_text(rows: "pd.Index[Any]") -> Any:
    if rows.dtype.kind == "i":
        return pa.array(rows.to_numpy()).cast(STRING)
    if isinstance(rows, pd.MultiIndex):
        return [".".join(map(str, parts)) for parts in rows]
    return rows.astype("str").array


def _cells(values: "pd.Series[Any]", name: str, text_cells: Any) -> Strings:
    if isinstance(values.dtype, pd.StringDtype):
        return text_cells(values.array)
    if values.dtype.kind in "iu":
        return pa.array(values).cast(STRING)
    vector = as_vector(values, name)
    if not isinstance(vector, np.ndarray):
        return text_cells(to_labels(vector))
    return _number_cells(vector) if vector.dtype.kind == "f" else pa.array(to_labels(vector), STRING)


def _number_cells(values: Floats) -> Strings:
    """`number_label` of each value, by way of C's %g wherever the two agree."""
    text = " ".join(["%.15g"] * len(values)) % tuple(values.tolist())
    cells = pc.split_pattern(_scalar(text), " ").values[: len(values)]
    scipen, sizes = current_options().scipen, np.abs(values)
    with np.errstate(invalid="ignore"):
        is_round = (sizes > 99_999) & (np.abs(sizes - np.round(sizes / 1e5) * 1e5) <= sizes * 1e-14)
    differs = ~(sizes >= 1e-3) | (sizes >= 1e14) | is_round | (scipen < 0)
    label = functools.cache(lambda value: number_label(value, scipen))
    labels = [None if math.isnan(value) else label(value) for value in values[differs].tolist()]
    return pc.replace_with_mask(cells, differs, pa.array(labels, STRING))


def _text_cells(text: Strings, quote: bool, escape_formulas: bool) -> Strings:
    if escape_formulas and any(sign in part for part in stored_text(text) for sign in _SIGNS):
        is_formula = pc.match_substring_regex(text, _FORMULA)
        if pc.any(is_formula).as_py():
            is_formula = pc.and_not(is_formula, pc.match_substring_regex(text, _HARMLESS))
            text = pc.if_else(is_formula, pc.binary_join_element_wise(_scalar("'"), text, EMPTY), text)
    mark = _scalar('"')
    quoted = pc.binary_join_element_wise(mark, pc.replace_substring(text, '"', '""'), mark, EMPTY)
    # Even when asked not to quote: a bare comma or line break would start a cell of its own.
    return quoted if quote else pc.if_else(pc.match_substring_regex(text, r'[,\r\n]|^"'), quoted, text)


def _write(text: str, file: Source | None, encoding: str) -> None:
    if file is not None and not isinstance(file, str | os.PathLike) and not hasattr(file, "write"):
        raise ArgumentError(f"`file` must be a path or an open file, not a {type(file).__name__}.")
    target: Any = file or sys.stdout
    if hasattr(target, "encoding"):
        target.write(text)
        return
    try:
        # Before the file is opened, so that a failure leaves it as it was.
        content = text.encode(python_encoding(encoding or "UTF-8"))
    except UnicodeEncodeError as error:
        raise InputError(
            f"{encoding} cannot hold {text[error.start]!r}. Choose another `fileEncoding`."
        ) from None
    if hasattr(target, "write"):
        target.write(content)
        return
    path = Path(os.path.expanduser(target))
    try:
        with pa.output_stream(path.open("wb"), COMPRESSIONS.get(path.suffix.lower())) as stream:
            stream.write(content)
    except OSError as error:
        raise InputError(f"`{file}` cannot be written: {error.strerror or error}.") from None
