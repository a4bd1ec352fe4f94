"""The columns that each term gets: which factors are coded by contrasts, and what the columns are called."""

import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.base.factors import NA_LEVEL
from rparity.base.vectors import Factor
from rparity.errors import ArgumentError, InputError, NotFoundError, did_you_mean
from rparity.formula.contrasts import Coding, code_levels, default_contrasts, indicators
from rparity.formula.frame import ModelFrame
from rparity.formula.limits import check_columns
from rparity.formula.terms import Term, Terms
from rparity.formula.values import Columns, Value
from rparity.generics import frozen

LOGICAL_LEVELS = ("FALSE", "TRUE")


class TermCoding(NamedTuple):
    """A term's columns, each the product of a number for the row's cell and one of its numeric products.

    Cells cross the levels of the `factors`, and products the columns of the `numerics`, the first varying
    fastest. Column j is `table[j, cell] * products[product_of[j]]`; without factors there is no table.
    """

    columns: slice
    factors: tuple[int, ...]
    numerics: tuple[int, ...]
    table: Floats | None = None
    product_of: Ints | None = None


@frozen
class DesignSpec:
    """How a frame becomes a design. `assign` numbers each column's term from 1, and the intercept 0."""

    terms: Terms
    codings: tuple[TermCoding, ...]
    names: tuple[str, ...]
    assign: tuple[int, ...]
    levels: Mapping[str, tuple[str, ...]]
    contrasts: Mapping[str, Any]


class _Shape(NamedTuple):
    """All that the coding needs to know of a variable: its levels, or else the names of its columns."""

    is_factor: bool
    names: tuple[str, ...]
    contrasts: Any = None


_NUMERIC = _Shape(False, ("",))
# Larger specs hold tables that are not worth keeping.
_MOST_CACHED_LEVELS = 64


def learn_spec(frame: ModelFrame, contrasts: Mapping[str, Any] | None = None) -> DesignSpec:
    """The coding of a frame's terms, with `contrasts` by variable, or else those of the option."""
    terms = frame.terms
    chosen = frame.contrasts or {}
    if contrasts is not None:
        chosen = {**chosen, **_by_position(contrasts, frame)}
    shapes = tuple([_shape(frame.values[at], chosen.get(at)) for at in terms.predictors])
    is_small = sum([len(shape.names) for shape in shapes if shape.is_factor]) <= _MOST_CACHED_LEVELS
    return (_cached_spec if is_small and not chosen else _spec)(terms, shapes)


def _by_position(contrasts: Mapping[str, Any], frame: ModelFrame) -> dict[int, Any]:
    if not isinstance(contrasts, Mapping):
        raise ArgumentError('`contrasts` must be a dict by variable, such as {"g": "contr.sum"}.')
    names = frame.terms.variable_names
    for name in contrasts:
        if name not in names:
            raise NotFoundError(
                f"`contrasts` names `{name}`, which the formula lacks.{did_you_mean(name, names)}"
            )
        if not _shape(frame.values[names.index(name)], None).is_factor:
            raise InputError(f"`contrasts` apply to factors, but `{name}` is numeric. Write factor({name}).")
    return {names.index(name): given for name, given in contrasts.items()}


def _shape(value: Value, contrasts: Any) -> _Shape:
    if isinstance(value, Columns):
        width = value.values.shape[1]
        return _NUMERIC if width == 1 else _Shape(False, value.names or _numbered(width))
    if isinstance(value, np.ndarray) and value.dtype.kind != "b":
        return _NUMERIC
    levels, ordered = (value.levels, value.ordered) if isinstance(value, Factor) else (LOGICAL_LEVELS, False)
    if NA_LEVEL in levels:
        levels = tuple("NA" if level == NA_LEVEL else level for level in levels)
    return _Shape(True, levels, default_contrasts(ordered) if contrasts is None else contrasts)


def _numbered(count: int) -> tuple[str, ...]:
    return tuple(str(number + 1) for number in range(count))


