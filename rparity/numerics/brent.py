"""The minimum of a function of one number: Brent (1973), "Algorithms for minimization without derivatives".

SciPy's version fixes the relative tolerance, and R's digits depend on every step of the search.
"""

import math
from collections.abc import Callable

_GOLDEN = (3 - math.sqrt(5)) / 2


def minimize(
    function: Callable[[float], float], low: float, high: float, absolute: float, relative: float, most: int
) -> tuple[float, int]:
    """The best point found, and the number of evaluations."""
    best = second = third = low + _GOLDEN * (high - low)
    at_best = at_second = at_third = function(best)
    step = earlier_step = 0.0
    for count in range(1, most + 1):
        middle, least = (low + high) / 2, relative * abs(best) + absolute / 3
        if abs(best - middle) <= 2 * least - (high - low) / 2:
            return best, count
        to_vertex = math.nan
        if abs(earlier_step) > least:
            near, far = (best - second) * (at_best - at_third), (best - third) * (at_best - at_second)
            if near != far:
                to_vertex = ((best - third) * far - (best - second) * near) / (2 * (near - far))
        if abs(to_vertex) < abs(earlier_step) / 2 and low < best + to_vertex < high:
            earlier_step, step = step, to_vertex
            if min(best + step - low, high - best - step) < 2 * least:
                step = math.copysign(least, middle - best)
        else:
            earlier_step = (low if best >= middle else high) - best
            step = _GOLDEN * earlier_step
        trial = best + math.copysign(max(abs(step), least), step)
        at_trial = function(trial)
        if at_trial <= at_best:
            low, high = (low, best) if trial < best else (best, high)
            best, second, third, at_best, at_second, at_third = (
                trial,
                best,
                second,
                at_trial,
                at_best,
                at_second,
            )
            continue
        low, high = (trial, high) if trial < best else (low, trial)
        if at_trial <= at_second or second == best:
            second, third, at_second, at_third = trial, second, at_trial, at_second
        elif at_trial <= at_third or third in (best, second):
            third, at_third = trial, at_trial
    return best, most + 1
