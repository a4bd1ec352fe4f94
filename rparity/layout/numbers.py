"""Numbers as text: R's choice of digits, and of fixed or scientific notation."""

import math
import struct
from collections.abc import Sequence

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
    finite = list(filter(math.isfinite, numbers))
    if len(finite) == len(numbers):
        pattern = "%{}.{}".format(*_notation(finite, digits, nsmall, 0))
        return [pattern % (value + 0.0) for value in numbers]  # The addition drops the sign of -0.
    widest_word = max(len(non_finite_text(value, na)) for value in numbers if not math.isfinite(value))
    width, style = _notation(finite, digits, nsmall, widest_word)
    pattern = f"%{width}.{style}"
    return [
        pattern % (value + 0.0) if math.isfinite(value) else non_finite_text(value, na).rjust(width)
        for value in numbers
    ]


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


def _notation(finite: Sequence[float], digits: int | None, nsmall: int, least_width: int) -> tuple[int, str]:
    """The width, and the precision and letter of a `%` pattern. The narrower notation wins."""
    if not finite:
        return least_width, "0f"
    options = current_options()
    digits = max(options.digits if digits is None else digits, 1)
    sizes, pattern = sorted(set(map(abs, finite))), f"%#.{digits - 1}e"
    significant, decimals, long_exponent = 1, 0, sizes[-1] > 9e99 and len(pattern % sizes[-1]) > digits + 5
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
    lowest = min(finite)
    whole = max(_whole_digits(max(finite), digits), _whole_digits(lowest, digits))
    scientific_width = (lowest < 0) + significant + (significant > 1) + 4 + long_exponent
    if whole + decimals + (decimals > 0) > scientific_width + options.scipen:
        return max(scientific_width, least_width), f"{significant - 1}e"
    decimals = max(decimals, nsmall)
    return max(whole + decimals + (decimals > 0), least_width), f"{decimals}f"


def _whole_digits(value: float, digits: int) -> int:
    """The room before the decimal point, with the sign, once the value is rounded to `digits` digits."""
    whole = len(str(int(abs(value))))
    if abs(value) >= 9.5 * 10.0 ** (whole - 1):
        whole = len(f"{abs(value):.{max(digits - whole, 0)}f}".partition(".")[0])
    return whole + (value < 0)
