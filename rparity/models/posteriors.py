"""Fitted discriminants, and the classes and posteriors that they predict."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity import generics
from rparity.arguments import match_arg, whole_number
from rparity.arrays import Floats, Ints
from rparity.base.frames import unnamed_axis
from rparity.base.labelled import name_index, named_matrix, named_vector
from rparity.base.vectors import Factor, as_floats
from rparity.errors import InputError
from rparity.formula.frame import ModelFrame
from rparity.formula.syntax import Call
from rparity.generics import Result, frozen
from rparity.models.features import Features
from rparity.models.flexible import FlexibleFit
from rparity.models.predictions import refuse_data_argument
from rparity.numerics.discriminant import (
    left_out_linear_distances,
    left_out_quadratic_costs,
    most_probable,
    posteriors,
)


@frozen
class Classification(Result):
    """Predicted classes, their `posterior` probabilities and, from `lda`, the discriminant scores `x`."""

    classes: Factor
    probabilities: Floats
    levels: tuple[str, ...]
    labels: "pd.Index[Any]"
    scores: Floats | None = None

    @property
    def class_(self) -> Any:
        return self.classes.to_pandas()

    @property
    def posterior(self) -> pd.DataFrame:
        return named_matrix(self.probabilities.copy().T, self.labels, name_index(self.levels))

    @property
    def x(self) -> pd.DataFrame | None:
        if self.scores is None:
            return None
        return named_matrix(self.scores.copy().T, self.labels, _discriminant_names(len(self.scores)))


def _discriminant_names(count: int) -> "pd.Index[str]":
    return name_index([f"LD{number}" for number in range(1, count + 1)])


def checked_prior(prior: Any, levels: tuple[str, ...]) -> Floats:
    """Probabilities in the order of the levels. Those that are labelled by level are put in that order."""
    if isinstance(prior, Mapping | pd.Series) and sorted(map(str, prior.keys())) == sorted(levels):
        by_level = {str(level): value for level, value in prior.items()}
        prior = [by_level[level] for level in levels]
    values = as_floats(prior, "prior").flatten()
    if len(values) != len(levels):
        raise InputError(
            f"`prior` has {len(values)} values for the {len(levels)} classes {', '.join(levels)}."
        )
    if not (values.min() >= 0 and round(values.sum(), 5) == 1):
        raise InputError("`prior` must hold probabilities that add up to 1.")
    return values


@frozen
class Groups:
    """The training rows by class. `levels` are those among `all_levels` that have rows."""

    call: Call
    features: Features
    all_levels: tuple[str, ...]
    levels: tuple[str, ...]
    codes: Ints
    counts: Ints
    prior: Floats
    means: Floats
    is_unbiased: bool
    kind: type[Factor]

    def check_sizes(self, least: int, purpose: str) -> None:
        if (count := int(self.counts.min())) < least:
            raise InputError(
                f"The class {self.levels[int(self.counts.argmin())]!r} has only {count} "
                f"row{'s' * (count != 1)}, and {purpose} needs at least {least} in each."
            )

    def classify(
        self, costs: Floats, labels: "pd.Index[Any]", prior: Any = None, scores: Floats | None = None
    ) -> Classification:
        """`costs` are -2 times the log densities, but for a constant."""
        with np.errstate(all="ignore"):
            log_prior = np.log(self.prior if prior is None else checked_prior(prior, self.levels))
            posterior = posteriors(log_prior[:, None] - 0.5 * costs)
        classes = self.kind(most_probable(posterior), self.levels).with_levels(self.all_levels)
        return Classification(classes, posterior, self.levels, labels, scores)

    def left_out_linear(self, sphere: Floats, divisor: int) -> Classification:
        self.check_sizes(2, "leave-one-out cross-validation")
        centre = self.prior @ self.means
        x, means = (self.features.values - centre) @ sphere, (self.means - centre) @ sphere
        with np.errstate(all="ignore"):
            distances = left_out_linear_distances(x, means, self.codes, self.counts, divisor)
        return self.classify(distances, self.features.labels)


@frozen
class Discriminant(FlexibleFit):
    """What `lda` and `qda` fits share, under R's names."""

    groups: Groups

    @property
    def frame(self) -> ModelFrame | None:  # type: ignore[override]
        design = self.groups.features.design
        return None if design is None else design.frame

    @property
    def lev(self) -> list[str]:
        return list(self.groups.all_levels)

    @property
    def N(self) -> int:
        return len(self.groups.codes)

    @property
    def prior(self) -> "pd.Series[float]":
        return named_vector(self.groups.prior.copy(), name_index(self.groups.levels))

    @property
    def counts(self) -> "pd.Series[int]":
        return named_vector(self.groups.counts.copy(), name_index(self.groups.levels))

    @property
    def means(self) -> pd.DataFrame:
        means = self.groups.means
        names = self.groups.features.names or [str(number + 1) for number in range(means.shape[1])]
        return named_matrix(means.copy(), name_index(self.groups.levels), name_index(names))

    def rows(self, newdata: Any, method: str) -> Features:
        match_arg(method, ("plug-in",), "method")
        return self.groups.features if newdata is None else self.groups.features.like(newdata)


