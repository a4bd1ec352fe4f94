"""The search for the subsets of columns that leave the smallest residual sum of squares.

Adding a column to a model projects it out of the other columns and of the response. Dropping one
does the same to the rows of the inverse triangle. Both are steps of modified Gram-Schmidt, so no
digits are lost to cross products. A subset is an integer with one bit for each column.
"""

import bisect
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from rparity.arrays import Array, Floats, Ints
from rparity.numerics.triangle import upper_factor

# Columns have length 1. One whose remainder is shorter than this adds nothing to a model.
_ALIASED = 1e-7
# Sums of squares closer than this share of the total are equal.
_TIED = 1e-14
_BATCH_NUMBERS = 200_000


class Ranking:
    """The `nbest` subsets of each size that have been seen, best first."""

    def __init__(self, count: int, largest: int, nbest: int) -> None:
        self.nbest, self.has_aliases = nbest, False
        self.best: list[list[tuple[float, int]]] = [[] for _ in range(largest + 1)]
        self.places = [min(nbest, math.comb(count, size)) for size in range(largest + 1)]
        # What a subset of each size must beat. Sizes that are not wanted cannot be beaten.
        self.to_beat = np.full(count + 3, -np.inf)
        self.to_beat[1 : largest + 1] = np.inf

    def offer(self, rss: float, subset: int) -> None:
        size = subset.bit_count()
        if rss < self.to_beat[size] and all(subset != held for _, held in self.best[size]):
            ranked = self.best[size]
            ranked.insert(bisect.bisect(ranked, (rss + _TIED, math.inf)), (rss, subset))
            del ranked[self.places[size] :]
            if len(ranked) == self.places[size]:
                self.to_beat[size] = ranked[-1][0] - _TIED

    def offer_prefixes(self, vectors: Floats, order: Sequence[int]) -> None:
        """Offer the first column of `order`, the first two, and so on."""
        triangle = _triangle(vectors[[*order, -1]])
        remaining = np.cumsum(triangle[::-1, -1] ** 2)[::-1]
        subset = 0
        for position, column in enumerate(order):
            if abs(triangle[position, position]) < _ALIASED:
                return
            subset |= 1 << column
            self.offer(remaining[position + 1], subset)


def best_subsets(columns: Floats, response: Floats, method: str, largest: int, nbest: int) -> list[list[int]]:
    """The positions of the columns in each of the best subsets, by size and then by rank.

    No column is longer than 1, and 1 is its length before anything was projected out of it.
    """
    count = columns.shape[1]
    vectors = np.zeros((count + 1, max(len(response), count + 1)))
    vectors[:-1, : len(response)] = columns.T
    vectors[-1, : len(response)] = response / (np.linalg.norm(response) or 1.0)
    ranking = Ranking(count, largest, nbest)
    if method == "exhaustive":
        _branch_and_bound(vectors, _forward(vectors, ranking, count), ranking)
    else:
        # For its runners-up, R also looks at the leading columns: of all, or of those left at each step.
        if method == "forward":
            _forward(vectors, ranking, largest)
        for order in [range(count)] if method == "forward" else _backward(vectors, ranking):
            if nbest > 1:
                ranking.offer_prefixes(vectors, order)
    subsets = [subset for ranked in ranking.best for _, subset in ranked]
    return [[column for column in range(count) if subset >> column & 1] for subset in subsets]


def independent_columns(columns: Floats) -> list[int]:
    """From left to right, the columns of length 1 that are not combinations of those before them."""
    kept = list(range(columns.shape[1]))
    while kept:
        remainders = np.abs(lapack.dgeqrf(columns[:, kept])[0].diagonal())
        if remainders.min() >= _ALIASED:
            return kept[: len(remainders)]
        first = int((remainders < _ALIASED).argmax())
        # Drop at once all that the columns before this one explain.
        basis, later = np.linalg.qr(columns[:, kept[:first]])[0], columns[:, kept[first + 1 :]]
        is_new = np.linalg.norm(later - basis @ (basis.T @ later), axis=0) >= _ALIASED
        kept[first:] = itertools.compress(kept[first + 1 :], is_new)
    return kept


def _triangle(vectors: Floats) -> Floats:
    return upper_factor(vectors.T.copy(order="F"))


def _forward(vectors: Floats, ranking: Ranking, steps: int) -> list[int]:
    """Add the best column at each step. Returns all columns, those that were added first."""
    order, subset, vectors = list(range(len(vectors) - 1)), 0, vectors.copy()
    for step in range(steps):
        squares, products = np.vecdot(vectors, vectors), vectors @ vectors[-1]
        usable = squares[:-1] > _ALIASED**2
        rss = np.where(usable, squares[-1] - products[:-1] ** 2 / (squares[:-1] + 1e-300), np.inf)
        chosen = int((rss <= rss.min() + _TIED).argmax())
        if not usable[chosen]:
            ranking.has_aliases = True
            break
        ranking.offer(rss[chosen], subset | 1 << chosen)
        if step + 1 < len(ranking.places) and ranking.places[step + 1] > 1:
            for column in rss.argsort(kind="stable")[: ranking.places[step + 1]].tolist():
                ranking.offer(rss[column], subset | 1 << column)
        subset |= 1 << chosen
        vectors -= (vectors @ vectors[chosen] / squares[chosen])[:, None] * vectors[chosen]
        order.remove(chosen)
        order.insert(step, chosen)
    return order


