"""B-splines by de Boor's recurrence, and the bases of `bs` and `ns`."""

import functools
from typing import Self

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.base.quantiles import quantile_values
from rparity.base.vectors import without_missing
from rparity.errors import InputError, warn
from rparity.generics import frozen
from rparity.numerics.local_fits import blocks


def clamped_knots(low: float, inner: Floats, high: float, degree: int) -> Floats:
    """The full sequence of knots, in which each end stands `degree + 1` times."""
    return np.concatenate([[low] * (degree + 1), inner, [high] * (degree + 1)])


def local_basis(knots: Floats, degree: int, x: Floats, derivative: int = 0) -> tuple[Ints, Floats]:
    """For each x, the first B-spline that is not zero there, and a column with its value and the next ones'.

    Beyond the ends, the outermost polynomial pieces go on.
    """
    first = knots[degree + 1 : -degree - 1].searchsorted(x, "right")
    around = knots.take(first + np.arange(1, 2 * degree + 1)[:, None])
    before, after = x - around[:degree], around[degree:] - x
    values = np.zeros((degree + 1, len(x)))
    values[0] = derivative <= degree
    for order in range(1, degree + 1):
        shares = values[:order] / (around[degree : degree + order] - around[degree - order : degree])
        if order > degree - derivative:
            values[:order] = -order * shares
            values[1 : order + 1] += order * shares
        else:
            np.multiply(after[:order], shares, out=values[:order])
            values[1 : order + 1] += before[degree - order :] * shares
    return first, values


@frozen
class BSplineBasis:
    """Piecewise polynomials that join smoothly at `knots`."""

    knots: Floats
    boundary: tuple[float, float]
    degree: int
    intercept: bool

    @classmethod
    def learn(
        cls,
        x: Floats,
        df: int | None = None,
        knots: Floats | None = None,
        degree: int = 3,
        intercept: bool = False,
        boundary: Floats | None = None,
    ) -> Self:
        """Without `knots`, place enough of them at quantiles of `x` for `df` columns."""
        return cls(*_place_knots(x, df, degree + intercept, knots, boundary), degree, intercept)

    @property
    def width(self) -> int:
        return len(self.knots) + self.degree + self.intercept

    def evaluate(self, x: Floats, derivative: int = 0) -> Floats:
        """A row for each x, column-major. A missing x gives a missing row."""
        _refuse_infinite(x)
        low, high = self.boundary
        # A knot on or past the boundary adds a function that is zero throughout.
        inner = self.knots[(self.knots > low) & (self.knots < high)]
        knots, skipped = clamped_knots(low, inner, high, self.degree), np.count_nonzero(self.knots <= low)
        columns = np.zeros((self.width + (not self.intercept), len(x)))
        for block in blocks(len(x), 2 * self.degree + 2):
            first, values = local_basis(knots, self.degree, x[block], derivative)
            starts = (first + skipped) * len(x) + np.arange(*block.indices(len(x)))
            columns.ravel()[starts + len(x) * np.arange(self.degree + 1)[:, None]] = values
        if (is_missing := np.isnan(x)).any():
            columns[:, is_missing] = np.nan
        return columns[int(not self.intercept) :].T


@frozen
class NaturalSplineBasis:
    """Cubic splines that are straight beyond the boundary knots."""

    knots: Floats
    boundary: tuple[float, float]
    intercept: bool
    degree: int = 3

    @classmethod
    def learn(
        cls,
        x: Floats,
        df: int | None = None,
        knots: Floats | None = None,
        intercept: bool = False,
        boundary: Floats | None = None,
    ) -> Self:
        """Without `knots`, place enough of them at quantiles of `x` for `df` columns."""
        knots, (low, high) = _place_knots(x, df, 1 + intercept, knots, boundary)
        if len(knots) and not low <= knots[0] <= knots[-1] < high:
            stray = knots[0] if knots[0] < low else knots[-1]
            raise InputError(f"The knot {stray:g} must lie between the boundary knots, {low:g} and {high:g}.")
        return cls(knots, (low, high), intercept)

    @property
    def width(self) -> int:
        return len(self.knots) + 1 + self.intercept

    @functools.cached_property
    def _cubic(self) -> BSplineBasis:
        return BSplineBasis(self.knots, self.boundary, 3, self.intercept)

    @functools.cached_property
    def _straightening(self) -> Floats:
        """As rows, orthonormal combinations of the B-splines that have no curvature at either end."""
        curvatures = self._cubic.evaluate(np.array(self.boundary), derivative=2)
        return np.linalg.qr(curvatures.T, mode="complete").Q[:, 2:].T

    def evaluate(self, x: Floats) -> Floats:
        """A row for each x, column-major. A missing x gives a missing row."""
        _refuse_infinite(x)
        inside = np.minimum(np.maximum(x, self.boundary[0]), self.boundary[1])
        cubic = self._cubic.evaluate(inside)
        if len(beyond := np.flatnonzero(x != inside)):
            slopes = self._cubic.evaluate(inside[beyond], derivative=1)
            cubic[beyond] += slopes * (x[beyond] - inside[beyond])[:, None]
        return (self._straightening @ cubic.T).T


def _refuse_infinite(x: Floats) -> None:
    if np.isinf(x).any():
        raise InputError(f"A spline needs finite values, but value {np.isinf(x).argmax() + 1} is infinite.")


def _place_knots(
    x: Floats, df: int | None, least_df: int, knots: Floats | None, boundary: Floats | None
) -> tuple[Floats, tuple[float, float]]:
    _refuse_infinite(x)
    x = without_missing(x)
    if boundary is not None:
        if len(boundary) != 2 or not np.isfinite(boundary).all() or boundary[0] == boundary[1]:
            raise InputError("`Boundary.knots` must be two different finite numbers.")
        x = x[(x >= boundary.min()) & (x <= boundary.max())]
    elif not len(x) or x.min() == x.max():
        raise InputError("A spline needs at least two distinct values of its variable.")
    ends = x if boundary is None else boundary
    low, high = float(ends.min()), float(ends.max())
    if knots is not None:
        if not np.isfinite(knots).all():
            raise InputError("`knots` must be finite numbers.")
        return np.sort(knots), (low, high)
    if df is not None and df < least_df:
        warn(f"df = {df} is too small for this spline, so {least_df} was used.")
    count = 0 if df is None else max(df - least_df, 0)
    if count and not len(x):
        raise InputError("No value lies between the boundary knots, so there are no quantiles for the knots.")
    knots = quantile_values(x, np.arange(1, count + 1) * (1 / (count + 1)))
    return _moved_inside(knots, low, high), (low, high)


def _moved_inside(knots: Floats, low: float, high: float) -> Floats:
    """Quantiles that fall on a boundary move an eighth of the way to the next knot."""
    for end in (low, high):
        if len(knots) and end in (knots[0], knots[-1]):
            others = knots[knots != end]
            if not len(others):
                raise InputError(
                    f"So many values equal {end:g} that every knot falls on that boundary. Give `knots`."
                )
            warn(f"Knots that fell on the boundary at {end:g} were moved inside.")
            knots = np.where(knots == end, end + (others[0 if end == low else -1] - end) / 8, knots)
    return knots
