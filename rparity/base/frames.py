"""Frames coming in, and the labels of their rows."""

import ast
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity.arguments import r_function, whole_number
from rparity.arrays import Floats
from rparity.base.call_site import typed_call
from rparity.base.columns import as_column
from rparity.base.labelled import frame_of, name_index
from rparity.base.names import make_names
from rparity.base.pairing import check_same_order
from rparity.base.vectors import as_floats, as_vector, refuse_dask, to_factor, to_labels
from rparity.errors import ArgumentError, InputError, NotFoundError, did_you_mean


def row_numbers(count: int) -> pd.RangeIndex:
    """R's automatic row names, 1..n."""
    return pd.RangeIndex.from_range(range(1, count + 1))


def unnamed_axis(count: int) -> pd.RangeIndex:
    """The labels for a matrix's side that has no names. Its empty name makes it print as `[1,]` or `[,1]`."""
    return pd.RangeIndex.from_range(range(1, count + 1), name="")


def unprinted(labels: "pd.Index[Any]") -> "pd.Index[Any]":
    """Labels for a result to which R gives no names: it aligns with the data, but prints without them."""
    return labels.rename("") if labels.nlevels == 1 else labels.view()


def is_automatic(labels: "pd.Index[Any]") -> bool:
    """Whether the labels merely count the rows."""
    return isinstance(labels, pd.RangeIndex) and labels.start in (0, 1) and labels.step == 1


def matrix_rows(labels: "pd.Index[Any] | None", count: int) -> "pd.Index[Any]":
    """The labels of a matrix made from a table's rows. R drops those that merely count."""
    return unnamed_axis(count) if labels is None else unprinted(labels) if is_automatic(labels) else labels


def is_table(data: object) -> bool:
    """Whether a value has named columns."""
    if isinstance(data, np.ndarray):
        return data.dtype.names is not None
    return isinstance(data, pd.DataFrame | Mapping) or hasattr(type(data), "columns")


def is_partitioned(data: object) -> bool:
    """Whether a value is a Dask collection."""
    return hasattr(type(data), "npartitions")


def as_frame(data: Any, name: str = "data") -> pd.DataFrame:
    """Any table as a pandas frame. A table without an index is copied, and gets its rows labelled 1..n."""
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, Mapping):
        return _from_mapping(data)
    if isinstance(data, np.ndarray) and data.dtype.names:
        return _from_mapping({field: data[field] for field in data.dtype.names})
    if isinstance(data, np.ndarray) and data.ndim == 2:
        return _from_mapping({f"V{j + 1}": data[:, j] for j in range(data.shape[1])})
    return _from_other_library(data, name)


def _from_mapping(data: Mapping[Any, Any]) -> pd.DataFrame:
    columns = [column for key, values in data.items() for column in _columns(str(key), values)]
    count = _row_count(columns, recycle=False)
    labelled = _labelled(data)
    shared = labelled and all(values.index.equals(labelled[0].index) for values in labelled)
    rows = labelled[0].index if shared and len(labelled[0]) == count else row_numbers(count)
    return frame_of([column.name for column in columns], [_filled(column, count) for column in columns], rows)


def _from_other_library(data: Any, name: str) -> pd.DataFrame:
    import narwhals as nw

    refuse_dask(data, name)
    if isinstance(data, pd.Series):
        raise ArgumentError(
            f"`{name}` must be a data frame, not a Series. "
            'For one row write d.loc[[1]], and for one column d[["x"]].'
        )
    table = nw.from_native(data, pass_through=True)
    if isinstance(table, nw.LazyFrame):
        raise ArgumentError(f"`{name}` is a lazy frame. Run its query first: pass `{name}.collect()`.")
    if not isinstance(table, nw.DataFrame):
        raise ArgumentError(
            f"`{name}` must be a data frame, a dict of columns or a 2-D array, not a {type(data).__name__}."
        )
    columns = [_copied_column(series.to_native(), series.name) for series in table.iter_columns()]
    return frame_of(table.columns, columns, row_numbers(len(table)))


def _copied_column(series: Any, name: str) -> Any:
    try:
        return as_column(series, name)
    except ArgumentError:  # A column of lists, say, is an error only where it is used.
        return series.to_pandas().to_numpy(dtype=object, copy=True)


class Matrix(NamedTuple):
    """Numbers in two dimensions, with the labels that they came with. Never write to `values`."""

    values: Floats
    rows: "pd.Index[Any] | None" = None
    columns: "pd.Index[Any] | None" = None


def as_matrix(data: Any, name: str = "x") -> Matrix:
    """A numeric table or matrix; a vector is one column."""
    if not is_table(data):
        values = as_floats(data, name)
        if values.ndim > 2:
            raise ArgumentError(f"`{name}` must have one or two dimensions, not {values.ndim}.")
        return Matrix(values if values.ndim == 2 else values[:, None])
    frame = as_frame(data, name)
    if all(isinstance(dtype, np.dtype) and dtype.kind in "fiub" for dtype in frame.dtypes.tolist()):
        values = frame.to_numpy(dtype=np.float64)
    else:
        values = np.array([as_floats(column, str(label)) for label, column in frame.items()]).T
    return Matrix(values, frame.index, frame.columns)


class _Column(NamedTuple):
    name: str
    values: Any


