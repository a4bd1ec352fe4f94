"""Matrices that R prints in a way of their own."""

from collections.abc import Sequence
from typing import Self, cast

import pandas as pd

from rparity.arrays import Array
from rparity.base.labelled import name_index, named_matrix
from rparity.generics import Result


class PrintedMatrix(Result, pd.DataFrame):
    """The base of frames that have their own printer. Their slices are plain frames."""

    @classmethod
    def build(cls, values: Array, rows: Sequence[str], columns: Sequence[str]) -> Self:
        """A frame that takes `values` over."""
        frame = named_matrix(values, name_index(rows), name_index(columns))
        object.__setattr__(frame, "__class__", cls)
        return cast(Self, frame)
