"""Warnings for a generalized linear fit that cannot be taken at face value."""

import numpy as np

from rparity.arrays import Floats
from rparity.errors import warn
from rparity.formula.design import Design
from rparity.models.glm_rows import Estimate
from rparity.models.links import EPSILON
from rparity.numerics.least_squares import solve
from rparity.numerics.triangle import triangle_of

# A fit that has settled moves its linear predictor by far less than this in its last step.
_LEAST_RUNAWAY = 0.03
# A part of the largest move that is too small to count.
_NOISE = 0.01
# The variances whose response can lie at an end of the means' range.
_BOUNDED = ("mu(1-mu)", "mu")


def is_troubled(found: Estimate) -> bool:
    """Whether `warn_of_trouble` has anything to say."""
    iterations = found.iterations
    return not iterations.converged or iterations.was_halved or _is_separated(found) or _is_at_an_end(found)


def warn_of_trouble(design: Design, found: Estimate) -> None:
    """Warn of separation, of iterations that have not settled, and of means at the end of their range."""
    iterations, response = found.iterations, f"`{design.spec.terms.variable_labels[0]}`"
    if is_separated := _is_separated(found):
        terms = _culprits(design, found)
        cause = f"{terms} predicts {response} perfectly in some rows" if terms else f"{response} is constant"
        warn(
            f"Separation: {cause}, so some coefficients have no finite estimate, and their standard errors "
            "and z tests mean nothing. Drop the term or merge levels, or test it with drop1()."
        )
    elif _is_at_an_end(found):
        ends = "probabilities of 0 or 1" if found.observed.family.spread.high == 1 else "rates of 0"
        warn(f"Fitted {ends} occurred, to within rounding. Look for extreme values of the predictors.")
    if not iterations.converged:
        terms = "" if is_separated else _culprits(design, found)
        warn(
            f"The fit did not converge by iteration {iterations.count}"
            f"{terms and f': the effect of {terms} was still changing'}. Raise `maxit`, or pass `start`."
        )
    if iterations.was_halved:
        warn("Steps were shortened to keep the means in range, so the fit may have stopped at the boundary.")


def _is_at_an_end(found: Estimate) -> bool:
    spread, means = found.observed.family.spread, found.iterations.last.mean
    return spread.name in _BOUNDED and (
        means.min() < 10 * EPSILON or means.max() > spread.high - 10 * EPSILON
    )


def _is_separated(found: Estimate) -> bool:
    """Whether the last step was long, and took all the rows that it moved nearer to an end that they lie at.

    The likelihood then rises for ever in that direction (Albert and Anderson, 1984).
    """
    observed, iterations = found.observed, found.iterations
    if observed.family.spread.name not in _BOUNDED or iterations.count == 1:
        return False
    move = iterations.last.eta - iterations.before.eta
    if np.abs(move).max() < _LEAST_RUNAWAY:
        return False
    move *= np.sign(iterations.last.slope) * (observed.weights > 0)
    noise = _NOISE * np.abs(move).max()
    at_top = observed.y == observed.family.spread.high
    return bool(noise and at_top[move > noise].all() and (observed.y[move < -noise] == 0).all())


def _culprits(design: Design, found: Estimate) -> str:
    """The terms that separate the response by themselves, or else those that made the last step."""
    observed, move = found.observed, found.iterations.last.eta - found.iterations.before.eta
    solution, counts = solve(triangle_of(design, move)), observed.weights > 0
    direction = solution.spread(solution.estimates, 0.0)
    alone, together = [], []
    for term, label in enumerate(design.spec.terms.term_labels):
        part = design.times(direction, term)[counts]
        if np.ptp(part) > _NOISE * np.abs(move).max():
            together.append(f"`{label}`")
            if observed.family.spread.high == 1 and _splits(part, observed.y[counts]):
                alone.append(f"`{label}`")
    return " or ".join(alone) or " with ".join(together)


def _splits(scores: Floats, y: Floats) -> bool:
    """Whether no failure scores above a success."""
    return bool(scores[y < 1].max(initial=-np.inf) <= scores[y > 0].min(initial=np.inf))
