"""Local regression, after Cleveland, Grosse and Shyu (1992), "Local regression models".

The smoother matrix L is never formed: time and memory grow with the rows times the tree's vertices.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.base.quantiles import median
from rparity.errors import InputError, LimitError, warn
from rparity.generics import frozen
from rparity.numerics.local_fits import LocalFits, LocalModel, blocks, fit_locally
from rparity.numerics.loess_cells import Blend, Cells
from rparity.numerics.loess_df import approximate_deltas, approximate_trace

MOST_ROWS_FOR_EXACT_STATISTICS = 10_000
_SLOTS_AT_ONCE = 256


@frozen
class _Surface:
    """The fit to one response, at points that are columns. Without `cells` it is computed directly."""

    model: LocalModel
    x: Floats
    y: Floats
    weights: Floats
    cells: Cells | None

    def fit_at(self, points: Floats) -> LocalFits:
        centres = points if self.cells is None else self.cells.vertices
        fits = fit_locally(self.model, self.x, self.y, self.weights, centres)
        if not fits.squared_radii.all():
            raise InputError(
                f"With span = {self.model.span:g}, all the neighbours of some point have the same predictor "
                "values, so there is no curve to fit. Use a larger span, or predictors with more values."
            )
        return fits

    def blend(self, points: Floats, block: slice) -> Blend:
        if self.cells is not None:
            return self.cells.blend(points[:, block])
        centres = np.arange(*block.indices(points.shape[1]))[None]
        return Blend(centres * (len(points) + 1), np.ones(centres.shape))

    def values(self, fits: LocalFits, points: Floats, with_trace: bool = False) -> tuple[Floats, float]:
        """The surface at `points` and, if they are the data, the trace of L."""
        values, trace, size = np.empty(points.shape[1]), 0.0, len(points) + 1
        for block in blocks(len(values), 4 * size):
            slots, shares = self.blend(points, block)
            values[block] = (fits.slots.take(slots) * shares).sum(axis=0)
            if with_trace:
                centres, places = np.divmod(slots, size)
                effects = fits.influence(centres[::size], points[:, block], self.weights[block])
                groups = np.arange(len(slots)) // size
                trace += float((effects[groups, :, places[:, 0]] * shares).sum())
        return values, trace

    def operator(self, fits: LocalFits, centres: Ints, rows: Ints | slice) -> Floats:
        """The matrix that takes some rows of the response to the slots of `centres`."""
        effects = fits.influence(centres[:, None], self.x[:, rows], self.weights[rows])
        return effects.mT.reshape(-1, effects.shape[1])

    def variances(self, fits: LocalFits, points: Floats, noise: Floats) -> Floats:
        """The variance of the surface at `points`, given that of each response."""
        blend, variances = self.blend(points, slice(None)), np.empty(points.shape[1])
        groups = blend.slots[0] // _SLOTS_AT_ONCE
        for group in np.unique(groups):
            members = np.flatnonzero(groups == group)
            centres = np.unique(blend.slots[:, members] // (len(points) + 1))
            covariance = np.zeros((len(centres) * (len(points) + 1),) * 2)
            near = fits.rows_in_reach(centres, self.x)
            for rows in (near[block] for block in blocks(len(near), len(centres))):
                operator = self.operator(fits, centres, rows)
                covariance += (operator * noise[rows]) @ operator.T
            for block in blocks(len(members), len(centres)):
                chosen = members[block]
                mixing = _mixing(
                    Blend(blend.slots[:, chosen], blend.weights[:, chosen]), centres, len(points) + 1
                )
                variances[chosen] = (mixing @ covariance * mixing).sum(axis=1)
        return np.maximum(variances, 0)

    def exact_statistics(self, fits: LocalFits) -> tuple[float, float]:
        if len(self.y) > MOST_ROWS_FOR_EXACT_STATISTICS:
            raise LimitError(f'statistics="exact" takes at most {MOST_ROWS_FOR_EXACT_STATISTICS:,} rows.')
        residual_maker, size = np.eye(len(self.y)), len(self.x) + 1
        for block in blocks(len(self.y), len(self.y)):
            blend = self.blend(self.x, block)
            centres = np.unique(blend.slots // size)
            residual_maker[block] -= _mixing(blend, centres, size) @ self.operator(fits, centres, slice(None))
        square = residual_maker @ residual_maker.T
        return float(square.trace()), float(np.vdot(square, square))


def _mixing(blend: Blend, centres: Ints, size: int) -> Floats:
    """The matrix that takes the slots of `centres` to the points of a blend."""
    count, width = blend.slots.shape[1], len(centres) * size
    entries = centres.searchsorted(blend.slots // size) * size + blend.slots % size + width * np.arange(count)
    return np.asarray(np.bincount(entries.ravel(), blend.weights.ravel(), count * width), np.float64).reshape(
        count, width
    )


@frozen
class LoessCurve:
    """A fitted curve or surface, with R's statistics under R's names."""

    fitted: Floats
    s: float
    trace_hat: float
    one_delta: float
    two_delta: float
    robust: Floats
    _divisor: Floats
    _order: Ints
    _prior_weights: Floats
    _surface: _Surface
    _fits: LocalFits

    @property
    def enp(self) -> float:
        """The equivalent number of parameters."""
        return self.one_delta + 2 * self.trace_hat - len(self.fitted)

    @property
    def df(self) -> float:
        """The degrees of freedom for t intervals."""
        return self.one_delta**2 / self.two_delta if self.two_delta else math.nan

    def predict(self, x: Floats, se: bool = False) -> tuple[Floats, Floats | None]:
        """The values at the rows of `x`, and their standard errors. Both are `nan` beyond the data."""
        surface = self._surface
        points = (np.reshape(x, (len(x), len(self._divisor))) / self._divisor).T[self._order]
        is_known = np.isfinite(points)
        if surface.cells is not None:
            is_known &= (points >= surface.x.min(axis=1)[:, None]) & (
                points <= surface.x.max(axis=1)[:, None]
            )
        known = is_known.all(axis=0)
        points = points[:, known]
        fits = surface.fit_at(points) if surface.cells is None else self._fits
        values, errors = np.full((2, len(x)), np.nan)
        values[known] = surface.values(fits, points)[0]
        if se and known.any():
            noise = 1 / np.where(self._prior_weights > 0, self._prior_weights, np.inf)
            if surface.cells is not None and surface.weights is not self._prior_weights:
                # As in R, the errors of an interpolated robust fit come from the prior weights alone.
                surface = replace(surface, weights=self._prior_weights)
                fits = surface.fit_at(points)
            errors[known] = self.s * np.sqrt(surface.variances(fits, points, noise))
        return values, errors if se else None


def fit_loess(
    x: Floats,
    y: Floats,
    weights: Floats | None = None,
    *,
    span: float = 0.75,
    degree: int = 2,
    parametric: Sequence[bool] = (),
    drop_square: Sequence[bool] = (),
    normalize: bool = True,
    iterations: int = 1,
    direct: bool = False,
    cell: float = 0.2,
    exact_trace: bool = True,
    exact_statistics: bool = False,
) -> LoessCurve:
    """Fit finite `y` to one to four columns of finite `x`. More `iterations` than one make it robust."""
    x = np.reshape(x, (len(y), -1))
    rows, predictors = x.shape
    order = np.argsort(parametric, kind="stable") if any(parametric) else np.arange(predictors)
    # Dividing by a power of two changes no digit, and keeps fourth powers from overflow and underflow.
    unit = math.ldexp(0.5, math.frexp(np.abs(x).max())[1])
    divisor = unit * (_trimmed_deviations(x / unit) if normalize and predictors > 1 else np.ones(predictors))
    if not np.abs(y).max() < 1e150:
        raise InputError("The response is too large for its squares to be computed. Rescale it.")
    points = (x / divisor).T[order]
    has_square = tuple(not (drop_square and drop_square[axis]) for axis in order)
    model = LocalModel(span, degree, predictors - sum(parametric), has_square)
    if model.neighbours(rows) < 1:
        raise InputError(f"span = {span:g} is too small: it leaves no neighbours among {rows} rows.")
    prior = np.ones(rows) if weights is None else np.array(weights)
    cells = None if direct else Cells.grow(points, math.floor(rows * (span * cell)), model.free_axes)
    surface = _Surface(model, points, np.array(y), prior, cells)
    fits = surface.fit_at(points)
    _warn_of_trouble(fits, cells)
    exact_trace = exact_trace or exact_statistics or direct
    fitted, trace = surface.values(fits, points, exact_trace)
    # R counts a local constant as a local plane here.
    terms = max(model.terms, predictors + 1)
    trace = trace if exact_trace else approximate_trace(span, predictors, terms)
    deltas = (
        surface.exact_statistics(fits)
        if exact_statistics
        else approximate_deltas(trace, rows, predictors, terms)
    )
    robust, residuals, plain = np.ones(rows), y - fitted, surface
    for _ in range(iterations - 1):
        robust = biweights(residuals)
        surface = replace(surface, weights=prior * robust)
        fits = surface.fit_at(points)
        fitted = surface.values(fits, points)[0]
        residuals = y - fitted
    if iterations > 1:
        plain = replace(plain, y=fitted + _pseudo_residuals(residuals, prior, robust))
        residuals = plain.y - plain.values(plain.fit_at(points), points)[0]
    s = math.sqrt(prior @ residuals**2 / deltas[0]) if deltas[0] > 1e-9 else math.nan
    return LoessCurve(fitted, s, trace, *deltas, robust, divisor, order, prior, surface, fits)


def biweights(residuals: Floats) -> Floats:
    """Tukey's weights, which fall to nothing at six times the median absolute residual."""
    sizes = np.abs(residuals)
    cutoff = 6 * median(sizes)
    if cutoff < np.finfo(np.float64).tiny:
        return np.ones(len(sizes))
    shares = np.minimum(sizes, cutoff) / cutoff
    return np.where(shares > 0.999, 0, np.where(shares > 0.001, (1 - shares**2) ** 2, 1))


