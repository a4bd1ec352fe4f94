"""Frames coming in, and the labels of their rows."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from rparity.errors import ArgumentError


def row_numbers(count: int) -> pd.RangeIndex:
    """R's automatic row names, 1..n."""
    return pd.RangeIndex(1, count + 1)


def unnamed_axis(count: int) -> pd.RangeIndex:
    """The labels for a matrix's side that has no names. Its empty name makes it print as `[1,]` or `[,1]`."""
    return pd.RangeIndex(1, count + 1, name="")


def as_frame(data: Any, name: str = "data") -> pd.DataFrame:
    """Any table as a pandas frame. A table without an index gets its rows labelled 1..n."""
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, Mapping):
        frame = pd.DataFrame(dict(data))
        return frame.set_axis(row_numbers(len(frame)))
    raise ArgumentError(f"`{name}` must be a data frame, not a {type(data).__name__}.")
