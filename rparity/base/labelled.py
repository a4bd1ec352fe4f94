"""Series and frames for results. The usual constructors cost more than most small computations."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas._libs.internals import BlockPlacement  # type: ignore[import-not-found]
from pandas.api.internals import create_dataframe_from_blocks  # type: ignore[import-not-found]
from pandas.core.internals import blocks, managers  # type: ignore[import-not-found]

from rparity.arrays import Array

# Longer lists of labels are data rather than names, and not worth keeping.
MOST_CACHED_LABELS = 256
Labels: TypeAlias = "pd.Index[Any] | Sequence[str]"


def name_index(labels: Sequence[str]) -> "pd.Index[str]":
    """An index of text."""
    is_long = len(labels) > MOST_CACHED_LABELS
    index: pd.Index[str] = _text_index(labels) if is_long else _shared_index(tuple(labels)).view()
    return index


def _text_index(labels: Any) -> Any:
    return pd.Index(labels, dtype="str")


_shared_index = functools.lru_cache(maxsize=512)(_text_index)
_from_blocks: Callable[..., pd.DataFrame] = create_dataframe_from_blocks


def named_vector(values: Any, names: "pd.Index[Any]", name: str | None = None) -> "pd.Series[Any]":
    """A Series that takes `values` over, without a copy."""
    if type(values) is not np.ndarray or values.dtype.kind != "f" or values.shape != (len(names),):
        checked: pd.Series[Any] = pd.Series(values, index=names, name=name, copy=False)
        return checked
    manager = managers.SingleBlockManager(_block(values), names)
    series: pd.Series[Any] = pd.Series._from_mgr(manager, manager.axes)  # type: ignore[attr-defined]
    object.__setattr__(series, "_name", name)
    return series


def named_matrix(values: Array, rows: Labels, columns: Labels, kind: Any = pd.DataFrame) -> pd.DataFrame:
    """A frame that takes a matrix over, without a copy. One of floats may be of a subclass, its `kind`."""
    index, names = _own_index(rows), _own_index(columns)
    if values.dtype.kind != "f" or values.shape != (len(index), len(names)):
        return _from_blocks([(values.T, np.arange(len(names)))], index, names)
    manager = managers.BlockManager((_block(values.T),), [names, index], verify_integrity=False)
    table: pd.DataFrame = kind._from_mgr(manager, manager.axes)
    return table


def shallow_copy(table: pd.DataFrame) -> pd.DataFrame:
    """`table.copy(deep=False)` at a third of the cost: the same data, until either frame is edited."""
    source: Any = table._mgr
    parts = tuple([block.copy(deep=False) for block in source.blocks])
    manager = managers.BlockManager(parts, [source.axes[0], source.axes[1].view()], verify_integrity=False)
    copy: pd.DataFrame = pd.DataFrame._from_mgr(manager, manager.axes)  # type: ignore[attr-defined]
    if table.attrs:
        copy.attrs = table.attrs
    return copy


def _block(numbers: Array) -> Any:
    """Numbers as pandas stores them. Its public constructors spend most of their time on checks."""
    return blocks.NumpyBlock(numbers, BlockPlacement(slice(0, len(numbers))), numbers.ndim)


def _own_index(labels: Labels) -> "pd.Index[Any]":
    return labels.view() if isinstance(labels, pd.Index) else name_index(labels)


def frame_of(names: Sequence[str], columns: Sequence[Any], rows: "pd.Index[Any]") -> pd.DataFrame:
    """A frame that takes NumPy or pandas arrays over as its columns, without a copy."""
    if any(column.dtype.kind in "Mm" for column in columns) or len(columns) > 100:
        # pandas wraps dates in arrays of its own, and warns about frames of very many blocks.
        frame = pd.DataFrame(dict(enumerate(columns)), index=rows)
        return frame.set_axis(name_index(names), axis="columns")
    parts = [
        (column[None] if isinstance(column, np.ndarray) else column, np.array([position]))
        for position, column in enumerate(columns)
    ]
    return _from_blocks(parts, rows.view(), name_index(names))
