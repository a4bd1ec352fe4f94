"""Vectors as the arrays that a frame holds."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.base.labelled import name_index
from rparity.base.vectors import Factor, Text, Vector, as_vector, pandas_series, refuse_dask, to_python


def to_column(vector: Vector, copy: bool = True) -> Any:
    """A vector as the array that a frame holds for it."""
    if isinstance(vector, Text):
        return name_index(vector.levels).array.take(vector.codes, allow_fill=True)
    if isinstance(vector, Factor):
        return vector.to_pandas()
    if vector.dtype == "datetime64[D]":
        return vector.astype("datetime64[s]")
    return to_python(vector.copy() if copy else vector)


def as_column(values: Any, name: str) -> Any:
    """A copy of any vector or matrix, as the array that a frame holds for it.

    Text skips `as_vector`, which would sort it, and pandas' own types stay as they are.
    """
    if hasattr(values, "to_pandas") and not isinstance(values, Factor):
        values = pandas_series(values)
    if isinstance(values, pd.Series | pd.Index) and not isinstance(values.dtype, np.dtype):
        values = values.array
    if isinstance(values, pd.api.extensions.ExtensionArray):
        return values.copy()
    refuse_dask(values, name)
    is_flat = isinstance(values, list | tuple) or getattr(values, "ndim", None) == 1
    if is_flat and len(values) and isinstance(next(iter(values)), str):
        texts = np.asarray(values, dtype=object)
        if pd.api.types.infer_dtype(texts, skipna=True) == "string":
            return pd.array(texts, dtype="str")
    return to_column(as_vector(values, name))
