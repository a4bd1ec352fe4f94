"""The classes that a classifier learns. Its predictions compare with the response as that was given."""

from typing import Any

import pandas as pd

from rparity.base.vectors import Factor, Vector, kind_of, to_factor


class NumberClasses(Factor):
    """Classes such as 0 and 1. pandas, unlike R, would find the level "1" unequal to the number 1."""

    def to_pandas(self) -> Any:
        return super().to_pandas().rename_categories(pd.to_numeric(list(self.levels)))


class LogicalClasses(Factor):
    """The classes `False` and `True`."""

    def to_pandas(self) -> Any:
        return super().to_pandas().rename_categories([level == "TRUE" for level in self.levels])


_KINDS: dict[str, type[Factor]] = {"numeric": NumberClasses, "logical": LogicalClasses}


def to_classes(response: Vector) -> Factor:
    """The response as an unordered factor of its own, whose type remembers the kind of its values."""
    factor = to_factor(response)
    return _KINDS.get(kind_of(response), Factor)(factor.codes.copy(), factor.levels)
