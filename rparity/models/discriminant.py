"""Linear and quadratic discriminant analysis: the fits. Their predictions are in `posteriors`."""

import ast
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from rparity.arguments import match_arg, one_number, r_function
from rparity.base.call_site import typed_call
from rparity.base.frames import is_table
from rparity.errors import ArgumentError, InputError, warn
from rparity.formula.calls import argument_node
from rparity.formula.syntax import Argument, Call, Name
from rparity.models.features import formula_rows, grouped_rows, response_classes
from rparity.models.flexible import is_formula, refuse_unused, typed_in_order
from rparity.models.posteriors import Groups, Lda, Qda, checked_prior
from rparity.numerics.discriminant import class_means, condensed, discriminants, sphering

# As in `lm`, a column is aliased if the others leave less than this share of it.
_ALIASED = 1e-7


@r_function
def lda(
    x: Any = None,
    grouping: Any = None,
    prior: Any = None,
    tol: float = 1e-4,
    method: str = "moment",
    CV: bool = False,
    *,
    formula: Any = None,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    env: Mapping[str, Any] | None = None,
) -> Any:
    """Linear discriminant analysis, of a formula and data or of a matrix and its `grouping`.

    R: `MASS::lda`. Not supported: `nu`, the methods "mve" and "t". With `CV`, it gives the leave-one-out
    classes and posteriors in place of a fit.

    >>> r.lda("Species ~ .", r.data("iris")).svd.round(2)
    array([48.64,  4.58])
    """
    groups, tol = _groups(lda, dict(locals())), one_number(tol, "tol", 0, 1)
    features, rows, count = groups.features, len(groups.codes), len(groups.counts)
    if count < 2 or rows <= count:
        raise InputError(
            f"lda() needs two or more classes and more rows than classes, not {count} in {rows}."
        )
    within = condensed((features.values.T - groups.means.T.take(groups.codes, axis=1)).T)
    deviations = np.sqrt(np.einsum("ij,ij->j", within, within) / (rows - 1))
    if (is_constant := deviations < max(tol, 1e-300)).any():
        raise InputError(
            f"The predictor {features.name(int(is_constant.argmax()))} is constant within the classes "
            f"(to within tol = {tol:g}). Leave it out, or rescale it if its values are merely small."
        )
    divisor = rows - count * groups.is_unbiased
    sphere = sphering(within / np.sqrt(divisor), deviations, tol)
    if sphere.shape[1] < len(sphere):
        warn("The predictors are collinear, so the discriminants use only the directions in which they vary.")
    if CV:
        return groups.left_out_linear(sphere, divisor)
    weight = rows / (count - groups.is_unbiased)
    directions, spreads = discriminants(groups.means @ sphere, groups.prior, weight, tol)
    if not len(spreads):
        raise InputError(
            "The classes with a positive prior have the same means, so nothing tells them apart."
        )
    return Lda(groups, sphere @ directions, spreads)


@r_function
def qda(
    x: Any = None,
    grouping: Any = None,
    prior: Any = None,
    method: str = "moment",
    CV: bool = False,
    *,
    formula: Any = None,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    env: Mapping[str, Any] | None = None,
) -> Any:
    """Quadratic discriminant analysis, of a formula and data or of a matrix and its `grouping`.

    R: `MASS::qda`. Not supported: `nu`, the methods "mve" and "t". With `CV`, it gives the leave-one-out
    classes and posteriors in place of a fit.

    >>> iris = r.data("iris")
    >>> int((r.qda("Species ~ .", iris, CV=True).class_ != iris["Species"]).sum())
    4
    """
    groups = _groups(qda, dict(locals()))
    features, width = groups.features, groups.means.shape[1]
    groups.check_sizes(width + 1 + bool(CV), f"qda() with {width} predictors")
    triangles = np.empty((len(groups.counts), width, width))
    for number, mean in enumerate(groups.means):
        own = features.values.T.compress(groups.codes == number, axis=1) - mean[:, None]
        triangles[number] = np.linalg.qr(condensed(own.T), mode="r")
    triangles /= np.sqrt(groups.counts - groups.is_unbiased)[:, None, None]
    remainders, deviations = np.abs(triangles.diagonal(axis1=1, axis2=2)), np.linalg.norm(triangles, axis=1)
    is_constant = deviations <= 1e-13 * np.abs(groups.means)
    for number, column in np.argwhere(is_constant | (remainders < _ALIASED * deviations)):
        fault = "is constant" if is_constant[number, column] else "is determined by the other predictors"
        raise InputError(
            f"Within the class {groups.levels[number]!r}, {features.name(column)} {fault}. "
            "Leave it out, or use lda()."
        )
    fit = Qda(groups, np.asarray(np.linalg.inv(triangles), np.float64), 2 * np.log(remainders).sum(axis=1))
    return fit.left_out() if CV else fit


def _groups(function: Callable[..., Any], given: dict[str, Any]) -> Groups:
    name, x, grouping = function.__name__, given["x"], given["grouping"]
    rows = {argument: given[argument] for argument in ("subset", "na_action")}
    formula = x if is_formula(x) else given["formula"]
    if formula is not None:
        data = next(
            (table for table in (given["data"], grouping, x) if table is not None and table is not formula),
            None,
        )
        features, frame = formula_rows(formula, data, given["env"], **rows)
        classes = response_classes(frame)
    elif x is None or grouping is None:
        raise ArgumentError(f"{name}() needs a formula and `data`, or a matrix and its `grouping`.")
    else:
        refuse_unused(name, "a matrix", data=given["data"])
        features, classes = grouped_rows(x, grouping, **rows, env=given["env"])
    used = classes.without_unused_levels()
    is_used = [level in used.levels for level in classes.levels] if used is not classes else slice(None)
    if used is not classes:
        empty = ", ".join(repr(level) for level in classes.levels if level not in used.levels)
        warn(f"These classes have no rows, and are left out: {empty}.")
    codes = used.codes.astype(np.intp)
    counts = np.bincount(codes)
    prior = counts / len(codes)
    if given["prior"] is not None:
        prior = checked_prior(given["prior"], classes.levels)[is_used]
    is_unbiased = match_arg(given["method"], ("moment", "mle"), "method") == "moment"
    means = class_means(features.values, codes, counts)
    call = _call(function, given, formula)
    prior = prior / prior.sum()
    return Groups(
        call, features, classes.levels, used.levels, codes, counts, prior, means, is_unbiased, type(classes)
    )


def _call(function: Callable[..., Any], given: Mapping[str, Any], formula: Any) -> Call:
    """R's methods pass their arguments on, which decides the names that its `Call:` shows."""
    recorded = typed_in_order(function, given, ("formula", "x", "grouping", "data"), ("subset", "na_action"))
    nodes = dict(recorded.arguments)
    first = nodes.pop("formula" if "formula" in nodes else "x")
    if formula is not None:
        first = argument_node("formula", formula, None)
        nodes = {"data" if name in ("x", "grouping") else name: node for name, node in nodes.items()}
    arguments = [Argument(first), *type(recorded)(recorded.function, nodes).node.arguments]
    typed: ast.Call | None = typed_call(function.__name__)
    if formula is None and is_table(given["x"]) and (typed is None or len(typed.args) > 1):
        arguments[1] = Argument(nodes["grouping"])
    return Call(Name(recorded.function), tuple(arguments))
