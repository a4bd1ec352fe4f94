"""R's second names for functions, and its shorthands."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import r_function
from rparity.arrays import Array
from rparity.base.sequences import rep, seq
from rparity.base.tables import Table, _axes, as_table, prop_table
from rparity.generics import coef, fitted, residuals

coefficients = coef
fitted_values = fitted
proportions = prop_table
resid = residuals


@r_function
def margin_table(x: Any, margin: Any = None) -> Any:
    """A table's total or, with `margin` 1 or 2, the totals of its rows or columns.

    R: `base::margin.table`.

    >>> r.margin_table(r.table(["a", "b", "a"], ["u", "v", "v"]), 2)["v"]
    2
    """
    counts = as_table(x)
    if margin is None:
        return counts.sum()
    kept = _axes(margin, counts)
    totals = np.einsum(counts.values, list(range(counts.ndim)), kept).copy()
    if not isinstance(x, Table | pd.DataFrame):
        return totals
    return Table(totals, tuple(counts.levels[at] for at in kept), tuple(counts.names[at] for at in kept))


@r_function
def seq_len(length_out: int) -> Array:
    """The numbers from 1 to `length_out`, and none if that is 0.

    R: `base::seq_len`.

    >>> r.seq_len(3)
    array([1, 2, 3])
    """
    return seq(length_out=length_out)


@r_function
def seq_along(along_with: Any) -> Array:
    """The positions of a vector's values, counted from 1.

    R: `base::seq_along`.

    >>> r.seq_along(["a", "b"])
    array([1, 2])
    """
    return seq(along_with=along_with)


@r_function
def rep_len(x: Any, length_out: int) -> Any:
    """The values recycled to a length.

    R: `base::rep_len`.

    >>> r.rep_len([1, 2], 3)
    array([1, 2, 1])
    """
    return rep(x, length_out=length_out)
