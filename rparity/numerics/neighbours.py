"""Nearest neighbours with their ties."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from rparity.arrays import Bools, Floats, Ints

_MOST_TREE_COLUMNS = 8
_BLOCK_VALUES = 2**19


class Neighbours(NamedTuple):
    """For some test `rows`, candidate training rows, their squared distances, and which ones count."""

    rows: Ints
    candidates: Ints
    distances: Floats
    kth: Floats
    is_near: Bools


# Given points and a count: the nearest training rows, and a bound under the squared distance of the others.
Search = Callable[[Floats, int], tuple[Ints, Floats]]


def _tree_search(train: Floats) -> Search:
    from scipy.spatial import KDTree

    tree = KDTree(train, leafsize=24, compact_nodes=False, balanced_tree=False)

    def search(points: Floats, count: int) -> tuple[Ints, Floats]:
        distances, nearest = map(
            np.asarray, tree.query(points, count + 1, workers=-1 if len(points) > 2000 else 1)
        )
        return nearest[:, :-1], distances[:, -1] ** 2 * (1 - 1e-12)

    return search


def _product_search(train: Floats) -> Search:
    """In many dimensions a tree prunes little, and a matrix product is faster."""
    centre = train.mean(axis=0)
    centred = train - centre
    norms = np.einsum("ij,ij->i", centred, centred)
    scorer = np.vstack([-2 * centred.T, norms])

    def search(points: Floats, count: int) -> tuple[Ints, Floats]:
        offsets = points - centre
        scores = np.column_stack([offsets, np.ones(len(points))]) @ scorer
        nearest = scores.argpartition(count, axis=1)[:, : count + 1]
        own = np.einsum("ij,ij->i", offsets, offsets)
        rounding = 1e-15 * len(scorer) * (own + norms.max())
        return nearest[:, :-1], scores[np.arange(len(points)), nearest[:, -1]] + own - rounding

    return search


def squared_distances(first: Floats, second: Floats) -> Floats:
    """Summed in order along the first axis, so that they round as R's do, and tie where R's tie."""
    squares = np.square(first - second)
    total: Floats = squares[0]
    for part in squares[1:]:
        total += part
    return total


def neighbours(train: Floats, test: Floats, k: int, fuzz: float) -> Iterator[Neighbours]:
    """The k nearest training rows of each test row, and all that tie with the k-th. Blocks are in no order."""
    uses_tree = train.shape[1] <= _MOST_TREE_COLUMNS and len(test) > 16 and 16 * k < len(train)
    search = (_tree_search if uses_tree else _product_search)(train)
    pending, count, columns = np.arange(len(test)), k, np.ascontiguousarray(train.T)
    while len(pending):
        step, unsettled = max(16, _BLOCK_VALUES // max(count * len(columns), 0 if uses_tree else len(train))), []
        for start in range(0, len(pending), step):
            rows = pending[start : start + step]
            points = test[rows]
            if count < len(train):
                candidates, bound = search(points, count)
            else:
                candidates, bound = np.tile(np.arange(len(train)), (len(rows), 1)), np.full(len(rows), np.inf)
            distances = squared_distances(columns.take(candidates, axis=1), points.T[:, :, None])
            kth = np.partition(distances, k - 1)[:, k - 1, None]
            is_near, done = distances <= kth * (1 + fuzz), kth[:, 0] * (1 + fuzz) < bound
            yield Neighbours(rows[done], candidates[done], distances[done], kth[done], is_near[done])
            unsettled.append(rows[~done])
        pending, count = np.concatenate(unsettled), 4 * count + 4


def neighbour_means(train: Floats, test: Floats, y: Floats, k: int) -> Floats:
    """The mean response of the k nearest, and of all that tie with the k-th but for rounding."""
    means = np.empty(len(test))
    for rows, candidates, *_, is_near in neighbours(train, test, k, 1e-12):
        means[rows] = y.take(candidates).mean(axis=1, where=is_near)
    return means


def left_out_means(train: Floats, y: Floats, k: int) -> Floats:
    """The same for each training row, without that row itself."""
    means = np.empty(len(train))
    for rows, candidates, *_, is_near in neighbours(train, train, k + 1, 1e-12):
        means[rows] = y.take(candidates).mean(axis=1, where=is_near & (candidates != rows[:, None]))
    return means
