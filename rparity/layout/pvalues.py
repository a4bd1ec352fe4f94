"""P-values, their stars and the legend of the stars."""

import sys

from numpy.typing import ArrayLike

from rparity.layout.numbers import format_number, format_numbers
from rparity.layout.rounding import as_list
from rparity.layout.text import strwrap
from rparity.options import current_options

EPSILON = sys.float_info.epsilon
_CODES = "0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"


def format_pval(
    values: ArrayLike, digits: int | None = None, eps: float = EPSILON, na: str = "NA"
) -> list[str]:
    """R's `format.pval`. Ordinary values share one format, small ones another, and the rest show a bound.

    >>> format_pval([0.1, 0.0001, 1e-27], 3), format_pval([1e-27], 4)
    (['1e-01', '1e-04', '<2e-16'], ['< 2.2e-16'])
    """
    options, numbers = current_options(), as_list(values)
    digits = max(options.digits - 2, 1) if digits is None else digits
    cells = [na] * len(numbers)
    ordinary: list[int] = []
    small: list[int] = []
    bounded: list[int] = []
    least_ordinary = 1e-4 if digits > 1 else 1e-3
    for place, value in enumerate(numbers):
        if value < eps:
            bounded.append(place)
        elif value == value:
            (small if value < least_ordinary else ordinary).append(place)
    widest = 0
    for places in filter(None, (ordinary, small)):
        texts = format_numbers([numbers[place] for place in places], digits)
        widest = max(widest, len(texts[0]))
        for place, text in zip(places, texts, strict=True):
            cells[place] = text
    if bounded:
        bound = _bound(eps, max(digits - 2, 1), widest)
        for place in bounded:
            cells[place] = bound
    return cells


def _bound(eps: float, digits: int, widest: int) -> str:
    """`< eps`, which gives up digits and then its space to stay near the width of the other values."""
    if widest and digits + 6 > widest:
        digits = max(widest - 7, 1)
    is_tight = digits == 1 and widest <= 6
    return ("<" if is_tight else "< ") + format_number(eps, digits)


def stars(p_value: float) -> str:
    """The code for a p-value; nothing for a missing one.

    >>> stars(0.004), stars(0.5)
    ('**', ' ')
    """
    for limit, code in ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."), (1, " ")):
        if p_value <= limit:
            return code
    return ""


def legend_lines() -> list[str]:
    """The rule and the key under a table that has stars."""
    width, title = current_options().width, "Signif. codes:  "
    if width >= len(_CODES):
        return ["---", title + _CODES] if width >= len(title + _CODES) else ["---", title, _CODES]
    lines = ["---", title]
    for piece in strwrap(_CODES, width - 2, prefix="  "):
        # R runs two short pieces together, even a little past the page.
        if len(lines) == 2 or len((lines[-1] + piece).encode()) > width + 11:
            lines.append("")
        lines[-1] += piece
    return lines
