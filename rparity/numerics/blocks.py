"""Tall matrices that are read a block of rows at a time, on all cores."""

import functools
import math
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from rparity.arrays import Floats, Ints

T = TypeVar("T")
Item = TypeVar("Item")

# A block of this many numbers stays in a core's own cache.
_BLOCK_CELLS = 96_000
_MOST_THREADS = 8
_FEWEST_THREADED_ROWS = 10_000
_NO_LIMIT = nullcontext()
_blas_limit_lock = threading.RLock()


class Rows(Protocol):
    """A matrix that can write any run of its rows. With an intercept, its first column is all ones.

    It may also have `cells`, where they make it quicker to reduce.
    """

    shape: tuple[int, int]
    has_intercept: bool

    def fill(self, out: Floats, rows: slice) -> None: ...


class Cells(NamedTuple):
    """A design whose factors sort its rows into cells, within which it has only a few distinct columns.

    Rows `order[starts[c] : starts[c + 1]]` form cell c. There, column j of the design is column `sources[j]`
    of `numerics` times `multipliers[c, j]`. `numerics` is in cell order, and starts with a column of ones.
    """

    order: Ints
    starts: list[int]
    numerics: Floats
    sources: Ints
    multipliers: Floats


class DenseRows:
    """A matrix that exists whole."""

    def __init__(self, matrix: Floats, has_intercept: bool = False) -> None:
        self.matrix, self.has_intercept = matrix, has_intercept
        self.shape: tuple[int, int] = (matrix.shape[0], matrix.shape[1])

    def fill(self, out: Floats, rows: slice) -> None:
        out[:] = self.matrix[rows]


def row_blocks(count: int, width: int) -> list[slice]:
    """Runs of rows that fit the cache, and are still much taller than they are wide."""
    step = max(_BLOCK_CELLS // max(width, 1), 4 * width)
    if 0 < count <= step:
        return [slice(0, count)]
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def read_block(matrix: Rows, rows: slice) -> Floats:
    """These rows, as a new column-major array."""
    block = np.empty((rows.stop - rows.start, matrix.shape[1]), order="F")
    matrix.fill(block, rows)
    return block


def map_blocks(function: Callable[[Floats, slice], T], matrix: Rows, columns: Ints | None = None) -> list[T]:
    """`function(block, rows)` for each block of the matrix, or of some of its columns, in order."""
    is_whole = columns is None or len(columns) == matrix.shape[1]

    def one(rows: slice) -> T:
        with np.errstate(all="ignore"):
            block = read_block(matrix, rows)
            return function(block if is_whole else block[:, columns], rows)

    return in_parallel(one, row_blocks(*matrix.shape) or [slice(0, 0)], least=8)


def in_parallel(function: Callable[[Item], T], items: Sequence[Item], least: int = 2) -> list[T]:
    """`function` of each item, in order; in threads if there are at `least` so many."""
    if len(items) < least:
        return [function(item) for item in items]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with single_threaded_blas(), ThreadPoolExecutor(min(cores, len(items), _MOST_THREADS)) as pool:
        return list(pool.map(function, items))


def single_threaded_blas(rows: float = math.inf) -> AbstractContextManager[None]:
    """On narrow blocks, BLAS's own threads cost more than they gain, and compete with ours.

    Work on few `rows` never wakes them, and is spared the cost of the limit.
    """
    return _limit_blas() if rows >= _FEWEST_THREADED_ROWS else _NO_LIMIT


@contextmanager
def _limit_blas() -> Iterator[None]:
    # The limit is global: whoever holds the lock has set it, and will lift it.
    if not _blas_limit_lock.acquire(blocking=False):
        yield
        return
    try:
        with _blas().limit(limits=1, user_api="blas"):
            yield
    finally:
        _blas_limit_lock.release()


@functools.cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
