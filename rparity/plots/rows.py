"""Parameters that hold a value for each row, kept in step with the rows that are drawn."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.base.pairing import check_same_order
from rparity.errors import InputError
from rparity.formula.frame import ModelFrame
from rparity.plots.parameters import POINT, Par


def on_rows(par: Par, count: int, rows: Any) -> Par:
    """The parameters, with each that has `count` values narrowed to these rows."""
    return par | {
        name: pd.Series(par[name]).iloc[rows]
        for name in POINT
        if np.ndim(par.get(name)) == 1 and len(par[name]) == count  # type: ignore[arg-type]
    }


def check_row_order(par: Par, data: object) -> None:
    """Refuse a parameter whose labels are those of the data in another order."""
    for name in POINT:
        if isinstance(data, pd.Series | pd.DataFrame) and isinstance(par.get(name), pd.Series):
            check_same_order(data.index, par[name].index, ("data", name))


def on_fitted_rows(par: Par, frame: ModelFrame) -> Par:
    """The parameters for a model frame, which has lost the data's rows outside `subset` or with gaps."""
    check_row_order(par, frame.source.data)
    return par if frame.positions is None else on_rows(par, frame.source.row_count, frame.positions)


def fitted_rows(frame: ModelFrame, count: int, name: str) -> Any:
    """The frame's rows among `count` values, which are given for its own rows or for all the data's."""
    if count not in (len(frame), frame.source.row_count):
        raise InputError(f"`{name}` has {count} values, but the fit has {len(frame)} rows.")
    return slice(None) if count == len(frame) else frame.positions
