"""Columns of text that a model would take as a factor, although the file probably meant something else.

A doubt is the sentence that says so.
"""

import re
from typing import Any

import pandas as pd

from rparity.base.vectors import Text, as_vector
from rparity.formula.slips import mistyped_label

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
    return _unread_values(name, text, rows) or slip_in(name, text, rows)


def slip_in(name: str, text: Any, rows: "pd.Index[Any]") -> str | None:
    """A label that looks mistyped."""
    if len(text) > _SAMPLE and 2 * len(text[:_SAMPLE].unique()) > _SAMPLE:
        return None  # Names or free text, not the levels of a factor.
    vector = as_vector(text, name)
    return mistyped_label(vector, name, rows) if isinstance(vector, Text) else None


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
