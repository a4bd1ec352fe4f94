"""R's vectors, and the one door through which Python values become them.

| R | here |
| --- | --- |
| double, or integer with `NA` | `float64` array, `nan` for `NA` |
| integer | `int64` array |
| logical | `bool` array; a masked one if any value is `NA` |
| factor; character | `Factor`; `Text` |
| Date; POSIXct | `datetime64[D]` array; `datetime64[us]` array, in UTC |
"""

import functools
import math
from collections.abc import Iterator, KeysView, Sequence, ValuesView
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd

from rparity.arrays import Array, Bools, Floats, Ints
from rparity.base.collation import text_order
from rparity.base.labelled import MOST_CACHED_LABELS, name_index
from rparity.errors import ArgumentError, InputError
from rparity.generics import frozen
from rparity.layout.labels import number_label

_FLOAT = np.dtype(np.float64)
_LABELLED = (pd.Series, pd.Index)
_NUMBER_TYPES = frozenset({int, float, np.int64, np.float64})


@frozen
class Factor:
    """Codes into `levels`, counted from 0, with -1 for `NA`."""

    codes: Ints
    levels: tuple[str, ...]
    ordered: bool = False

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Array | slice) -> Self:
        return type(self)(self.codes[rows], self.levels, self.ordered)

    def labels(self) -> Array:
        """Each value's level, or `None`."""
        return np.array([*self.levels, None], dtype=object)[self.codes]

    def with_levels(self, levels: Sequence[str]) -> Self:
        """The same values on other levels. A value that is not among them becomes `NA`."""
        if tuple(levels) == self.levels:
            return self
        position = {level: code for code, level in enumerate(levels)}
        recode = np.array([*(position.get(level, -1) for level in self.levels), -1], dtype=np.int32)
        return type(self)(recode.take(self.codes), tuple(levels), self.ordered)

    def relabelled(self, labels: Sequence[str]) -> Self:
        """The same codes with new names for the levels. Levels that get the same name are merged."""
        return type(self)(self.codes, tuple(labels), self.ordered).with_levels(tuple(dict.fromkeys(labels)))

    def without_unused_levels(self) -> Self:
        used = np.zeros(len(self.levels) + 1, dtype=bool)
        used[self.codes] = True
        if used[:-1].all():
            return self
        return self.with_levels([level for level, kept in zip(self.levels, used, strict=False) if kept])

    def to_pandas(self) -> Any:
        """A categorical that shares no memory with this factor."""
        make_dtype = _shared_dtype if len(self.levels) <= MOST_CACHED_LABELS else _categorical_dtype
        codes = self.codes.astype(np.min_scalar_type(-len(self.levels) - 2))
        return pd.Categorical.from_codes(codes, dtype=make_dtype(self.levels, self.ordered), validate=False)


def _categorical_dtype(levels: tuple[str, ...], ordered: bool) -> Any:
    return pd.CategoricalDtype(name_index(levels), ordered)


_shared_dtype = functools.lru_cache(maxsize=512)(_categorical_dtype)


@frozen
class Text(Factor):
    """A character vector, kept as codes into its distinct values, which are in R's order."""


Vector: TypeAlias = Array | Factor


def as_vector(values: Any, name: str = "x") -> Vector:
    """Any scalar or sequence as an R vector. It may share memory with `values`, so never write to it.

    A matrix keeps its shape. `name` is for error messages.
    """
    if isinstance(values, _LABELLED):
        values = values.values if isinstance(values.dtype, np.dtype) else values.array
    if isinstance(values, np.ndarray):
        is_ready = values.dtype is _FLOAT and type(values) is np.ndarray and values.ndim
        return values if is_ready else _from_numpy(values, name)
    if isinstance(values, Factor):
        return values
    if isinstance(values, pd.Categorical):
        return _from_categorical(values, name)
    if (plain := _from_plain_list(values if type(values) in (list, tuple) else (values,))) is not None:
        return plain
    if isinstance(values, pd.api.extensions.ExtensionArray):
        return _from_extension_array(values, name)
    if isinstance(values, pd.DataFrame):
        return _from_numpy(values.to_numpy(), name)
    refuse_dask(values, name)
    if hasattr(values, "to_pandas"):
        return as_vector(pandas_series(values), name)
    if isinstance(values, range):
        return np.arange(values.start, values.stop, values.step)
    if isinstance(values, dict | set | frozenset) or callable(values):
        raise ArgumentError(f"`{name}` must be a vector, not a {type(values).__name__}.")
    items = list(values) if isinstance(values, Iterator | KeysView | ValuesView) else values
    return _from_objects(np.array(items, dtype=object, ndmin=1), name)