def _columns(name: str, values: Any, is_named: bool = True) -> Iterator[_Column]:
    """The columns that one argument stands for: a matrix or a table gives one for each of its own."""
    if hasattr(type(values), "as_data_frame"):  # A contingency table.
        values = values.as_data_frame()
    if is_table(values):
        table = as_frame(values, name)
        for label, column in table.items():
            own = f"X{label}" if table.columns.name == "" and not is_named else str(label)
            yield _Column(f"{name}.{own}" if is_named and table.shape[1] > 1 else own, as_column(column, own))
        return
    vector = as_column(values, name)
    if vector.ndim == 1:
        yield _Column(name, vector)
    elif vector.ndim > 2:
        raise ArgumentError(f"`{name}` must have one or two dimensions, not {vector.ndim}.")
    elif vector.shape[1] == 1:
        yield _Column(name, vector[:, 0])
    else:
        for j in range(vector.shape[1]):
            yield _Column(f"{name}.{j + 1}" if is_named else f"X{j + 1}", vector[:, j])


def _row_count(columns: list[_Column], recycle: bool) -> int:
    longest = max(columns, key=lambda column: len(column.values), default=None)
    if longest is None:
        return 0
    count = len(longest.values)
    for name, values in columns:
        length = len(values)
        if length not in (1, count) and not (recycle and length and count % length == 0):
            raise InputError(
                f"The columns must be equally long, but `{longest.name}` has {count} values "
                f"and `{name}` has {length}."
            )
    return count


def _filled(column: _Column, count: int) -> Any:
    values = column.values
    return values if len(values) == count else values[np.arange(count) % len(values)]


def _labelled(arguments: Mapping[Any, Any]) -> list[Any]:
    """The arguments that have row labels, which must not be the same ones in another order."""
    found = [item for item in arguments.items() if isinstance(item[1], pd.Series | pd.DataFrame)]
    for name, values in found[1:]:
        check_same_order(found[0][1].index, values.index, (found[0][0], name))
    return [values for _, values in found]


def _has_row_names(values: Any) -> bool:
    # A Series with a name is a frame's column, which in R does not carry the frame's row names.
    if isinstance(values, pd.Series) and values.name is not None:
        return False
    return not is_automatic(values.index) and bool(values.index.is_unique)


def _argument_names(function: str, values: tuple[Any, ...]) -> list[str | None]:
    """The variable's name for each positional argument that was typed as one."""
    call = typed_call(function)
    if not call or any(isinstance(typed, ast.Starred) for typed in call.args):
        return [None] * len(values)
    names = [typed.id if isinstance(typed, ast.Name) else None for typed in call.args]
    return names if len(names) == len(values) else [None] * len(values)


@r_function
def data_frame(
    *tables: Any,
    row_names: Any = None,
    check_names: bool = True,
    stringsAsFactors: bool = False,
    **columns: Any,
) -> pd.DataFrame:
    """A frame from keywords, dicts, vectors, matrices and other frames, with rows labelled 1..n.

    R: `base::data.frame`. Not supported: `check.rows`, `fix.empty.names`. Short columns are recycled. The
    rows take their labels from `row_names` (the labels, or a column's name or number), or else from the first
    frame or unnamed Series that has some.

    >>> r.data_frame(x=[1.5, None], g="a")
         x  g
    1  1.5  a
    2  NaN  a
    """
    for unsupported in ("check_rows", "fix_empty_names"):
        if unsupported in columns:
            raise ArgumentError(f"The argument `{unsupported}` is not supported by data_frame().")
    arguments = [*_positional(tables), *((name, values, True) for name, values in columns.items())]
    arguments = [argument for argument in arguments if argument[1] is not None]
    parts = [column for argument in arguments for column in _columns(*argument)]
    count = _row_count(parts, recycle=True)
    labelled = _labelled({name: values for name, values, _ in arguments})
    if row_names is not None:
        rows = _given_rows(row_names, parts, count)
    else:
        named = (values.index for values in labelled if len(values) == count and _has_row_names(values))
        rows = next(named, row_numbers(count))
    if stringsAsFactors:
        parts = [_text_as_factor(part) for part in parts]
    names = [part.name for part in parts]
    filled = [_filled(part, len(rows)) for part in parts]
    return frame_of(make_names(names) if check_names else names, filled, rows)


def _text_as_factor(column: _Column) -> _Column:
    if not isinstance(column.values.dtype, pd.StringDtype):
        return column
    return _Column(column.name, to_factor(as_vector(column.values)).to_pandas())


def _positional(tables: tuple[Any, ...]) -> Iterator[tuple[str, Any, bool]]:
    for position, table in enumerate(tables):
        if isinstance(table, Mapping):
            yield from ((str(name), values, True) for name, values in table.items())
        else:
            typed = _argument_names("data_frame", tables)[position]
            own = None if isinstance(table, pd.DataFrame) else getattr(table, "name", None)
            yield str(typed or own or f"V{position + 1}"), table, False


def _given_rows(row_names: Any, parts: list[_Column], count: int) -> "pd.Index[Any]":
    """The labels that `row_names` stands for. A column that it names is taken out of `parts`."""
    names = [part.name for part in parts]
    if isinstance(row_names, str) and row_names in names:
        labels = as_vector(parts.pop(names.index(row_names)).values)
    elif isinstance(row_names, str) and count > 1:
        raise NotFoundError(f"`row_names` names no column: `{row_names}`.{did_you_mean(row_names, names)}")
    elif isinstance(row_names, int) and count > 1:
        labels = as_vector(parts.pop(whole_number(row_names, "row_names", 1, len(parts)) - 1).values)
    else:
        labels = as_vector(row_names, "row_names")
    if parts and len(labels) != count:
        raise InputError(f"`row_names` has {len(labels)} labels for {count} rows.")
    is_whole = isinstance(labels, np.ndarray) and labels.dtype.kind == "i"
    rows: pd.Index[Any] = pd.Index(np.array(labels)) if is_whole else name_index(to_labels(labels).tolist())
    if rows.hasnans:
        raise InputError("`row_names` has missing values.")
    if not rows.is_unique:
        raise InputError(f"`row_names` must be distinct, but `{rows[rows.duplicated()][0]}` is repeated.")
    return rows
