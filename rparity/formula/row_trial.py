"""A trial of whether the caller's functions treat each row by itself, since their code cannot tell us."""

from typing import Any

import numpy as np

from rparity.arrays import Ints
from rparity.base.vectors import Factor, to_labels
from rparity.formula.own_functions import OwnFunction
from rparity.formula.recipes import Apply, Read, Recipe, follow, steps
from rparity.formula.values import VALUE_TYPES, Value, as_variable, numbers, vector

_TRIAL_ROWS, _PART_ROWS = 200, 3


def mixes_rows(recipe: Recipe, count: int) -> bool:
    """Whether a caller's function, such as `v - v.mean()`, gives a row another value in other company."""
    if count < 3 or not any(
        type(step) is Apply and type(step.function) is OwnFunction for step in steps(recipe)
    ):
        return False

    def on(rows: Ints) -> Value:
        def read(step: Read) -> Any:
            varies = isinstance(step.value, VALUE_TYPES) and len(step.value) == count
            return step.value[rows] if varies else step.value

        return as_variable(follow(recipe, read))

    rows = np.linspace(0, count - 1, min(count, _TRIAL_ROWS)).astype(np.intp)
    size = min(_PART_ROWS, count - 1)
    try:
        whole = on(rows)
        return not all(_agree(whole[part], on(rows[part])) for part in (slice(size), slice(-size, None)))
    except (ArithmeticError, LookupError, ValueError):  # It cannot do without the other rows.
        return True


def _agree(first: Value, second: Value) -> bool:
    if isinstance(first, Factor) or isinstance(second, Factor):
        return np.array_equal(to_labels(vector(first)), to_labels(vector(second)))
    one, other = numbers(first), numbers(second)
    # Vectorised arithmetic may round by a value's place in the array.
    noise = 1e-9 * np.abs(one[np.isfinite(one)]).max(initial=0)
    return one.shape == other.shape and np.allclose(one, other, rtol=0, atol=noise, equal_nan=True)
