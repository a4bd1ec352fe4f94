"""The distribution of a two-way table of counts under independence, given its margins."""

import bisect
import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from rparity.arrays import Array, Floats, Ints
from rparity.errors import LimitError

# A table counts as no more likely than the observed one up to this margin for rounding.
AS_LIKELY = 1e-7
_MOST_STEPS = 5_000_000


def log_weight(tables: Floats | Ints) -> Floats:
    """The log probability of each table, but for a constant that depends on the margins."""
    return np.asarray(-special.gammaln(tables + 1.0).sum(axis=(-2, -1)))


def random_tables(table: Ints, count: int, uniform: Callable[[], float]) -> Ints:
    """Tables with the same margins, drawn cell by cell as in Patefield (1981), Algorithm AS 159."""
    row_sums, column_sums = table.sum(axis=1).tolist(), table.sum(axis=0).tolist()
    search, cells = functools.lru_cache(maxsize=4096)(_search_order), list[int]()
    for _ in range(count):
        unfilled = column_sums.copy()
        for wanted in row_sums[:-1]:
            pool = sum(unfilled)
            for column, held in enumerate(unfilled[:-1]):
                drawn = 0
                if pool:
                    values, ends = search(wanted, held, pool)
                    drawn = values[bisect.bisect_left(ends, uniform())]
                cells.append(drawn)
                wanted, pool, unfilled[column] = wanted - drawn, pool - held, held - drawn
            cells.append(wanted)
            unfilled[-1] -= wanted
        cells += unfilled
    return np.array(cells).reshape(count, *table.shape)


def _search_order(wanted: int, held: int, pool: int) -> tuple[list[int], list[float]]:
    """A hypergeometric count's values from its mean outwards, by turns, and their running probability."""
    centre = int(wanted * (held / pool) + 0.5)
    reach = 10 * math.isqrt(min(centre, wanted - centre, held - centre) + 1) + 20
    values = np.arange(max(wanted + held - pool, 0, centre - reach), min(wanted, held, centre + reach) + 1)
    values = values[np.abs(values - centre - 0.25).argsort()]
    rest = np.array([[values, wanted - values], [held - values, pool - held - wanted + values]])
    logs = log_weight(rest.transpose(2, 0, 1))
    ends = np.exp(logs - logs.max()).cumsum()
    return values.tolist(), (ends / ends[-1]).tolist()


class _Stage(NamedTuple):
    """The ways to fill one column. Each leads from a node (the row sums still to fill) to one of the next."""

    firsts: Ints  # Where each node's ways begin.
    targets: Ints
    logs: Floats


def _check_steps(count: float) -> None:
    if count > _MOST_STEPS:
        raise LimitError(
            "The table is too large for an exact p-value. Use simulate_p_value=True, or chisq_test()."
        )


def _columns_within(room: Ints, total: int) -> tuple[Ints, Ints]:
    """Each column of counts that sums to `total` and fits a row of `room`, and which row that is."""
    sources, left = np.arange(len(room)), np.full(len(room), total)
    columns = np.empty((len(room), 0), dtype=np.int64)
    for at in range(room.shape[1]):
        least = np.maximum(left - room[:, at + 1 :].sum(axis=1)[sources], 0)
        parents, cell = _ranges(least, np.minimum(left, room[sources, at]) - least + 1)
        sources, left, columns = sources[parents], left[parents] - cell, np.c_[columns[parents], cell]
    return sources, columns


def _ranges(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """For all the numbers in these ranges: the position of their range, and the numbers."""
    _check_steps(sizes.sum(dtype=np.float64))
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(len(owners)) + (starts - sizes.cumsum() + sizes)[owners]


def _distinct(keys: Sequence[Ints | Floats]) -> tuple[Ints, Ints]:
    """The position of one example of each combination of the keys, and each position's combination."""
    order = np.lexsort(keys)
    is_new = np.r_[True, np.any([np.diff(key[order]) != 0 for key in keys], axis=0)]
    kinds = np.empty_like(order)
    kinds[order] = is_new.cumsum() - 1
    return order[is_new], kinds


def _network(table: Ints) -> Iterator[_Stage]:
    nodes, steps = table.sum(axis=1)[None], 0
    for total in sorted(table.sum(axis=0).tolist()):
        sources, columns = _columns_within(nodes, total)
        _check_steps(steps := steps + len(sources))
        remaining = np.sort(nodes[sources] - columns, axis=1)
        examples, targets = _distinct(list(remaining.T))
        yield _Stage(sources.searchsorted(np.arange(len(nodes))), targets, log_weight(columns[:, None]))
        nodes = remaining[examples]


def exact_p_value(table: Ints) -> float:
    """The probability of the tables that are no more likely, by the network of Mehta and Patel (1983).

    A table is a path through the network. Paths are settled in bulk, as soon as the likeliest or the least
    likely way to finish them decides the matter. No row or column may be empty.
    """
    stages = list(_network(table if table.shape[0] <= table.shape[1] else table.T))
    folds = (np.maximum, np.minimum, np.logaddexp)
    futures = [np.zeros((len(folds), 1))]
    for firsts, targets, logs in reversed(stages):
        onward = logs + futures[0][:, targets]
        futures.insert(
            0, np.array([fold.reduceat(row, firsts) for fold, row in zip(folds, onward, strict=True)])
        )
    observed, p_value = float(log_weight(table)) + AS_LIKELY, 0.0
    # The paths that reach one node with one log weight, their `past`, are counted together.
    paths: Array = np.ones(1)
    nodes, pasts = np.zeros(1, dtype=np.intp), np.zeros(1)
    for (most, least, total), stage in itertools.zip_longest(futures, stages):
        is_settled = pasts + most[nodes] <= observed
        p_value += paths[is_settled] @ np.exp(pasts + total[nodes] - futures[0][2])[is_settled]
        is_open = np.flatnonzero(~is_settled & (pasts + least[nodes] <= observed))
        if not len(is_open):
            break
        sizes = np.diff(stage.firsts, append=len(stage.targets))
        parents, ways = _ranges(stage.firsts[nodes[is_open]], sizes[nodes[is_open]])
        nodes, pasts = stage.targets[ways], pasts[is_open][parents] + stage.logs[ways]
        examples, kinds = _distinct([pasts.round(9), nodes])
        paths = np.bincount(kinds, paths[is_open][parents])
        nodes, pasts = nodes[examples], pasts[examples]
    return min(float(p_value), 1.0)
