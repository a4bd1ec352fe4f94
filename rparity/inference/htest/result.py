"""The result of a classical test."""

from collections.abc import Mapping
from dataclasses import field
from typing import Any, Self

import numpy as np
import pandas as pd

from rparity.arrays import Floats
from rparity.generics import Result, frozen


class NamedNumber(float):
    """A number with R's name for it. It is a plain float everywhere but in `rprint`."""

    name: str

    def __new__(cls, value: float, name: str = "") -> Self:
        number = super().__new__(cls, value)
        number.name = name
        return number


def _as_field(numbers: Mapping[str, float]) -> Any:
    if len(numbers) > 1:
        return pd.Series(numbers, dtype=np.float64)
    return next((NamedNumber(value, name) for name, value in numbers.items()), None)


@frozen
class HTest(Result):
    """R's `htest`. The plural fields map R's names to numbers.

    R's own fields (`statistic`, `parameter`, `estimate`, `null_value`) give those as one number,
    as a Series of several, or as `None`.
    """

    method: str
    data_name: str
    p_value: float
    statistics: Mapping[str, float] = field(default_factory=dict)
    parameters: Mapping[str, float] = field(default_factory=dict)
    estimates: Mapping[str, float] = field(default_factory=dict)
    null_values: Mapping[str, float] = field(default_factory=dict)
    alternative: str | None = None
    interval: tuple[float, float] | None = None
    conf_level: float | None = None
    stderr: float | None = None

    @property
    def statistic(self) -> Any:
        return _as_field(self.statistics)

    @property
    def parameter(self) -> Any:
        return _as_field(self.parameters)

    @property
    def estimate(self) -> Any:
        return _as_field(self.estimates)

    @property
    def null_value(self) -> Any:
        return _as_field(self.null_values)

    @property
    def conf_int(self) -> Floats | None:
        return None if self.interval is None else np.array(self.interval)
