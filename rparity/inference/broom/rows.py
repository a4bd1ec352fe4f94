"""The rows that `augment` adds its columns to."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.base.frames import as_frame
from rparity.base.labelled import frame_of
from rparity.base.pairing import check_same_order
from rparity.errors import InputError, NotFoundError
from rparity.formula.frame import ModelFrame
from rparity.formula.replay import replay
from rparity.formula.tables import frame_table
from rparity.formula.values import Value


def with_columns(table: pd.DataFrame, columns: Mapping[str, Any]) -> pd.DataFrame:
    """A new frame: the table, and then these columns in place of any that have their names."""
    arrays = [
        each.copy() if isinstance(each, pd.Categorical) else np.array(each) for each in columns.values()
    ]
    stale = [name for name in columns if name in table.columns]
    added = frame_of(list(columns), arrays, table.index)
    return pd.concat([table.drop(columns=stale) if stale else table, added], axis=1)


def on_fitted_rows(
    frame: ModelFrame, data: Any, columns: Mapping[str, Any], absent: Mapping[str, float] | None = None
) -> pd.DataFrame:
    """Columns for a fit's rows, added to its variables or to `data`.

    `data` holds the fitted rows or all that the fit was given. Of these, the fitted ones are kept, and with
    `na_exclude` the incomplete ones too: they get `NA`, or the column's value in `absent`.
    """
    if data is None:
        return with_columns(frame_table(frame), columns)
    table, omitted = as_frame(data), frame.omitted
    if omitted and omitted.is_padded and table.index.equals(omitted.labels):
        places = np.where(omitted.is_complete, np.cumsum(omitted.is_complete) - 1, -1)
        padded = {
            name: pd.Series(each).reset_index(drop=True).reindex(places) for name, each in columns.items()
        }
        for name, value in (absent or {}).items():
            padded[name] = padded[name].where(omitted.is_complete, value)
        return with_columns(table, {name: each.array for name, each in padded.items()})
    is_whole = len(table) == frame.source.row_count and not table.index.equals(frame.labels)
    if is_whole and frame.positions is not None:
        if frame.source.data is not None:
            check_same_order(frame.source.data.index, table.index, ("the fit's data", "data"))
        return with_columns(table.take(frame.positions), columns)
    if len(table) != len(frame):
        raise InputError(
            f"`data` has {len(table)} rows, but the model was fitted to {len(frame)}. "
            "Pass other rows as `newdata`."
        )
    check_same_order(frame.labels, table.index, ("the fit's data", "data"))
    return with_columns(table, columns)


def new_response(frame: ModelFrame, newdata: Any) -> Value | None:
    """The response on new rows, if they have what it is computed from."""
    try:
        return replay(frame, newdata, with_response=True).response
    except (NotFoundError, InputError):
        return None
