"""Histograms."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from rparity.arguments import r_function
from rparity.base.vectors import as_floats
from rparity.errors import InputError, warn
from rparity.plots import marks, style
from rparity.plots.bars import blocks
from rparity.plots.breaks import histogram_breaks, histogram_counts
from rparity.plots.coordinates import typed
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
) -> Any:
    """A histogram, which also holds its `breaks`, `counts`, `density` and `mids`.

    R: `graphics::hist`. Not supported: `fuzz`, `density`, `angle`, `add`, `warn.unused`. `plot=False` gives
    only the fields.

    >>> r.hist(r.data("cars")["speed"]).counts
    array([ 2,  7, 17, 17,  7])
    """
    par = checked("hist", par, FRAME, ("col", "border"))
    name = typed("hist", x=x)["x"]
    values = np.sort(as_floats(x), axis=None)
    values = values[values.searchsorted(-np.inf, side="right") : values.searchsorted(np.inf)]
    if not len(values):
        raise InputError(f"`{name}` has no finite values to count.")
    edges = histogram_breaks(values, breaks if nclass is None else nclass)
    widths = edges[1:] - edges[:-1]
    counts = histogram_counts(values, edges, right, include_lowest)
    density, mids = counts / (len(values) * widths), (edges[1:] + edges[:-1]) / 2
    equidist = bool(widths.max() - widths.min() < 1e-7 * (edges[-1] - edges[0]))
    fields = {
        "breaks": edges,
        "counts": counts,
        "density": density,
        "mids": mids,
        "xname": name,
        "equidist": equidist,
    }
    if not plot:
        return SimpleNamespace(**fields)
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
    return style.figure().adding(*layers, *axes(named)).with_fields(**fields)
