"""Interaction plots."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rparity.arguments import match_arg, r_function
from rparity.arrays import Floats
from rparity.base.groups import tapply
from rparity.base.pairing import check_paired
from rparity.base.vectors import as_floats, as_vector, to_factor
from rparity.plots import style
from rparity.plots.coordinates import typed
from rparity.plots.figure import Figure
from rparity.plots.parameters import (
    FRAME,
    PEN,
    axes,
    checked,
    level_positions,
    level_ticks,
    line_looks,
    nth,
    point_looks,
)
from rparity.plots.symbols import geom_symbol


@r_function
def interaction_plot(
    x_factor: Any,
    trace_factor: Any,
    response: Any,
    fun: Callable[[Floats], Any] = np.mean,
    type: str = "l",
    legend: bool = True,
    trace_label: str | None = None,
    **par: Any,
) -> Figure:
    """The mean response at each level of one factor, with a line for each level of another.

    R: `stats::interaction.plot`. Not supported: `fixed`, `xtick`, `leg.bg`, `leg.bty`, `xpd`.

    >>> d = r.data("ToothGrowth")
    >>> figure = r.interaction_plot(d["dose"], d["supp"], d["len"])
    """
    par = checked("interaction_plot", par, FRAME, PEN)
    kind = match_arg(type, tuple("lpboc"), "type")
    check_paired(x_factor=x_factor, trace_factor=trace_factor, response=response)
    names = typed("interaction_plot", x_factor=x_factor, trace_factor=trace_factor, response=response)
    across, traces = (
        to_factor(as_vector(x_factor, "x_factor")),
        to_factor(as_vector(trace_factor, "trace_factor")),
    )
    cells = as_floats(tapply(as_floats(response, "response"), [traces.to_pandas(), across.to_pandas()], fun))
    at = level_positions(across.levels) if across.ordered else np.arange(1.0, len(across.levels) + 1)
    count = len(traces.levels)
    trace = pd.Categorical(np.repeat(traces.levels, len(at)), categories=traces.levels)
    means = pd.DataFrame({"x": np.tile(at, count), "y": cells.ravel(), "trace": trace})

    pens = [
        nth(
            {
                "col": style.group_colours(count),
                "lty": range(1, 7),
                "lwd": 1.8,
                "pch": [19, 17, 15, 18],
                **par,
            },
            i,
        )
        for i in range(count)
    ]
    lines, points = [line_looks(pen) for pen in pens], [point_looks({**pen, "lwd": 1}, 1) for pen in pens]
    parts: list[Any] = [p9.scale_color_manual([line["color"] for line in lines])]
    if kind != "p":
        parts.append(p9.geom_path(p9.aes(linetype="trace"), size=lines[0]["size"], na_rm=True))
        parts.append(p9.scale_linetype_manual([line["linetype"] for line in lines]))
    if kind in "pbo":
        parts.append(geom_symbol(p9.aes(shape="trace"), size=1.5 * points[0]["size"], na_rm=True))
        parts.append(p9.scale_shape_manual([point["shape"] for point in points]))
    title = names["trace_factor"] if trace_label is None else trace_label
    summary = getattr(fun, "__name__", "").replace("<lambda>", "") or "summary"
    named = {"xlab": names["x_factor"], "ylab": f"{summary} of {names['response']}", **par}
    return style.figure(means, x="x", y="y", color="trace").adding(
        *parts,
        *axes(named, level_ticks(across.levels, at)),
        p9.labs(color=title, linetype=title, shape=title),
        p9.theme(legend_position="right" if legend else "none", legend_key_width=30),
    )
