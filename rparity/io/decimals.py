"""Whether a file writes 1.5 or 1,5. All its columns are taken to agree."""

import re
from typing import Any

import numpy as np
import pyarrow.compute as pc

from rparity.errors import InputError
from rparity.io.cells import Strings
from rparity.io.columns import is_text

_NUMBER_OR_MISSING = re.compile(r"\s*+(?:[-+]?[\d.,\s]++(?:[eE][-+]?\d+)?|NA)?\s*")


def decimal_mark(names: list[str], columns: list[Strings], converted: list[Any], sep: str | None) -> str:
    """The mark, given the columns as text and as they convert with a point.

    1,234 and 1.234 could each be a fraction or a thousand, so they decide nothing, except that a file
    with semicolons is expected to have decimal commas. Numbers with commas may stay text.
    """
    pairs = list(zip(columns, converted, strict=True))
    doubles = [column for column, values in pairs if values.dtype == np.float64]
    texts = [column for column, values in pairs if is_text(values) and starts_with_numbers(column)]
    if sep == ";":
        suggested = any(_shows(column, r"\d,\d") for column in texts) or any(map(_seems_grouped, doubles))
    else:
        suggested = any(_has_fractions(column, ",") for column in texts)
    if not suggested or any(_has_fractions(column, ".") for column in doubles):
        return "."
    for name, (column, values) in zip(names, pairs, strict=True):
        row = pc.index(pc.match_substring(column, "."), True).as_py() if values.dtype == np.float64 else -1
        if row >= 0:
            raise InputError(
                f"The column `{name}` has {column[row].as_py()!r} in row {row + 1}, where the point could "
                "mark decimals or thousands. Settle it by giving the point as `dec` or as `thousands`."
            )
    return ","


def _shows(column: Strings, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(column, pattern)).as_py())


def _has_fractions(column: Strings, mark: str) -> bool:
    """Whether the mark stands somewhere that a thousands separator could not."""
    return _shows(column, rf"^[^.,]*\d[{mark}](\d\d?|\d{{4,}})([eE].*|\s*)$|(^|\D)(0|\d{{4,}})[{mark}]\d")


def _seems_grouped(column: Strings) -> bool:
    """A spreadsheet shows 512 beside 1.234 when the point groups thousands."""
    head = column[:1000]
    return _shows(head, r"^\s*-?\d{3}\s*$") and _shows(head, r"\d\.\d") and not _has_fractions(head, ".")


def starts_with_numbers(column: Strings) -> bool:
    head = column[:20].to_pylist()
    return 2 * sum(map(bool, map(_NUMBER_OR_MISSING.fullmatch, head))) >= len(head)
