"""R's `sample`."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import r_function
from rparity.arrays import Floats, Ints
from rparity.base.pairing import check_same_order
from rparity.base.vectors import as_floats, as_vector, to_python
from rparity.distributions import indexes, weighted
from rparity.distributions.draws import draw_count
from rparity.distributions.stream import current_stream
from rparity.errors import InputError, LimitError

_LARGEST_POPULATION = 4.5e15


@r_function
def sample(x: Any, size: float | None = None, replace: bool = False, prob: Any = None) -> Any:
    """Draw from the values of `x` or, if it is one number, from 1 to `x`.

    R: `base::sample`. A Series keeps the labels of the values drawn. Of a data frame, columns are drawn.

    >>> r.set_seed(1)
    >>> r.sample(10, 4)
    array([9, 4, 7, 1])
    """
    if isinstance(x, pd.DataFrame):
        return x.iloc[:, sample_indexes(x.shape[1], size, replace, prob)]
    if type(x) is int and x >= 1:
        return sample_indexes(x, size, replace, prob) + 1
    values = as_vector(x)
    if isinstance(values, np.ndarray):
        values = values.ravel(order="F")
        if values.size == 1 and values.dtype.kind in "if" and 1 <= values[0] < np.inf:
            return sample_indexes(int(values[0]), size, replace, prob) + 1
    if not isinstance(x, pd.Series):
        return to_python(values[sample_indexes(len(values), size, replace, prob)])
    if isinstance(prob, pd.Series):
        check_same_order(x.index, prob.index, ("x", "prob"))
    return x.take(sample_indexes(len(x), size, replace, prob))


def sample_indexes(
    population: int, size: float | None = None, replace: bool = False, prob: Any = None
) -> Ints:
    """R's `sample.int`, but counted from 0."""
    if population > _LARGEST_POPULATION:
        raise LimitError(f"`x` is {population:g}, but a population is at most {_LARGEST_POPULATION:g}.")
    count = draw_count(population if size is None else size, "size")
    if count and not population:
        raise InputError("`x` is empty, so nothing can be drawn from it.")
    if count > population and not replace:
        raise InputError(
            f"A sample of {count} is larger than the population of {population}. "
            "Draw fewer, or pass `replace=True`."
        )
    stream = current_stream()
    if prob is None:
        draw = indexes.with_replacement if replace else indexes.without_replacement
        return draw(stream, population, count)
    probabilities = _probabilities(prob, population, 1 if replace else max(count, 1))
    if replace:
        return weighted.with_replacement(stream, probabilities, count)
    return weighted.without_replacement(stream, probabilities, count)


def _probabilities(prob: Any, population: int, needed: int) -> Floats:
    weights = as_floats(prob, "prob").ravel(order="F")
    if len(weights) != population:
        raise InputError(f"`prob` has {len(weights)} values, but there are {population} to draw from.")
    is_usable = (weights >= 0) & (weights < np.inf)
    if np.count_nonzero(is_usable) < population:
        position = is_usable.argmin()
        raise InputError(
            f"`prob` must be finite and not negative, but value {position + 1} is {weights[position]:g}."
        )
    # A power of 2 keeps the sum from overflowing, and a running sum rounds as R's does.
    weights = np.ldexp(weights, -math.frexp(weights.max(initial=0))[1])
    probabilities: Floats = weights / (weights.cumsum()[-1] or 1) if population else weights
    if (positive := np.count_nonzero(probabilities)) < needed:
        raise InputError(f"`prob` has {positive} positive values, but this sample needs at least {needed}.")
    return probabilities
