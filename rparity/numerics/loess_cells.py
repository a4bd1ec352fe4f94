"""The k-d tree of a loess surface, and the blending of the fits at its vertices.

See Cleveland and Grosse (1991), "Computational methods for local regression". Each vertex has one *slot*
for its fitted value and one for each slope. The surface at a point is a weighted sum of a few slots.
"""

from typing import NamedTuple, Self, TypeVar

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.generics import frozen

Number = TypeVar("Number", float, Floats)


def hermite_weights(position: Number, width: Number) -> tuple[Number, Number, Number, Number]:
    """The weights of value and slope at the start, then at the end, in a cubic on an interval."""
    rest = 1 - position
    end, bend = position * position * (1 + 2 * rest), position * rest * width
    return 1 - end, bend * rest, end, -bend * position


class Blend(NamedTuple):
    """For each point (a column), the slots that it draws on, and their weights."""

    slots: Ints
    weights: Floats


@frozen
class Cells:
    """A tree of boxes. A leaf's cut is infinite and it is its own left child, so a descent stays there.

    `corners` holds the vertex at each corner of a box: bit j of a corner's number is its side on axis j.
    """

    axes: Ints
    cuts: Floats
    left_children: Ints
    corners: Ints
    vertices: Floats
    depth: int
    is_cut_short: bool

    @classmethod
    def grow(cls, x: Floats, most_points: int, free_axes: int) -> Self:
        """Halve the data (a row for each axis) along its first `free_axes` until the cells are small."""
        low, high = x.min(axis=1), x.max(axis=1)
        margin = 0.005 * np.maximum(high - low, 1e-10 * np.maximum(abs(low), abs(high)) + 1e-30)
        box = list(zip((low - margin).tolist(), (high + margin).tolist(), strict=True))
        sides = range(2 ** len(x))
        vertices = {tuple(ends[side >> j & 1] for j, ends in enumerate(box)): side for side in sides}
        places, limit, is_cut_short = list(vertices), max(200, x.shape[1]), False
        cells = [(np.sort(x) if len(x) == 1 else x, list(sides), 0)]
        nodes: list[tuple[int, float, int]] = []
        for points, corners, depth in cells:
            nodes.append((0, np.inf, len(nodes)))
            if points.shape[1] <= most_points:
                continue
            if len(cells) + 2 > limit or len(places) + len(sides) // 2 > limit:
                is_cut_short = True
                continue
            axis = int(np.ptp(points[:free_axes], axis=1).argmax()) if free_axes > 1 else 0
            points = points[:, points[axis].argsort()] if len(x) > 1 else points
            count = _left_count(points[axis])
            cut = float(points[axis, count - 1])
            if cut in (places[corners[0]][axis], places[corners[-1]][axis]):
                continue
            left, right = corners.copy(), corners.copy()
            for side in sides:
                if not side >> axis & 1:
                    place = places[corners[side]]
                    place = (*place[:axis], cut, *place[axis + 1 :])
                    left[side | 1 << axis] = right[side] = vertices.setdefault(place, len(places))
                    if len(vertices) > len(places):
                        places.append(place)
            nodes[-1] = (axis, cut, len(cells))
            cells += [(points[:, :count], left, depth + 1), (points[:, count:], right, depth + 1)]
        axes, cuts, children = map(np.array, zip(*nodes, strict=True))
        all_corners = np.array([cell[1] for cell in cells]).T
        return cls(axes, cuts, children, all_corners, np.array(places).T, cells[-1][2], is_cut_short)

    def leaves(self, points: Floats) -> Ints:
        """The leaf of each point. A point on a cut goes left."""
        cells, columns = np.zeros(points.shape[1], dtype=np.intp), np.arange(points.shape[1])
        for _ in range(self.depth):
            along = points[0] if len(points) == 1 else points[self.axes.take(cells), columns]
            cells = self.left_children.take(cells) + (along > self.cuts.take(cells))
        return cells

    def blend(self, points: Floats) -> Blend:
        """How the surface at `points` follows from the slots."""
        corners = self.corners.take(self.leaves(points), axis=1)
        low, high = self.vertices.take(corners[0], axis=1), self.vertices.take(corners[-1], axis=1)
        cubics = np.array(hermite_weights((points - low) / (high - low), high - low))
        values, slopes = cubics[::2], cubics[1::2]
        size, count = len(points) + 1, points.shape[1]
        weights = np.ones((1, size, count))
        for axis in range(len(points)):
            factors = np.repeat(values[:, axis, None], size, axis=1)
            factors[:, axis + 1] = slopes[:, axis]
            weights = (factors[:, None] * weights).reshape(-1, size, count)
        slots = corners[:, None] * size + np.arange(size)[:, None]
        inside = Blend(slots.reshape(-1, count), weights.reshape(-1, count))
        if len(points) != 2:
            return inside
        # A Coons patch: both pairs of edges, less what they have in common.
        parts = [Blend(inside.slots, -inside.weights)]
        for across, side in np.ndindex(2, 2):
            edge = (high if side else low)[across]
            shares = values[side, across], slopes[side, across]
            parts.append(self._along_edge(points, corners, across, side, edge, shares))
        return Blend(*map(np.concatenate, zip(*parts, strict=True)))

    def _along_edge(
        self,
        points: Floats,
        corners: Ints,
        across: int,
        side: int,
        edge: Floats,
        shares: tuple[Floats, Floats],
    ) -> Blend:
        """One edge's part. A finer neighbour has nearer vertices on it, and using them joins the cells."""
        along, beyond = 1 - across, points.copy()
        beyond[across] = np.nextafter(edge, np.inf) if side else edge
        theirs, position = self.corners.take(self.leaves(beyond), axis=1), self.vertices[along]
        own, facing = side << across, (1 - side) << across
        start, end = corners[own], corners[own | 1 << along]
        other_start, other_end = theirs[facing], theirs[facing | 1 << along]
        start = np.where(position[other_start] > position[start], other_start, start)
        end = np.where(position[other_end] < position[end], other_end, end)
        width = position[end] - position[start]
        first, first_slope, last, last_slope = hermite_weights(
            (points[along] - position[start]) / width, width
        )
        slots = [3 * vertex + slot for vertex in (start, end) for slot in (0, 1 + along, 1 + across)]
        value, slope = shares
        weights = [first * value, first_slope * value, first * slope]
        weights += [last * value, last_slope * value, last * slope]
        return Blend(np.array(slots), np.array(weights))


def _left_count(values: Floats) -> int:
    """How many sorted values go left: half of them, or the nearest count that parts no ties."""
    half = (len(values) + 1) // 2
    if half == len(values) or values[half - 1] != values[half]:
        return half
    fewer, more = int(values.searchsorted(values[half])), int(values.searchsorted(values[half], "right"))
    if more - half <= half - fewer:
        return more if more < len(values) else half
    return fewer if fewer else half