def _pseudo_residuals(residuals: Floats, prior: Floats, robust: Floats) -> Floats:
    """Residuals to which least-squares formulas apply: the biweight's influence over its mean slope."""
    scaled = np.abs(residuals) * np.sqrt(prior)
    cutoff = 6 * median(scaled)
    if not cutoff:
        return robust * residuals
    return np.asarray(robust * residuals / np.mean(np.sqrt(robust) * (1 - 5 * (scaled / cutoff) ** 2)))


def _trimmed_deviations(x: Floats) -> Floats:
    trim = math.ceil(0.1 * len(x))
    middle = np.sort(x, axis=0)[trim : len(x) - trim]
    if len(middle) < 2 or (middle[0] == middle[-1]).any():
        place = int(np.argmax(middle[0] == middle[-1])) + 1 if len(middle) else 1
        raise InputError(
            f"Predictor {place} of the loess fit is constant but for its extremes, so it cannot be put on a "
            "common scale. Leave it out, or pass normalize=False."
        )
    return np.asarray(middle.std(axis=0, ddof=1))


def _warn_of_trouble(fits: LocalFits, cells: Cells | None) -> None:
    if fits.is_singular:
        warn(
            f"With span = {fits.model.span:g}, some neighbourhoods have too few distinct points for a "
            f"polynomial of degree {fits.model.degree}, so a pseudoinverse was used. Try a larger span."
        )
    if cells is not None and cells.is_cut_short:
        warn('The k-d tree of the loess fit reached its limit of size. surface="direct" needs no tree.')
