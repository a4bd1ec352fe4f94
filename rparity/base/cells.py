"""The cells into which several factors divide the rows."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity.arrays import Array
from rparity.base.frames import as_frame, is_table
from rparity.base.vectors import Factor
from rparity.errors import ArgumentError, LimitError

MOST_CROSSED_LEVELS = 10_000_000


def check_cell_count(factors: Sequence[Factor]) -> int:
    """The number of combinations of the factors' levels, which must be within the limit."""
    count = math.prod(len(factor.levels) for factor in factors)
    if count > MOST_CROSSED_LEVELS:
        raise LimitError(
            f"The factors have {count:,} combinations of levels, and the limit is {MOST_CROSSED_LEVELS:,}. "
            "interaction(..., drop=True) keeps only those that occur."
        )
    return count


def cell_codes(factors: Sequence[Factor]) -> Array:
    """The cell of each row in the cross of the factors, the first varying fastest; -1 where any is `NA`."""
    codes = factors[-1].codes.astype(np.int64)
    for factor in reversed(factors[:-1]):
        codes *= len(factor.levels)
        codes += factor.codes
        codes[factor.codes < 0] = -1
    return np.maximum(codes, -1, out=codes)


def used_cells(factors: Sequence[Factor]) -> tuple[Array, list[Factor]]:
    """As `cell_codes`, but counting only the cells that have rows; and each factor's value in those cells."""
    first, slower = factors[0], factors[1:]
    codes, keys = used_cells(slower) if slower else (np.zeros(len(first), dtype=np.int64), [])
    size = len(first.levels) * (len(keys[0]) if keys else 1)
    codes = np.where((codes < 0) | (first.codes < 0), -1, codes * len(first.levels) + first.codes)
    if size <= 4 * len(codes):
        present = np.zeros(size + 1, dtype=bool)
        present[codes] = True
        cells, rank = np.flatnonzero(present[:-1]), np.cumsum(present) - 1
        rank[-1] = -1
        codes = rank[codes]
    else:
        cells, codes = np.unique(np.append(codes, -1), return_inverse=True)
        cells, codes = cells[1:], codes[:-1] - 1
    outer, inner = np.divmod(cells, max(len(first.levels), 1))
    return codes, [dataclasses.replace(first, codes=inner), *(key[outer] for key in keys)]


def grouping_arguments(groups: Any, name: str) -> dict[str, Any]:
    """One grouping vector, or a list, dict or frame of them. Those in a list are named `name[0]`, ..."""
    if is_table(groups):
        table = groups if isinstance(groups, Mapping) else as_frame(groups, name)
        found = {str(label): values for label, values in table.items()}
    elif isinstance(groups, list | tuple) and groups and not pd.api.types.is_scalar(groups[0]):
        found = {f"{name}[{position}]": values for position, values in enumerate(groups)}
    else:
        found = {name: groups}
    if not found:
        raise ArgumentError(f"`{name}` must hold at least one grouping vector.")
    return found


def all_cells(factors: Sequence[Factor]) -> tuple[Array, list[Factor]]:
    """As `used_cells`, for every combination of levels."""
    check_cell_count(factors)
    grid = np.indices([len(factor.levels) for factor in reversed(factors)])[::-1]
    keys = [dataclasses.replace(f, codes=codes.ravel()) for f, codes in zip(factors, grid, strict=True)]
    return cell_codes(factors), keys
