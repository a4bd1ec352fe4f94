"""The least-squares fits that have one group of columns less, or one more, from a triangle alone."""

from collections.abc import Sequence

import numpy as np

from rparity.arrays import Floats
from rparity.numerics.least_squares import TOLERANCE, Solution, select, solve
from rparity.numerics.triangle import upper_factor

Group = Sequence[int]


def without_each(solution: Solution, groups: Sequence[Group]) -> list[tuple[int, float]]:
    """The rank that is lost and the sum of squares that is gained by leaving out each group of columns."""
    width = solution.triangle.shape[1] - 1
    if solution.rank < width:
        # An aliased column may take the place of one that goes.
        rests = (sorted(set(range(width)).difference(group)) for group in groups)
        return [_difference(solve(select(solution.triangle, rest)), solution) for rest in rests]
    singles = np.square(solution.estimates / solution.unscaled_errors).tolist()
    return [
        (len(group), singles[group[0]] if len(group) == 1 else _explained(solution, group))
        for group in groups
    ]


def _explained(solution: Solution, group: Group) -> float:
    """These rows of the inverse span what the group adds to the other columns."""
    along = upper_factor(np.vstack([solution.inverse[list(group)], solution.effects]).T)[: len(group), -1]
    return float(along.dot(along))


def _difference(small: Solution, large: Solution) -> tuple[int, float]:
    df = large.rank - small.rank
    return df, max(small.rss - large.rss, 0.0) if df else 0.0


def with_each(triangle: Floats, base: Group, groups: Sequence[Group]) -> list[tuple[int, float]]:
    """The rank that is gained and the sum of squares that is explained by adding each group of columns.

    No column of `base` may be aliased.
    """
    singles = [group[0] for group in groups if len(group) == 1]
    remainders = select(triangle, [*base, *singles])[len(base) :, len(base) :]
    lengths = np.hypot.reduce(remainders[:, :-1], axis=0, initial=0.0)
    is_new = lengths > TOLERANCE * np.hypot.reduce(triangle[:, singles], axis=0)
    gains = np.square(remainders[:, -1] @ (remainders[:, :-1] / np.where(is_new, lengths, np.inf)))
    found = zip(is_new.astype(int).tolist(), gains.tolist(), strict=True)
    return [next(found) if len(group) == 1 else _with_group(triangle, base, group) for group in groups]


def _with_group(triangle: Floats, base: Group, group: Group) -> tuple[int, float]:
    effects = solve(select(triangle, [*base, *group])).effects[len(base) :]
    return len(effects), float(effects.dot(effects))
