"""Weighted polynomial fits around many centres at once. Points are columns: a row for each predictor."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from rparity.arrays import Array, Floats
from rparity.generics import frozen

BLOCK_VALUES = 2**16
_SINGULAR = 100 * np.finfo(np.float64).eps


def blocks(count: int, values_each: int) -> Iterator[slice]:
    """Slices of `count` items, small enough that their work stays in the cache."""
    step = max(1, BLOCK_VALUES // values_each)
    return (slice(start, start + step) for start in range(0, count, step))


def tricube(squares: Floats) -> Floats:
    """The weights for squared distances that are shares of the squared radius."""
    rest = 1 - squares * np.sqrt(squares)
    np.maximum(rest, 0, out=rest)
    return rest * rest * rest


@frozen
class LocalModel:
    """The local polynomial and its neighbourhood. Only the first `free_axes` count towards distance."""

    span: float
    degree: int
    free_axes: int
    has_square: tuple[bool, ...]

    @property
    def products(self) -> list[tuple[int, int]]:
        pairs = itertools.combinations_with_replacement(range(len(self.has_square)), 2)
        return [(i, j) for i, j in pairs if i != j or self.has_square[i]] if self.degree == 2 else []

    @property
    def terms(self) -> int:
        return 1 + len(self.has_square) * (self.degree > 0) + len(self.products)

    def neighbours(self, rows: int) -> int:
        return min(rows, math.floor(rows * self.span + 1e-5))

    def squared_distances(self, offsets: Floats) -> Floats:
        squares: Floats = offsets[0] * offsets[0]
        for offset in offsets[1 : self.free_axes]:
            squares += offset * offset
        return squares

    def columns(self, offsets: Floats, scale: Floats) -> list[Floats]:
        """The terms of the polynomial, each times `scale`."""
        linear = [offset * scale for offset in offsets] if self.degree else []
        return [scale, *linear, *(linear[i] * offsets[j] for i, j in self.products)]


@frozen
class LocalFits:
    """A fit at each centre. `slots` holds its value and slopes; `roots` @ `roots`' inverts its X'WX."""

    model: LocalModel
    centres: Floats
    squared_radii: Floats
    roots: Floats
    slots: Floats
    is_singular: bool

    def rows_in_reach(self, centres: Array, x: Floats) -> Array:
        """The points of `x` in the box around the neighbourhoods of `centres`. No other has any weight."""
        free = slice(self.model.free_axes)
        places, radii = self.centres[free, centres], np.sqrt(self.squared_radii[centres])
        low, high = (places - radii).min(axis=1, keepdims=True), (places + radii).max(axis=1, keepdims=True)
        return np.flatnonzero(((x[free] >= low) & (x[free] <= high)).all(axis=0))

    def influence(self, centres: Array, x: Floats, weights: Floats) -> Floats:
        """What a unit of response at x adds to each slot (the last axis) of `centres`, which broadcast."""
        offsets = x[:, None] - self.centres[:, centres]
        kernel = tricube(self.model.squared_distances(offsets) / self.squared_radii[centres]) * weights
        columns = np.stack(self.model.columns(offsets, kernel), axis=-1)
        size = min(self.slots.shape[1], self.model.terms)
        result = np.zeros((*kernel.shape, self.slots.shape[1]))
        if centres.shape[1] == 1:
            roots = self.roots[centres[:, 0]]
            result[..., :size] = columns @ roots @ roots[:, :size].mT
        else:
            roots = self.roots[centres]
            rotated = np.einsum("...i,...ij->...j", columns, roots)
            result[..., :size] = np.einsum("...j,...ij->...i", rotated, roots[..., :size, :])
        return result


def fit_locally(model: LocalModel, x: Floats, y: Floats, weights: Floats, centres: Floats) -> LocalFits:
    """Least squares around each centre, by the pseudoinverse where the neighbours are too few."""
    count, terms = centres.shape[1], model.terms
    squared_radii, triangles = np.empty(count), np.zeros((count, terms + 1, terms + 1))
    nearest = model.neighbours(len(y))
    for block in blocks(count, len(y)):
        offsets = x[:, None] - centres[:, block, None]
        squares = model.squared_distances(offsets)
        reach = np.partition(squares, nearest - 1)[:, nearest - 1, None] * max(1.0, model.span)
        squared_radii[block] = reach[:, 0]
        near: Array | slice = slice(None)
        if len(squares) == 1 or 2 * nearest < len(y):
            near = np.flatnonzero((squares < reach).any(axis=0))
            offsets, squares = offsets.take(near, axis=2), squares.take(near, axis=1)
        scale = np.sqrt(tricube(squares / np.where(reach > 0, reach, np.inf)) * weights[near]) * (reach > 0)
        design = np.stack([*model.columns(offsets, scale), scale * y[near]], axis=1)
        triangle = np.asarray(np.linalg.qr(design.mT, mode="r"))
        triangles[block, : triangle.shape[1]] = triangle
    factor, rotated = triangles[:, :terms, :terms], triangles[:, :terms, terms:]
    norms = np.sqrt((factor * factor).sum(axis=1, keepdims=True))
    norms[norms == 0] = 1
    left, singular, right = np.linalg.svd(factor / norms)
    kept = singular > _SINGULAR * singular[:, :1]
    roots = right.mT / norms.mT / np.where(kept, singular, np.inf)[:, None]
    slots = np.zeros((count, len(x) + 1))
    slots[:, :terms] = (roots @ (left.mT @ rotated))[:, : len(x) + 1, 0]
    return LocalFits(model, centres, squared_radii, roots, slots, not kept.all())
