"""`plot` of data: the kinds of the variables choose the figure, as in R."""

import types
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rparity.arrays import Array
from rparity.base.frames import as_frame
from rparity.base.tables import cross_tabulate
from rparity.base.vectors import Factor, as_floats, as_vector
from rparity.errors import ArgumentError, InputError, warn
from rparity.formula.formula import Formula
from rparity.generics import Result, plot
from rparity.plots import marks, style
from rparity.plots.bars import barplot, mosaic
from rparity.plots.boxes import BOX, boxes, split, summarise
from rparity.plots.breaks import histogram_breaks, histogram_counts
from rparity.plots.colours import colour
from rparity.plots.coordinates import (
    Variable,
    coordinates,
    formula_variables,
    frame_variables,
    numbers,
    positions,
    typed,
)
from rparity.plots.figure import Figure
from rparity.plots.pairs import PAIRS, scatterplot_matrix
from rparity.plots.panels import Panel, arrange
from rparity.plots.parameters import AXES, FRAME, PEN, Par, axes, checked, level_ticks, point_looks
from rparity.plots.scatter import graph
from rparity.plots.symbols import geom_symbol


@plot.register(object)
def _plot_data(x: Any, y: Any = None, *, data: Any = None, subset: Any = None, **par: Any) -> Figure:
    if isinstance(x, Result) and not (hasattr(x, "x") and hasattr(x, "y")):
        raise ArgumentError(f"plot() does not apply to a {type(x).__name__}.")
    if isinstance(x, str | Formula):
        return _plot_formula(x, y if data is None else data, subset, par)
    if y is None and (isinstance(x, Mapping) or hasattr(x, "columns")):
        if len(variables := frame_variables(as_frame(x, "x"))) > 2:
            return scatterplot_matrix(variables, checked("plot", par, PAIRS))
        if len(variables) == 2 and not isinstance(x, Mapping):
            return _plot_pair(variables[0], variables[1], par)
    across, up = coordinates("plot", x, y, par, data, subset)
    if y is None and across.name == "Index" and isinstance(up.values, Factor):
        return barplot(
            cross_tabulate([up.values], [""]), **checked("plot", par, FRAME, ("col", "border", "horiz"))
        )
    return _plot_pair(across, up, par)


def _plot_formula(formula: str | Formula, data: Any, subset: Any, par: Par) -> Figure:
    response, others = formula_variables(formula, data, subset, par)
    if response is None:
        if len(others) == 2:
            return _plot_pair(others[0], others[1], par)
        return scatterplot_matrix(others, checked("plot", par, PAIRS))
    if len(others) < 2:
        index = Variable("Index", np.arange(1, len(response.values) + 1))
        return _plot_pair(others[0] if others else index, response, par)
    par = checked("plot", par, FRAME, PEN)
    panels = [
        Panel(
            "",
            other.name,
            response.name,
            marks.series(numbers(other.values), numbers(response.values), par),
            *(
                level_ticks(v.values.levels) if isinstance(v.values, Factor) else None
                for v in (other, response)
            ),
        )
        for other in others
    ]
    return arrange(panels, par)


def _plot_pair(across: Variable, up: Variable, par: Par) -> Figure:
    par = {"xlab": across.name, "ylab": up.name} | {
        name: value for name, value in par.items() if value is not None
    }
    if isinstance(up.values, Factor):
        return _spine(across, up.values, checked("plot", par, FRAME, ("col", "border")))
    if isinstance(across.values, Factor):
        shape = {
            name: par.pop(name) for name in ("varwidth", "notch", "outline", "horizontal") if name in par
        }
        return boxes(
            summarise(*split(as_floats(up.values), across.values)), checked("plot", par, FRAME, BOX), **shape
        )
    return scatterplot(positions(across.values), positions(up.values), checked("plot", par, AXES, PEN))


def _spine(across: Variable, classes: Factor, par: Par) -> Figure:
    """The shares of the classes within each level, or each histogram cell, of another variable."""
    groups = across.values
    if not isinstance(groups, Factor):
        values = numbers(groups)
        if not (known := ~np.isnan(values)).any():
            raise InputError(f"`{across.name}` has no finite values to plot.")
        order = values.argsort()[: known.sum()]
        edges = histogram_breaks(values[order], "Sturges")
        sizes, cells = histogram_counts(values[order], edges), np.full(len(values), -1)
        cells[order] = np.repeat(np.arange(len(sizes)), sizes)
        roomy = sizes > 0.06 * len(order)
        middles = zip((edges[1:] + edges[:-1]) / 2, roomy, strict=True)
        groups = Factor(cells, tuple(f"{middle:g}" * int(shown) for middle, shown in middles))
    counts = cross_tabulate([groups, classes], ["", ""]).values
    return mosaic(counts, groups.levels, classes.levels, par)


def scatterplot(x: Array, y: Array, par: Par) -> Figure:
    """The figure of `y` against `x`. Layers that are added to it, such as `geom_smooth()`, inherit both."""
    frame = axes(par)
    data = pd.DataFrame({"x": x, "y": y})
    for axis in set(par.get("log", "")):
        if (lost := as_floats(data[axis]) <= 0).any():
            warn(f"{lost.sum()} {axis} values are not above 0, so the logarithmic axis leaves them out.")
            data.loc[lost, axis] = np.nan
    if not data.notna().all(axis=1).any():
        raise InputError("There is nothing to plot: no point has a finite x and a finite y.")
    layers: list[Any] = marks.series(data["x"].to_numpy(), data["y"].to_numpy(), par)
    groups = as_vector(par["col"]) if isinstance(par.get("col"), pd.Series | pd.Categorical) else None
    looks = point_looks({**par, "col": 1}, len(data))
    alike = not any(isinstance(value, list) for value in looks.values()) and par.get("type", "p") == "p"
    if type(groups) is Factor and len(groups) == len(data) and alike:
        # R's colours for a factor, and the key that R leaves out.
        data["group"] = groups.to_pandas()
        del looks["color"]
        palette = {level: colour(code) for code, level in enumerate(groups.levels, start=1)}
        layers = [
            geom_symbol(p9.aes(color="group"), na_rm=True, **looks),
            p9.scale_color_manual(palette),
            p9.labs(color=str(getattr(par["col"], "name", None) or "")),
        ]
    return style.figure(data, x="x", y="y").adding(*layers, *frame)


@plot.register(types.FunctionType, types.BuiltinFunctionType, np.ufunc)
def _plot_function(
    x: Any, from_: float | None = None, to: float | None = None, n: int = 101, **par: Any
) -> Figure:
    return graph(x, typed("plot", x=x)["x"], from_, to, n, checked("plot", par, AXES, PEN))
