"""Real rows that stand in for all: those that hold each distinct value of a variable, or its extremes."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity.arrays import Ints
from rparity.base.cells import used_cells
from rparity.base.vectors import Factor, Text, is_missing, to_factor
from rparity.errors import LimitError
from rparity.formula.recipes import Apply, Read, Recipe, follow
from rparity.formula.replay import as_fitted
from rparity.formula.scope import read_column
from rparity.formula.strays import check_strays
from rparity.formula.values import as_variable, kind, missing_rows, numbers, vector
from rparity.generics import frozen
from rparity.models.partitioned.passes import Inquiry

MOST_DISTINCT = 100_000


def value_on(recipe: Recipe, table: pd.DataFrame) -> Any:
    """A recipe's value on a partition, whose columns are read as the kinds that they are in the sample."""

    def read(wanted: Read) -> Any:
        column = as_variable(read_column(table, wanted.name))
        if kind(column) == kind(wanted.value) == "numeric" and wanted.value.dtype.kind == "f":
            return numbers(column)  # Whole numbers would have other labels.
        return as_fitted(column, wanted, ("the first rows", "other rows"))

    return follow(recipe, read)


def with_reads(recipe: Recipe, read: Callable[[Read], Any]) -> Recipe:
    """The recipe with other values for the columns that it reads."""
    if isinstance(recipe, Apply):
        return recipe._replace(operands=tuple(with_reads(operand, read) for operand in recipe.operands))
    return recipe._replace(value=read(recipe)) if isinstance(recipe, Read) else recipe


def without_rows(recipe: Recipe) -> Recipe:
    """A recipe that is light to send: of the columns that it reads, only the kinds and levels are left."""
    return with_reads(recipe, lambda column: column.value[np.arange(0)])


def joined(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """These rows together. Categories that differ are united as Dask's `compute` unites them."""
    from dask.dataframe.dispatch import concat

    table: pd.DataFrame = concat(list(tables), uniform=True)  # type: ignore[no-untyped-call]
    return table


@frozen
class _Witnesses:
    """The rows that `pick` finds. It finds as much among those of all partitions as among all rows."""

    table: pd.DataFrame
    pick: Callable[[pd.DataFrame], Ints]

    @classmethod
    def among(cls, pick: Callable[[pd.DataFrame], Ints], table: pd.DataFrame) -> "_Witnesses":
        return cls(table.take(np.unique(pick(table))), pick)

    def __add__(self, other: "_Witnesses") -> "_Witnesses":
        return self.among(self.pick, joined([self.table, other.table]))


def _witnesses(pick: Callable[[pd.DataFrame], Ints]) -> Inquiry[pd.DataFrame]:
    found: _Witnesses = yield functools.partial(_Witnesses.among, pick)
    return found.table


def _distinct(recipes: Sequence[Recipe], label: str, table: pd.DataFrame) -> Ints:
    values = [vector(value_on(recipe, table)) for recipe in recipes]
    # A missing value counts as one more level.
    factors = [
        Factor(np.add(own.codes, 1, dtype=np.intp), ("", *own.levels)) for own in map(to_factor, values)
    ]
    codes = factors[0].codes if len(factors) == 1 else used_cells(factors)[0]
    rows = np.full(int(codes.max()) + 1, -1)
    rows[codes] = np.arange(len(codes))
    if len(rows := rows[rows >= 0]) > MOST_DISTINCT:
        if isinstance(values[0], Text):
            check_strays(values[0], label, table.index)
        raise LimitError(
            f"`{label}` has over {MOST_DISTINCT:,} distinct values, which is the limit for a Dask frame. "
            "If it identifies rows, leave it out; if it holds numbers, convert it."
        )
    return np.asarray(rows % len(table))


def distinct_rows(recipes: Sequence[Recipe], label: str) -> Inquiry[pd.DataFrame]:
    """A row for each combination of these variables' values."""
    return _witnesses(functools.partial(_distinct, recipes, label))


def _extreme(recipes: Sequence[Recipe], table: pd.DataFrame) -> Ints:
    places = []
    for recipe in recipes:
        values = numbers(vector(value_on(recipe, table)))
        gaps = np.isnan(values)
        places += (
            [gaps.argmax()] if gaps.all() else [gaps.argmax(), np.nanargmin(values), np.nanargmax(values)]
        )
    return np.array(places) % len(table)


def extreme_rows(recipes: Sequence[Recipe]) -> Inquiry[pd.DataFrame]:
    """The rows with the least and the greatest value of each variable, and one with `NA` if there is any."""
    return _witnesses(functools.partial(_extreme, recipes))


def _present(recipe: Recipe, table: pd.DataFrame) -> Ints:
    return np.array([missing_rows(value_on(recipe, table)).argmin()])


def present_row(recipe: Recipe) -> Inquiry[pd.DataFrame]:
    """A row in which the variable is not missing, if there is any."""
    return _witnesses(functools.partial(_present, recipe))


def _telling(name: str, table: pd.DataFrame) -> Ints:
    column = vector(read_column(table, name))
    if isinstance(column, Factor) or kind(column) != "date-time":
        return np.array([is_missing(column).argmin()])
    return np.array([((column != column.astype("datetime64[D]")) & ~is_missing(column)).argmax()])


def rows_of_kind(name: str) -> Inquiry[pd.DataFrame]:
    """A row that settles what a column is: with a value, all categories, and a time of day if any has one."""
    return _witnesses(functools.partial(_telling, name))
