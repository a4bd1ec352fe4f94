"""The naive Bayes classifier."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from rparity import generics
from rparity.arguments import match_arg, one_number, r_function
from rparity.arrays import Floats, Ints
from rparity.base.frames import as_frame, is_table, unprinted
from rparity.base.labelled import name_index, named_matrix
from rparity.base.labelled_array import LabelledArray
from rparity.base.pairing import check_paired
from rparity.base.tables import Table
from rparity.base.vectors import Factor, as_vector
from rparity.errors import ArgumentError, InputError
from rparity.formula.calls import ModelCall
from rparity.formula.coding import LOGICAL_LEVELS
from rparity.formula.deparse import deparse
from rparity.formula.frame import ModelFrame, build_frame
from rparity.formula.replay import replay
from rparity.formula.syntax import Name, Node
from rparity.formula.values import Columns, Value, kind, numbers
from rparity.generics import frozen
from rparity.models.classes import to_classes
from rparity.models.features import response_classes
from rparity.models.flexible import FlexibleFit, is_formula, refuse_unused, typed_in_order
from rparity.models.predictions import refuse_data_argument
from rparity.numerics.discriminant import posteriors

# R's formula method shows its own call of the default one.
_FORMULA_CALL: dict[str, Node] = {"x": Name("X"), "y": Name("Y"), "laplace": Name("laplace")}
# Below this, a density is 0 in floating point.
_LOG_SMALLEST = math.log(5e-324)


@frozen
class NaiveBayes(FlexibleFit):
    """For each predictor, `conditionals` has a row for each class: probabilities, or a mean and deviation."""

    call: ModelCall
    frame: ModelFrame
    apriori: Table
    conditionals: tuple[Floats, ...]
    kind: type[Factor]

    @property
    def levels(self) -> list[str]:
        return list(self.apriori.levels[0])

    @property
    def tables(self) -> dict[str, Any]:
        """A `Table` for each factor, and the means and standard deviations of each number."""
        tables: dict[str, Any] = {}
        for at, values in zip(self.frame.terms.predictors, self.conditionals, strict=True):
            name, factor = self.frame.terms.variable_names[at], _as_factor(self.frame.values[at])
            columns = ("[,1]", "[,2]") if factor is None else factor.levels
            tables[name] = (LabelledArray if factor is None else Table)(
                values.copy(), (self.apriori.levels[0], columns), (self.apriori.names[0], name)
            )
        return tables


@r_function
def naiveBayes(
    x: Any = None,
    y: Any = None,
    laplace: float = 0,
    *,
    formula: Any = None,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    env: Mapping[str, Any] | None = None,
) -> NaiveBayes:
    """Classify by independent predictors: normal ones, and factors with `laplace` added to each count.

    R: `e1071::naiveBayes`. Not supported: a contingency table as the data. It takes a formula and data, or a
    frame and its classes. A missing value is skipped, and the rest of its row is used.

    >>> fit = r.naiveBayes("Species ~ .", r.data("iris"))
    >>> r.predict(fit, r.data("iris").loc[[1, 51]]).tolist()
    ['setosa', 'versicolor']
    """
    formula = x if is_formula(x) else formula
    if formula is not None:
        nodes, title, table = _FORMULA_CALL, "Y", y if data is None else data
        frame = build_frame(
            formula,
            table,
            env,
            subset=subset,
            na_action=na_action or "pass",
            drop_unused_levels=False,
            finite=False,
        )
        classes = response_classes(frame)
    elif x is None or y is None:
        raise ArgumentError("naiveBayes() needs a formula and `data`, or a frame `x` and its classes `y`.")
    else:
        refuse_unused("naiveBayes", "a frame and classes", data=data, subset=subset, na_action=na_action)
        given = {"x": x, "y": y, "laplace": laplace, "env": env}
        nodes = dict(typed_in_order(naiveBayes, given, ("x", "y", "laplace")).arguments)
        title, table = deparse(nodes["y"]), _as_table(x, "x")
        check_paired(x=x if hasattr(x, "iloc") else np.empty(len(table)), y=y)
        frame = build_frame("~ .", table, {}, na_action="pass", drop_unused_levels=False, finite=False)
        classes = to_classes(as_vector(y, "y"))
    if max(frame.terms.order, default=2) > 1:
        raise InputError("naiveBayes() needs one or more predictors, and takes no interactions.")
    codes, laplace = classes.codes.astype(np.intp), one_number(laplace, "laplace", 0, 1e300)
    counts = np.bincount(codes + 1, minlength=len(classes.levels) + 1)[1:]
    if not counts.any():
        raise InputError("The class is missing in every row.")
    conditionals = tuple(
        _conditional(
            frame.values[at], frame.terms.variable_labels[at], codes, counts, classes.levels, laplace
        )
        for at in frame.terms.predictors
    )
    apriori = Table(counts, (classes.levels,), (title,))
    return NaiveBayes(ModelCall("naiveBayes_default", nodes), frame, apriori, conditionals, type(classes))


def _as_table(x: Any, name: str) -> Any:
    return as_frame(x if is_table(x) or (np.ndim(x) == 2 and isinstance(x, np.ndarray)) else {"x": x}, name)


def _as_factor(value: Value) -> Factor | None:
    if kind(value) == "logical":
        return Factor(np.nan_to_num(numbers(value), nan=-1).astype(np.intp), LOGICAL_LEVELS)
    return value if isinstance(value, Factor) else None


def _conditional(
    value: Value, name: str, codes: Ints, counts: Ints, levels: tuple[str, ...], laplace: float
) -> Floats:
    if isinstance(value, Columns) and value.values.shape[1] > 1:
        raise InputError(f"`{name}` has several columns, but naiveBayes() takes one for each predictor.")
    factor = _as_factor(value)
    values = numbers(value).ravel() if factor is None else factor.codes
    is_known = (codes >= 0) & (~np.isnan(values) if factor is None else values >= 0)
    sizes = counts
    if not is_known.all():
        codes, values = codes[is_known], values[is_known]
        sizes = np.bincount(codes, minlength=len(levels))
    least = 2 if factor is None else int(not laplace)
    for short in np.flatnonzero((sizes < least) & (counts > 0)):
        raise InputError(
            f"`{name}` has {sizes[short]} known value{'s' * int(sizes[short] != 1)} in the class "
            f"{levels[short]!r}, and needs at least {least}."
        )
    with np.errstate(all="ignore"):
        if factor is not None:
            width = len(factor.levels)
            cells = np.bincount(codes * width + values, minlength=len(levels) * width).reshape(
                len(levels), width
            )
            return np.asarray((cells + laplace) / (sizes + laplace * width)[:, None])
        if np.isinf(values).any():
            raise InputError(f"`{name}` has infinite values. Leave those rows out first.")
        means = np.bincount(codes, values, len(levels)) / sizes
        offsets = values - means.take(codes)
        # The second pass makes the deviation of a constant exactly 0.
        shifts = np.bincount(codes, offsets, len(levels)) / sizes
        squares = np.bincount(codes, (offsets - shifts.take(codes)) ** 2, len(levels))
        return np.array([means + shifts, np.sqrt(squares / np.where(sizes, sizes - 1, np.nan))]).T


@generics.predict.register(NaiveBayes)
def _predict(
    fit: NaiveBayes,
    newdata: Any = None,
    type: str = "class",
    threshold: float = 0.001,
    eps: float = 0,
    *,
    data: Any = None,
) -> Any:
    refuse_data_argument(data)
    wants_classes = match_arg(type, ("class", "raw"), "type") == "class"
    threshold, eps = one_number(threshold, "threshold", 0), one_number(eps, "eps", 0)
    frame = fit.frame if newdata is None else replay(fit.frame, _as_table(newdata, "newdata"))
    counts, levels = fit.apriori.values, fit.apriori.levels[0]
    with np.errstate(all="ignore"):
        scores = np.repeat(np.log(counts)[:, None], len(frame), axis=1)
        for at, conditional in zip(frame.terms.predictors, fit.conditionals, strict=True):
            scores += _log_likelihoods(frame.values[at], conditional, threshold, eps)
        scores[counts == 0] = -np.inf
        if wants_classes:
            return fit.kind(scores.argmax(axis=0), levels).to_pandas()
        return named_matrix(posteriors(scores).T, unprinted(frame.labels), name_index(levels))


def _log_likelihoods(value: Value, conditional: Floats, threshold: float, eps: float) -> Floats:
    """A row for each class. `threshold` replaces what is at most `eps`, and a missing value gives 0."""
    if (factor := _as_factor(value)) is not None:
        logs = np.log(np.where(conditional > eps, conditional, threshold))
        return np.asarray(np.column_stack([logs, np.zeros(len(logs))]).take(factor.codes, axis=1))
    x, deviations = numbers(value).ravel(), np.where(conditional[:, 1:] > eps, conditional[:, 1:], threshold)
    logs = (x - conditional[:, :1]) / deviations
    logs *= -0.5 * logs
    logs -= np.log(deviations * math.sqrt(2 * math.pi))
    logs[logs <= max(np.log(eps), _LOG_SMALLEST)] = np.log(threshold)
    logs[:, np.isnan(x)] = 0
    return np.asarray(logs)
