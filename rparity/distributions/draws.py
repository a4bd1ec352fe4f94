"""The `r` function of any family: its count, recycling, limiting cases and invalid input."""

from typing import Any

import numpy as np

from rparity.arguments import one_number
from rparity.arrays import Array, Floats
from rparity.distributions.family import Family
from rparity.distributions.piecewise import Real, everywhere, subset
from rparity.distributions.recycling import as_reals, recycled
from rparity.errors import LimitError, warn
from rparity.layout.missing import NAN

# 16 GB of numbers.
_MOST_DRAWS = 2**31 - 1
# No draw overflows when it is stretched or shifted by less than this.
_MODERATE = 1e300


def draw_count(value: Any, argument: str) -> int:
    """How many draws are asked for. As in R, a fraction is cut off."""
    count = value if type(value) is int and value >= 0 else one_number(value, argument, 0)
    if count > _MOST_DRAWS:
        raise LimitError(f"`{argument}` is {count:g}, but one call draws at most {_MOST_DRAWS:,} values.")
    return int(count)


def draws(family: Family, n: Any, *given: Any) -> Array:
    """`n` draws or, if `n` is a vector, one for each of its values."""
    count = draw_count(n if type(n) is int or np.size(n) == 1 else np.size(n), "n")
    if not count:
        return np.empty(0, dtype=np.int64 if family.is_discrete else np.float64)
    for value in given:
        if (type(value) is not float and type(value) is not int) or not -_MODERATE < value < _MODERATE:
            values = _any_parameters(family, count, given)
            break
    else:  # Small calls sit in simulation loops, and plain numbers need none of NumPy's costly care.
        is_drawable = family.is_drawable(*given)
        values = family.draw(count, *given) if is_drawable else _any_parameters(family, count, given)
    return values.astype(np.int64) if family.is_discrete and values.max() < 2**53 else values


def _parameter(value: Any, name: str, count: int) -> Real:
    vector = as_reals(value, name)
    return recycled(vector, count) if vector.size else np.float64(np.nan)


@np.errstate(all="ignore")
def _any_parameters(family: Family, count: int, given: tuple[Any, ...]) -> Array:
    parameters = [
        _parameter(value, name, count) for value, name in zip(given, family.parameters, strict=True)
    ]
    is_regular = family.is_drawable(*parameters)
    if everywhere(is_regular):
        return family.draw(count, *parameters)
    # A value that is certain or invalid takes nothing from the stream.
    is_regular = np.broadcast_to(is_regular, count)
    values = np.full(count, family.certain_draw(*parameters), dtype=np.float64)
    if regular := np.count_nonzero(is_regular):
        values[is_regular] = family.draw(int(regular), *subset(parameters, is_regular))
    if (is_invalid := np.isnan(values)).any():
        warn(f"NAs produced: {family.requirement}.")
        values[is_invalid] = np.nan if family.is_discrete else NAN
    return values


def rescaled(values: Floats, location: Real, scale: Real) -> Floats:
    """Standard draws, stretched and shifted in place. Small calls gain by skipping what changes nothing."""
    if type(scale) is np.ndarray or scale != 1:
        values *= scale
    if type(location) is np.ndarray or location != 0:
        values += location
    return values
