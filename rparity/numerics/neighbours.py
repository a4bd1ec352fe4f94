"""Nearest neighbours with their ties, and R's vote among them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from rparity.arrays import Array, Bools, Floats, Ints
from rparity.distributions.stream import current_stream

# In R, squared distances this close (relatively) to the k-th are tied with it, unless k is 1.
_FUZZ = 1e-4
_MOST_TREE_COLUMNS = 8
_BLOCK_VALUES = 2**19


class Neighbours(NamedTuple):
    """For some test `rows`, candidate training rows, their squared distances, and which ones count."""

    rows: Ints
    candidates: Ints
    distances: Floats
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


def neighbours(train: Floats, test: Floats, k: int, fuzz: float) -> Iterator[Neighbours]:
    """The k nearest training rows of each test row, and all that tie with the k-th. Blocks are in no order."""
    uses_tree = train.shape[1] <= _MOST_TREE_COLUMNS and len(test) > 16 and 16 * k < len(train)
    search = (_tree_search if uses_tree else _product_search)(train)
    pending, count, columns = np.arange(len(test)), k, np.ascontiguousarray(train.T)
    while len(pending):
        step, unsettled = max(16, _BLOCK_VALUES // (count if uses_tree else len(train))), []
        for start in range(0, len(pending), step):
            rows = pending[start : start + step]
            points = test[rows]
            if count < len(train):
                candidates, bound = search(points, count)
            else:
                candidates, bound = np.tile(np.arange(len(train)), (len(rows), 1)), np.full(len(rows), np.inf)
            # Summed column by column, distances round as R's do, and so tie where R's tie.
            distances = np.zeros(candidates.shape)
            for column, own in zip(columns, points.T, strict=True):
                distances += (column.take(candidates) - own[:, None]) ** 2
            reach = np.partition(distances, k - 1)[:, k - 1] * (1 + fuzz)
            done = (reach < bound) | (count >= len(train))
            yield Neighbours(
                rows[done], candidates[done], distances[done], (distances <= reach[:, None])[done]
            )
            unsettled.append(rows[~done])
        pending, count = np.concatenate(unsettled), 4 * count + 4


def neighbour_means(train: Floats, test: Floats, y: Floats, k: int) -> Floats:
    """The mean response of the k nearest, and of all that tie with the k-th but for rounding."""
    means = np.empty(len(test))
    for rows, candidates, _, is_near in neighbours(train, test, k, 1e-12):
        means[rows] = y.take(candidates).mean(axis=1, where=is_near)
    return means


def left_out_means(train: Floats, y: Floats, k: int) -> Floats:
    """The same for each training row, without that row itself."""
    means = np.empty(len(train))
    for rows, candidates, _, is_near in neighbours(train, train, k + 1, 1e-12):
        means[rows] = y.take(candidates).mean(axis=1, where=is_near & (candidates != rows[:, None]))
    return means


def classify(
    train: Floats, test: Floats, classes: Ints, class_count: int, k: int, least: int, use_all: bool
) -> tuple[Ints, Floats]:
    """Each test row's class (-1 for doubt) and its share of the vote, with R's draws to break ties."""
    votes = np.zeros((len(test), class_count), dtype=np.int32)
    contested: dict[int, tuple[Ints, int]] = {}
    for rows, candidates, distances, is_near in neighbours(train, test, k, _FUZZ if k > 1 else 0):
        labels = classes.take(candidates)
        for i in () if use_all else np.flatnonzero(is_near.sum(axis=1) > k):
            order = np.lexsort((candidates[i], distances[i]))[: is_near[i].sum()]
            clear = int(
                np.count_nonzero(distances[i, order[: k - 1]] < distances[i, order[k - 1]] * (1 - _FUZZ))
            )
            # For a single open place, R takes the first candidate and draws nothing.
            if k - clear > 1:
                contested[int(rows[i])] = labels[i, order[clear:]], k - clear
            is_near[i, order[clear if k - clear > 1 else k :]] = False
        cells = (labels + class_count * np.arange(len(rows))[:, None])[is_near]
        votes[rows] = np.bincount(cells, minlength=len(rows) * class_count).reshape(-1, class_count)
    winners, start = np.empty(len(test), dtype=np.intp), 0
    for row in sorted(contested):
        winners[start:row] = _winners(votes[start:row], k, least)
        votes[row] += np.bincount(_draw_voters(*contested[row]), minlength=class_count)
        start = row
    winners[start:] = _winners(votes[start:], k, least)
    return winners, np.maximum(votes.max(axis=1), _bar(votes, k, least)) / votes.sum(axis=1)


def _draw_voters(tied: Ints, places: int) -> Ints:
    """A reservoir sample."""
    chosen, stream = tied[:places].copy(), current_stream()
    for seen, label in enumerate(tied[places:], places + 1):
        if seen * stream.uniforms(1)[0] < places:
            chosen[int(places * stream.uniforms(1)[0])] = label
    return chosen


def _bar(votes: Array, k: int, least: int) -> Array:
    """The votes of doubt itself, which a class must beat."""
    return np.asarray(least - 1 + votes.sum(axis=1) - k) if least else np.zeros(len(votes), dtype=np.intp)


def _winners(votes: Array, k: int, least: int) -> Ints:
    leading = np.maximum.accumulate(np.vstack([_bar(votes, k, least), votes.T[:-1]]))
    return last_to_take_the_lead(leading < votes.T, (leading == votes.T) & (least <= votes.T))


def last_to_take_the_lead(takes: Bools, ties: Bools) -> Ints:
    """For each column, the winning row or -1. The j-th row to share the lead takes it with probability 1/j."""
    if len(tied := np.flatnonzero(ties.any(axis=0))):
        own_takes, own_ties = takes[:, tied], ties[:, tied]
        so_far = own_ties.cumsum(axis=0)
        sharing = (1 + so_far - np.maximum.accumulate(so_far * own_takes)).T[own_ties.T]
        own_takes.T[own_ties.T] = sharing * current_stream().uniforms(len(sharing)) < 1
        takes[:, tied] = own_takes
    return np.asarray((takes * np.arange(1, len(takes) + 1, dtype=np.int32)[:, None]).max(axis=0) - 1)
