"""The table that `anova`, `drop1`, `Anova` and their kin return."""

from collections.abc import Callable, Sequence
from typing import Any, Self, cast

import numpy as np
import pandas as pd

from rparity.arrays import Floats
from rparity.base.labelled import Labels, named_matrix
from rparity.generics import Result


def _as_series(data: Any = None, *args: Any, **kwargs: Any) -> Any:
    return data if type(data) is pd.Series and not args and not kwargs else pd.Series(data, *args, **kwargs)


class AnovaTable(Result, pd.DataFrame):
    """A `DataFrame` that prints as R prints its class "anova". Its slices are plain frames.

    Each item of `heading` is printed on a line of its own, so one that ends in a line break leaves a gap.
    """

    _metadata = ["heading"]  # noqa: RUF012  (pandas pickles the attributes that are listed here.)
    heading: tuple[str, ...] = ()

    @classmethod
    def build(cls, values: Floats, rows: Labels, columns: Labels, heading: Sequence[str]) -> Self:
        """A table that takes over `values`, without the checks that make pandas' constructor slow."""
        table = cast(Self, named_matrix(np.asarray(values, dtype=np.float64), rows, columns, cls))
        object.__setattr__(table, "heading", tuple(heading))
        return table

    @property
    def _constructor_sliced(self) -> Callable[..., "pd.Series[Any]"]:
        # For a subclass, pandas would build each column's Series a second time.
        return _as_series

    def copy(self, deep: bool = True) -> Self:  # type: ignore[misc]  # Only pandas' stubs call it final.
        table = type(self)(super().copy(deep))
        table.heading = self.heading
        return table
