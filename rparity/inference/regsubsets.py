"""The best subsets of predictors, of each size."""

import math
import string
from typing import Any, NamedTuple

import numpy as np

from rparity.arguments import match_arg, r_function, whole_number
from rparity.arrays import Bools, Floats
from rparity.base.vectors import Factor, as_vector
from rparity.errors import ArgumentError, InputError, LimitError, NotFoundError, did_you_mean, warn
from rparity.formula.calls import record_call
from rparity.formula.design import encode
from rparity.formula.frame import build_frame
from rparity.formula.syntax import Argument, Call, Name
from rparity.inference.subset_fits import Regsubsets
from rparity.models.given_arguments import defaults_of, given_arguments
from rparity.models.observations import Observations, WithIntercept, one_column
from rparity.numerics.penalised import column_lengths, without_blas_threads
from rparity.numerics.subsets import best_subsets, independent_columns
from rparity.numerics.triangle import triangle_of

_MOST_FOR_EXHAUSTIVE = 50


def _marked(given: Any, names: tuple[str, ...], argument: str) -> Bools:
    """Which columns are given by name, by number from 1, or by a logical vector."""
    marks = np.zeros(len(names), dtype=bool)
    if given is None:
        return marks
    chosen = as_vector(given, argument)
    if isinstance(chosen, Factor):
        for name in chosen.without_unused_levels().levels:
            if name not in names:
                raise NotFoundError(f"`{name}` in `{argument}` is no column.{did_you_mean(name, names)}")
            marks[names.index(name)] = True
    elif chosen.dtype.kind == "b":
        if chosen.shape != marks.shape:
            raise InputError(f"A logical `{argument}` must have {len(names)} values, one for each column.")
        marks |= chosen
    elif (chosen == 0).any():
        raise InputError(f"`{argument}` counts the columns from 1, as in R.")
    else:
        marks[[whole_number(number, argument, 1, len(names)) - 1 for number in chosen.tolist()]] = True
    return marks


class _Data(NamedTuple):
    """The triangle of a constant, the named columns and the response."""

    triangle: Floats
    names: tuple[str, ...]
    nobs: int
    allows_intercept: bool = True


def _from_matrix(x: Any, y: Any, weights: Any) -> _Data:
    data, letters = Observations(x, y, weights), string.ascii_lowercase
    count = len(data.names)
    stand_ins = letters[:count] if count <= len(letters) else map(str, range(1, count + 1))
    return _Data(data.triangle(), data.names if data.has_names else tuple(stand_ins), len(data.y))


def _from_formula(formula: str, data: Any, weights: Any) -> _Data:
    design = encode(frame := build_frame(formula, data, weights=weights))
    response = one_column(frame.numeric_response(), frame.terms.variable_labels[0])
    response = response if frame.offset is None else response - frame.offset
    triangle = triangle_of(design if design.has_intercept else WithIntercept(design), response, frame.weights)
    return _Data(triangle, tuple(design.spec.names[design.has_intercept :]), len(frame), design.has_intercept)


def _typed_call(values: dict[str, Any]) -> Call:
    """R shows this call as it was typed, with the name of the method."""
    given, unnamed = given_arguments(regsubsets, values)
    renamed = {"formula" if name == "x" else name: value for name, value in given.items()}
    positions = ("formula", *list(defaults_of(regsubsets))[1:])
    arguments = record_call("regsubsets", positions, renamed).node.arguments
    bare = (Argument(each.value, None) for each in arguments[:unnamed])
    return Call(Name("regsubsets.formula"), (*bare, *arguments[unnamed:]))


def _search(
    columns: Floats, forced: int, allowed: int, method: str, largest: int, nbest: int, independent: list[int]
) -> list[list[int]]:
    """The first `forced` columns are in every subset, and those after `allowed` in none."""
    # Backward selection must start from a model that can be fitted.
    free = [at for at in (independent if method == "backward" else range(allowed)) if forced <= at < allowed]
    open_part = columns[:, [*free, -1]]
    if forced:
        basis = np.linalg.qr(columns[:, :forced])[0]
        open_part -= basis @ (basis.T @ open_part)
    found = best_subsets(open_part[:, :-1], open_part[:, -1], method, largest - forced, nbest)
    return [[*range(forced), *(free[at] for at in subset)] for subset in found]


