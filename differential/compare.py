"""Whether two print-outs differ by more than rounding noise."""

import re

_NUMBER = re.compile(r"(?<![\w.^])-?\d+\.?\d*(?:e[-+]\d+)?")
# A number this far below the largest one printed, or below 1, is what is left of an exact zero.
_NOISE = 1e-10
# Dividing by 1 - h for a leverage near 1 lifts rounding errors this far.
_SEVENTH_DIGIT = 1e-6


def _last_place(text: str) -> float:
    mantissa, _, exponent = text.partition("e")
    return 10.0 ** (int(exponent or 0) - len(mantissa.partition(".")[2]))


def verdict(expected: str, printed: str) -> str:
    """One of "same", "noise" and "different".

    Noise is a number that is rounded the other way in its last place, a gap in the seventh digit, or a zero
    that is computed as nearly zero. Either may change how the numbers beside it are laid out.
    """
    if expected == printed:
        return "same"
    theirs, ours = _NUMBER.findall(expected), _NUMBER.findall(printed)
    words = [sorted(_NUMBER.sub(" ", text).split()) for text in (expected, printed)]
    if words[0] != words[1] or len(theirs) != len(ours) or theirs == ours:
        return "different"
    floor = max(_NOISE, _NOISE / 100 * max(abs(float(text)) for text in theirs))
    has_near_zero = any(0 < abs(float(text)) < floor and "e" in text for text in theirs + ours)
    if has_near_zero:  # Scientific notation may have moved the line breaks.
        theirs, ours = sorted(theirs, key=float), sorted(ours, key=float)
    for one, other in zip(theirs, ours, strict=True):
        gap, places = abs(float(one) - float(other)), {_last_place(one), _last_place(other)}
        allowed = max(*places, floor) if has_near_zero else places.pop() if len(places) == 1 else -1
        if gap > 1.01 * allowed and not (allowed > 0 and gap < _SEVENTH_DIGIT * abs(float(one))):
            return "different"
    return "noise"
