"""Pearson's chi-squared test, and the tables of counts that it shares with Fisher's."""

import functools
import math
from dataclasses import KW_ONLY
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import r_function
from rparity.arrays import Array, Floats, Ints
from rparity.base.frames import as_matrix, is_table
from rparity.base.labelled_array import LabelledArray
from rparity.base.tables import Table, cross_tabulate
from rparity.base.vectors import as_floats
from rparity.distributions.tails import chisq_upper
from rparity.errors import InputError, LimitError, warn
from rparity.generics import frozen, residuals
from rparity.inference.htest.result import HTest
from rparity.inference.htest.samples import numbers, paired_factors, typed_names
from rparity.inference.htest.simulation import simulated_p_value
from rparity.layout.missing import NAN, undefined

MOST_COUNT = 2**31 - 1


class Counts:
    """Counts that a test owns, with the labels that they came with."""

    def __init__(self, given: Any) -> None:
        self.levels = (given.levels, given.names) if isinstance(given, Table) else None
        self.axes = given.axes if isinstance(given, pd.Series | pd.DataFrame) else None
        self.values: Floats = np.array(
            given.values if self.levels else as_matrix(given).values if is_table(given) else as_floats(given),
            dtype=np.float64,
        )
        if self.values.ndim > 2:
            raise InputError(f"`x` must have one or two dimensions, not {self.values.ndim}.")
        if not (self.values.min(initial=0) >= 0 and self.values.max(initial=0) < math.inf):
            raise InputError("All entries of `x` must be counts: not negative, infinite or missing.")

    def whole(self) -> Ints:
        """The counts for a method that enumerates or draws them."""
        rounded = self.values.round()
        if rounded.max(initial=0) > MOST_COUNT:
            raise LimitError(f"A count passes the limit of {MOST_COUNT:,}. Use chisq_test()'s approximation.")
        if (np.abs(self.values - rounded) > 1e-8 * rounded).any():
            warn("`x` has been rounded to whole numbers.")
        return rounded.astype(np.int64)

    def labelled(self, values: Array) -> Any:
        """Values for the same cells, in the form in which the counts came."""
        if values.shape != self.values.shape or not (self.levels or self.axes):
            return values.copy()
        if self.levels:
            return Table(values.copy(), *self.levels)
        return (pd.Series if values.ndim == 1 else pd.DataFrame)(values.copy(), *(self.axes or ()))


def counts_and_name(function: str, x: Any, y: Any) -> tuple[Counts, str]:
    """`x` as counts or, with `y`, the table of the levels of both that occur."""
    if y is None:
        return Counts(x), typed_names(function, x=x)[0]
    if np.ndim(x) > 1:
        raise InputError("`x` is a table already, so there is no use for `y`. Name the other arguments.")
    names = typed_names(function, x=x, y=y)
    table = cross_tabulate(paired_factors(x, y), [name if len(name) <= 30 else "" for name in names])
    if not table.values.all():
        table = table[table.values.any(axis=1), table.values.any(axis=0)]
    if min(table.shape) < 2:
        raise InputError("`x` and `y` must each have at least 2 levels in their complete pairs.")
    return Counts(table), " and ".join(names)


@np.errstate(all="ignore")
def _distances(observed: Array, expected: Floats, correction: float = 0) -> Floats:
    """X-squared for one set of counts, or for each of a stack."""
    terms = (np.abs(observed - expected) - correction) ** 2 / expected
    return np.asarray(terms.sum(axis=tuple(range(-expected.ndim, 0))))


def pearson_statistic(observed: Floats, expected: Floats, correction: float) -> float:
    """X-squared, with each difference reduced by `correction`."""
    if expected.min() < 5:
        warn("The chi-squared approximation may be incorrect: an expected count is under 5.")
    statistic = float(_distances(observed, expected, correction))
    return NAN if math.isnan(statistic) else statistic


