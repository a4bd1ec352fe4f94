"""R's rounding of numbers: to decimals, to significant digits, and relative to the largest."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rparity.arrays import Floats
from rparity.options import current_options

_LARGEST_POWER = 308
_POWERS_OF_TEN = np.array([float(10**power) for power in range(_LARGEST_POWER + 1)])


def round_number(value: float, decimals: int = 0) -> float:
    """R's `round`: the nearer neighbour as measured in floating point, or else the even one.

    >>> round_number(0.15, 1), round_number(0.35, 1), round_number(2.5)
    (0.1, 0.3, 2.0)
    """
    size = abs(value)
    if not 0 < size < math.inf or decimals + (math.frexp(size)[1] - 0.5) * math.log10(2) > 15:
        return value
    if not 0 < abs(decimals) <= _LARGEST_POWER:
        return round(value, decimals)
    scale = 10.0**decimals
    units = math.floor(size * scale)
    down, up = units / scale, math.ceil(size * scale) / scale
    goes_down = size - down < up - size or (size - down == up - size and units % 2 == 0)
    return math.copysign(down if goes_down else up, value)


def signif(values: ArrayLike, digits: ArrayLike = 6) -> Floats:
    """R's `signif`.

    >>> signif([123456, 0.00123456], 2)
    array([1.2e+05, 1.2e-03])
    """
    numbers, kept = np.asarray(values, dtype=np.float64), np.maximum(digits, 1)
    with np.errstate(all="ignore"):
        shift = kept - 1 - np.floor(np.log10(np.abs(numbers)))
        usable = np.isfinite(shift) & (kept <= 22)
        powers = np.where(usable, shift, 0).astype(np.intp)
        # Negative powers of ten are inexact, so each direction has its own factor.
        up, down = _POWERS_OF_TEN.take(powers, mode="clip"), _POWERS_OF_TEN.take(-powers, mode="clip")
        scaled = numbers * up / down
        if powers.max(initial=0) > _LARGEST_POWER:
            rest = _POWERS_OF_TEN.take(powers - _LARGEST_POWER, mode="clip")
            rounded = np.rint(scaled * rest) / rest / up * down
        else:
            rounded = np.rint(scaled) / up * down
        return np.where(usable & np.isfinite(rounded), rounded, numbers)


def zapsmall(values: Sequence[float] | Floats, digits: int | None = None) -> list[float]:
    """R's `zapsmall`: round so that the largest value keeps `digits` digits.

    >>> zapsmall([1.0, 1e-20])
    [1.0, 0.0]
    """
    digits = current_options().digits if digits is None else digits
    numbers = as_list(values)
    largest = max((abs(value) for value in numbers if value == value), default=0.0)
    decimals = math.floor(max(digits - math.log10(largest), 0) + 0.5) if largest else digits
    return [round_number(value, decimals) for value in numbers]


def as_list(values: Any) -> list[float]:
    """Numbers as Python's own, which are far quicker than NumPy's to handle one by one."""
    return values if type(values) is list else np.asarray(values, dtype=np.float64).ravel().tolist()
