"""Tukey's intervals for the differences between means."""

from typing import Any

import numpy as np
import plotnine as p9

from rparity.generics import plot
from rparity.inference.tukey import TukeyDifferences
from rparity.plots import marks, style
from rparity.plots.figure import Figure
from rparity.plots.panels import Panel, arrange
from rparity.plots.parameters import FRAME, LINE, checked, level_ticks


@plot.register(TukeyDifferences)
def _plot_differences(differences: TukeyDifferences, **par: Any) -> Figure:
    par = checked("plot", par, FRAME, LINE)
    title, pen = f"{100 * differences.conf_level:g}% family-wise confidence level", {"col": style.BLUE, **par}
    panels = []
    for term, table in differences.items():
        y = np.arange(len(table), 0.0, -1)
        layers = [
            marks.strokes(table["lwr"], y, table["upr"], y, {"lwd": 1.8, **pen}),
            marks.dots(table["diff"], y, {"col": pen["col"], "pch": 19}),
            marks.rules("x", 0, marks.GUIDE),
            marks.reach(y=[0.5, len(y) + 0.5]),
        ]
        ticks = level_ticks(table.index.tolist(), y)
        panels.append(Panel(title, f"Differences in mean levels of {term}", "", layers, y_ticks=ticks))
    figure = arrange(panels, par)
    # Each pair's label needs a line of its own.
    width, height = figure.theme.getp("figure_size")
    rows = getattr(figure.facet, "rows", 1) * (1.3 + 0.18 * max(map(len, differences.values())))
    return figure.adding(p9.theme(figure_size=(width, min(24, max(height, rows)))))