def _inverse_rows(vectors: Floats) -> tuple[Floats, float]:
    """The rows of the inverse triangle followed by the effects, and the full model's sum of squares."""
    triangle = _triangle(vectors)
    count = len(vectors) - 1
    if np.abs(triangle.diagonal()[:-1]).min() < _ALIASED:
        # A ridge too small to rank one subset above another makes the inverse exist.
        triangle = _triangle(np.hstack([vectors, np.eye(count + 1, count) * _ALIASED / 10]))
    rows = np.zeros((count + 1, count + 1))
    rows[:-1, :-1], rows[-1, :-1] = lapack.dtrtri(triangle[:-1, :-1])[0], triangle[:-1, -1]
    return rows, triangle[-1, -1] ** 2


def _backward(vectors: Floats, ranking: Ranking) -> Iterator[list[int]]:
    """Drop the least useful column at each step. Yields the columns that are left."""
    rows, rss = _inverse_rows(vectors)
    left = list(range(len(vectors) - 1))
    subset = (1 << len(left)) - 1
    while left:
        ranking.offer(rss, subset)
        yield left
        squares = np.vecdot(rows[:-1], rows[:-1])[left]
        losses = (rows @ rows[-1])[left] ** 2 / squares
        position = len(left) - 1 - int((losses[::-1] <= losses.min() + _TIED).argmax())
        dropped = left.pop(position)
        rows -= (rows @ rows[dropped] / squares[position])[:, None] * rows[dropped]
        rss, subset = rss + losses[position], subset & ~(1 << dropped)


class _Branches(NamedTuple):
    """Nodes of one depth. Each has taken or refused the first columns, and the rest are open."""

    vectors: Floats  # For each node, the open columns as seen from the taken ones; then the inverse rows.
    rss: Floats  # With the taken columns alone; then with all the open ones too, which is the bound.
    sizes: Ints
    subsets: Array


def _branch_and_bound(vectors: Floats, order: list[int], ranking: Ranking) -> None:
    """Furnival and Wilson's (1974) bounds, on whole batches of nodes at a time."""
    count, ordered = len(order), vectors[[*order, -1]]
    rows, full_rss = _inverse_rows(ordered)
    root = _Branches(
        np.array([[_triangle(ordered).T, rows]]),
        np.array([[vectors[-1] @ vectors[-1], full_rss]]),
        np.zeros(1, dtype=np.intp),
        np.zeros(1, dtype=np.int64 if count < 63 else object),
    )
    waiting = [root]
    while waiting:
        nodes = waiting.pop()
        open_count = nodes.vectors.shape[2] - 1
        children = _children(nodes, order[-open_count:], ranking)
        batch = _BATCH_NUMBERS // (open_count * count) + 1
        for start in reversed(range(0, len(children.sizes) if open_count > 1 else 0, batch)):
            waiting.append(_Branches._make(part[start : start + batch] for part in children))


def _children(nodes: _Branches, order: list[int], ranking: Ranking) -> _Branches:
    """Rank each node with its next column taken, and return the branches that may still hold a better one."""
    vectors, rss, sizes, subsets = nodes
    bit = 1 << order[0]
    products = np.matmul(vectors, vectors[:, :, 0, :, None])[..., 0]
    squares = products[:, :, 0] + 1e-300
    changes = products[:, :, -1] ** 2 / squares
    taken_rss, refused_bound = rss[:, 0] - changes[:, 0], rss[:, 1] + changes[:, 1]
    usable, taken_sizes = squares[:, 0] > _ALIASED**2, sizes + 1
    for node in (usable & (taken_rss < ranking.to_beat[taken_sizes])).nonzero()[0].tolist():
        ranking.offer(taken_rss[node], int(subsets[node]) | bit)
    if ranking.nbest > 1 and not ranking.has_aliases:
        # Runners-up among the large subsets would otherwise come last, and prune nothing.
        bound_sizes, later = sizes + len(order) - 1, sum(1 << column for column in order[1:])
        for node in (refused_bound < ranking.to_beat[bound_sizes]).nonzero()[0].tolist():
            ranking.offer(refused_bound[node], int(subsets[node]) | later)
    # The weakest rival among this size and the larger ones.
    rival = np.maximum.accumulate(ranking.to_beat[::-1])[::-1]
    taking = (usable & (rss[:, 1] < rival[1:][taken_sizes])).nonzero()[0]
    refusing = (refused_bound < rival[taken_sizes]).nonzero()[0]
    parents, split = np.concatenate((taking, refusing)), len(taking)
    children = _Branches(vectors[parents, :, 1:], rss[parents], sizes[parents], subsets[parents])
    shares = products[:, :, 1:] / squares[:, :, None]
    children.vectors[:split, 0] -= np.einsum("ni,nj->nij", shares[taking, 0], vectors[taking, 0, 0])
    children.vectors[split:, 1] -= np.einsum("ni,nj->nij", shares[refusing, 1], vectors[refusing, 1, 0])
    children.rss[:split, 0], children.rss[split:, 1] = taken_rss[taking], refused_bound[refusing]
    children.sizes[:split] += 1
    children.subsets[:split] |= bit
    return children
