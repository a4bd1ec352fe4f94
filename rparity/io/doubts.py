"""Columns of text that a model would take as a factor, although the file probably meant something else.

Each function returns the sentence that says so, or `None`.
"""

import re
import unicodedata
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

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
_WITH_UNIT = re.compile(r"[-+]?\d[\d.,]*+(?P<gap>\s?)(?:[^\W\d_]|[°℃℉㎡㎏])[^\d\s]{0,8}[23]?")
_WITH_POINT = re.compile(r"[-+]?\d+\.\d+")
_IF_LABELS = "If they are labels, make the column a factor with `colClasses`."


def doubt_about(name: str, text: Any, rows: "pd.Index[Any]") -> str | None:
    """Any reason not to take a column of text as a factor."""
    return _unread_values(name, text, rows) or mistyped_label(name, text, rows)


def mistyped_label(name: str, text: Any, rows: "pd.Index[Any]") -> str | None:
    """Two labels that differ only by case, a final period, the width of letters or what cannot be seen."""
    column = pa.chunked_array(pa.array(text))
    if len(column) > _SAMPLE and 2 * len(column[:_SAMPLE].unique()) > _SAMPLE:
        return None  # Names or free text, not the levels of a factor.
    labels = [label for label in _distinct(column).to_pylist() if label is not None]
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


def _distinct(column: Any) -> Any:
    if column.num_chunks < 4:
        return column.unique()
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return pa.chunked_array(pool.map(pc.unique, column.chunks)).unique()


def _folded(label: str) -> str:
    if not (label.isascii() and label.isprintable()):
        plain = unicodedata.normalize("NFKC", re.sub(r"\x1b\[[\d;]*m", "", label))
        label = "".join(char for char in plain if char.isprintable())
    # A lone period is not a blank.
    return " ".join(label.casefold().split()).removesuffix(".") or label


def _unread_values(name: str, text: Any, rows: "pd.Index[Any]") -> str | None:
    """Dates or measurements. Numbers with strays among them are refused by the model itself."""
    head = text[:_SAMPLE].fillna("").tolist()
    sample = [value for value in head if value]

    def matching(pattern: re.Pattern[str]) -> list[re.Match[str]]:
        return [match for match in map(pattern.fullmatch, sample) if match]

    def doubt(what: str, example: re.Match[str], remedy: str) -> str:
        place = f"such as {example[0]!r} in row {rows[head.index(example[0])]}"
        return f"The column `{name}` has {what}, {place}. {remedy}. {_IF_LABELS}"

    if 2 * len(dates := matching(_DATE)) > len(sample):
        return doubt(
            "dates as text", dates[0], "Say which part is the day with `date_format`, as in %d/%m/%Y"
        )
    if 2 * len(measures := matching(_WITH_UNIT)) > len(sample):
        # A few values such as 10mg or 1st are levels.
        is_coded = len(set(sample)) <= 10 and 2 * len(set(sample)) <= len(sample)
        if not is_coded or any(match["gap"] for match in measures):
            return doubt("numbers with units", measures[0], "Move the unit to the column's name")
    if (points := matching(_WITH_POINT)) and all(
        value.lstrip("-+").replace(".", "").isdigit() for value in sample
    ):
        return doubt("numbers as text", points[0], "Say what the point means with `dec` or `thousands`")
    return None
