"""Iterative refinement of least-squares estimates, with residuals in twice the working precision."""

import math
from collections.abc import Callable

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.numerics.blocks import Rows, map_blocks

# A fit loses about twice the digits of its condition number. Refinement costs as much as ten fits, so a
# large one gets it only where the loss could reach the digits that are printed.
CONDITION = 100.0
_CONDITION_IF_LARGE = 1e5
_LARGE_CELLS = 20_000
_MOST_STEPS = 4
_SPLITTER = 2.0**27 + 1


def needs_refinement(factor: Floats, unscaled_errors: Floats, design: Rows) -> bool:
    """Whether a column is nearly explained by the others. Centring has dealt with the intercept."""
    skip = int(design.has_intercept)
    if len(factor) < skip + 2:
        return False
    # The roots of the variance inflation factors.
    lengths = np.hypot.reduce(factor[skip:], axis=0)
    condition: float = max((lengths * unscaled_errors).tolist())
    return condition > (CONDITION if math.prod(design.shape) <= _LARGE_CELLS else _CONDITION_IF_LARGE)


def gradient_parts(
    design: Rows, kept: Ints, response: Floats, weights: Floats | None, estimates: Floats
) -> Floats:
    """Rows whose exact sum is almost exactly the gradient at the estimates."""

    def of_block(block: Floats, rows: slice) -> tuple[Floats, Floats]:
        products, errors = _exact_product(block, -estimates)
        high, low = _exact_sum(np.column_stack([response[rows], products]), axis=1)
        low += errors.sum(axis=1)
        high, low = high + low, low - ((high + low) - high)
        if weights is not None:
            high, errors = _exact_product(high, weights[rows])
            low = low * weights[rows] + errors
        products, errors = _exact_product(block, high[:, None])
        large, small = _exact_sum(products, axis=0)
        return large, small + errors.sum(axis=0) + low @ block

    return np.vstack([part for pair in map_blocks(of_block, design, kept) for part in pair])


def refine(gradient_at: Callable[[Floats], Floats], inverse: Floats, estimates: Floats) -> Floats:
    """Correct the estimates by the `gradient_parts` at them, for as long as that helps."""
    last_size = math.inf
    with np.errstate(all="ignore"):
        for _ in range(_MOST_STEPS):
            rotated = np.add(*_exact_sum(gradient_at(estimates), axis=0)) @ inverse
            size, step = math.sqrt(rotated @ rotated), inverse @ rotated
            if not size < last_size / 2:
                break
            estimates, last_size = estimates + step, size
            if (np.abs(step) <= 1e-9 * np.abs(estimates)).all():  # The next step would be below rounding.
                break
    return estimates


def _exact_product(left: Floats, right: Floats) -> tuple[Floats, Floats]:
    """The rounded products and their rounding errors (Dekker, 1971)."""
    (a, b), (c, d), products = _halves(left), _halves(right), left * right
    return products, ((a * c - products) + a * d + b * c) + b * d


def _halves(values: Floats) -> tuple[Floats, Floats]:
    scaled = _SPLITTER * values
    high = scaled - (scaled - values)
    return high, values - high


def _exact_sum(values: Floats, axis: int) -> tuple[Floats, Floats]:
    """The exact sums of the leading bits, and the sums of the rest (Rump, Ogita and Oishi, 2008)."""
    bound = np.ldexp(4.0, np.frexp(np.abs(values).sum(axis=axis, keepdims=True))[1])
    leading = (values + bound) - bound
    return leading.sum(axis=axis), (values - leading).sum(axis=axis)