def coded_in_full(terms: Terms, factors: set[int]) -> list[set[int]]:
    """For each term, the factors that get a column for every level, as the model lacks their margin."""
    in_full: list[set[int]] = []
    containing: dict[int, list[set[int]]] = {}
    for term in terms.terms:
        in_full.append(set())
        for at in factors.intersection(term):
            margin = set(term) - {at}
            if margin and not any(margin <= earlier for earlier in containing.get(min(margin), ())):
                in_full[-1].add(at)
        for at in term:
            containing.setdefault(at, []).append(set(term))
    if not terms.intercept:
        # The first factor takes over the intercept's part.
        for term, full in zip(terms.terms, in_full, strict=True):
            if found := factors.intersection(term):
                full.add(min(found))
                break
    return in_full


def _spec(terms: Terms, shapes: tuple[_Shape, ...]) -> DesignSpec:
    shape_of = dict(zip(terms.predictors, shapes, strict=True))
    factors = {at: shape for at, shape in shape_of.items() if shape.is_factor}
    in_full = coded_in_full(terms, set(factors))
    _check_size(terms, shape_of, in_full)
    contrasts = {
        at: code_levels(shape.names, shape.contrasts, terms.variable_names[at])
        for at, shape in factors.items()
    }
    names, assign, codings = ["(Intercept)"] * terms.intercept, [0] * terms.intercept, []
    for number, (term, full) in enumerate(zip(terms.terms, in_full, strict=True), 1):
        coded = {
            at: indicators(factors[at].names) if at in full else contrasts[at] for at in term if at in factors
        }
        suffixes = [
            (coded[at].names or _numbered(coded[at].matrix.shape[1])) if at in coded else shape_of[at].names
            for at in term
        ]
        labels = terms.variable_labels
        own = [labels[term[0]] + suffix for suffix in suffixes[0]]
        for at, endings in zip(term[1:], suffixes[1:], strict=True):
            own = [f"{name}:{labels[at]}{ending}" for ending in endings for name in own]
        codings.append(_term_coding(term, coded, list(map(len, suffixes)), len(names)))
        names += own
        assign += [number] * len(own)
    used = {
        at: shape.contrasts if isinstance(shape.contrasts, str) else contrasts[at].matrix
        for at, shape in factors.items()
    }
    return DesignSpec(
        terms,
        tuple(codings),
        tuple(names),
        tuple(assign),
        {terms.variable_names[at]: shape.names for at, shape in factors.items()},
        {terms.variable_names[at]: given for at, given in used.items()},
    )


_cached_spec = functools.lru_cache(maxsize=256)(_spec)


def _check_size(terms: Terms, shape_of: Mapping[int, _Shape], in_full: Sequence[set[int]]) -> None:
    for at, shape in shape_of.items():
        if shape.is_factor and len(shape.names) < 2:
            raise InputError(
                f"`{terms.variable_names[at]}` has only one level, {shape.names[0]!r}, in the rows of the "
                "fit, so it has no effect to estimate. Take it out of the formula."
            )
    widths = [
        math.prod(len(shape_of[at].names) - (shape_of[at].is_factor and at not in full) for at in term)
        for term, full in zip(terms.terms, in_full, strict=True)
    ]
    if widths:
        widest = widths.index(max(widths))
        remedy = " If a factor in it identifies rows, leave it out; if it holds numbers, convert it."
        check_columns(widths[widest], f"The term `{terms.term_labels[widest]}`", remedy)
        check_columns(sum(widths), "The model")


def _term_coding(term: Term, coded: Mapping[int, Coding], widths: list[int], start: int) -> TermCoding:
    columns = slice(start, start + math.prod(widths))
    numerics = tuple(at for at in term if at not in coded)
    if not coded:
        return TermCoding(columns, (), numerics)
    # Each variable's own column within each of the term's.
    own = dict(zip(term, np.unravel_index(np.arange(math.prod(widths)), widths, order="F"), strict=True))
    table = np.ones((math.prod(widths), 1))
    for at, coding in coded.items():
        table = (coding.matrix.T[own[at]][:, :, None] * table[:, None, :]).reshape(len(table), -1)
    product_of = np.zeros(len(table), dtype=np.intp)
    for at in reversed(numerics):
        product_of = product_of * widths[term.index(at)] + own[at]
    return TermCoding(columns, tuple(coded), numerics, table, product_of)
