"""R's colours: its 657 names, which are those of X11, and the numbers of its default palette."""

import csv
import functools
import re
from importlib import resources
from numbers import Real
from typing import Any

import pandas as pd

from rparity.errors import InputError, did_you_mean

R_PALETTE = ("#000000", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710", "#9E9E9E")
INVISIBLE = "#FFFFFF00"

_HEX = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")


@functools.cache
def _named() -> dict[str, str]:
    lines = resources.files(__package__).joinpath("colours.csv").read_text(encoding="ascii").splitlines()
    return {row["name"]: row["hex"] for row in csv.DictReader(lines)}


def colour(value: Any) -> str:
    """One R colour as hexadecimal text. `NA` and the number 0 draw nothing.

    >>> colour("grey50"), colour("Light Blue"), colour(2)
    ('#7F7F7F', '#ADD8E6', '#DF536B')
    """
    if pd.isna(value):
        return INVISIBLE
    name = str(int(float(value))) if isinstance(value, Real) else str(value).replace(" ", "").lower()
    if name in ("0", "transparent", "none", "na"):
        return INVISIBLE
    if name.isdecimal():
        return R_PALETTE[(int(name) - 1) % len(R_PALETTE)]
    if _HEX.fullmatch(name):
        return (name if len(name) > 5 else "#" + "".join(digit * 2 for digit in name[1:])).upper()
    if name not in _named():
        raise InputError(
            f"{value!r} is not a colour.{did_you_mean(name, _named())} Give one of R's names, "
            'a palette number or a code such as "#0072B2". To colour by group, give a factor.'
        )
    return _named()[name]
