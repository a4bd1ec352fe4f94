"""Numbers as text: R's choice of digits, and of fixed or scientific notation."""

import math
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rparity.layout.missing import NAN
from rparity.layout.rounding import as_list
from rparity.options import current_options

_NAN_PAYLOAD = struct.pack("<d", NAN)[:4]


def format_numbers(
    values: ArrayLike, digits: int | None = None, nsmall: int = 0, na: str = "NA"
) -> list[str]:
    """R's `format`: one width and one notation, in which each value shows `digits` significant digits.

    >>> format_numbers([1.5, -22.25, np.nan], 3)
    ['  1.5', '-22.2', '   NA']
    """
    numbers = as_list(values)
    words: dict[int, str] = {}
    finite = numbers
    if not math.isfinite(sum(numbers)):
        words = {
            at: non_finite_text(value, na) for at, value in enumerate(numbers) if not math.isfinite(value)
        }
        finite = list(filter(math.isfinite, numbers))
    width, style = _notation(finite, digits, nsmall) if finite else (0, "0f")
    if words:
        width = max(width, *map(len, words.values()))
    if 0 in numbers:
        numbers = [value + 0.0 for value in numbers]  # This drops the sign of -0.
    # One long pattern is filled in twice as fast as many short ones.
    cells = (f"%{width}.{style}\n" * len(numbers) % tuple(numbers)).splitlines()
    for at, word in words.items():
        cells[at] = word.rjust(width)
    return cells


def format_number(value: float, digits: int | None = None, nsmall: int = 0) -> str:
    """R's `format` of one number, which is also what `cat` writes.

    >>> format_number(100000), format_number(0.00012345, 2)
    ('1e+05', '0.00012')
    """
    return format_numbers([float(value)], digits, nsmall)[0]


def format_c(
    value: float, digits: int | None = None, format: str = "g", width: int | None = None, flag: str = ""
) -> str:
    """R's `formatC` of one number, in the format "g", "e", "f" or "d". `digits` implies a least width.

    >>> format_c(0.0796012, 4), format_c(1, 4), format_c(2.5, 2, "f", width=6)
    ('0.0796', '    1', '  2.50')
    """
    if width is None:
        width = 0 if digits is None else digits + 1
    if not math.isfinite(value):
        return non_finite_text(value).rjust(width)
    if format == "d":
        return f"%{flag}{width or ''}d" % round(value)
    return f"%{flag}{width or ''}{'' if digits is None else f'.{digits}'}{format}" % value


def non_finite_text(value: float, na: str = "NA") -> str:
    """`Inf`, `-Inf`, `NaN` or `NA`."""
    if math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    return "NaN" if struct.pack("<d", value)[:4] == _NAN_PAYLOAD else na


def _notation(finite: list[float], digits: int | None, nsmall: int) -> tuple[int, str]:
    """The width, and the precision and letter of a `%` pattern. The narrower notation wins."""
    options = current_options()
    digits = max(options.digits if digits is None else digits, 1)
    if len(finite) < 100:
        sizes: Any = sorted(set(map(abs, finite)))
        lowest, highest = min(finite), max(finite)
    else:
        array = np.array(finite)
        sizes, lowest, highest = np.unique(np.abs(array)), float(array.min()), float(array.max())
    significant, decimals, long_exponent = _needed_digits(sizes, digits)
    whole = _whole_digits(highest, digits)
    if lowest < 0:
        whole = max(whole, _whole_digits(lowest, digits))
    scientific_width = (lowest < 0) + significant + (significant > 1) + 4 + long_exponent
    if whole + decimals + (decimals > 0) > scientific_width + options.scipen:
        return scientific_width, f"{significant - 1}e"
    decimals = max(decimals, nsmall)
    return whole + decimals + (decimals > 0), f"{decimals}f"


def _needed_digits(sizes: Sequence[float], digits: int) -> tuple[int, int, bool]:
    """The most significant digits and decimals that any of the ascending sizes needs, once rounded to
    `digits` digits; and whether an exponent has three figures."""
    pattern = f"%#.{digits - 1}e"
    significant, decimals = 1, 0
    long_exponent = sizes[-1] > 9e99 and len(pattern % sizes[-1]) > digits + 5
    for size in sizes:
        mantissa, _, exponent = (pattern % size).partition("e")
        needed = len(mantissa.rstrip("0")) - 1
        if needed - 1 - int(exponent) > decimals:
            decimals = needed - 1 - int(exponent)
        if len(exponent) > 3:
            long_exponent = True
        if needed > significant:
            significant = needed
        if significant == digits and size:
            break  # No larger value can need more digits or more decimals.
    return significant, decimals, bool(long_exponent)


def _whole_digits(value: float, digits: int) -> int:
    """The room before the decimal point, with the sign, once the value is rounded to `digits` digits."""
    text = str(int(abs(value)))
    if text[0] == "9":
        text = f"{abs(value):.{max(digits - len(text), 0)}f}".partition(".")[0]
    return len(text) + (value < 0)