def refuse_dask(values: object, name: str) -> None:
    """Data that may be larger than memory are never collected in silence."""
    if type(values).__module__.startswith("dask."):
        kind = "frame" if type(values).__name__ == "DataFrame" else type(values).__name__.lower()
        raise ArgumentError(
            f"`{name}` is a Dask {kind}, and this function needs all its rows in memory. "
            f"If they fit, pass `{name}.compute()`."
        )


def _from_plain_list(items: Sequence[Any]) -> Vector | None:
    """Nothing but numbers, or nothing but text, needs none of the care that other objects do."""
    kinds = set(map(type, items))
    if kinds == {str}:
        code = {text: position for position, text in enumerate(dict.fromkeys(items))}
        return _text(np.fromiter(map(code.__getitem__, items), np.intp, len(items)), list(code))
    if not kinds or not kinds <= _NUMBER_TYPES:
        return None
    numbers = np.array(items)
    return numbers if numbers.dtype.kind in "if" else None


def pandas_series(values: Any) -> Any:
    """A Polars series or an Arrow array as a Series."""
    # Only a Polars Enum has levels of its own. They are in a set order, which does not make them ranks.
    match type(getattr(values, "dtype", None)).__name__:
        case "Enum":
            return values.to_pandas().cat.as_unordered()
        case "Categorical":
            return pd.Series(to_factor(as_vector(values.cast(str))).to_pandas())
    return values.to_pandas()


def _from_categorical(values: Any, name: str) -> Factor:
    categories = values.categories
    if isinstance(categories.dtype, pd.StringDtype):
        return Factor(values.codes, tuple(np.asarray(categories.array).tolist()), bool(values.ordered))
    if isinstance(categories, pd.IntervalIndex | pd.PeriodIndex):
        categories = categories.astype(str)
    labels = to_labels(as_vector(categories, name)).tolist()
    return Factor(values.codes, (), bool(values.ordered)).relabelled(labels)


def _from_numpy(values: Array, name: str) -> Vector:
    kind = values.dtype.kind
    if isinstance(values, np.ma.MaskedArray):
        return values if kind == "b" else np.ma.filled(values.astype(np.float64), np.nan)
    values = np.atleast_1d(np.asarray(values))
    if kind == "b":
        return values
    if kind in "iuf":
        is_double = kind == "f" or (values.dtype == np.uint64 and values.max(initial=0) >= 2**63)
        return values.astype(np.float64 if is_double else np.int64, copy=False)
    if kind == "M":
        days = values.astype("datetime64[D]")
        return days if ((days == values) | np.isnat(values)).all() else values.astype("datetime64[us]")
    if kind == "m":
        return np.asarray(values / np.timedelta64(1, "D"))
    if kind == "U" and values.ndim == 1 and len(values) > 500 and (text := _hashed_text(values)) is not None:
        return text
    if kind in "OUT":
        return _from_objects(values.astype(object, copy=False), name)
    raise ArgumentError(f"`{name}` holds values of type {values.dtype}, which cannot be used.")


def _hashed_text(values: Array) -> Text | None:
    """Fixed-width text, without making a Python string of each value; `None` if two hashes collide."""
    letters = np.ascontiguousarray(values).view(np.uint32).reshape(len(values), -1)
    codes, hashes = pd.factorize(
        np.einsum("ij,j->i", letters, np.full(letters.shape[1], 1_000_003, np.uint64).cumprod())
    )
    example = np.empty(len(hashes), dtype=np.intp)
    example[codes] = np.arange(len(values))
    is_exact = np.array_equal(letters[example].take(codes, axis=0), letters)
    return _text(codes, values[example].tolist()) if is_exact else None


