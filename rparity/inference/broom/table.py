"""The frames that `tidy` and `glance` return."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.base.frames import row_numbers
from rparity.base.labelled import frame_of, name_index


def tidy_table(columns: Mapping[str, Any]) -> pd.DataFrame:
    """A frame of copies of these columns, with rows from 1. A list or a tuple holds text."""
    arrays = [
        name_index(column).array.copy() if isinstance(column, list | tuple) else np.array(column)
        for column in columns.values()
    ]
    return frame_of(list(columns), arrays, row_numbers(len(arrays[0]) if arrays else 0))


def one_row(values: Mapping[str, Any]) -> pd.DataFrame:
    """A frame of one row, without the values that are `None`."""
    return tidy_table(
        {
            name: [value] if isinstance(value, str) else np.array([value])
            for name, value in values.items()
            if value is not None
        }
    )
