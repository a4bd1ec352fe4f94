"""From cells of text to a frame: names, types and row labels, as R's `read.table` gives them."""

import itertools
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rparity.arguments import match_arg, whole_number
from rparity.base.frames import row_numbers
from rparity.base.labelled import frame_of
from rparity.base.names import make_names
from rparity.base.vectors import as_vector, to_labels
from rparity.errors import InputError, NotFoundError, did_you_mean, warn
from rparity.formula.slips import CHECK_LABELS
from rparity.io import columns as types
from rparity.io.cells import Cells, Strings, all_blank
from rparity.io.columns import Spelling
from rparity.io.decimals import decimal_mark
from rparity.io.doubts import slip_in
from rparity.io.extra_rows import refuse_extra_rows

_ROWS_WORTH_THREADS = 50_000
_MOST_CHECKED_ROWS = 100_000


def spelling_of(na_strings: Any, dec: str | None, thousands: str | None, **others: Any) -> Spelling:
    """The checked arguments. Without `dec` it is a point, unless points group thousands."""
    if dec is not None and not (isinstance(dec, str) and len(dec) == 1 and dec in ".,'·"):
        raise InputError(f"`dec` must be a point or a comma, not {dec!r}.")
    if thousands is not None and (thousands not in (",", ".", "'", "’", " ", "\xa0") or thousands == dec):
        raise InputError(
            f"`thousands` must be a comma, point, apostrophe or space that is not `dec`, not {thousands!r}."
        )
    missing = tuple(label for label in to_labels(as_vector(_listed(na_strings), "na_strings")) if label)
    blank = ("",) * ("" in _listed(na_strings))
    return Spelling(missing + blank, dec or ("," if thousands == "." else "."), thousands, **others)


def build_frame(
    cells: Cells,
    spelling: Spelling,
    *,
    find_dec: bool,
    sep: str | None = None,
    col_names: Any = None,
    check_names: bool = True,
    classes: Any = None,
    as_is: Any = True,
    row_names: Any = None,
    drop_rows: Any = None,
    ends_as_asked: bool = False,
) -> pd.DataFrame:
    """`ends_as_asked` says that the user chose the last row, so that it is not taken for totals."""
    typed, columns = _named_columns(cells, col_names)
    names = make_names(typed) if check_names else typed
    if drop_rows is not None:
        columns = _without_rows(columns, drop_rows)
    kinds = _classes(classes, names, typed)
    values, spelling = _converted(columns, names, kinds, spelling, find_dec, sep)
    undeclared = [position for position, kind in enumerate(kinds) if kind is None]
    if drop_rows is None:
        refuse_extra_rows(names, columns, values, undeclared, spelling, ends_as_asked)

    rows: pd.Index[Any] = row_numbers(len(columns[0]))
    left_out = {position for position, kind in enumerate(kinds) if kind == "NULL"}
    if cells.starts_with_row_names and row_names is not False:
        left_out.add(0)
        row_names = _as_written(columns[0], values[0]) if row_names is None else row_names
    if row_names is not None and row_names is not False:
        if isinstance(row_names, str | int):
            left_out.add(source := _position(row_names, names, "row_names"))
            row_names = values[source]
        rows = _row_labels(row_names, len(rows))

    stays_text, is_suspect = _stays_text(as_is, names), False
    for position in undeclared:
        if position not in left_out and types.is_text(values[position]):
            # A pass over a long column costs as much as parsing it, and a model makes that pass anyway.
            if len(rows) > _MOST_CHECKED_ROWS and stays_text(position):
                is_suspect = True
            elif slip := slip_in(names[position], values[position], rows):
                is_suspect = True
                warn(slip)
            if not stays_text(position):
                values[position] = types.as_factor(values[position])
    kept = [position for position in range(len(names)) if position not in left_out]
    frame = frame_of([names[position] for position in kept], [values[position] for position in kept], rows)
    if is_suspect:
        frame.attrs[CHECK_LABELS] = True
    return frame


def _converted(
    columns: list[Strings],
    names: list[str],
    kinds: list[str | None],
    spelling: Spelling,
    find_dec: bool,
    sep: str | None,
) -> tuple[list[Any], Spelling]:
    """Every column in its type, and the spelling with the decimal mark that was used."""

    def convert_all(spelling: Spelling, kinds: list[str | None]) -> list[Any]:
        jobs = (columns, itertools.repeat(spelling), names, kinds)
        if len(columns[0]) < _ROWS_WORTH_THREADS:
            return list(map(types.convert, *jobs))
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            return list(pool.map(types.convert, *jobs))

    if not find_dec or spelling.thousands in (".", ","):
        return convert_all(spelling, kinds), spelling
    # A column declared numeric must not fail before it has had its say about the mark.
    loose = [None if kind in ("numeric", "double") else kind for kind in kinds]
    values = convert_all(spelling, loose)
    voting = [position for position, kind in enumerate(loose) if kind is None]
    dec = decimal_mark(
        [names[j] for j in voting], [columns[j] for j in voting], [values[j] for j in voting], sep
    )
    spelling = spelling._replace(dec=dec)
    return (values if dec == "." and loose == kinds else convert_all(spelling, kinds)), spelling


