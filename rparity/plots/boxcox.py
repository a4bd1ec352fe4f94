"""The Box-Cox profile likelihood, with its 95% interval."""

from typing import Any

import numpy as np
from scipy.special import chdtri

from rparity.generics import plot
from rparity.inference.boxcox import BoxCox
from rparity.plots import marks, style
from rparity.plots.figure import Figure
from rparity.plots.parameters import FRAME, LINE, axes, checked


@plot.register(BoxCox)
def _plot_profile(profile: BoxCox, **par: Any) -> Figure:
    par = checked("plot", par, FRAME, LINE)
    order = np.argsort(profile.x)
    x, y = profile.x[order], profile.y[order]
    peak, floor = int(np.nanargmax(y)), np.nanmax(y) - chdtri(1, 0.05) / 2
    above = y >= floor
    crossed = np.flatnonzero(above[1:] != above[:-1])
    ends = x[crossed] + (floor - y[crossed]) * (x[crossed + 1] - x[crossed]) / (y[crossed + 1] - y[crossed])
    marked = np.append(ends, x[peak])
    return style.figure().adding(
        marks.path(x, y, {**marks.CURVE, "col": style.BLUE, **par}),
        marks.rules("y", floor, marks.GUIDE),
        marks.strokes(
            marked, np.nanmin(y), marked, np.append(np.full(len(ends), floor), y[peak]), marks.GUIDE
        ),
        marks.words(x[:1], [floor], ["95%"], ha="left", va="bottom"),
        *axes({"xlab": profile.xlab, "ylab": profile.ylab} | par),
    )
