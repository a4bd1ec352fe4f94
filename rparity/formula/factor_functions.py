"""Functions that make factors in a formula. Each remembers its levels or breaks for new rows."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity.arrays import Floats
from rparity.base.cut import cut_at, cut_points
from rparity.base.factors import interact, make_factor, relevel_factor
from rparity.base.vectors import Factor, Text, to_factor, to_labels
from rparity.errors import ArgumentError
from rparity.formula.contrasts import Contrasts, named_contrasts
from rparity.formula.operators import level_numbers
from rparity.formula.values import Learned, Value, formula_function, numbers, plain, vector
from rparity.generics import frozen

# R's name, and pandas'.
GROUP_SUMMARIES = {name: name for name in ("mean", "median", "sum", "min", "max", "var")} | {
    "sd": "std",
    "length": "size",
}


@frozen
class CodedFactor(Factor):
    """A factor that `C()` has given contrasts."""

    contrasts: Contrasts | None = None


def on_levels(x: Value, levels: Sequence[str], ordered: bool) -> Factor:
    """New values on fitted levels. Unknown ones follow these, to be reported if the model needs them."""
    factor = to_factor(vector(x))
    known = dict.fromkeys(levels)
    if not known.keys() >= set(factor.levels):
        known.update(dict.fromkeys(factor.without_unused_levels().levels))
    return Factor(factor.with_levels(tuple(known)).codes, tuple(known), ordered)


def _remade(make: Callable[..., Factor], levels: Sequence[str], ordered: bool, *inputs: Value) -> Factor:
    return on_levels(make(*inputs), levels, ordered)


def _learned(factor: Factor, x: Value, make: Callable[..., Any] = vector) -> Learned:
    return Learned(factor, functools.partial(_remade, make, factor.levels, factor.ordered), (x,))


def _relabelled(x: Value, levels: Sequence[str], labels: Sequence[str]) -> Factor:
    factor = on_levels(x, levels, False)
    return factor.relabelled([*labels, *factor.levels[len(levels) :]])


@formula_function("factor", reads_labels=True)
def _factor(
    x: Any, levels: Any = None, labels: Any = None, exclude: Any = np.nan, ordered: Any = None
) -> Learned:
    make = functools.partial(
        make_factor, levels=plain(levels), exclude=plain(exclude), ordered=plain(ordered)
    )
    factor = make(vector(x))
    if labels is None:
        return _learned(factor, x, make)
    places = Factor(np.arange(len(factor.levels)), factor.levels)
    names = tuple(make_factor(places, labels=plain(labels)).labels())
    relabel = functools.partial(_relabelled, levels=factor.levels, labels=names)
    return _learned(factor.relabelled(names), x, functools.partial(_composed, relabel, make))


def _composed(outer: Callable[[Any], Factor], inner: Callable[[Any], Factor], x: Value) -> Factor:
    return outer(inner(x))


formula_function("ordered", "as.ordered", reads_labels=True)(functools.partial(_factor, ordered=True))
formula_function("addNA")(functools.partial(_factor, exclude=None))


@formula_function("as.factor", reads_labels=True)
def _as_factor(x: Any) -> Learned:
    return _learned(to_factor(vector(x)), x)


def _given_factor(x: Any, function: str) -> Factor:
    if not isinstance(x, Factor) or isinstance(x, Text):
        raise ArgumentError(f"{function}() needs a factor. Write {function}(factor(...), ...).")
    return x


@formula_function("relevel")
def _relevel(x: Any, ref: Any) -> Learned:
    return _learned(relevel_factor(_given_factor(x, "relevel"), plain(ref)), x)


@formula_function("droplevels")
def _droplevels(x: Any) -> Learned:
    return _learned(_given_factor(x, "droplevels").without_unused_levels(), x)


def _by_level(factor: Factor, x: Any, summary: Any) -> Floats:
    """A summary of `x` in each level. As in R, one missing value makes it missing."""
    name = "mean" if summary is None else plain(summary)
    if not isinstance(name, str) or name not in GROUP_SUMMARIES:
        raise ArgumentError(f"`FUN` must be one of {', '.join(GROUP_SUMMARIES)}.")
    values = pd.Series(numbers(vector(x)))
    result = values.groupby(factor.codes).agg(GROUP_SUMMARIES[name])
    if name != "length":
        result = result.mask(values.isna().groupby(factor.codes).any())
    return result.reindex(range(len(factor.levels))).to_numpy(dtype=np.float64)


@formula_function("reorder")
def _reorder(x: Any, X: Any, FUN: Any = None) -> Learned:
    factor = to_factor(vector(x))
    order = np.argsort(_by_level(factor, X, FUN), kind="stable")
    return _learned(factor.with_levels([factor.levels[place] for place in order]), x)


@formula_function("ave", rows="others")
def _ave(x: Any, *groups: Any, FUN: Any = None) -> Value:
    cells = _interact(*groups or [np.zeros(len(x))], drop=True, sep=".", lex_order=False)
    return np.where(cells.codes < 0, numbers(vector(x)), _by_level(cells, x, FUN)[cells.codes])


@formula_function("C")
def _with_contrasts(object: Any, contr: Any = None, *, base: Any = None) -> Learned:
    factor = to_factor(vector(object))
    contrasts = plain(contr)
    if base is not None:
        contrasts = functools.partial(named_contrasts(contrasts or "treatment"), base=plain(base))
    return _learned(CodedFactor(factor.codes, factor.levels, factor.ordered, contrasts), object)


def _interact(*parts: Value, drop: bool, sep: str, lex_order: bool) -> Factor:
    return interact([to_factor(vector(part)) for part in parts], drop, sep, lex_order)


@formula_function("interaction", reads_labels=True)
def _interaction(*parts: Any, drop: Any = False, sep: Any = ".", lex_order: Any = False) -> Learned:
    make = functools.partial(_interact, drop=plain(drop), sep=plain(sep), lex_order=plain(lex_order))
    factor = make(*parts)
    return Learned(factor, functools.partial(_remade, make, factor.levels, False), parts)


def _cut_numbers(x: Value, **settings: Any) -> Value:
    factor = cut_at(numbers(vector(x)), **settings)
    return level_numbers(factor) if settings["labels"] is False else factor


@formula_function("cut")
def _cut(
    x: Any,
    breaks: Any,
    labels: Any = None,
    include_lowest: Any = False,
    right: Any = True,
    dig_lab: Any = 3,
    ordered_result: Any = False,
) -> Learned:
    replay = functools.partial(
        _cut_numbers,
        points=cut_points(numbers(vector(x)), breaks),
        labels=to_labels(labels).tolist() if isinstance(labels, Factor) else plain(labels),
        include_lowest=plain(include_lowest),
        right=plain(right),
        dig_lab=int(plain(dig_lab)),
        ordered_result=plain(ordered_result),
    )
    return Learned(replay(x), replay, (x,))
