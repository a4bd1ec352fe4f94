"""Columns of text that a model would take as a factor, although the file probably meant something else.

A doubt is the sentence that says so.
"""

import re
import unicodedata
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
    return _unread_values(name, text, rows) or about_mistyped(name, text, rows, mistyped_labels(text))


def about_mistyped(name: str, text: Any, rows: "pd.Index[Any]", pairs: list[tuple[str, str]]) -> str | None:
    """Where the first of the mistyped labels is."""
    if not pairs:
        return None
    rare, usual = pairs[0]
    return (
        f"The column `{name}` has {rare!r} in row {rows[int((text == rare).argmax())]} and {usual!r} "
        "elsewhere. Correct one of them or, if they are different labels, make the column a factor with "
        "`colClasses`."
    )


def mistyped_labels(text: Any) -> list[tuple[str, str]]:
    """Labels beside a commoner one that differs only by case, a final period, width or the invisible."""
    column = pa.chunked_array(pa.array(text))
    if len(column) > _SAMPLE and 2 * len(column[:_SAMPLE].unique()) > _SAMPLE:
        return []  # Names or free text, not the levels of a factor.
    alike: dict[str, list[str]] = {}
    for label in _distinct(column).drop_null().to_pylist():
        alike.setdefault(_folded(label), []).append(label)
    # One or two letters are codes in which case counts, such as the genotypes AA, Aa and aa.
    groups = [
        labels
        for key, labels in alike.items()
        if len(labels) > 1
        and (len(key) > 2 or len(set(map(str.lower, labels))) > 1 or key in ("no", "ja", "ok"))
    ]
    counts = text.value_counts().to_dict() if groups else {}
    ranked = (sorted(labels, key=counts.__getitem__) for labels in groups)
    return [(rare, usual) for *rarer, usual in ranked for rare in rarer]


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
