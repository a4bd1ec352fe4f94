"""Vectors are paired by position, as in R. These checks refuse those that cannot be."""

from typing import Any

import pandas as pd

from rparity.base.vectors import refuse_dask
from rparity.errors import InputError


def check_same_order(first: "pd.Index[Any]", second: "pd.Index[Any]", names: tuple[str, str]) -> None:
    """Refuse to pair by position two indexes that hold the same labels in another order."""
    if first is second or len(first) != len(second) or first.equals(second):
        return
    if first.isin(second).all() and second.isin(first).all():
        raise InputError(
            f"`{names[0]}` and `{names[1]}` have the same row labels in another order, and vectors are "
            "paired by position. Align them with `.loc[...]`, or drop the labels with `.to_numpy()`."
        )


def check_paired(**vectors: Any) -> None:
    """Refuse vectors that cannot be paired by position: unequal lengths, or reordered Series."""
    for name, values in vectors.items():
        refuse_dask(values, name)
    lengths = {name: len(values) if hasattr(values, "__len__") else 1 for name, values in vectors.items()}
    if len(set(lengths.values())) > 1:
        listed = ", ".join(f"`{name}` has {length}" for name, length in lengths.items())
        raise InputError(f"The lengths must be equal, but {listed}.")
    labelled = [item for item in vectors.items() if isinstance(item[1], pd.Series | pd.DataFrame)]
    for name, values in labelled[1:]:
        check_same_order(labelled[0][1].index, values.index, (labelled[0][0], name))