@frozen
class Lda(Discriminant):
    """A linear discriminant analysis. `svd` holds the ratios of between- to within-class deviations."""

    directions: Floats
    svd: Floats

    @property
    def scaling(self) -> pd.DataFrame:
        names = self.groups.features.names
        rows = name_index(names) if names else unnamed_axis(len(self.directions))
        return named_matrix(self.directions.copy(), rows, _discriminant_names(len(self.svd)))


@frozen
class Qda(Discriminant):
    """A quadratic discriminant analysis. `ldet` holds the log determinants of the classes' covariances."""

    spheres: Floats
    ldet: Floats

    @property
    def scaling(self) -> Floats:
        """For each class, along the last axis, the map that spheres it."""
        return np.moveaxis(self.spheres, 0, -1).copy()

    def distances(self, x: Floats) -> Floats:
        distances = np.empty((len(self.ldet), len(x)))
        with np.errstate(all="ignore"):
            for own, mean, sphere in zip(distances, self.groups.means, self.spheres, strict=True):
                sphered = sphere.T @ (x - mean).T
                np.einsum("ij,ij->j", sphered, sphered, out=own)
        return distances

    def left_out(self) -> Classification:
        groups = self.groups
        costs = self.distances(groups.features.values)
        for number, count in enumerate(groups.counts.tolist()):
            own, divisor = groups.codes == number, count - groups.is_unbiased
            costs[number, own] = left_out_quadratic_costs(
                costs[number, own], count, divisor, groups.means.shape[1]
            )
        return groups.classify(costs + self.ldet[:, None], groups.features.labels)


@generics.coef.register(Lda)
def _coef(fit: Lda) -> pd.DataFrame:
    return fit.scaling


@generics.predict.register(Lda)
def _predict_linear(
    fit: Lda,
    newdata: Any = None,
    prior: Any = None,
    dimen: int | None = None,
    method: str = "plug-in",
    *,
    data: Any = None,
) -> Classification:
    refuse_data_argument(data)
    groups, rows = fit.groups, fit.rows(newdata, method)
    directions = fit.directions[:, : None if dimen is None else whole_number(dimen, "dimen", 1)]
    centre = (groups.prior if prior is None else checked_prior(prior, groups.levels)) @ groups.means
    with np.errstate(all="ignore"):
        scores, means = directions.T @ (rows.values - centre).T, (groups.means - centre) @ directions
        costs = (means * means).sum(axis=1, keepdims=True) - 2 * means @ scores
    return groups.classify(costs, rows.labels, prior, scores)


@generics.predict.register(Qda)
def _predict_quadratic(
    fit: Qda, newdata: Any = None, prior: Any = None, method: str = "plug-in", *, data: Any = None
) -> Classification:
    refuse_data_argument(data)
    rows = fit.rows(newdata, method)
    return fit.groups.classify(fit.distances(rows.values) + fit.ldet[:, None], rows.labels, prior)
