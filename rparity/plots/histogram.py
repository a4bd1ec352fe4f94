"""Histograms."""

from typing import Any

import numpy as np

from rparity.arguments import r_function
from rparity.base.vectors import as_floats
from rparity.errors import InputError, warn
from rparity.plots import marks, style
from rparity.plots.bars import blocks
from rparity.plots.breaks import histogram_breaks, histogram_cells
from rparity.plots.coordinates import typed
from rparity.plots.figure import Figure
from rparity.plots.parameters import FRAME, axes, checked


@r_function
def hist(
    x: Any,
    breaks: Any = "Sturges",
    freq: bool | None = None,
    probability: bool | None = None,
    include_lowest: bool = True,
    right: bool = True,
    *,
    plot: bool = True,
    labels: bool = False,
    nclass: int | None = None,
    prob: bool | None = None,
    **par: Any,
) -> Figure:
    """A histogram, which also holds its `breaks`, `counts`, `density` and `mids`.

    R: `graphics::hist`. Not supported: `fuzz`, `density`, `angle`, `add`. `plot` changes nothing, since a
    figure is drawn only when it is shown or saved.

    >>> r.hist(r.data("cars")["speed"]).counts
    array([ 2,  7, 17, 17,  7])
    """
    par = checked("hist", par, FRAME, ("col", "border"))
    name = typed("hist", x=x)["x"]
    values = as_floats(x).ravel()
    values = values[np.isfinite(values)]
    if not len(values):
        raise InputError(f"`{name}` has no finite values to count.")
    edges = histogram_breaks(values, breaks if nclass is None else nclass)
    widths = np.diff(edges)
    counts = np.bincount(histogram_cells(values, edges, right, include_lowest), minlength=len(widths))
    density, mids = counts / (len(values) * widths), (edges[1:] + edges[:-1]) / 2
    equidist = bool(np.ptp(widths) < 1e-7 * np.ptp(edges))
    if (probability := probability if prob is None else prob) is not None:
        if freq == probability:
            raise InputError("`probability` is the opposite of `freq`, so give only one of them.")
        freq = not probability
    if freq and not equidist:
        warn("The cells differ in width, so their areas mislead. Use `freq=False`.")
    freq = equidist if freq is None else freq
    heights = counts if freq else density
    layers = [blocks(edges[:-1], edges[1:], 0, heights, par)]
    if labels:
        layers.append(marks.words(mids, heights, [f"{h:.10g}" for h in heights.round(3)], va="bottom"))
    named = {"main": f"Histogram of {name}", "xlab": name, "ylab": "Frequency" if freq else "Density", **par}
    return (
        style.figure()
        .adding(*layers, *axes(named))
        .with_fields(breaks=edges, counts=counts, density=density, mids=mids, xname=name, equidist=equidist)
    )
