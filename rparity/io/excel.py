"""Read a sheet of a workbook. Its cells are spelled as text, and typed by the rules for a CSV file."""

import datetime
import io
import re
from collections.abc import Mapping
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, CellError

from rparity.arguments import match_arg, r_function, whole_number
from rparity.errors import ArgumentError, InputError, NotFoundError, did_you_mean
from rparity.io import cells
from rparity.io.columns import CLASSES
from rparity.io.source import Source, content_of
from rparity.io.table import build_frame, spelling_of

# readxl's names for the types that R calls otherwise.
_TYPES = {"guess": None, "skip": "NULL", "text": "character", "date": "POSIXct"}
_RANGE = re.compile(r"(?:'?(.+?)'?!)?\$?([A-Z]{1,3})\$?(\d*):\$?([A-Z]{1,3})\$?(\d*)", re.IGNORECASE)


@r_function
def read_excel(
    path: Source,
    sheet: str | int | None = None,
    range: str | None = None,
    col_names: Any = True,
    col_types: Any = None,
    na: Any = ("", "NA"),
    trim_ws: bool = True,
    skip: int | None = None,
    n_max: int | None = None,
    *,
    check_names: bool = True,
    row_names: Any = None,
    stringsAsFactors: bool = False,
    dec: str | None = None,
    thousands: str | None = None,
    date_format: str | None = None,
    drop_rows: Any = None,
) -> pd.DataFrame:
    """Read one sheet of an xlsx, xls, xlsb or ods workbook, with the names and types that `read_csv` gives.

    R: `readxl::read_excel`. Not supported: `guess_max`, `progress`, `.name_repair`. `sheet` is a name, or a
    number from 1. The arguments after `n_max` are those of `read_table`.

    >>> r.read_excel("sales.xlsx", sheet="2024", range="B3:F40")  # doctest: +SKIP
    """
    spelling = spelling_of(
        ["", *([na] if isinstance(na, str | int | float) else na or [])],
        dec,
        thousands,
        date_format=date_format,
        strip_white=trim_ws,
        try_dates=True,
    )
    rows, columns = slice(None if skip is None else whole_number(skip, "skip"), None), slice(None)
    if range is not None:
        sheet, rows, columns = _area(range, sheet)
    values, where = _sheet_values(path, sheet)
    spelled = ([_spelled(value, spelling.dec) for value in row[columns]] for row in values[rows])
    table = [row for row in spelled if "".join(row).strip()]
    if not table:
        raise InputError(f"There is no data in {where}.")

    names = None
    if col_names is True:
        top = (
            0 if rows.start is not None else cells.header_position(_without_margin(table[: cells.HEAD_ROWS]))
        )
        names, table = table[top], table[top + 1 :]
    else:
        table = _without_margin(table)
    limit = None if n_max is None or n_max == float("inf") else whole_number(n_max, "n_max")
    body = cells.to_columns(table[:limit]) or [cells.blanks(0) for _ in names or table[0]]
    return build_frame(
        cells.Cells(names, body),
        spelling,
        find_dec=dec is None,
        col_names=None if isinstance(col_names, bool) else col_names,
        check_names=check_names,
        classes=_classes(col_types),
        as_is=not stringsAsFactors,
        row_names=row_names,
        drop_rows=drop_rows,
        ends_as_asked=limit is not None or rows.stop is not None,
    )


def _without_margin(rows: list[list[str]]) -> list[list[str]]:
    left = min(next(j for j, cell in enumerate(row) if cell.strip()) for row in rows)
    return [row[left:] for row in rows] if left else rows


def _area(text: str, sheet: str | int | None) -> tuple[str | int | None, slice, slice]:
    found = _RANGE.fullmatch(str(text))
    if not found:
        raise InputError(f"`range` must be like B3:F40, B:F or Sheet1!B3:F40, not {text!r}.")
    left, right = (
        sum(26**place * (ord(letter) - 64) for place, letter in enumerate(reversed(letters.upper())))
        for letters in (found[2], found[4])
    )
    rows = slice(max(int(found[3]) - 1, 0) if found[3] else None, int(found[5]) if found[5] else None)
    return found[1] or sheet, rows, slice(left - 1, right)


def open_workbook(path: Source) -> CalamineWorkbook:
    content = content_of(path)
    if isinstance(content, str):
        raise ArgumentError("A workbook must be opened in binary mode.")
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(content))
    except CalamineError as error:
        cause = str(error).rstrip(".") if content else "it is empty"
        raise InputError(f"The file is not a workbook that can be read: {cause}.") from None


def _sheet_values(path: Source, sheet: str | int | None) -> tuple[list[list[Any]], str]:
    """A sheet's rows from cell A1 on, and how to speak of it."""
    workbook = open_workbook(path)
    names = workbook.sheet_names
    listed = ", ".join(f"`{name}`" for name in names)
    if not isinstance(sheet, str):
        sheet = names[whole_number(1 if sheet is None else sheet, "sheet", 1, len(names)) - 1]
    if sheet not in names:
        raise NotFoundError(f"There is no sheet `{sheet}`.{did_you_mean(sheet, names)} There are {listed}.")
    try:
        found = workbook.get_sheet_by_name(sheet, load_merged_cells=False)
        values = found.to_python(skip_empty_area=False, preserve_errors=True)
    except CalamineError as error:
        raise InputError(f"The sheet `{sheet}` cannot be read: {error}.") from None
    return values, f"the sheet `{sheet}`" + (f"; choose a `sheet` out of {listed}" if names[1:] else "")


def _spelled(value: object, dec: str) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return text if dec == "." else text.replace(".", dec)
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, datetime.timedelta):  # A sheet stores a duration in days.
        return _spelled(value / datetime.timedelta(days=1), dec)
    return value.value if isinstance(value, CellError) else str(value)


def _classes(col_types: Any) -> Any:
    def r_class(kind: Any) -> str | None:
        known = kind and match_arg(kind, [*_TYPES, *CLASSES], "col_types")
        return _TYPES.get(known, known)

    if isinstance(col_types, Mapping):
        return {name: r_class(kind) for name, kind in col_types.items()}
    return [r_class(kind) for kind in ([col_types] if isinstance(col_types, str) else col_types or [])]
