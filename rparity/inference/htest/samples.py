"""The data of a test, from vectors or from a formula, with the text of its `data:` line."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rparity.arrays import Bools, Floats, Ints
from rparity.base.frames import as_frame, is_table
from rparity.base.pairing import check_paired
from rparity.base.vectors import Factor, Vector, as_floats, as_vector, to_factor
from rparity.errors import ArgumentError, FormulaError, InputError
from rparity.formula.calls import argument_labels
from rparity.formula.frame import build_frame
from rparity.formula.values import Columns, formula_function

_PAIR = ("x", "y")


class Samples(NamedTuple):
    """One sample or two, without `NA`. Pairs are one sample of differences. `groups` are from a formula."""

    x: Floats
    y: Floats | None
    name: str
    groups: tuple[str, ...] = ()
    paired: bool = False


class GroupedSample(NamedTuple):
    """Values without `NA`, and the group of each."""

    x: Floats
    groups: Factor
    name: str

    def rows(self, kept: Bools) -> "GroupedSample":
        return GroupedSample(self.x[kept], self.groups[kept], self.name)

    @np.errstate(all="ignore")
    def moments(self) -> tuple[Ints, Floats, Floats]:
        """Each group's size, mean and sum of squares about the mean."""
        codes, count = self.groups.codes.astype(np.intp), len(self.groups.levels)
        # From one of its own values, a constant group's deviations are exactly zero.
        origins = np.zeros(count)
        origins[codes] = self.x
        deviations = self.x - origins.take(codes)
        sizes = np.bincount(codes, minlength=count)
        offsets = np.bincount(codes, deviations, count) / sizes
        deviations -= offsets.take(codes)
        deviations *= deviations
        return sizes, origins + offsets, np.asarray(np.bincount(codes, deviations, count), dtype=np.float64)


class _Variables(NamedTuple):
    names: tuple[str, ...]
    vectors: tuple[Any, ...]
    has_response: bool


@formula_function("Pair")
def _pair(x: Any, y: Any) -> Columns:
    """`Pair(x, y) ~ 1` asks for a paired test."""
    first, second = numbers(x, "x"), numbers(y, "y")
    check_paired(x=first, y=second)
    return Columns(np.column_stack([first, second]), _PAIR)


def typed_names(function: str, **arguments: Any) -> list[str]:
    """The first arguments of the user's call, as R would show them."""
    return list(argument_labels(function, tuple(arguments), arguments).values())


def data_name(function: str, **arguments: Any) -> str:
    return " and ".join(typed_names(function, **arguments))


def numbers(values: Any, name: str) -> Floats:
    """A numeric argument as one vector. A matrix is read by column, as in R."""
    if values is None:
        raise ArgumentError(f"The argument `{name}` is missing.")
    floats = values.values if isinstance(values, Columns) else as_floats(values, name)
    return floats if floats.ndim == 1 else floats.ravel(order="F")


def _has_missing(x: Floats) -> bool:
    return math.isnan(np.minimum.reduce(x, initial=0))


def present(x: Floats) -> Floats:
    """The values that are not `NA`."""
    return x[x == x] if _has_missing(x) else x


def _formula_variables(x: Any, second: Any, formula: Any, data: Any, subset: Any) -> _Variables | None:
    """The variables of the call's formula, or `None` if it gives vectors."""
    if formula is None and not isinstance(x, str):
        if data is not None or subset is not None:
            raise ArgumentError('`data` and `subset` go with a formula, such as "y ~ group".')
        return None
    if (formula is not None and x is not None) or (second is not None and data is not None):
        raise ArgumentError("Give either a formula with its `data`, or vectors, but not both.")
    formula, data = x if formula is None else formula, second if data is None else data
    frame = build_frame(formula, data, subset=subset, na_action="pass", finite=False)
    return _Variables(frame.terms.variable_names, frame.values, frame.terms.response)


def _by_group(variables: _Variables) -> GroupedSample:
    if not variables.has_response or len(variables.names) != 2:
        raise FormulaError(
            "The formula must be of the form `y ~ group`. For several factors, write `interaction(a, b)`."
        )
    response, group = variables.names
    values, groups = (
        numbers(variables.vectors[0], response),
        to_factor(as_vector(variables.vectors[1], group)),
    )
    if len(values) != len(groups):
        raise FormulaError(f"`{response}` and `{group}` must be one column each.")
    return _complete(values, groups, f"{response} by {group}")


def _complete(x: Floats, groups: Factor, name: str) -> GroupedSample:
    if _has_missing(x) or groups.codes.min(initial=0) < 0:
        x, groups, _ = GroupedSample(x, groups, name).rows((x == x) & (groups.codes >= 0))
    return GroupedSample(x, groups.without_unused_levels(), name)


