"""The table that `anova`, `drop1`, `Anova` and their kin return."""

from collections.abc import Sequence
from typing import Any, Self, cast

import numpy as np
import pandas as pd

from rparity.arrays import Floats
from rparity.base.labelled import Labels, named_matrix, named_vector
from rparity.generics import Result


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

    def __getitem__(self, key: Any) -> Any:
        # For a subclass, pandas would build each column's Series twice.
        if type(key) is not str or key not in self.columns or not self.columns.is_unique:
            return super().__getitem__(key)
        values = self._get_column_array(self.columns.get_loc(key))  # type: ignore[operator]
        return named_vector(values.copy(), self.index.view(), key)

    def copy(self, deep: bool = True) -> Self:  # type: ignore[misc]  # Only pandas' stubs call it final.
        table = type(self)(super().copy(deep))
        table.heading = self.heading
        return table
