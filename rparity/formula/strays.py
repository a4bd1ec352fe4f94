"""Columns of numbers that a few stray values have turned into text."""

import re
from typing import Any

import numpy as np
import pandas as pd

from rparity.base.vectors import Text
from rparity.errors import InputError

_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")
# Thousands separators, a decimal comma, currency, per cent, or another way to write a minus.
_DRESSED = re.compile(r"\s*[-−(]?[$€£¥₩]?\s?[-−]?\d[\d,.'’\s]*[%$€£¥₩]?[-)]?\s*")
_CODE = re.compile(r"\d+(\.\d+){2,}|\d{1,2}\.|\d+([-\s]\d+)*-\d+")
_PLACEHOLDER = re.compile(r"\s*(|n\.?/?a\.?|nan|null|missing|#.+|[-–—.?*]+)\s*", re.IGNORECASE)
# Up to this many numbers beside a word read as categories, as in 0, 1, 2, "3+".
_FEW = 3


def check_strays(text: Text, name: str, labels: "pd.Index[Any] | None") -> None:
    """Refuse text that is numbers but for some strays. R would give it a level for each row."""
    is_number = np.array([bool(_NUMBER.fullmatch(level)) for level in text.levels], dtype=bool)
    numbers = int(is_number.sum())
    strays = [level for level, fits in zip(text.levels, is_number, strict=True) if not fits]
    if not strays:
        return
    dressed = sum(bool(_DRESSED.fullmatch(level)) and not _CODE.fullmatch(level) for level in strays)
    placeholders = sum(bool(_PLACEHOLDER.fullmatch(level)) for level in strays)
    words = len(strays) - dressed - placeholders
    if numbers + dressed <= (max(_FEW, words) if words else 1):
        return
    # Point at the plainest cause: one `n/a` is enough to keep a column with decimal commas as text.
    is_fine = (
        is_number
        if dressed == len(strays)
        else [
            bool(_DRESSED.fullmatch(level)) or fits
            for level, fits in zip(text.levels, is_number, strict=True)
        ]
    )
    rows = np.flatnonzero(~np.append(is_fine, True)[text.codes])
    if len(rows):
        row = rows[0] + 1 if labels is None or len(labels) != len(text) else labels[rows[0]]
        raise InputError(
            f"`{name.strip('`')}` looks like numbers, but it is text: row {row} holds "
            f"{text.levels[text.codes[rows[0]]]!r}. "
            "Correct such values, or read the file with `na_strings=`, `thousands=` or `dec=`. "
            f"If they are categories, write factor({name})."
        )
