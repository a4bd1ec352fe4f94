"""The models that `regsubsets` found: their scores, coefficients and covariances."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import lapack

from rparity.arguments import whole_number
from rparity.arrays import Bools, Floats, Ints
from rparity.base.labelled import name_index, named_matrix, named_vector
from rparity.base.printed_matrix import PrintedMatrix
from rparity.base.vectors import as_floats
from rparity.errors import InputError
from rparity.formula.syntax import Call
from rparity.generics import Result, coef, frozen, summary, vcov
from rparity.layout.missing import undefined
from rparity.numerics.triangle import upper_factor


@frozen
class Regsubsets(Result):
    """The best `subsets`, as positions in `names`, by size and then by rank.

    The `forced` columns come first, and those that are not `allowed` last. `columns` stands for the
    predictors and the response, less their `means` if there is an intercept, and divided by their `lengths`.
    """

    call: Call | None
    names: tuple[str, ...]
    forced: int
    allowed: int
    intercept: bool
    method: str
    nbest: int
    nvmax: int
    nobs: int
    subsets: Sequence[Sequence[int]]
    independent: Sequence[int]
    columns: Floats
    lengths: Floats
    means: Floats
    weight: float

    @property
    def xnames(self) -> list[str]:
        return ["(Intercept)"] * self.intercept + list(self.names)

    def summary(self, **options: Any) -> Any:
        return summary(self, **options)

    def coef(self, id: Any) -> Any:
        return coef(self, id)


class SelectionMarks(PrintedMatrix):
    """A `DataFrame` of stars and blanks that prints as R's character matrix."""


@frozen
class SubsetsSummary(Result):
    """The scores of each model. `members` says which columns it has."""

    obj: Regsubsets
    members: Bools
    rss: Floats
    rsq: Floats
    adjr2: Floats
    cp: Floats
    bic: Floats
    matrix_logical: bool

    @property
    def sizes(self) -> Ints:
        return np.asarray(self.members.sum(axis=1))

    @property
    def which(self) -> pd.DataFrame:
        marks = np.hstack([np.ones((len(self.members), int(self.obj.intercept)), dtype=bool), self.members])
        return named_matrix(marks, pd.Index(self.sizes), name_index(self.obj.xnames))

    @property
    def outmat(self) -> pd.DataFrame:
        sizes = self.sizes.tolist()
        rows = [f"{size}  ( {at - sizes.index(size) + 1} )" for at, size in enumerate(sizes)]
        if self.matrix_logical:
            return named_matrix(self.members.copy(), name_index(rows), name_index(self.obj.names))
        return SelectionMarks.build(np.where(self.members, "*", " ").astype(object), rows, self.obj.names)


def _triangle(search: Regsubsets, subset: Sequence[int]) -> Floats:
    return upper_factor(search.columns[:, [*subset, -1]])


def _unexplained(search: Regsubsets, subset: Sequence[int]) -> float:
    """The residual sum of squares, as a share of the total."""
    if len(subset) >= len(search.columns):
        return 0.0
    return float(_triangle(search, subset)[len(subset), -1] ** 2)


@summary.register(Regsubsets)
@np.errstate(all="ignore")
def _summary(search: Regsubsets, *, all_best: bool = True, matrix_logical: bool = False) -> SubsetsSummary:
    subsets, n = search.subsets, search.nobs
    if not all_best:
        subsets = [each for at, each in enumerate(subsets) if not at or len(each) > len(subsets[at - 1])]
    members = np.zeros((len(subsets), len(search.names)), dtype=bool)
    for row, subset in zip(members, subsets, strict=True):
        row.put(subset, True)
    shares = np.array([_unexplained(search, subset) for subset in subsets])
    counts = members.sum(axis=1) + search.intercept
    # As in R, columns that are forced out reduce the full model's sum of squares but not its df.
    full_df = n - search.intercept - sum(at < search.allowed for at in search.independent)
    variance = np.divide(_unexplained(search, search.independent), full_df)
    return SubsetsSummary(
        search,
        members,
        rss=shares * search.lengths[-1] ** 2,
        rsq=1 - shares,
        adjr2=undefined(1 - shares * (n - search.intercept) / (n - counts)),
        cp=undefined(shares / variance - n + 2 * counts),
        bic=n * np.log(shares) + counts * math.log(n),
        matrix_logical=bool(matrix_logical),
    )


def _for_models(search: Regsubsets, id: Any, compute: Callable[[Regsubsets, list[int]], Any]) -> Any:
    """One result for one row number of the summary, and a list for several."""
    numbers = as_floats(id, "id").tolist()
    if 0 in numbers:
        raise InputError("`id` counts the models from 1, as in R: add 1 to a position from `np.argmin`.")
    subsets = [search.subsets[whole_number(number, "id", 1, len(search.subsets)) - 1] for number in numbers]
    results = [compute(search, list(subset)) for subset in subsets]
    return results[0] if len(results) == 1 else results


def _labels(search: Regsubsets, subset: list[int]) -> "pd.Index[str]":
    return name_index(["(Intercept)"] * search.intercept + [search.names[at] for at in subset])


def _coefficients(search: Regsubsets, subset: list[int]) -> "pd.Series[float]":
    triangle = _triangle(search, subset)[: len(subset)]
    slopes = lapack.dtrtrs(triangle[:, :-1], triangle[:, -1])[0] * search.lengths[-1] / search.lengths[subset]
    intercept = [search.means[-1] - search.means[subset] @ slopes] * search.intercept
    return named_vector(np.append(intercept, slopes), _labels(search, subset))


def _covariances(search: Regsubsets, subset: list[int]) -> pd.DataFrame:
    triangle = _triangle(search, subset)[: len(subset), :-1]
    root = lapack.dtrtri(triangle)[0] / search.lengths[subset, None]
    if search.intercept:
        root = np.block(
            [[search.weight**-0.5, -search.means[subset] @ root], [np.zeros((len(root), 1)), root]]
        )
    df = search.nobs - len(root)
    variance = _unexplained(search, subset) * search.lengths[-1] ** 2 / df if df else math.nan
    return named_matrix(variance * root @ root.T, _labels(search, subset), _labels(search, subset))


@coef.register(Regsubsets)
def _coef(search: Regsubsets, id: Any) -> Any:
    return _for_models(search, id, _coefficients)


@vcov.register(Regsubsets)
def _vcov(search: Regsubsets, id: Any) -> Any:
    return _for_models(search, id, _covariances)
