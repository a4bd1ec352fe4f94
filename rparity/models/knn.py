"""Nearest neighbours, for classes and for numbers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity import generics
from rparity.arguments import r_function, whole_number
from rparity.arrays import Array, Floats
from rparity.base.labelled import named_vector
from rparity.base.pairing import check_paired
from rparity.base.vectors import Factor, as_floats
from rparity.errors import ArgumentError, InputError, warn
from rparity.formula.frame import ModelFrame
from rparity.generics import Result, frozen
from rparity.models.features import Features, check_known, formula_rows, given_classes, response_classes
from rparity.models.flexible import FlexibleFit, is_formula, refuse_unused
from rparity.models.predictions import refuse_data_argument
from rparity.numerics.neighbours import left_out_means, neighbour_means
from rparity.numerics.votes import classify


class VotedClasses(pd.Categorical):
    """Classes with `prob`, the winning share of each vote. A slice has no `prob`."""

    prob: Floats | None = None


@frozen
class NeighbourFit(FlexibleFit):
    """The training rows, kept for `predict`. `response` is a factor for `knn`, and numbers for `knn_reg`."""

    frame: ModelFrame | None
    features: Features
    response: Factor | Floats
    k: int
    least_votes: int = 0
    prob: bool = False
    use_all: bool = True

    fitted = generics.as_method(generics.fitted)

    def predicted(self, rows: Features) -> Any:
        """A row with a missing or infinite value has no prediction."""
        is_known = np.abs(rows.values).max(axis=1) < 1e150
        train, test = self.features.values, rows.values[is_known]
        numbers, response = np.full(len(is_known), np.nan), self.response
        if not isinstance(response, Factor):
            numbers[is_known] = neighbour_means(train, test, response, self.k)
            return named_vector(numbers, rows.labels.view())
        codes = np.full(len(is_known), -1)
        codes[is_known], numbers[is_known] = classify(
            train, test, response.codes, len(response.levels), self.k, self.least_votes, self.use_all
        )
        classes = type(response)(codes, response.levels).to_pandas()
        if self.prob:
            classes = VotedClasses(classes)
            classes.prob = numbers
        return classes


@frozen
class NeighbourRegression(Result):
    """Predictions `pred`, which also serve as an array. The other fields are set only by leave-one-out."""

    pred: Floats
    residuals: Floats | None = None
    PRESS: float | None = None
    R2Pred: float | None = None

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.pred, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        return len(self.pred)


@r_function
def knn(
    train: Any,
    test: Any = None,
    cl: Any = None,
    k: int = 1,
    l: int = 0,  # noqa: E741  (R's name.)
    prob: bool = False,
    use_all: bool = True,
    *,
    data: Any = None,
    subset: Any = None,
    env: Mapping[str, Any] | None = None,
) -> Any:
    """Classify the rows of `test` by the vote of their `k` nearest rows in `train`.

    R: `class::knn`. Tied votes are drawn from the random stream. With `prob`, the result's `prob` holds the
    winning shares. Given a formula and data in place of `train` and `test`, it returns a fit for `predict`.

    >>> r.rprint(r.knn([[0], [1], [5], [6]], [[2], [4]], ["a", "a", "b", "b"], k=3))
    [1] a b
    Levels: a b
    """
    frame = None
    if is_formula(train):
        refuse_unused("knn", "a formula", cl=cl)
        features, frame = formula_rows(train, test if data is None else data, env, subset=subset)
        classes = response_classes(frame)
    else:
        refuse_unused("knn", "matrices", data=data, subset=subset)
        if test is None or cl is None:
            raise ArgumentError("knn() needs `train`, `test` and the classes `cl`; or a formula and data.")
        features = Features.of_matrix(train, "train").finite("train")
        classes = given_classes(cl, "cl", train, features)
        check_known(classes, "cl", features.labels)
    k = _neighbour_count(k, len(classes))
    fit = NeighbourFit(frame, features, classes, k, whole_number(l, "l", 0, 2**30), bool(prob), bool(use_all))
    return fit if frame is not None else fit.predicted(features.like(test, "test").finite("test"))


@r_function
def knn_reg(
    train: Any,
    test: Any = None,
    y: Any = None,
    k: int = 3,
    *,
    data: Any = None,
    subset: Any = None,
    env: Mapping[str, Any] | None = None,
) -> Any:
    """Predict the rows of `test` by the mean response of their `k` nearest rows in `train`.

    R: `FNN::knn.reg`. Not supported: `algorithm`. All rows that tie with the k-th count. Without `test`, each
    training row is predicted from the others. Given a formula and data, it returns a fit for `predict`.

    >>> r.knn_reg([1, 2, 3, 10], [0, 9], [10, 20, 30, 40], k=2).pred
    array([15., 35.])
    """
    if is_formula(train):
        refuse_unused("knn_reg", "a formula", y=y)
        features, frame = formula_rows(train, test if data is None else data, env, subset=subset)
        response = _numbers(frame.numeric_response(), features)
        return NeighbourFit(frame, features, response, _neighbour_count(k, len(response)))
    refuse_unused("knn_reg", "matrices", data=data, subset=subset)
    if y is None:
        raise ArgumentError("knn_reg() needs the response `y`, or a formula and data.")
    features = Features.of_matrix(train, "train").finite("train")
    check_paired(train=train if hasattr(train, "iloc") else features.values, y=y)
    response = _numbers(as_floats(y, "y"), features)
    k = _neighbour_count(k, len(response) - (test is None))
    if test is not None:
        rows = features.like(test, "test").finite("test")
        return NeighbourRegression(neighbour_means(features.values, rows.values, response, k))
    means = left_out_means(features.values, response, k)
    press, total = float(((response - means) ** 2).sum()), float(response.var()) * len(response)
    return NeighbourRegression(means, response - means, press, 1 - press / total if total else np.nan)


def _numbers(response: Floats, features: Features) -> Floats:
    if response.size != len(response):
        raise InputError("The response must be a single column of numbers.")
    Features(response.reshape(-1, 1), ("y",), features.labels).finite("y")
    return response.ravel()


def _neighbour_count(k: Any, rows: int) -> int:
    if rows < 1:
        raise InputError("The training data have too few rows.")
    if (count := whole_number(k, "k", 1)) > rows:
        warn(f"k = {count} is more than the {rows} training rows, so all of them are used.")
    return min(count, rows)


@generics.predict.register(NeighbourFit)
def _predict(fit: NeighbourFit, newdata: Any = None, *, data: Any = None) -> Any:
    refuse_data_argument(data)
    return fit.predicted(fit.features if newdata is None else fit.features.like(newdata))


@generics.fitted.register(NeighbourFit)
def _fitted(fit: NeighbourFit) -> Any:
    return fit.predicted(fit.features)
