"""`summary` of a table: a test that all its factors are independent."""

import functools
import math

import numpy as np

from rparity.base.tables import Table
from rparity.distributions.tails import chisq_upper
from rparity.errors import ArgumentError
from rparity.formula.calls import ModelCall
from rparity.generics import Result, frozen, summary
from rparity.inference.aggregate import FormulaTable
from rparity.layout.missing import NAN


@frozen
class TableSummary(Result):
    """R's `summary.table`. With one factor there is no test, and its fields are `None`."""

    n_vars: int
    n_cases: float
    call: ModelCall | None
    statistic: float | None = None
    parameter: int | None = None
    approx_ok: bool | None = None
    p_value: float | None = None


@summary.register(Table)
@np.errstate(all="ignore")
def summarise_table(table: Table) -> TableSummary:
    if table.values.dtype.kind not in "iuf":
        raise ArgumentError("summary() of a table needs counts.")
    counts, axes = table.values.astype(np.float64), range(table.ndim)
    total, call = float(counts.sum()), table.call if isinstance(table, FormulaTable) else None
    if table.ndim == 1:
        return TableSummary(1, total, call)
    shares = [counts.sum(axis=tuple(other for other in axes if other != axis)) / total for axis in axes]
    expected = functools.reduce(np.multiply.outer, shares) * total
    statistic = float(((counts - expected) ** 2 / expected).sum())
    statistic = NAN if math.isnan(statistic) else statistic
    df = counts.size - 1 - sum(size - 1 for size in counts.shape)
    is_large = bool((expected >= 5).all())
    return TableSummary(table.ndim, total, call, statistic, df, is_large, float(chisq_upper(statistic, df)))