def one_or_two_samples(
    function: str, x: Any, y: Any, formula: Any, data: Any, subset: Any, paired: bool = False
) -> Samples:
    """From `x`, from `x` and `y`, or from `y ~ 1` or `y ~ group`."""
    if variables := _formula_variables(x, y, formula, data, subset):
        if paired:
            raise ArgumentError("A formula does not say which rows are pairs. Write `Pair(a, b) ~ 1`.")
        if variables.has_response and len(variables.names) == 1:
            (name,), (response,) = variables.names, variables.vectors
            if isinstance(response, Columns) and response.names == _PAIR:
                return _differences(response.values[:, 0], response.values[:, 1], name)
            return Samples(present(numbers(response, name)), None, name)
        values, groups, name = _by_group(variables)
        if len(groups.levels) != 2:
            raise InputError(
                f"`{variables.names[1]}` must have exactly 2 levels, but it has {len(groups.levels)}."
            )
        in_first = groups.codes == 0
        return Samples(values.compress(in_first), values.compress(~in_first), name, groups.levels)
    first = numbers(x, "x")
    if y is None and not paired:
        return Samples(present(first), None, data_name(function, x=x))
    second, name = numbers(y, "y"), data_name(function, x=x, y=y)
    if not paired:
        return Samples(present(first), present(second), name)
    _check_pairs(x=(x, first), y=(y, second))
    return _differences(first, second, name)


@np.errstate(invalid="ignore")
def _differences(x: Floats, y: Floats, name: str) -> Samples:
    return Samples(present(x - y), None, name, paired=True)


def _check_pairs(**sides: tuple[Any, Vector]) -> None:
    """Each side is an argument as it was given, which may have row labels, and as a vector."""
    check_paired(
        **{name: given if hasattr(given, "name") else vector for name, (given, vector) in sides.items()}
    )


def paired_variables(
    function: str, x: Any, y: Any, formula: Any, data: Any, subset: Any
) -> tuple[Floats, Floats, str]:
    """The complete pairs, from `x` and `y` or from `~ u + v`, and their name."""
    if variables := _formula_variables(x, y, formula, data, subset):
        if variables.has_response or len(variables.names) != 2:
            raise FormulaError("The formula must be of the form `~ u + v`.")
        (x, y), names, name = variables.vectors, variables.names, " and ".join(variables.names)
    else:
        names, name = _PAIR, data_name(function, x=x, y=y)
    first, second = numbers(x, names[0]), numbers(y, names[1])
    _check_pairs(x=(x, first), y=(y, second))
    if _has_missing(first) or _has_missing(second):
        complete = (first == first) & (second == second)
        first, second = first[complete], second[complete]
    return first, second, name


def values_and_groups(function: str, x: Any, g: Any) -> GroupedSample:
    """From a vector and the group of each value."""
    if g is None:
        raise ArgumentError("The argument `g`, which says the group of each value, is missing.")
    values, groups = numbers(x, "x"), to_factor(as_vector(g, "g"))
    _check_pairs(x=(x, values), g=(g, groups))
    return _complete(values, groups, data_name(function, x=x, g=g))


def _listed_groups(function: str, x: Any) -> GroupedSample:
    listed = x.items() if isinstance(x, Mapping) else as_frame(x).items() if is_table(x) else enumerate(x, 1)
    samples = [(str(label), present(numbers(values, f"x[{label}]"))) for label, values in listed]
    for label, values in samples:
        if not len(values):
            raise InputError(f"All groups must contain data, but group {label} has none.")
    codes = np.arange(len(samples)).repeat([len(values) for _, values in samples])
    name = data_name(function, x=x)
    return GroupedSample(
        np.concatenate([values for _, values in samples] or [np.empty(0)]),
        Factor(codes, tuple(label for label, _ in samples)),
        "list" + name[1:] if name.startswith("c(") else name,
    )


def grouped_sample(function: str, x: Any, g: Any, formula: Any, data: Any, subset: Any) -> GroupedSample:
    """Two groups or more: from `x` and `g`, from `y ~ group`, or from a list, dict or frame of samples."""
    is_list = isinstance(x, list | tuple) and any(map(np.ndim, x[:1]))
    if variables := _formula_variables(x, g, formula, data, subset):
        sample = _by_group(variables)
    elif g is None and (is_list or isinstance(x, Mapping) or is_table(x)):
        sample = _listed_groups(function, x)
    else:
        sample = values_and_groups(function, x, g)
    if len(sample.groups.levels) < 2:
        raise InputError(f"The test needs at least 2 groups, but the data have {len(sample.groups.levels)}.")
    return sample


def paired_factors(x: Any, y: Any) -> tuple[Factor, Factor]:
    """Two classifications of the same rows."""
    first, second = to_factor(as_vector(x, "x")), to_factor(as_vector(y, "y"))
    _check_pairs(x=(x, first), y=(y, second))
    return first, second