def _from_extension_array(values: Any, name: str) -> Vector:
    kind = values.dtype.kind
    if isinstance(values.dtype, pd.ArrowDtype) and hasattr(values.dtype.pyarrow_dtype, "index_type"):
        return as_vector(values.__arrow_array__(), name)  # Dictionary-encoded.
    if kind in "iu" and not values.isna().any():
        return _from_numpy(values.to_numpy(), name)
    if kind in "iuf":
        return np.asarray(values.to_numpy(dtype=np.float64, na_value=np.nan))
    if kind == "b":
        return logical(values.to_numpy(dtype=bool, na_value=False), np.asarray(values.isna()))
    if kind == "M":
        moments = pd.DatetimeIndex(values)
        in_utc = moments if moments.tz is None else moments.tz_convert(None)
        return _from_numpy(in_utc.to_numpy(), name)
    if pd.api.types.is_string_dtype(values.dtype):
        return _factorized_text(*values.factorize())
    return as_vector(pd.Series(np.asarray(values, dtype=object)).infer_objects().to_numpy(), name)


def _from_objects(values: Array, name: str) -> Vector:
    flat = values.ravel()
    kind = pd.api.types.infer_dtype(flat, skipna=True)
    if kind == "string" and values.ndim == 1:
        return _factorized_text(*pd.factorize(values))
    missing = pd.isna(values)
    if kind == "boolean" or (flat.size and all(value is None or value is pd.NA for value in flat)):
        return logical(np.where(missing, False, values).astype(bool), missing)
    if kind in ("integer", "integer-na", "floating", "mixed-integer-float", "decimal", "empty"):
        numbers = _doubles(np.where(missing, np.nan, values), name)
        is_integer = kind == "integer" and bool((np.abs(numbers) < 2**53).all())
        return numbers.astype(np.int64) if is_integer else numbers
    if kind in ("timedelta", "timedelta64"):
        return _from_numpy(pd.to_timedelta(flat).to_numpy(), name)
    if kind in ("date", "datetime", "datetime64"):
        return _from_extension_array(pd.to_datetime(flat, utc=True).array, name)
    if values.ndim > 1:
        raise ArgumentError(f"`{name}` has several columns, so all its values must be numbers.")
    for value in flat[~missing]:
        if not isinstance(value, str | int | float | np.number | np.bool_):
            raise ArgumentError(f"`{name}` holds a {type(value).__name__}, not numbers or text.")
    if not any(isinstance(value, str) for value in flat):
        return _doubles(np.where(missing, np.nan, values), name)
    # As in R, numbers among text become text.
    flat = np.array([None if gap else _label(value) for value, gap in zip(flat, missing, strict=True)])
    return _factorized_text(*pd.factorize(flat))


def _doubles(numbers: Array, name: str) -> Floats:
    try:
        return numbers.astype(np.float64)
    except OverflowError:
        raise InputError(
            f"`{name}` holds a whole number above 1e308, the largest double. Rescale it."
        ) from None


def _factorized_text(codes: Ints, distinct: Any) -> Text:
    return _text(codes, list(map(str, np.asarray(distinct, dtype=object).tolist())))


def _text(codes: Ints, labels: list[str]) -> Text:
    order = text_order(labels)
    rank = np.full(len(labels) + 1, -1, dtype=np.int32)
    rank[order] = np.arange(len(labels))
    return Text(rank.take(codes), tuple(map(labels.__getitem__, order)))


def logical(values: Bools, missing: Bools) -> Bools:
    """A logical vector that is `NA` where `missing`."""
    return np.ma.MaskedArray(values, missing) if missing.any() else values


def is_missing(vector: Vector) -> Bools:
    """R's `is.na`."""
    if isinstance(vector, Factor):
        return vector.codes < 0
    return np.isnan(vector) if vector.dtype.kind in "fM" else np.ma.getmaskarray(vector)


