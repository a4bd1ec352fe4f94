"""Summaries by group: as a frame, or as a table of sums."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import r_function
from rparity.arrays import Array
from rparity.base.cells import all_cells, grouping_arguments, used_cells
from rparity.base.columns import to_column
from rparity.base.factors import NA_LEVEL, make_factor
from rparity.base.frames import as_frame, is_table, row_numbers
from rparity.base.groups import (
    GroupFunction,
    Groups,
    are_scalars,
    group_function,
    in_all_cells,
    single_values,
)
from rparity.base.labelled import frame_of
from rparity.base.labelled_array import MATRIX_COLUMNS
from rparity.base.pairing import check_paired
from rparity.base.tables import Table, cross_tabulate
from rparity.base.vectors import Factor, Vector, as_floats, as_vector, to_factor
from rparity.errors import ArgumentError, FormulaError, InputError
from rparity.formula.calls import ModelCall, record_call
from rparity.formula.deparse import deparse, quote_name
from rparity.formula.formula import Formula, as_formula
from rparity.formula.frame import ModelFrame, build_frame
from rparity.formula.syntax import variable_names
from rparity.formula.terms import DOT
from rparity.formula.values import Columns, Value
from rparity.generics import frozen

Named = list[tuple[str, Vector]]


def _vectors(name: str, value: Value) -> Named:
    """A variable, or each column of a matrix."""
    if not isinstance(value, Columns):
        return [(name, value)]
    names = value.names or [""] * value.values.shape[1]
    if len(names) == 1:
        return [(names[0] or name, value.values[:, 0])]
    return [(own or f"V{j + 1}", value.values[:, j]) for j, own in enumerate(names)]


def _variables(frame: ModelFrame, places: range) -> Named:
    return [pair for at in places for pair in _vectors(frame.terms.variable_names[at], frame.values[at])]


def _from_formula(formula: Formula, data: Any, env: Any, **rows: Any) -> tuple[Named, Named]:
    """The variables to summarise, and those to group by."""
    if formula.response is None:
        raise FormulaError('aggregate() needs a formula with two sides, as in "y ~ group".')
    responses = 1
    if formula.response == DOT:
        grouping = set(variable_names(formula.predictors))
        rest = [quote_name(str(name)) for name in as_frame(data).columns if name not in grouping]
        if not rest:
            raise FormulaError("The `.` stands for no column: all of them are on the right.")
        formula, responses = as_formula("~ " + " + ".join([*rest, deparse(formula.predictors)])), len(rest)
    frame = build_frame(formula, data, env, drop_unused_levels=False, finite=False, **rows)
    return _variables(frame, range(responses)), _variables(frame, range(responses, len(frame.values)))


def _from_vectors(x: Any, by: Any) -> tuple[Named, Named]:
    if by is None:
        raise ArgumentError("aggregate() needs `by`, the vectors to group by, or a formula.")
    if is_table(x) or np.ndim(x) == 2:
        x = as_frame(x, "x")
    given = grouping_arguments(by, "by")
    check_paired(**{**given, "x": x})
    columns = x.items() if isinstance(x, pd.DataFrame) else [("x", x)]
    names = given if is_table(by) else [f"Group.{number + 1}" for number in range(len(given))]
    return (
        [(str(name), as_vector(column, str(name))) for name, column in columns],
        [(name, as_vector(values, name)) for name, values in zip(names, given.values(), strict=True)],
    )


def _key_column(vector: Vector, factor: Factor, key: Factor) -> Any:
    """A grouping variable's value in each cell, in the type that it came in."""
    if isinstance(vector, Factor):
        return to_column(type(vector)(key.codes, vector.levels, vector.ordered))
    example = np.zeros(len(factor.levels) + 1, dtype=np.intp)
    example[factor.codes] = np.arange(len(vector))
    return to_column(vector[example[key.codes]], copy=False)


def _result_columns(name: str, results: Array | list[Any], occupied: Array) -> Iterator[tuple[str, Any]]:
    if are_scalars(results):
        yield name, in_all_cells(results, occupied)
        return
    rows = [list(one.values()) if isinstance(one, Mapping) else np.ravel(one).tolist() for one in results]
    if len(sizes := sorted({len(row) for row in rows})) > 1:
        raise InputError(
            f"`FUN` must give as many values for each group, but for `{name}` it gave from {sizes[0]} to "
            f"{sizes[-1]}. tapply() allows that."
        )
    first = results[0].to_pandas() if isinstance(results[0], Table) else results[0]
    parts = first.keys() if isinstance(first, Mapping | pd.Series) else range(1, sizes[0] + 1)
    for part, values in zip(parts, zip(*rows, strict=True), strict=True):
        yield f"{name}.{part}", in_all_cells(list(values), occupied)


