"""Read R's own files, through the `rdata` library."""

import contextlib
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import r_function
from rparity.base.frames import row_numbers, unnamed_axis
from rparity.base.labelled import frame_of, name_index
from rparity.errors import InputError, RparityError
from rparity.io.source import Source, content_of


@r_function
def readRDS(file: Source) -> Any:
    """Read the object that R's `saveRDS` wrote: a frame, a vector, a factor, a matrix or a list of these.

    R: `base::readRDS`. Not supported: `refhook`. A named list becomes a dict. Nothing in the file is run.

    >>> r.readRDS("survey.rds")  # doctest: +SKIP
    """
    return _read(file, ".rds")


@r_function
def load(file: Source) -> dict[str, Any]:
    """Read the objects that R's `save` wrote, as a dict by name.

    R: `base::load`, but it returns the objects and defines no variables. Not supported: `envir`, `verbose`.

    >>> r.load("study.RData")["patients"]  # doctest: +SKIP
    """
    objects = _read(file, ".rda")
    if isinstance(objects, pd.DataFrame) or not isinstance(objects, dict | None):
        raise InputError("The file holds one object without a name. Read it with readRDS().")
    return objects or {}


def _read(file: Source, extension: str) -> Any:
    import rdata

    content = content_of(file)
    try:
        # The library warns about each class that it has no rule for, and then gives the plain data.
        with warnings.catch_warnings(action="ignore"):
            parsed = rdata.parser.parse_data(content[:], extension=extension)
            encoding = parsed.extra.encoding or "utf-8"
            return _value(rdata.conversion.convert(parsed, _CONSTRUCTORS, default_encoding=encoding))
    except RparityError:
        raise
    except Exception as error:  # A damaged file fails in the parser in any number of ways.
        cause = (str(error) or type(error).__name__) if content else "it is empty"
        raise InputError(f"The file cannot be read as R data: {cause}.") from None


def _value(value: Any) -> Any:
    """What the library gives, in the types that the rest of the package uses."""
    if isinstance(value, dict):
        return {str(name): _value(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_value(item) for item in value]
    if hasattr(value, "coords"):  # An xarray: a vector or a matrix with names.
        axes = [
            name_index(value.coords[side].values.tolist()) if side in value.coords else unnamed_axis(size)
            for side, size in value.sizes.items()
        ]
        if len(axes) == 1:
            return pd.Series(_value(value.values), axes[0])
        return pd.DataFrame(value.values, axes[0], axes[1]) if len(axes) == 2 else value
    if isinstance(value, np.ma.MaskedArray):
        return _numbers(value) if value.ndim > 1 else _with_missing(value)
    if isinstance(value, np.ndarray) and value.dtype.kind in "ifU":
        # R's NA is a signalling NaN, which makes NumPy warn in every sum.
        is_double = value.dtype.kind == "f"
        plain = np.where(np.isnan(value), np.nan, value) if is_double else value
        return plain.astype({"i": np.int64, "f": np.float64, "U": object}[value.dtype.kind])
    return value


def _with_missing(value: Any) -> Any:
    missing = np.ma.getmaskarray(value)
    if value.dtype.kind == "b":
        return pd.arrays.BooleanArray(value.filled(False), missing)
    return pd.arrays.IntegerArray(value.filled(0).astype(np.int64), missing)


def _numbers(value: Any) -> Any:
    bare = value.values if hasattr(value, "coords") else value
    return np.ma.filled(bare.astype(np.float64), np.nan)


def _factor(value: Any, attributes: Mapping[str, Any]) -> Any:
    codes = np.nan_to_num(_numbers(value)).astype(np.int64) - 1
    levels = ["NA" if level is None else str(level) for level in attributes["levels"]]
    dtype = pd.CategoricalDtype(name_index(levels), ordered="ordered" in attributes["class"])
    return pd.Categorical.from_codes(codes, dtype=dtype)


def _date(value: Any, _: object) -> Any:
    return np.floor(_numbers(value)).astype("datetime64[D]").astype("datetime64[s]")


def _date_time(value: Any, _: object) -> Any:
    return np.round(_numbers(value) * 1e6).astype("datetime64[us]")


def _integer64(value: Any, _: object) -> Any:
    """The bit64 package keeps the bits of an integer in a double."""
    whole = np.asarray(value, dtype=np.float64).view(np.int64)
    return np.where(whole == np.iinfo(np.int64).min, np.nan, whole)


def _frame(value: Any, attributes: Mapping[str, Any]) -> pd.DataFrame:
    names = [str(name) for name in attributes.get("names", [])]
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise InputError(f"The data frame has several columns called `{repeated}`. Rename them in R.")
    columns = [part for name in names for part in _columns(name, _value(value[name]))]
    rows = _rows(attributes["row.names"])
    return frame_of([name for name, _ in columns], [column for _, column in columns], rows)


def _columns(name: str, value: Any) -> list[tuple[str, Any]]:
    """One column, or several for a matrix, named as R prints them."""
    if isinstance(value, list | dict):
        items = value.values() if isinstance(value, dict) else value
        return [(name, np.fromiter(items, dtype=object))]
    if value.ndim == 2:
        is_named = isinstance(value, pd.DataFrame)
        table = value if is_named else pd.DataFrame(value, columns=unnamed_axis(value.shape[1]))
        is_single = table.shape[1] == 1  # Such as the result of scale().
        parts = ((name if is_single else f"{name}.{label}", column) for label, column in table.items())
        return [part for own, column in parts for part in _columns(own, column)]
    column: Any = value.values.copy() if isinstance(value, pd.Series) else value
    return [(name, pd.array(column, dtype="str") if column.dtype == object else column)]


def _rows(labels: Any) -> "pd.Index[Any]":
    if np.ma.is_masked(labels):  # R stores 1..n as NA and n.
        return row_numbers(abs(int(labels[1])))
    with contextlib.suppress(ValueError, OverflowError):
        numbers = labels.astype(np.int64)
        if (numbers.astype(labels.dtype) == labels).all():
            rows: pd.Index[Any] = pd.Index(numbers)
            return rows
    return name_index(labels.tolist())


_CONSTRUCTORS: Any = {
    "data.frame": _frame,
    "factor": _factor,
    "Date": _date,
    "POSIXct": _date_time,
    "integer64": _integer64,
}