def kind_of(vector: Vector) -> str:
    """One of "numeric", "logical", "factor", "text", "date" and "date-time"."""
    if isinstance(vector, Factor):
        return "text" if isinstance(vector, Text) else "factor"
    if vector.dtype.kind == "M":
        return "date" if vector.dtype == "datetime64[D]" else "date-time"
    return "logical" if vector.dtype.kind == "b" else "numeric"


def as_floats(values: Any, name: str = "x") -> Floats:
    """Numbers, logicals or dates as `float64`, with `nan` for `NA`. Never write to the result."""
    vector = as_vector(values, name)
    if type(vector) is np.ndarray and vector.dtype is _FLOAT:
        return vector
    if isinstance(vector, Factor):
        kind = "text" if isinstance(vector, Text) else "a factor"
        raise ArgumentError(f"`{name}` must be numeric, but it is {kind}{_first_word(vector)}.")
    if vector.dtype.kind == "M":
        unit = np.timedelta64(1, "D") if kind_of(vector) == "date" else np.timedelta64(1, "s")
        return np.asarray((vector - np.datetime64(0, "D")) / unit)
    numbers = vector.astype(np.float64, copy=False)
    return numbers.filled(np.nan) if isinstance(numbers, np.ma.MaskedArray) else numbers


def _first_word(factor: Factor) -> str:
    words = np.flatnonzero(np.isnan(pd.to_numeric(np.array(factor.levels, dtype=object), errors="coerce")))
    return f", with values such as {factor.levels[words[0]]!r}" if len(words) else ""


def _label(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    return number_label(value) if isinstance(value, float) else str(value)


def to_factor(vector: Vector) -> Factor:
    """R's `as.factor`: a factor stays as it is, and other values become levels in their order."""
    if isinstance(vector, Factor):
        return Factor(vector.codes, vector.levels) if isinstance(vector, Text) else vector
    if vector.ndim > 1:
        vector = vector.ravel(order="F")
    if vector.dtype.kind == "i" and len(vector) and (counted := _count_out(vector)) is not None:
        return counted
    codes, distinct = pd.factorize(as_floats(vector) if np.ma.is_masked(vector) else vector, sort=True)
    if vector.dtype.kind == "M":
        unit = "D" if kind_of(vector) == "date" else "s"
        labels = [str(moment).replace("T", " ") for moment in distinct.astype(f"datetime64[{unit}]")]
    else:
        labels = [_label(value) for value in distinct.astype(vector.dtype).tolist()]
    # Numbers that agree to 15 digits share a level.
    return Factor(codes, ()).relabelled(labels)


def _count_out(numbers: Ints) -> Factor | None:
    """The factor of whole numbers in a narrow range, which need no hashing."""
    low, high = int(np.minimum.reduce(numbers)), int(np.maximum.reduce(numbers))
    if high - low > len(numbers) + 100:
        return None
    start = 0 if 0 <= low <= 100 else low
    offsets = numbers - start if start else numbers
    used = np.bincount(offsets).nonzero()[0]
    codes = np.empty(high - start + 1, dtype=np.min_scalar_type(-len(used) - 2))
    codes[used] = np.arange(len(used))
    return Factor(codes.take(offsets), tuple(map(str, (used + start).tolist())))


def to_labels(vector: Vector) -> Array:
    """R's `as.character`, as an object array with `None` for `NA`."""
    return to_factor(vector).labels()


def to_python(vector: Vector, like: object = None) -> Any:
    """A vector as users get it: an array or a categorical, or a Series with the index of a Series `like`."""
    values: Any = vector
    if isinstance(vector, Factor):
        values = vector.labels() if isinstance(vector, Text) else vector.to_pandas()
    elif isinstance(vector, np.ma.MaskedArray):
        values = pd.arrays.BooleanArray(vector.data, is_missing(vector))
    return pd.Series(values, index=like.index, name=like.name) if isinstance(like, pd.Series) else values


def without_missing(values: Floats) -> Floats:
    """The numbers that are not `NA`, as a vector."""
    values = values.ravel()
    # The minimum is nan if any value is, and finding it allocates nothing.
    return values[~np.isnan(values)] if len(values) and math.isnan(np.minimum.reduce(values)) else values
