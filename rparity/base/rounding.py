"""Rounding to significant digits."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import r_function
from rparity.base.frames import as_matrix
from rparity.base.labelled import named_matrix, named_vector
from rparity.base.tables import Table
from rparity.base.vectors import as_floats
from rparity.errors import InputError
from rparity.layout import rounding


@r_function
def signif(x: Any, digits: Any = 6) -> Any:
    """The values rounded to `digits` significant digits, with their labels.

    R: `base::signif`.

    >>> r.signif(123456.789, 2)
    120000.0
    """
    if isinstance(x, Table):
        return Table(signif(x.values, digits), x.levels, x.names)
    values = as_matrix(x).values if isinstance(x, pd.DataFrame) else as_floats(x)
    kept: Any = digits if type(digits) is int else np.floor(as_floats(digits, "digits") + 0.5)
    if np.ndim(kept) and 1 not in (kept.size, values.size) and kept.shape != values.shape:
        raise InputError(f"`digits` has {kept.size} values, but `x` has {values.size}.")
    rounded = rounding.signif(values, kept)
    if isinstance(x, pd.DataFrame):
        return named_matrix(rounded, x.index, x.columns)
    if isinstance(x, pd.Series) and rounded.shape == values.shape:
        series = named_vector(rounded, x.index)
        series.name = x.name
        return series
    return rounded.item() if rounded.size == 1 and np.isscalar(x) else rounded
