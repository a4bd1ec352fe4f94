"""The replicates of a bootstrap: their histogram beside their normal Q-Q plot."""

import math
from typing import Any

import numpy as np
from scipy.special import ndtri

from rparity.arguments import one_number, whole_number
from rparity.base.vectors import as_floats
from rparity.errors import InputError
from rparity.generics import plot
from rparity.inference.boot import Bootstrap, statistic_values
from rparity.plots import marks, style
from rparity.plots.bars import blocks
from rparity.plots.figure import Figure
from rparity.plots.panels import Panel, arrange
from rparity.plots.parameters import checked
from rparity.plots.qq import plotting_positions


@plot.register(Bootstrap)
def _plot(
    out: Bootstrap,
    index: int = 1,
    t0: float | None = None,
    t: Any = None,
    *,
    nclass: int | None = None,
    **par: Any,
) -> Figure:
    par = checked("plot", par, ("main",))
    if t is None:
        column = out.column(index)
        t, t0 = out.t[:, column], statistic_values(out.t0)[column] if t0 is None else t0
    values = as_floats(t, "t").ravel()
    values = values[np.isfinite(values)]
    if len(values) < 2 or not np.ptp(values):
        raise InputError("The replicates do not vary, so there is nothing to plot.")
    count = (
        min(max(math.ceil(len(values) / 25), 10), 100)
        if nclass is None
        else whole_number(nclass, "nclass", 1)
    )
    has_line = t0 is not None and np.isfinite(t0).all()
    # A break lies at the estimate, so that the bars on each side of it show the bias.
    width, anchor = np.ptp(values) / count, one_number(t0, "t0") if has_line else values.min()
    cells = np.floor((values - anchor) / width)
    starts, counts = np.unique(cells, return_counts=True)
    left, dashed = anchor + starts * width, {"col": style.VERMILION, "lty": 2}
    bars = [blocks(left, left + width, 0, counts / (len(values) * width), {})]
    if has_line:
        bars.append(marks.rules("x", anchor, dashed))
    points = marks.cloud(ndtri(plotting_positions(values)), values, {})
    line = marks.slope(values.mean(), values.std(ddof=1), dashed)
    return arrange(
        [
            Panel("Histogram of t", "t*", "Density", bars),
            Panel("Normal Q-Q", "Quantiles of Standard Normal", "t*", [points, line]),
        ],
        par,
    )
