"""Each point's distance from the mean, and its explained and unexplained parts."""

from typing import Any

import numpy as np

from rparity.generics import plot
from rparity.plots import marks, style
from rparity.plots.figure import Figure
from rparity.plots.panels import Panel, arrange
from rparity.plots.parameters import FRAME, checked
from rparity.studies.decomposition import Decomposition


@plot.register(Decomposition)
def _plot(parts: Decomposition, **par: Any) -> Figure:
    fit = parts.fit
    y, fitted, baseline = fit.response_values, fit.fitted_array, parts.baseline
    x, xlab, inputs = fitted, "Fitted value", fit.frame.inputs()
    for name, values in inputs.items():
        if len(inputs) == 1 and type(values) is np.ndarray and values.dtype.kind in "fiu":
            x, xlab = values.astype(float), name
    rows = marks.visible(x, y)
    rows = rows[np.argsort(x[rows], kind="stable")]
    x, y, fitted, baseline = x[rows], y[rows], fitted[rows], baseline[rows]

    def panel(title: str, total: float, start: Any, end: Any, colour: str) -> Panel:
        layers = [
            marks.strokes(x, start, x, end, {"col": colour, "lwd": 1.2}),
            marks.path(x, baseline, marks.GUIDE),
            marks.path(x, fitted, {"lwd": 1.4}),
            marks.dots(x, y, {"col": style.INK, "cex": 0.7}),
        ]
        return Panel(f"{title} = {total:.5g}", xlab, fit.terms.variable_labels[0], layers)

    panels = [
        panel("Total: SST", parts.sst, baseline, y, style.GREEN),
        panel("Explained: SSR", parts.ssr, baseline, fitted, style.BLUE),
        panel("Unexplained: SSE", parts.sse, fitted, y, style.VERMILION),
    ]
    return arrange(panels, {"main": "SST = SSR + SSE", **checked("plot", par, FRAME)})
