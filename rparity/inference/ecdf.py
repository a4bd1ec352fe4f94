"""The empirical distribution function."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import r_function
from rparity.arrays import Floats
from rparity.base.ranks import tie_runs
from rparity.base.vectors import as_floats, without_missing
from rparity.errors import InputError
from rparity.formula.calls import ModelCall, record_call
from rparity.generics import Result, frozen


@frozen
class Ecdf(Result):
    """A step function that rises to `y` at each of the distinct values `x`. Call it to evaluate it."""

    x: Floats
    y: Floats
    n: int
    call: ModelCall

    def __call__(self, v: Any) -> Any:
        """The share of the observations that are at most `v`."""
        at = as_floats(v, "v")
        steps = self.x.searchsorted(at, side="right")
        shares = np.where(np.isnan(at), at, self.y[steps - 1] * (steps > 0))
        return shares.item() if pd.api.types.is_scalar(v) else shares


@r_function
def ecdf(x: Any) -> Ecdf:
    """The empirical distribution function of the values that are not missing.

    R: `stats::ecdf`.

    >>> r.ecdf([1, 2, 2, 5])(2)
    0.75
    """
    values = np.sort(without_missing(as_floats(x)))
    if not len(values):
        raise InputError("`x` has no values that are not missing.")
    runs = tie_runs(values)
    return Ecdf(values[runs[:-1]], runs[1:] / len(values), len(values), record_call("ecdf", ["x"], {"x": x}))
