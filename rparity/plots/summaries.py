"""`plot` of what describes data: densities, distribution functions, tables and principal components."""

from typing import Any

import numpy as np

from rparity.arguments import match_arg, whole_number
from rparity.base.tables import Table
from rparity.errors import InputError
from rparity.formula.deparse import deparse
from rparity.generics import plot
from rparity.inference.density import Density
from rparity.inference.ecdf import Ecdf
from rparity.models.prcomp import Prcomp, component_names
from rparity.plots import marks, style
from rparity.plots.bars import barplot, mosaic
from rparity.plots.coordinates import typed
from rparity.plots.figure import Figure
from rparity.plots.parameters import AXES, FRAME, PEN, axes, checked, level_positions, level_ticks

_BOLD = {"lwd": marks.CURVE["lwd"]}


def _sample_name(summary: Density | Ecdf) -> str:
    return deparse(summary.call.arguments["x"])


@plot.register(Density)
def _plot_density(estimate: Density, zero_line: bool = True, **par: Any) -> Figure:
    par = checked("plot", par, AXES, PEN)
    named = {
        "main": f"Density of {_sample_name(estimate)}",
        "xlab": f"N = {estimate.n}   Bandwidth = {estimate.bw:.4g}",
        "ylab": "Density",
    }
    floor = [marks.rules("y", 0, {"col": style.GREY, "lwd": 0.5})] if zero_line and "log" not in par else []
    curve = marks.series(estimate.x, estimate.y, {"type": "l", **_BOLD, **par})
    return style.figure().adding(*floor, *curve, *axes(named | par))


@plot.register(Ecdf)
def _plot_ecdf(function: Ecdf, verticals: bool = False, do_points: bool | None = None, **par: Any) -> Figure:
    par = checked("plot", par, FRAME, PEN)
    named = {"main": f"ecdf({_sample_name(function)})", "xlab": "x", "ylab": "Fn(x)"}
    steps = marks.staircase(function.x, function.y, {"col": style.BLUE, **par}, verticals, do_points)
    return style.figure().adding(marks.rules("y", [0, 1], marks.GUIDE), *steps, *axes(named | par))


@plot.register(Table)
def _plot_table(counts: Table, **par: Any) -> Figure:
    name, values = typed("plot", x=counts)["x"], counts.values.astype(float)
    if counts.ndim > 2 or not values.size:
        raise InputError(
            f"plot() takes a table of one or two dimensions with some cells, not {counts.shape}."
        )
    if counts.ndim == 2:
        named = {"main": name, "xlab": counts.names[0], "ylab": counts.names[1]}
        return mosaic(
            values, counts.levels[0], counts.levels[1], named | checked("plot", par, FRAME, ("col", "border"))
        )
    par = checked("plot", par, FRAME, PEN)
    at = level_positions(counts.levels[0])
    spikes = marks.series(at, values, {"type": "h", "lwd": 3, **par})
    frame = axes({"xlab": counts.names[0], "ylab": name, **par}, level_ticks(counts.levels[0], at))
    return style.figure().adding(*spikes, *frame)


@plot.register(Prcomp)
def _plot_variances(fit: Prcomp, npcs: int = 10, type: str = "barplot", **par: Any) -> Figure:
    variances = fit.sdev[: whole_number(npcs, "npcs", low=1)] ** 2
    names = component_names(len(variances))
    named = {"main": typed("plot", x=fit)["x"], "xlab": "", "ylab": "Variances"}
    par = named | checked("plot", par, FRAME, ("col",))
    if match_arg(type, ("barplot", "lines"), "type") == "barplot":
        return barplot(variances, names_arg=names, **par)
    curve = marks.series(np.arange(1, len(names) + 1), variances, {"type": "b", **par})
    return style.figure().adding(*curve, *axes(par, level_ticks(names)))
