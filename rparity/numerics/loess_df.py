"""Approximate degrees of freedom of a loess fit, from the trace of its smoother matrix L.

The formula is that of Cleveland and Grosse (1991), "Computational methods for local regression". Its
constants were measured from the output of their netlib routines, as scikit-misc ships them.
"""

import bisect
import math

from rparity.numerics.loess_cells import hermite_weights

# Scale and two exponents for each of the two deltas, by degree and number of predictors.
_CONSTANTS = {
    (1, 1): ((0.2971620, 0.3802660, 0.5886043), (0.2848308, 0.2254512, 0.2914126)),
    (1, 2): ((0.4263766, 0.3346498, 0.6271053), (0.5393624, 0.2517230, 0.3898970)),
    (1, 3): ((0.5241198, 0.3484836, 0.6687687), (0.7603231, 0.2969113, 0.4740130)),
    (1, 4): ((0.6338795, 0.4076457, 0.7207693), (0.9664956, 0.3629838, 0.5348889)),
    (2, 1): ((0.1611761, 0.3091323, 0.4401023), (0.2075670, 0.2822574, 0.2369957)),
    (2, 2): ((0.2939609, 0.3580278, 0.5555741), (0.3911566, 0.2981154, 0.3623232)),
    (2, 3): ((0.3972390, 0.4171278, 0.6293196), (0.5508869, 0.3501989, 0.4371032)),
    (2, 4): ((0.4675173, 0.4699070, 0.6674802), (0.7002667, 0.4291632, 0.4930370)),
}
# A piecewise cubic that corrects the formula: position, value and slope at each knot.
_CORRECTION = (
    (0.0, -0.06888439024, 4.191779105),
    (0.1204, 0.095807, -0.7978),
    (0.2017, 0.026152, -0.7286),
    (0.2815, -0.031926, -0.4457),
    (0.3705, -0.053718, -0.3495),
    (0.4536, -0.06417, 0.032813),
    (0.5591, -0.058387, 0.1611),
    (0.7132, -0.020636, 0.335),
    (0.8751, 0.040172, -0.041032),
    (1.0, -0.00706664525, -0.7421848381),
)
_TRACE_SPANS = {1: 1.09875, 2: 0.985, 3: 0.70875, 4: 0.27}


def approximate_trace(span: float, predictors: int, terms: int) -> float:
    """The trace of L from the settings alone. `terms` counts the local polynomial's coefficients."""
    return terms * max(1.0, _TRACE_SPANS[predictors] / span)


def approximate_deltas(trace: float, rows: int, predictors: int, terms: int) -> tuple[float, float]:
    """The traces of R and of R squared, where R = (I - L)(I - L)'."""
    floor = math.sqrt(terms / rows)
    if not trace > 0 or floor == 1:
        return math.nan, math.nan
    stiffness = min(1.0, max(0.0, (math.sqrt(terms / trace) - floor) / (1 - floor)))
    correction = math.exp(_correction(stiffness))
    linear, quadratic = (
        [
            rows - trace * math.exp(scale * stiffness**a * (1 - stiffness) ** b * correction)
            for scale, a, b in _CONSTANTS[degree, predictors]
        ]
        for degree in (1, 2)
    )
    share = (terms - predictors - 1) / math.comb(predictors + 1, 2)
    return linear[0] + share * (quadratic[0] - linear[0]), linear[1] + share * (quadratic[1] - linear[1])


def _correction(position: float) -> float:
    piece = max(bisect.bisect_left(_CORRECTION, (position,)), 1)
    (start, first, first_slope), (end, last, last_slope) = _CORRECTION[piece - 1 : piece + 1]
    width = end - start
    weights = hermite_weights((position - start) / width, width)
    return sum(w * v for w, v in zip(weights, (first, first_slope, last, last_slope), strict=True))
