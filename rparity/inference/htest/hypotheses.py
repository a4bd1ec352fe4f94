"""What the side of the alternative means for a p-value and for a confidence interval."""

import math
from typing import SupportsFloat

from scipy import special

from rparity.arguments import match_arg, one_number
from rparity.errors import InputError
from rparity.layout.missing import NAN

_SIDES = ("two.sided", "less", "greater")


def side_of(alternative: object) -> str:
    """R's name for the alternative."""
    if alternative in ("two.sided", "two_sided"):
        return "two.sided"
    return match_arg(alternative, _SIDES, "alternative")


def level_of(conf_level: object) -> float:
    level = one_number(conf_level, "conf_level", 0, 1)
    if level in (0, 1):
        raise InputError(f"`conf_level` must lie strictly between 0 and 1, not {level:g}.")
    return level


def p_from_tails(side: str, lower: SupportsFloat, upper: SupportsFloat) -> float:
    """The p-value, given the probabilities of a statistic at most and at least as large."""
    if side == "two.sided":
        return min(2 * min(float(lower), float(upper)), 1.0)
    return float(lower if side == "less" else upper)


def normal_p(side: str, z: float) -> float:
    return p_from_tails(side, special.ndtr(z), special.ndtr(-z))


def t_p(side: str, t: float, df: float) -> float:
    if side == "two.sided":
        return 2 * float(special.stdtr(df, -abs(t)))
    return float(special.stdtr(df, t if side == "less" else -t))


def tail_share(side: str, level: float) -> float:
    """The probability that an interval leaves beyond each of its finite ends."""
    return (1 - level) / 2 if side == "two.sided" else 1 - level


def sided_interval(
    side: str, low: SupportsFloat, high: SupportsFloat, least: float = -math.inf, most: float = math.inf
) -> tuple[float, float]:
    """The interval, open towards the `least` or the `most` that is possible if the test is one-sided."""
    return least if side == "less" else float(low), most if side == "greater" else float(high)


def quotient(numerator: float, denominator: float) -> float:
    """Division as R does it: infinite or `NaN` where Python would raise."""
    if denominator == 0:
        return numerator * math.inf if numerator else NAN
    value = float(numerator) / float(denominator)
    return value if value == value else NAN
