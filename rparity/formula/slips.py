"""Labels that differ only by case, a final period, the width of letters or what cannot be seen.

R keeps "north" and "North" apart, and so do we in data that a program made. In a file they are a slip.
"""

import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from rparity.base.vectors import Text

# A reader sets this key of a frame's `attrs` to have a model check the labels that it uses.
CHECK_LABELS = "check labels"


def mistyped_label(text: Text, name: str, rows: "pd.Index[Any]") -> str | None:
    """The sentence that points at a slip, if there is one."""
    alike: dict[str, list[int]] = {}
    for code, label in enumerate(text.levels):
        alike.setdefault(_folded(label), []).append(code)
    for key, codes in alike.items():
        # One or two letters are codes in which case counts, such as the genotypes AA, Aa and aa.
        is_code = len(key) <= 2 and key not in ("no", "ja", "ok")
        if len(codes) > 1 and not (is_code and len({text.levels[code].lower() for code in codes}) == 1):
            rare, *_, usual = sorted(codes, key=lambda code: np.count_nonzero(text.codes == code))
            row = rows[int(np.argmax(text.codes == rare))]
            return (
                f"The column `{name}` has {text.levels[rare]!r} in row {row} and {text.levels[usual]!r} "
                "elsewhere. Correct one of them or, if they are different labels, make the column a factor "
                "with `colClasses`."
            )
    return None


def _folded(label: str) -> str:
    if not (label.isascii() and label.isprintable()):
        plain = unicodedata.normalize("NFKC", re.sub(r"\x1b\[[\d;]*m", "", label))
        label = "".join(char for char in plain if char.isprintable())
    # A lone period is not a blank.
    return " ".join(label.casefold().split()).removesuffix(".") or label