@r_function
def regsubsets(
    x: Any,
    y: Any = None,
    weights: Any = None,
    nbest: int = 1,
    nvmax: int | None = 8,
    force_in: Any = None,
    force_out: Any = None,
    intercept: bool = True,
    method: str = "exhaustive",
    really_big: bool = False,
    *,
    data: Any = None,
) -> Regsubsets:
    """Find the `nbest` models of each size up to `nvmax`, from a formula and `data` or from `x` and `y`.

    R: `leaps::regsubsets`. Not supported: `method="seqrep"`, `nested`. `method` is "exhaustive",
    "forward" or "backward".

    >>> r.coef(r.regsubsets("mpg ~ .", data=r.data("mtcars")), 2).round(2).to_dict()
    {'(Intercept)': 39.69, 'cyl': -1.51, 'wt': -3.19}
    """
    values = dict(locals())
    method = match_arg(method, ("exhaustive", "backward", "forward"), "method")
    nbest, is_formula = whole_number(nbest, "nbest", 1), isinstance(x, str)
    if (y is not None and data is not None) or (y is None and not is_formula):
        raise ArgumentError("Give a formula with its `data`, or a matrix `x` with a response `y`.")
    source = (
        _from_formula(x, y if data is None else data, weights) if is_formula else _from_matrix(x, y, weights)
    )
    triangle, names, intercept = source.triangle, source.names, bool(intercept) and source.allows_intercept
    is_in, is_out = _marked(force_in, names, "force_in"), _marked(force_out, names, "force_out")
    if (is_in & is_out).any():
        raise InputError(f"`{names[(is_in & is_out).argmax()]}` cannot be forced both in and out.")
    forced, allowed = int(is_in.sum()), len(names) - int(is_out.sum())
    if method == "exhaustive" and allowed - forced > _MOST_FOR_EXHAUSTIVE and not really_big:
        raise LimitError(
            f"An exhaustive search of {allowed - forced} columns can take very long. "
            'Use method="forward", or confirm with really_big=True.'
        )
    order = np.append((is_out * 1 - is_in).argsort(kind="stable"), -1)
    lengths = column_lengths(triangle, centred=intercept)[order]
    if not lengths[-1]:
        raise InputError("The response is constant, so there is nothing to fit.")
    columns = triangle[int(intercept) :, 1:][:, order] / np.where(lengths, lengths, np.inf)
    with without_blas_threads(len(names)):
        independent = independent_columns(columns[:, :-1])
    if independent[:forced] != list(range(forced)):
        raise InputError("The columns in `force_in` are linearly dependent.")
    if aliased := len(names) - len(independent):
        warn(f"{aliased} linear dependencies found among the columns.")
    nvmax = len(names) if nvmax is None or nvmax == math.inf else whole_number(nvmax, "nvmax", 1)
    rank = sum(at < allowed for at in independent)
    if min(nvmax, rank) <= forced:
        raise InputError(f"There is nothing to choose: `nvmax` and the usable columns must exceed {forced}.")
    with without_blas_threads(len(names)):
        subsets = _search(columns, forced, allowed, method, min(nvmax, rank), nbest, independent)
    return Regsubsets(
        call=_typed_call(values) if is_formula else None,
        names=tuple(names[at] for at in order[:-1]),
        forced=forced,
        allowed=allowed,
        intercept=intercept,
        method=method,
        nbest=nbest,
        nvmax=min(nvmax, len(independent)),
        nobs=source.nobs,
        subsets=subsets,
        independent=independent,
        columns=columns,
        lengths=lengths,
        means=triangle[0, 1:][order] / triangle[0, 0],
        weight=float(triangle[0, 0] ** 2),
    )
