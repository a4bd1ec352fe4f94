"""Columns of numbers that a few stray values have turned into text."""

import re
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from rparity.base.vectors import Text
from rparity.errors import InputError

_KINDS = re.compile(
    r"""\s*(?:
    (?P<number>[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)
    # With thousands separators, a decimal comma, a currency, per cent, or another way to write a minus.
    |(?P<dressed>[-−(]?[$€£¥₩]?\s?[-−]?
        (\d{1,3}([,.'’\s]\d{2,3})*[,.'’\s]\d{3}|\d+)([.,]\d+)?
        \s?[%$€£¥₩]?[-)]?)
    |(?P<placeholder>n\.?/?a\.?|nan|null|missing|\#[A-Z].*|[-–—.?*]*)
    )\s*""",
    re.VERBOSE | re.IGNORECASE,
)
# Up to this many numbers beside a word read as categories, as in 0, 1, 2, "3+".
_FEW_NUMBERS = 3
# So do up to this many repeated labels such as "5%" and "10%".
_FEW_LABELS = 10


def check_strays(text: Text, name: str, labels: "pd.Index[Any] | None") -> None:
    """Refuse text that is numbers but for some strays. R would give it a level for each row."""
    kinds = [match.lastgroup if (match := _KINDS.fullmatch(level)) else "word" for level in text.levels]
    count = Counter(kinds)
    least = max(_FEW_NUMBERS, count["word"]) if count["word"] else 1
    are_labels = count["dressed"] == len(kinds) <= min(_FEW_LABELS, len(text) / 2)
    if count["number"] + count["dressed"] <= least or are_labels:
        return
    # One `n/a` is enough to keep a column with decimal commas as text, so point at that.
    culprits = ("word", "placeholder") if count["word"] or count["placeholder"] else ("dressed",)
    rows = np.flatnonzero(np.array([*(kind in culprits for kind in kinds), False])[text.codes])
    if len(rows):
        row = rows[0] + 1 if labels is None or len(labels) != len(text) else labels[rows[0]]
        raise InputError(
            f"`{name.strip('`')}` looks like numbers, but it is text: row {row} holds "
            f"{text.levels[text.codes[rows[0]]]!r}. Correct such values, or read the file with "
            f"`na_strings=`, `thousands=` or `dec=`. If they are categories, write factor({name})."
        )
