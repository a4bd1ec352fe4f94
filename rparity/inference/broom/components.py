"""`tidy` and `augment` of principal components."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import match_arg
from rparity.base.frames import as_frame
from rparity.base.pairing import check_same_order
from rparity.errors import InputError
from rparity.generics import augment, predict, summary, tidy
from rparity.inference.broom.rows import with_columns
from rparity.inference.broom.table import tidy_table
from rparity.models.prcomp import Prcomp

_SCORES = ("u", "samples", "scores", "x")
_LOADINGS = ("v", "rotation", "variables", "loadings")
_VARIANCES = ("d", "pcs", "eigenvalues")


@tidy.register(Prcomp)
def _matrix(fit: Prcomp, matrix: str = "u") -> pd.DataFrame:
    matrix = match_arg(matrix, (*_SCORES, *_LOADINGS, *_VARIANCES), "matrix")
    if matrix in _VARIANCES:
        shares = zip(("std.dev", "percent", "cumulative"), summary(fit).importance_values, strict=True)
        return tidy_table({"PC": np.arange(1, len(fit.sdev) + 1), **dict(shares)})
    name, table = ("row", predict(fit)) if matrix in _SCORES else ("column", fit.rotation)
    count, width = table.shape
    return tidy_table(
        {
            name: table.index.repeat(width),
            "PC": np.tile(np.arange(1, width + 1), count),
            "value": table.to_numpy().ravel(),
        }
    )


@augment.register(Prcomp)
def _scores(fit: Prcomp, data: Any = None, newdata: Any = None) -> pd.DataFrame:
    scores, given = predict(fit, newdata), data if newdata is None else newdata
    table = scores.iloc[:, :0] if given is None else as_frame(given)
    if len(table) != len(scores):
        raise InputError(f"`data` has {len(table)} rows, but the components have scores for {len(scores)}.")
    check_same_order(scores.index, table.index, ("the fit's data", "data"))
    return with_columns(table, {f".fitted{name}": column for name, column in scores.items()})
