"""Warnings for a generalized linear fit that cannot be taken at face value."""

import numpy as np

from rparity.arrays import Floats
from rparity.errors import warn
from rparity.formula.design import Design
from rparity.models.glm_response import Observations
from rparity.models.glm_rows import Estimate
from rparity.models.links import EPSILON
from rparity.numerics.least_squares import solve
from rparity.numerics.triangle import Triangle, triangle_of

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
    spread = found.observed.family.spread
    return spread.name in _BOUNDED and bool(
        -found.extremes[0] < 10 * EPSILON or found.extremes[1] > spread.high - 10 * EPSILON
    )


def _is_separated(found: Estimate) -> bool:
    """Whether the last step was long, and took all the rows that it moved nearer to an end that they lie at.

    The likelihood then rises for ever in that direction (Albert and Anderson, 1984).
    """
    if found.observed.family.spread.name not in _BOUNDED or found.iterations.count == 1:
        return False
    if found.extremes[2] < _LEAST_RUNAWAY:
        return False
    longest, astray = found.greatest(_moves)
    return bool(longest and astray <= _NOISE * longest)


def _moves(found: Estimate) -> Floats:
    """The longest last move of a mean, and the longest that was not towards an end that its row lies at."""
    observed = found.observed
    move = found.last_move * np.sign(found.iterations.last.slope) * (observed.weights > 0)
    is_astray = observed.y != np.where(move > 0, observed.family.spread.high, 0.0)
    return np.array([np.abs(move).max(), np.abs(move[is_astray]).max(initial=0.0)])


def _culprits(design: Design, found: Estimate) -> str:
    """The terms that separate the response by themselves, or else those that made the last step."""
    on_rows, labels = found.on_rows(), design.spec.terms.term_labels
    solution = solve(design.total(lambda rows: Triangle(triangle_of(rows, on_rows(rows).last_move))).values)
    direction = solution.spread(solution.estimates, 0.0)
    ends = design.total(lambda rows: [_term_ends(rows, on_rows(rows).observed, direction)])
    alone, together = [], []
    for label, (high, minus_low, failure, minus_success) in zip(labels, np.max(ends, axis=0), strict=True):
        if high + minus_low > _NOISE * found.extremes[2]:
            together.append(f"`{label}`")
            if found.observed.family.spread.high == 1 and failure <= -minus_success:
                alone.append(f"`{label}`")
    return " or ".join(alone) or " with ".join(together)


def _term_ends(design: Design, observed: Observations, direction: Floats) -> Floats:
    """Each term's maxima: of its score, of minus that, and of these among failures and among successes."""
    counts = observed.weights > 0
    y, ends = observed.y[counts], np.empty((len(design.spec.codings), 4))
    for term, row in enumerate(ends):
        scores = design.times(direction, term)[counts]
        row[:] = [part.max(initial=-np.inf) for part in (scores, -scores, scores[y < 1], -scores[y > 0])]
    return ends
