"""Nearest neighbours with their ties."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rparity.arrays import Bools, Floats, Ints

_BLOCK_VALUES = 2**17


class Neighbours(NamedTuple):
    """For some test `rows`, candidate training rows, their squared distances, and which ones count."""

    rows: Ints
    candidates: Ints
    distances: Floats
    kth: Floats
    is_near: Bools


def _by_tree(train: Floats, test: Floats, k: int, fuzz: float) -> Iterator[tuple[Ints, Ints]]:
    """Test rows with their candidates, from a k-d tree. A row whose ties may go on is asked again."""
    from scipy.spatial import KDTree

    tree = KDTree(train, leafsize=24, compact_nodes=False, balanced_tree=False)
    pending, count = np.arange(len(test)), k + 1
    while len(pending):
        step, unsettled = max(1, _BLOCK_VALUES // count), []
        for start in range(0, len(pending), step):
            rows = pending[start : start + step]
            found = tree.query(test[rows], count, workers=-1 if len(rows) > 2000 else 1)
            distances, nearest = map(np.asarray, found)
            is_done = distances[:, -1] > distances[:, k - 1] * (1 + fuzz + 1e-12)
            yield rows[is_done], nearest[is_done, :-1]
            unsettled.append(rows[~is_done])
        pending, count = np.concatenate(unsettled), 3 * count


def _by_product(train: Floats, test: Floats, k: int, fuzz: float) -> Iterator[tuple[Ints, Ints]]:
    """The same from a matrix product, which is faster for few rows or many columns."""
    count, centre = len(train), train[:: 1 + len(train) // 64].mean(axis=0)
    centred = train - centre
    norms = np.einsum("ij,ij->i", centred, centred)
    scorer, step = np.vstack([-2 * centred.T, norms]), max(32, _BLOCK_VALUES // count)
    groups = min(count, max(8 * k, 64, count // 16))
    for start in range(0, len(test), step):
        offsets = test[start : start + step] - centre
        own, rows = np.einsum("ij,ij->i", offsets, offsets), np.arange(len(offsets))
        scores = np.column_stack([offsets, np.ones(len(rows))]) @ scorer
        # The k-th smallest of the groups' minima is a cheap bound on the k-th smallest score.
        minima = scores[:, : count - count % groups].reshape(len(rows), -1, groups).min(axis=1)
        minima.partition(k - 1)
        reach = (minima[:, k - 1] + own) * (1 + fuzz)
        reach += 1e-14 * len(scorer) * (own + np.abs(reach)) - own
        owners, nearest = np.divmod(np.flatnonzero(scores <= reach[:, None]), count)
        places = np.arange(len(owners)) - owners.searchsorted(rows).take(owners)
        candidates = np.full((len(rows), int(places.max()) + 1), count)
        candidates[owners, places] = nearest
        yield rows + start, candidates


def squared_distances(first: Floats, second: Floats) -> Floats:
    """Summed in order along the first axis, so that they round as R's do, and tie where R's tie."""
    squares = np.square(first - second)
    total: Floats = squares[0]
    for part in squares[1:]:
        total += part
    return total


def neighbours(train: Floats, test: Floats, k: int, fuzz: float) -> Iterator[Neighbours]:
    """The k nearest training rows of each test row, and all that tie with the k-th, in blocks of rows."""
    count, width = train.shape
    # A tree prunes less with each further column, and has to earn the time that it takes to build.
    is_large = len(test) > 100 and count * len(test) > 150_000
    uses_tree = is_large and count > max(40 * 2.4 ** min(width, 30), 16 * k)
    # Both searches fill short lists with the row past the last, which lies at infinity.
    columns = np.full((width, count + 1), np.inf)
    columns[:, :count] = train.T
    for found_rows, found in (_by_tree if uses_tree else _by_product)(train, test, k, fuzz):
        step = max(1, _BLOCK_VALUES // (width * found.shape[1]))
        for start in range(0, len(found), step):
            rows, candidates = found_rows[start : start + step], found[start : start + step]
            distances = squared_distances(columns.take(candidates, axis=1), test[rows].T[:, :, None])
            kth = np.sort(distances)[:, k - 1, None]
            yield Neighbours(
                rows, np.minimum(candidates, count - 1), distances, kth, distances <= kth * (1 + fuzz)
            )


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
