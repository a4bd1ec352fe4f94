"""R's `na.action`: what a model does with rows that have missing values."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import r_function
from rparity.arrays import Array, Bools
from rparity.base.frames import as_frame, is_table
from rparity.base.vectors import as_vector, is_missing, to_python
from rparity.errors import InputError
from rparity.generics import frozen

_ACTIONS = ("omit", "exclude", "fail", "pass")


@frozen
class Omitted:
    """The rows left out for missing values. With `na_exclude`, results by row are padded to hold them."""

    is_complete: Bools
    labels: "pd.Index[Any]"
    is_padded: bool

    def __len__(self) -> int:
        return len(self.is_complete) - int(np.count_nonzero(self.is_complete))

    @property
    def message(self) -> str:
        return f"{len(self)} observation{'s' * (len(self) != 1)} deleted due to missingness"

    def pad(self, values: Array, fill: float = np.nan) -> Array:
        padded = np.full((len(self.is_complete), *values.shape[1:]), fill)
        padded[self.is_complete] = values
        return padded


def action_name(na_action: object, default: str = "omit") -> str:
    """One of "omit", "exclude", "fail" and "pass", from the function or from its name."""
    if na_action is None:
        return default
    name = str(getattr(na_action, "__name__", na_action)).removeprefix("na").lstrip("._")
    if name not in _ACTIONS:
        raise InputError(f"`na_action` must be na_omit, na_exclude, na_fail or na_pass, not {na_action!r}.")
    return name


def _complete(values: Any) -> Any:
    if is_table(values):
        return as_frame(values).dropna()
    vector = as_vector(values)
    gaps = is_missing(vector)
    complete: Bools = ~np.asarray(gaps.any(axis=1) if gaps.ndim == 2 else gaps)
    return values[complete] if isinstance(values, pd.Series) else to_python(vector[complete])


@r_function
def na_omit(object: Any) -> Any:
    """The rows without missing values. As `na_action`, the default: such rows are left out of the fit.

    R: `stats::na.omit`.

    >>> len(r.na_omit(r.data("airquality")))
    111
    """
    return _complete(object)


@r_function
def na_exclude(object: Any) -> Any:
    """As `na_omit`, but a fit's residuals and predictions have `NA` for the rows that were left out.

    R: `stats::na.exclude`.

    >>> len(r.residuals(r.lm("Ozone ~ Wind", r.data("airquality"), na_action=r.na_exclude)))
    153
    """
    return _complete(object)


@r_function
def na_fail(object: Any) -> Any:
    """The object if it has no missing values, and an error otherwise.

    R: `stats::na.fail`.

    >>> r.na_fail([1, 2])
    [1, 2]
    """
    if incomplete := len(as_frame(object) if is_table(object) else as_vector(object)) - len(
        _complete(object)
    ):
        raise InputError(f"There are missing values in {incomplete} rows.")
    return object


@r_function
def na_pass(object: Any) -> Any:
    """The object as it is.

    R: `stats::na.pass`.

    >>> r.na_pass([1, None])
    [1, None]
    """
    return object
