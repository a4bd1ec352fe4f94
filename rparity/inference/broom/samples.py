"""`tidy` of what describes a sample: its summary, its density and its bootstrap."""

from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import match_arg
from rparity.generics import glance, tidy
from rparity.inference.boot import Bootstrap
from rparity.inference.boot_intervals import boot_ci
from rparity.inference.broom.table import one_row, tidy_table
from rparity.inference.density import Density
from rparity.inference.describe import VectorSummary

_INTERVALS = {"perc": "percent", "bca": "bca", "basic": "basic", "norm": "normal"}
_STATISTICS = {
    **{"Min.": "minimum", "1st Qu.": "q1", "Median": "median"},
    **{"Mean": "mean", "3rd Qu.": "q3", "Max.": "maximum", "NA's": "na"},
}


@tidy.register(VectorSummary)
@glance.register(VectorSummary)
def _summary(result: VectorSummary) -> pd.DataFrame:
    names = [_STATISTICS.get(name, name) for name in result.levels[0]]
    return one_row(dict(zip(names, result.values, strict=True)))


@tidy.register(Density)
def _density(estimate: Density) -> pd.DataFrame:
    return tidy_table({"x": estimate.x, "y": estimate.y})


@tidy.register(Bootstrap)
def _bootstrap(
    result: Bootstrap,
    conf_int: bool = False,
    conf_level: float = 0.95,
    conf_method: str = "perc",
    exponentiate: bool = False,
) -> pd.DataFrame:
    original, replicates = np.ravel(result.t0), np.ma.masked_array(result.t, np.isnan(result.t))
    scale = np.exp if exponentiate else np.asarray
    columns: dict[str, Any] = {
        "statistic": scale(original),
        "bias": replicates.mean(axis=0).filled(np.nan) - original,
        "std.error": replicates.std(axis=0, ddof=1).filled(np.nan),
    }
    if conf_int:
        method = match_arg(conf_method, list(_INTERVALS), "conf_method")
        intervals = [boot_ci(result, conf_level, method, place + 1) for place in range(len(original))]
        limits = np.array([np.asarray(getattr(each, _INTERVALS[method]))[0, -2:] for each in intervals])
        columns["conf.low"], columns["conf.high"] = scale(limits.T)
    names = {"term": list(map(str, result.t0.index))} if isinstance(result.t0, pd.Series) else {}
    return tidy_table(names | columns)
