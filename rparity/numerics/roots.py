"""Dekker and Brent's root finder (Brent, Algorithms for Minimization without Derivatives, chapter 4).

On a step function, the digits below the tolerance depend on every step that is taken. SciPy's `brentq`
compares a step with the one before the last, and so stops elsewhere than R's `uniroot`.
"""

import math
from collections.abc import Callable


def bracketed_root(f: Callable[[float], float], low: float, high: float, tolerance: float) -> float:
    """A point within `tolerance` of where `f` changes sign, which it must between `low` and `high`."""
    last = opposite = (low, f(low))
    best = (high, f(high))
    while True:
        last_step = abs(best[0] - last[0])
        if abs(opposite[1]) < abs(best[1]):
            last, best, opposite = best, opposite, best
        least_step = 2 * math.ulp(1) * abs(best[0]) + tolerance / 2
        step = half = (opposite[0] - best[0]) / 2
        if abs(half) <= least_step or best[1] == 0:
            return best[0]
        if last_step >= least_step and abs(last[1]) > abs(best[1]):
            guess = _interpolated_step(last, best, opposite)
            if guess * half >= 0 and abs(guess) < min(1.5 * abs(half) - least_step / 2, last_step / 2):
                step = guess
        x = best[0] + (step if abs(step) >= least_step else math.copysign(least_step, half))
        last, best = best, (x, f(x))
        if best[1] * opposite[1] > 0:
            opposite = last


def _interpolated_step(*points: tuple[float, float]) -> float:
    """From the second point to the zero of the line, or the sideways parabola, through the points."""
    (a, fa), (b, fb), (c, fc) = points
    if a == c:
        return (a - b) * fb / (fb - fa)
    if fa == fc or fb == fc:
        return math.nan
    return (a - b) * fb * fc / ((fa - fb) * (fa - fc)) + (c - b) * fa * fb / ((fc - fa) * (fc - fb))