@frozen
class ChiSquaredTest(HTest):
    """A test with R's `observed`, `expected`, `residuals` and `stdres` for each cell."""

    _: KW_ONLY
    _counts: Counts
    _expected: Floats

    @property
    def observed(self) -> Any:
        return self._counts.labelled(self._observed())

    @property
    def expected(self) -> Any:
        expected = self._counts.labelled(self._expected)
        if not isinstance(expected, Table):
            return expected
        if expected.ndim == 1:
            return expected.to_pandas().rename_axis(None)
        return LabelledArray(expected.values, expected.levels, expected.names)

    @property
    def residuals(self) -> Any:
        return self._scaled(self._expected)

    @property
    def stdres(self) -> Any:
        expected, total = self._expected, self._expected.sum()
        if expected.ndim == 1:
            return self._scaled(expected * (1 - expected / total))
        rows, columns = expected.sum(axis=1, keepdims=True), expected.sum(axis=0)
        return self._scaled(expected * (1 - rows / total) * (1 - columns / total))

    def _observed(self) -> Floats:
        return self._counts.values.reshape(self._expected.shape)

    @np.errstate(all="ignore")
    def _scaled(self, variances: Floats) -> Any:
        return self._counts.labelled(undefined((self._observed() - self._expected) / np.sqrt(variances)))


@residuals.register(ChiSquaredTest)
def _pearson_residuals(test: ChiSquaredTest) -> Any:
    return test.residuals


def _probabilities(p: Any, count: int, rescale: bool) -> Floats:
    if count < 2:
        raise InputError("`x` must have at least 2 counts.")
    if p is None:
        return np.full(count, 1 / count)
    shares = numbers(p, "p")
    if len(shares) != count:
        raise InputError(f"`p` must have one probability for each of {count} counts, not {len(shares)}.")
    if not (shares.min() >= 0 and 0 < (total := shares.sum()) < math.inf):
        raise InputError("The probabilities `p` must not be negative or missing, or all zero.")
    if abs(total - 1) <= math.sqrt(math.ulp(1)):
        return shares
    if not rescale:
        raise InputError(f"The probabilities `p` must sum to 1, not {total:g}. Or use rescale_p=True.")
    return np.asarray(shares / total)


@r_function
def chisq_test(
    x: Any,
    y: Any = None,
    correct: bool = True,
    p: Any = None,
    rescale_p: bool = False,
    simulate_p_value: bool = False,
    B: int = 2000,
) -> ChiSquaredTest:
    """Test independence in a table or between two factors, or the fit of counts to probabilities `p`.

    R: `stats::chisq.test`. With `simulate_p_value`, the p-value comes from `B` random tables.

    >>> round(r.chisq_test([88, 31, 37, 9], p=[9, 3, 3, 1], rescale_p=True).p_value, 4)
    0.6583
    """
    counts, name = counts_and_name("chisq_test", x, y)
    df: float
    observed, correction, shares = counts.values, 0.0, None
    if not (total := observed.sum()):
        raise InputError("At least one entry of `x` must be positive.")
    if observed.ndim == 1 or 1 in observed.shape:
        observed = observed.ravel()
        method, df = "Chi-squared test for given probabilities", len(observed) - 1
        shares = _probabilities(p, len(observed), rescale_p)
        expected = total * shares
    elif p is not None:
        raise InputError("`p` goes with a vector of counts, but `x` makes a table of two dimensions.")
    else:
        expected = observed.sum(axis=1, keepdims=True) * observed.sum(axis=0) / total
        method, df = "Pearson's Chi-squared test", (observed.shape[0] - 1) * (observed.shape[1] - 1)
        if (
            correct
            and df == 1
            and not simulate_p_value
            and (correction := min(0.5, np.abs(observed - expected).min()))
        ):
            method += " with Yates' continuity correction"
    if simulate_p_value and expected.all():
        distance = functools.partial(_distances, expected=expected)
        p_value, how = simulated_p_value(counts.whole().reshape(observed.shape), distance, B, shares)
        method, statistic, df = method + how, float(distance(observed)), math.nan
    else:
        if simulate_p_value:
            warn("No p-value can be simulated where an expected count is zero.")
        statistic = pearson_statistic(observed, expected, correction)
        p_value = float(chisq_upper(statistic, df))
    return ChiSquaredTest(
        method,
        name,
        p_value,
        statistics={"X-squared": statistic},
        parameters={"df": df},
        _counts=counts,
        _expected=expected,
    )
