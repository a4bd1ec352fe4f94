"""A column of text as the first of R's types that fits it, or as the class that the user gave."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rparity.base.vectors import as_vector, to_factor
from rparity.errors import InputError
from rparity.io.cells import STRING, Strings, is_parsed, stored_text

CLASSES = ("logical", "integer", "numeric", "double", "character", "factor", "Date", "POSIXct", "NULL")

_NULL, _TEXT = pa.scalar(None, STRING), pd.StringDtype("pyarrow", np.nan)
_LARGEST_INTEGER = 2**31 - 1
TRUE, FALSE = ["T", "TRUE"], ["F", "FALSE"]
_HEAD = 8
_SPACES = " \t\r\n\xa0\u2009\u202f\u3000"
NUMBER = re.compile(r"[-+]?(?:[.,]?\d[\d.,'’·\s]*(?:e[-+]?\d+)?|inf|infinity|nan)", re.IGNORECASE)
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d[\d:.]*)?")


class Spelling(NamedTuple):
    """How a file writes its values."""

    na_strings: tuple[str, ...] = ("NA",)
    dec: str = "."
    thousands: str | None = None
    date_format: str | None = None
    strip_white: bool = True
    try_logical: bool = True
    try_dates: bool = False


def convert(column: Strings, spelling: Spelling, name: str, kind: str | None = None) -> Any:
    """The array for a frame to hold. `kind` is one of `CLASSES`."""
    if is_parsed(column):
        return _from_parsed(column)
    if kind is None:
        for reader in _likely_readers(column, spelling):
            for values in _ever_cleaner(column, spelling):
                if (found := reader(values, spelling)) is not None:
                    return found
    elif kind not in ("character", "factor", "NULL"):
        return _as_declared(_cleaned(column, spelling), spelling, name, kind)
    text: Any = pd.array(_tidy_text(column, spelling), _TEXT)
    return as_factor(text) if kind == "factor" else text


def _from_parsed(values: Any) -> Any:
    if values.type == pa.bool_():
        flags = _writable(values.fill_null(False))
        return pd.arrays.BooleanArray(flags, _writable(values.is_null())) if values.null_count else flags
    whole = _within_integers(values) if values.type == pa.int64() else None
    return _writable(values.cast(pa.float64(), safe=False)) if whole is None else whole


def _likely_readers(column: Strings, spelling: Spelling) -> Iterator[Callable[[Strings, Spelling], Any]]:
    """Arrow is slow to refuse a whole column, so the first values say what is worth trying."""
    head = {cell.strip() for cell in column[:_HEAD].to_pylist()} - {"", *spelling.na_strings}
    head = head or set(_cleaned(column, spelling).drop_null()[:_HEAD].to_pylist())
    if not head or (spelling.try_logical and head <= {*TRUE, *FALSE}):
        yield _logicals
        return
    tries_dates = spelling.date_format or (spelling.try_dates and all(map(ISO_DATE.fullmatch, head)))
    if tries_dates and _dates(pa.array(head, STRING), spelling) is not None:
        yield _dates
    if all(map(NUMBER.fullmatch, head)):
        if spelling.thousands or all(cell.removeprefix("-").isdigit() for cell in head):
            yield _integers
        yield _doubles


def _ever_cleaner(column: Strings, spelling: Spelling) -> Iterator[Strings]:
    """Most columns convert as they stand, which saves the passes that clean them."""
    if {*spelling.na_strings} <= {"NA", ""}:
        yield column
    yield _with_nulls(column, (*spelling.na_strings, ""))
    yield _cleaned(column, spelling)


def _cleaned(column: Strings, spelling: Spelling) -> Strings:
    return _with_nulls(pc.utf8_trim_whitespace(column), (*spelling.na_strings, ""))


def _tidy_text(column: Strings, spelling: Spelling) -> Strings:
    marks, held, is_composed = {*_SPACES, *(word[:1] for word in spelling.na_strings)}, set[str](), True
    for characters in stored_text(column):
        held |= {mark for mark in marks - held if mark in characters}
        is_composed &= unicodedata.is_normalized("NFC", characters)
    if spelling.strip_white and held & {*_SPACES} and _may_be_padded(column):
        column = pc.utf8_trim_whitespace(column)
    if not is_composed:  # macOS stores accents apart from their letters.
        column = pa.array([unicodedata.normalize("NFC", cell) for cell in column.to_pylist()], STRING)
    return _with_nulls(column, tuple(word for word in spelling.na_strings if word[:1] in held))


def _may_be_padded(column: Strings) -> bool:
    """Whether a cell starts or ends with a byte that is no visible ASCII. This is quicker than stripping."""
    for chunk in getattr(column, "chunks", [column]):
        _, offsets, text = chunk.buffers()
        if text:
            bounds, letters = np.frombuffer(offsets, np.int64), np.frombuffer(text, np.int8)
            bounds = bounds[chunk.offset : chunk.offset + len(chunk) + 1]
            if min(letters.take(places, mode="clip").min() for places in (bounds, bounds - 1)) <= ord(" "):
                return True
    return False


def as_factor(text: Any) -> Any:
    return to_factor(as_vector(text)).to_pandas()


def _with_nulls(column: Strings, missing: tuple[str, ...]) -> Strings:
    for word in set(missing):
        is_missing = pc.equal(column, pa.scalar(word, STRING))
        column = pc.if_else(is_missing, _NULL, column) if pc.any(is_missing).as_py() else column
    return column


def _writable(values: Any) -> Any:
    return np.require(values.to_numpy(zero_copy_only=False), requirements="W")


# Each of these gives `None` unless every value fits.


def _logicals(values: Strings, _: Spelling, true: list[str] = TRUE, false: list[str] = FALSE) -> Any:
    is_true, is_false = (_writable(pc.is_in(values, pa.array(words, STRING))) for words in (true, false))
    missing = ~(is_true | is_false)
    if missing.sum() > values.null_count:
        return None
    return pd.arrays.BooleanArray(is_true, missing) if values.null_count or not len(values) else is_true


def _plain_numbers(values: Strings, spelling: Spelling) -> Strings:
    """Numbers with a decimal point and no grouping. A value that breaks the spelling stays unreadable."""
    if spelling.thousands:
        # Spreadsheets group with no-break spaces.
        mark = r"[ \x{a0}\x{202f}]" if spelling.thousands.isspace() else f"[{spelling.thousands}]"
        grouped = rf"^[-+]?\d{{1,3}}({mark}\d{{2,3}})*{mark}\d{{3}}([{spelling.dec}]\d*)?$"
        ungrouped = pc.replace_substring_regex(values, mark, "")
        values = pc.if_else(pc.match_substring_regex(values, grouped), ungrouped, values)
    if spelling.dec != ".":
        values = pc.replace_substring(pc.replace_substring(values, ".", "?"), spelling.dec, ".")
    return values


def _cast(values: Strings, target: Any) -> Any:
    try:
        return values.cast(target)
    except pa.ArrowInvalid:
        return None


def _integers(values: Strings, spelling: Spelling) -> Any:
    numbers = _cast(_plain_numbers(values, spelling), pa.int64())
    return None if numbers is None else _within_integers(numbers)


def _within_integers(numbers: Any) -> Any:
    whole = _writable(numbers.fill_null(0) if numbers.null_count else numbers)
    if len(whole) and not -_LARGEST_INTEGER <= whole.min() <= whole.max() <= _LARGEST_INTEGER:
        return None
    return pd.arrays.IntegerArray(whole, _writable(numbers.is_null())) if numbers.null_count else whole


def _doubles(values: Strings, spelling: Spelling) -> Any:
    numbers = _cast(_plain_numbers(values, spelling), pa.float64())
    return None if numbers is None else _writable(numbers)


def _dates(values: Strings, spelling: Spelling) -> Any:
    """Times with an offset are put in UTC."""
    try:
        moments = pd.to_datetime(
            pd.array(values, _TEXT), format=spelling.date_format or "ISO8601", errors="coerce", utc=True
        )
    except (ValueError, re.error) as error:
        raise InputError(f"`date_format` cannot be used: {error}.") from None
    return moments.tz_convert(None).to_numpy(copy=True) if moments.isna().sum() == values.null_count else None


def _as_declared(values: Strings, spelling: Spelling, name: str, kind: str) -> Any:
    def attempt(part: Strings) -> Any:
        if kind == "logical":
            return _logicals(part, spelling, [*TRUE, "true", "True"], [*FALSE, "false", "False"])
        if kind in ("Date", "POSIXct"):
            moments = _dates(part, spelling)
            is_days = kind == "Date" and moments is not None
            return moments.astype("datetime64[D]").astype("datetime64[s]") if is_days else moments
        return (_integers if kind == "integer" else _doubles)(part, spelling)

    if (converted := attempt(values)) is not None:
        return converted
    good, bad = 0, len(values)
    while bad - good > 1:
        middle = (good + bad) // 2
        good, bad = (good, middle) if attempt(values[good:middle]) is None else (middle, bad)
    remedy = "`date_format`, such as %d/%m/%Y" if kind in ("Date", "POSIXct") else "`dec` or `thousands`"
    raise InputError(
        f"The column `{name}` cannot be read as {kind}: row {good + 1} has {values[good].as_py()!r}. "
        f"Correct it, list it in `na_strings`, or say how it is written with {remedy}."
    )


def is_text(column: Any) -> bool:
    return isinstance(column.dtype, pd.StringDtype)