def _listed(values: Any) -> list[Any]:
    return [] if values is None else [values] if np.isscalar(values) else list(values)


def _named_columns(cells: Cells, col_names: Any) -> tuple[list[str], list[Strings]]:
    """The names as typed. Columns with neither a name nor a value are a spreadsheet's margins, and go."""
    names, columns = cells.names, list(cells.columns)
    given = [str(name) for name in _listed(col_names)]
    if names is None:
        while len(columns) > max(len(given), 1) and all_blank(columns[-1]):
            columns.pop()
        names = [f"V{number}" for number in range(1, len(columns) + 1)]
    elif len(given) != len(names):
        used = [
            pair for pair in zip(names, columns, strict=True) if pair[0].strip() or not all_blank(pair[1])
        ]
        names, columns = [name for name, _ in used], [column for _, column in used]
    if col_names is None:
        return [unicodedata.normalize("NFC", name.strip()) for name in names], columns
    given = names[:1] * cells.starts_with_row_names + given
    if len(given) != len(columns):
        raise InputError(f"`col_names` has {len(given)} names for {len(columns)} columns.")
    return given, columns


def _without_rows(columns: list[Strings], drop_rows: Any) -> list[Strings]:
    kept = np.ones(count := len(columns[0]), dtype=bool)
    kept[[whole_number(row, "drop_rows", 1, count) - 1 for row in _listed(drop_rows)]] = False
    return [column.filter(kept) for column in columns]


def _position(column: Any, names: Sequence[str], argument: str) -> int:
    if not isinstance(column, str):
        return whole_number(column, argument, 1, len(names)) - 1
    if column not in names:
        raise NotFoundError(f"`{argument}` names no column: `{column}`.{did_you_mean(column, names)}")
    return names.index(column)


def _classes(classes: Any, names: list[str], typed: list[str]) -> list[str | None]:
    """Each column's class, from a mapping by name or from a list that is recycled."""
    if isinstance(classes, Mapping):
        by_position = {
            _position(name, typed if name in typed else names, "colClasses"): kind
            for name, kind in classes.items()
        }
        given = [by_position.get(position) for position in range(len(names))]
    else:
        listed = _listed(classes) or [None]
        if len(listed) > len(names):
            raise InputError(f"`colClasses` has {len(listed)} classes for {len(names)} columns.")
        given = [listed[position % len(listed)] for position in range(len(names))]
    return [
        None if kind is None or pd.isna(kind) is True else match_arg(kind, types.CLASSES, "colClasses")
        for kind in given
    ]


def _stays_text(as_is: Any, names: list[str]) -> Callable[[int], bool]:
    listed = _listed(as_is)
    if listed and all(isinstance(flag, bool | np.bool_) for flag in listed):
        return lambda position: bool(listed[position % len(listed)])
    return {_position(column, names, "as_is") for column in listed}.__contains__


def _as_written(column: Strings, values: Any) -> Any:
    """Row names are text, as 001 and 1.10 show, unless they are plain whole numbers."""
    is_plain = (
        values.dtype.kind == "i" and pc.all(pc.equal(pa.array(values).cast(column.type), column)).as_py()
    )
    return values if is_plain else types.convert(column, Spelling(na_strings=()), "", "character")


def _row_labels(labels: Any, count: int) -> "pd.Index[Any]":
    rows: pd.Index[Any] = pd.Index(labels)
    if len(rows) != count:
        raise InputError(f"`row_names` has {len(rows)} labels for {count} rows.")
    if rows.hasnans or not rows.is_unique:
        position = int(np.argmax(rows.isna() | rows.duplicated()))
        raise InputError(
            f"Row names must be present and distinct, but row {position + 1} has `{rows[position]}`. "
            "A header that is one name short makes the first column the row names. "
            "Set `row_names` to False to number the rows."
        )
    if rows.dtype.kind == "f":
        return pd.Index(to_labels(rows.to_numpy()), dtype="str")
    return row_numbers(len(rows)) if rows.equals(row_numbers(len(rows))) else rows
