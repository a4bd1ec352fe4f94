"""Columns of text that a model would take as a factor, although the file probably meant something else.

Each function returns the sentence that says so, or `None`.
"""

import re
import unicodedata
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_SAMPLE = 2000
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(?:\d\d?[-/.] ?\d\d?[-/.] ?(?:\d\d){1,2}|\d{4}[/.] ?\d\d?[/.] ?\d\d?\.?"
    rf"|\d\d?[- ]{_MONTH}[- ]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}})(?:[ T].*)?",
    re.IGNORECASE,
)
# A number with grouping, a currency, brackets, a sign behind it, or a unit.
_DRESSED_NUMBER = re.compile(
    r"[-+−(]?[$€£¥₩]? ?[-−]?[.,]?\d(?:[\d.,'’\s]*\d)?(?:[eE][-+]?\d+)?[-)]?\s?(?P<unit>[^\d\s+]{1,8}[23]?)?"
)
_IF_LABELS = "If they are labels, make the column a factor with `colClasses`."


def doubt_about(name: str, text: Any, rows: "pd.Index[Any]") -> str | None:
    """Any reason not to take a column of text as a factor."""
    return _unread_values(name, text, rows) or mistyped_label(name, text, rows)


def mistyped_label(name: str, text: Any, rows: "pd.Index[Any]") -> str | None:
    """Two labels that differ only by case, a final period, the width of letters or what cannot be seen."""
    column = pa.chunked_array(pa.array(text))
    if len(column) > _SAMPLE and 2 * len(column[:_SAMPLE].unique()) > _SAMPLE:
        return None  # Names or free text, not the levels of a factor.
    labels = [label for label in column.unique().to_pylist() if label is not None]
    folded = [_folded(label) for label in labels]
    # One or two letters are codes in which case counts, such as the genotypes AA, Aa and aa.
    repeated = (key for key, count in Counter(folded).items() if count > 1)
    for key in repeated:
        alike = [label for label, own in zip(labels, folded, strict=True) if own == key]
        if len(key) > 2 or len({label.lower() for label in alike}) > 1 or key in ("no", "ja", "ok"):
            rare, *_, usual = sorted(alike, key=lambda label: pc.sum(pc.equal(column, label)).as_py())
            row = rows[pc.index(column, rare).as_py()]
            return (
                f"The column `{name}` has {rare!r} in row {row} and {usual!r} elsewhere. Correct one of "
                "them or, if they are different labels, make the column a factor with `colClasses`."
            )
    return None


def _folded(label: str) -> str:
    if not (label.isascii() and label.isprintable()):
        plain = unicodedata.normalize("NFKC", re.sub(r"\x1b\[[\d;]*m", "", label))
        label = "".join(char for char in plain if char.isprintable())
    # A lone period is not a blank.
    return " ".join(label.casefold().split()).removesuffix(".") or label


def _unread_values(name: str, text: Any, rows: "pd.Index[Any]") -> str | None:
    """Dates, or numbers that are written in a way that the reader was not told about."""
    filled = np.flatnonzero(np.asarray(text.fillna("") != ""))
    sample = text[filled[:_SAMPLE]].tolist()
    if 2 * sum(map(bool, map(_DATE.fullmatch, sample))) > len(sample):
        first = next(position for position, value in enumerate(sample) if _DATE.fullmatch(value))
        return (
            f"The column `{name}` has dates as text, such as {sample[first]!r} in row {rows[filled[first]]}. "
            f"Say which part is the day with `date_format`, such as %d/%m/%Y or %m/%d/%Y. {_IF_LABELS}"
        )
    numbers = [match for match in map(_DRESSED_NUMBER.fullmatch, sample) if match]
    # A few values such as 10mg or 1st are levels.
    is_coded = all(match["unit"] and match["unit"].isalpha() and " " not in match[0] for match in numbers)
    if 2 * len(numbers) <= len(sample) or (is_coded and len(set(sample)) <= max(10, len(sample) // 10)):
        return None
    values = pd.Series(text[filled])
    unread = pd.to_numeric(values, errors="coerce").isna().to_numpy()
    # With decimal commas most values look unread, so point at one that has more wrong with it.
    worse = pd.to_numeric(values.str.replace(",", "."), errors="coerce").isna().to_numpy()
    if not unread.any() and not values.str.contains(".", regex=False).any():
        return None  # Codes that were asked for as text.
    first = int(np.argmax(worse if worse.any() else unread if unread.any() else values.str.contains(r"\.")))
    return (
        f"The column `{name}` has numbers, but row {rows[filled[first]]} has {values[first]!r}. Correct it, "
        f"list it in `na_strings`, or say how numbers are written with `dec` and `thousands`. {_IF_LABELS}"
    )