def _summarise(values: Named, by: Named, FUN: GroupFunction, drop: bool) -> pd.DataFrame:
    if not values or not len(values[0][1]):
        raise InputError("There are no values to aggregate.")
    factors = [to_factor(vector) for _, vector in by]
    codes, keys = np.zeros(len(values[0][1]), dtype=np.intp), list[Factor]()
    if factors:
        codes, keys = (used_cells if drop else all_cells)(factors)
    count = len(keys[0]) if keys else 1
    groups = Groups(codes, count)
    columns = [
        (name, _key_column(vector, factor, key))
        for (name, vector), factor, key in zip(by, factors, keys, strict=True)
    ]
    matrices = []
    for name, vector in values:
        results = single_values(groups.apply(FUN, vector, name))
        parts = list(_result_columns(name, results, groups.sizes > 0))
        columns += parts
        if len(parts) > 1:
            matrices.append([label for label, _ in parts])
    frame = frame_of([name for name, _ in columns], [column for _, column in columns], row_numbers(count))
    if matrices:
        frame.attrs[MATRIX_COLUMNS] = matrices
    return frame


@r_function
def aggregate(
    x: Any,
    by: Any = None,
    FUN: Any = None,
    *args: Any,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    drop: bool = True,
    env: Mapping[str, Any] | None = None,
    **kwargs: Any,
) -> pd.DataFrame:
    """`FUN` of each variable in each group, given a formula and its data, or values and vectors `by`.

    R: `stats::aggregate`. Not supported: `simplify`, time series. `FUN` is as for `tapply`. If it gives
    several values, each has a column of its own.

    >>> r.aggregate("weight ~ group", r.data("PlantGrowth"), np.median)
      group  weight
    1  ctrl   5.155
    2  trt1   4.550
    3  trt2   5.435
    """
    if FUN is None:
        raise ArgumentError("aggregate() needs `FUN`, the function to apply to each group.")
    if "simplify" in kwargs:
        raise ArgumentError("The argument `simplify` is not supported by aggregate(). Use tapply().")
    if isinstance(by, str | Formula) and is_table(x):
        x, by = by, x
    if isinstance(x, str | Formula):
        if by is not None and data is not None:
            raise ArgumentError("With a formula, aggregate() takes `data` and no `by`.")
        table = by if data is None else data
        values, groups = _from_formula(as_formula(x), table, env, subset=subset, na_action=na_action)
    elif any(given is not None for given in (data, subset, na_action, env)):
        raise ArgumentError("`data`, `subset`, `na_action` and `env` need a formula as the first argument.")
    else:
        values, groups = _from_vectors(x, by)
    return _summarise(values, groups, group_function(FUN, args, kwargs), drop)


@frozen
class FormulaTable(Table):
    """A table that remembers the `call` of `xtabs`, for its summary."""

    call: ModelCall


def _classifier(vector: Vector, add_na: bool, exclude: Any, drop_unused_levels: bool) -> Factor:
    factor = to_factor(vector)
    if drop_unused_levels:
        factor = factor.without_unused_levels()
    if exclude is not None and type(vector) is not Factor:  # As in R, a factor keeps all its levels.
        return make_factor(vector, exclude=exclude)
    if add_na and (factor.codes < 0).any():
        return make_factor(factor, levels=list(dict.fromkeys([*factor.levels, NA_LEVEL])), exclude=None)
    return factor


def _sums(factors: list[Factor], names: list[str], values: Vector, name: str, na_rm: bool) -> Table:
    weights = as_floats(values, name)
    table = cross_tabulate(factors, names, np.where(np.isnan(weights), 0.0, weights) if na_rm else weights)
    is_whole = isinstance(values, np.ndarray) and values.dtype.kind in "ib"
    if is_whole and (np.abs(table.values) < 2**53).all():
        return Table(table.values.astype(np.int64), table.levels, table.names)
    return table


@r_function
def xtabs(
    formula: Any = "~ .",
    data: Any = None,
    subset: Any = None,
    *,
    na_action: Any = None,
    na_rm: bool = False,
    addNA: bool = False,
    exclude: Any = None,
    drop_unused_levels: bool = False,
    env: Mapping[str, Any] | None = None,
) -> Table:
    """The table of counts for the variables on the right of a formula, or of sums of the one on its left.

    R: `stats::xtabs`. Not supported: `sparse`.

    >>> r.xtabs("breaks ~ wool", r.data("warpbreaks"))["A"]
    838.0
    """
    frame = build_frame(
        formula,
        data,
        env,
        subset=subset,
        na_action=na_action or "pass",
        drop_unused_levels=False,
        finite=False,
    )
    given = {"formula": formula, "data": data, "subset": subset}
    call = record_call("xtabs", list(given), given)
    table = _tabulate(frame, na_rm, addNA, exclude, drop_unused_levels)
    return FormulaTable(table.values, table.levels, table.names, call)


def _tabulate(frame: ModelFrame, na_rm: bool, addNA: bool, exclude: Any, drop_unused_levels: bool) -> Table:
    terms = frame.terms
    if not terms.terms or max(terms.order) > 1:
        raise FormulaError('xtabs() needs variables joined by + on the right, as in "~ a + b".')
    by = _variables(frame, range(terms.response, len(frame.values)))
    names = [name for name, _ in by]
    factors = [_classifier(vector, addNA, exclude, drop_unused_levels) for _, vector in by]
    if not terms.response:
        return cross_tabulate(factors, names)
    responses = _variables(frame, range(1))
    tables = [_sums(factors, names, values, name, na_rm) for name, values in responses]
    if len(tables) == 1:
        return tables[0]
    levels = (*tables[0].levels, tuple(name for name, _ in responses))
    return Table(np.stack([table.values for table in tables], axis=-1), levels, (*names, ""))
