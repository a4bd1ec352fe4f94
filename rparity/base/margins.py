"""The margins of a table: their totals, and the shares within them."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import r_function, whole_number
from rparity.arrays import Floats
from rparity.base.tables import Table, as_table
from rparity.errors import ArgumentError, InputError, NotFoundError, did_you_mean
from rparity.layout.missing import undefined


def _axes(margin: Any, x: Table) -> tuple[int, ...]:
    """The axes, from 0, that R's `margin` names or numbers from 1."""
    axes = []
    for each in [margin] if isinstance(margin, str | int) else np.ravel(margin).tolist():
        if isinstance(each, str):
            if each not in x.names:
                raise NotFoundError(f"The table has no dimension `{each}`.{did_you_mean(each, x.names)}")
            axes.append(x.names.index(each))
        elif each == 0:
            raise InputError("`margin` counts from 1, as in R: 1 is the rows and 2 the columns.")
        else:
            axes.append(whole_number(each, "margin", 1, x.ndim) - 1)
    return tuple(axes)


@r_function
def prop_table(x: Any, margin: Any = None) -> Any:
    """Each entry as a share of the total or, with `margin` 1 or 2, of its row or column.

    R: `base::prop.table`. A frame, a Series or an array comes back as the same type.

    >>> r.prop_table(r.table(["a", "b", "a", "a"]))["a"]
    0.75
    """
    counts = as_table(x)
    kept = () if margin is None else _axes(margin, counts)
    totals = np.add.reduce(
        counts.values, tuple([a for a in range(counts.ndim) if a not in kept]), keepdims=True
    )
    if totals.all() and counts.values.dtype.kind != "f":
        shares = counts.values / totals
    else:
        with np.errstate(all="ignore"):
            shares = counts.values / totals
        shares = np.where(np.isnan(totals), np.nan, undefined(shares))
    if isinstance(x, pd.DataFrame | pd.Series):
        return type(x)(shares, *x.axes)
    return Table(shares, counts.levels, counts.names) if x is counts else shares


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
def addmargins(A: Any, margin: Any = None, FUN: Any = None) -> Table:
    """The table with sums added: a last row for `margin` 1, a last column for 2, and by default both.

    R: `stats::addmargins`. Not supported: `quiet` (no message is printed). `FUN` is a function, or a dict
    of functions whose keys label the new rows and columns.

    >>> r.addmargins(r.table(["a", "b", "a"]))["Sum"]
    3.0
    """
    counts = as_table(A, "A")
    functions = {"Sum": None} if FUN is None else _named_functions(FUN)
    values, levels = counts.values.astype(np.float64), list(counts.levels)
    for axis in range(counts.ndim) if margin is None else _axes(margin, counts):
        margins = [
            np.add.reduce(values, axis, keepdims=True)
            if function is None
            else np.expand_dims(np.apply_along_axis(function, axis, values), axis)
            for function in functions.values()
        ]
        values = np.concatenate([values, *margins], axis)
        levels[axis] += tuple(functions)
    return Table(values, tuple(levels), counts.names)


def _named_functions(given: Any) -> Mapping[str, Callable[[Floats], Any]]:
    functions = given if isinstance(given, Mapping) else {getattr(given, "__name__", ""): given}
    if not all(map(callable, functions.values())):
        raise ArgumentError("`FUN` must be a function, or a dict of functions.")
    return functions
