"""A matrix of predictors with its response, for the fitters that need only the triangle of both."""

import math
from typing import Any

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.base.frames import as_matrix
from rparity.base.pairing import check_paired
from rparity.base.vectors import as_floats
from rparity.errors import InputError
from rparity.numerics.blocks import DenseRows, Rows
from rparity.numerics.penalised import without_blas_threads
from rparity.numerics.triangle import triangle_of


class WithIntercept:
    """A design behind a column of ones."""

    has_intercept = True

    def __init__(self, design: Rows) -> None:
        self.design, self.shape = design, (design.shape[0], design.shape[1] + 1)

    def fill(self, out: Floats, rows: slice) -> None:
        out[:, 0] = 1
        self.design.fill(out[:, 1:], rows)


def one_column(values: Any, name: str) -> Floats:
    numbers = as_floats(values, name)
    if numbers.size != len(numbers):
        raise InputError(f"`{name}` must be a single column of numbers.")
    return numbers.ravel()


class Observations:
    """`x`, `y` and `weights`. They may be the caller's own arrays, so keep them no longer than a call."""

    def __init__(self, x: Any, y: Any, weights: Any) -> None:
        self.x, self.row_labels, labels = as_matrix(x, "x")
        self.y, self.weights = one_column(y, "y"), None if weights is None else one_column(weights, "weights")
        given = {"x": (x, self.x), "y": (y, self.y), "weights": (weights, self.weights)}
        check_paired(
            **{name: a if hasattr(a, "iloc") else b for name, (a, b) in given.items() if a is not None}
        )
        if len(self.x) < 2 or self.x.shape[1] < 2:
            raise InputError("`x` must have 2 or more rows and columns, not {} by {}.".format(*self.x.shape))
        if self.weights is not None and not (self.weights.min() >= 0 and 0 < self.weights.sum() < math.inf):
            raise InputError("`weights` must be finite, not negative and not all zero.")
        self.has_names = labels is not None
        numbered = (f"V{number + 1}" for number in range(self.x.shape[1]))
        self.names = tuple(numbered if labels is None else map(str, labels.tolist()))

    @np.errstate(all="ignore")
    def triangle(self, chosen: Ints | slice = slice(None)) -> Floats:
        """That of a constant, `x` and `y`, for all observations or for the `chosen` ones."""
        weights = None if self.weights is None else self.weights[chosen]
        with without_blas_threads(len(self.names)):
            triangle = triangle_of(WithIntercept(DenseRows(self.x[chosen])), self.y[chosen], weights)
            if not math.isfinite(np.vdot(triangle.T, triangle.T)):
                raise self._not_finite()
        return triangle

    def _not_finite(self) -> InputError:
        for name, values in (*zip(self.names, self.x.T, strict=True), ("y", self.y)):
            for row in np.flatnonzero(~np.isfinite(values))[:1]:
                label = row + 1 if self.row_labels is None else self.row_labels[row]
                return InputError(
                    f"`{name}` is missing or infinite in row {label}. Leave such rows out first."
                )
        return InputError("The values of `x` or `y` are too large to square. Rescale them.")
