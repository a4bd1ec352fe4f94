"""Indexes, counted from 0, drawn with unequal probabilities."""

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.distributions.indexes import with_uniforms
from rparity.distributions.stream import Stream

# With more than this many values that are not very unlikely, R uses Walker's method.
_MANY = 200


def with_replacement(stream: Stream, probabilities: Floats, size: int) -> Ints:
    """`size` independent indexes."""
    count = len(probabilities)
    if count > _MANY and np.count_nonzero(count * probabilities > 0.1) > _MANY:
        limits, aliases = _alias_table(probabilities)
        cells, uniforms = with_uniforms(stream, count, size)
        return np.where(uniforms < limits[cells], cells, aliases[cells])
    order = _likeliest_first(probabilities)
    return order[probabilities[order].cumsum()[:-1].searchsorted(stream.uniforms(size))]


def _alias_table(probabilities: Floats) -> tuple[Floats, Ints]:
    """Walker's table (Ripley 1987, Stochastic Simulation): where each cell passes to its alias, and that."""
    count = len(probabilities)
    scaled = probabilities * count
    (short,), (tall,) = (scaled < 1).nonzero(), (scaled >= 1).nonzero()
    queue, heights = [*short.tolist(), *tall[::-1].tolist()], scaled.tolist()
    aliases, next_tall = list(range(count)), len(short)
    for cell in queue[:-1] if len(short) else ():
        if next_tall == count:
            break
        donor = aliases[cell] = queue[next_tall]
        heights[donor] += heights[cell] - 1
        next_tall += heights[donor] < 1
    return np.array(heights), np.array(aliases)


def without_replacement(stream: Stream, probabilities: Floats, size: int) -> Ints:
    """`size` distinct indexes, each drawn in proportion to the probabilities that are left."""
    order = _likeliest_first(probabilities)
    # A binary tree of sums: node k has the children 2k and 2k + 1, and the probabilities are the leaves.
    leaves = 1 << (len(order) - 1).bit_length()
    levels = [np.zeros(leaves)]
    levels[0][: len(order)] = probabilities[order]
    while len(levels[0]) > 1:
        levels.insert(0, levels[0][::2] + levels[0][1::2])
    sums = [0.0, *np.concatenate(levels).tolist()]
    picks, mass = [], 1.0
    for uniform in stream.uniforms(size).tolist():
        target, node = uniform * mass, 1
        while node < leaves:
            node *= 2
            if not sums[node] or (target > sums[node] and sums[node + 1]):
                target -= sums[node]
                node += 1
        picks.append(node - leaves)
        mass -= sums[node]
        sums[node] = 0.0
        while node > 1:
            sums[node >> 1] = sums[node] + sums[node ^ 1]
            node >>= 1
    return order[picks]


def _likeliest_first(probabilities: Floats) -> Ints:
    """The order of falling probability. Ties end up where a heapsort leaves them, as they do in R."""
    order = (-probabilities).argsort()
    ranked = probabilities[order]
    if not np.count_nonzero((ranked[1:] == ranked[:-1]) & (ranked[1:] > 0)):
        return order
    keys, heap = probabilities.tolist(), list(range(len(order)))

    def sink(item: int, node: int, end: int) -> None:
        while (child := 2 * node + 1) < end:
            if child + 1 < end and keys[heap[child + 1]] < keys[heap[child]]:
                child += 1
            if keys[item] <= keys[heap[child]]:
                break
            heap[node], node = heap[child], child
        heap[node] = item

    for node in reversed(range(len(heap) // 2)):
        sink(heap[node], node, len(heap))
    for end in reversed(range(1, len(heap))):
        item, heap[end] = heap[end], heap[0]
        sink(item, 0, end)
    return np.array(heap)
