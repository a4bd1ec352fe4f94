"""Several panels, each with its own title and axes, as one ggplot."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import plotnine as p9
from matplotlib.axes import Axes
from plotnine.geoms.geom import geom

from rparity.generics import frozen
from rparity.plots import style
from rparity.plots.figure import Figure
from rparity.plots.parameters import Par, Ticks, axes, wrapped

_PANEL_INCHES = (4.6, 3.5)
_LARGEST_INCHES = 24  # plotnine refuses to save a figure of more than 25.


@frozen
class Panel:
    """What one panel shows. Its layers carry their own data."""

    title: str
    xlab: str
    ylab: str
    layers: Sequence[geom]
    x_ticks: Ticks | None = None
    y_ticks: Ticks | None = None


def arrange(panels: Sequence[Panel], par: Par) -> Figure:
    """The figure of these panels. A single one is an ordinary plot, whose titles `labs` can change."""
    if len(panels) == 1:
        (only,) = panels
        named = {"main": only.title, "xlab": only.xlab, "ylab": only.ylab, **par}
        return style.figure().adding(*only.layers, *axes(named, only.x_ticks, only.y_ticks))
    layers = []
    for number, panel in enumerate(panels):
        for layer in panel.layers:
            layer.data = layer.data.assign(panel=number)  # type: ignore[union-attr]
            layers.append(layer)
    columns = len(panels) if len(panels) < 4 else math.ceil(math.sqrt(len(panels)))
    size = (_PANEL_INCHES[0] * columns, _PANEL_INCHES[1] * math.ceil(len(panels) / columns) + 0.3)
    shrink = min(1, _LARGEST_INCHES / max(size))
    renamed = {name: par[name] for name in ("xlab", "ylab") if name in par}
    frames = [
        dataclasses.replace(panel, layers=(), x_ticks=wrapped(panel.x_ticks, par, 45), **renamed)
        for panel in panels
    ]
    facet = facet_panels(frames, columns)
    # Blank titles keep the room that the outer panels' own titles take.
    frame = axes({**par, "xlab": " ", "ylab": " "})
    return style.figure().adding(
        *layers,
        facet,
        *frame,
        p9.theme(figure_size=(size[0] * shrink, size[1] * shrink)),
    )


class facet_panels(p9.facet_wrap):
    """Facets with a title, axis titles and ticks for each, where plotnine's share them."""

    def __init__(self, panels: Sequence[Panel], columns: int) -> None:
        titles = {str(number): panel.title or " " for number, panel in enumerate(panels)}
        super().__init__("panel", ncol=columns, scales="free", labeller=titles)  # type: ignore[arg-type]
        self.panels, self.rows = panels, math.ceil(len(panels) / columns)

    def setup(self, plot: p9.ggplot) -> Any:
        # The layout knows nothing of the titles between panels, whichever theme the user has chosen.
        room = 2.8 * plot.theme.getp(("text", "size")) / 72 / plot.theme.getp("figure_size")[0]
        plot.theme += p9.theme(panel_spacing_x=room, panel_spacing_y=room)
        return super().setup(plot)

    def set_limits_breaks_and_labels(self, panel_params: Any, ax: Axes) -> None:
        panel = self.panels[self.axs.index(ax)]
        for view, ticks in ((panel_params.x, panel.x_ticks), (panel_params.y, panel.y_ticks)):
            if ticks is not None:
                view.breaks, view.labels, view.minor_breaks = list(ticks), list(ticks.values()), []
        super().set_limits_breaks_and_labels(panel_params, ax)
        font = {
            "size": 0.9 * self.theme.getp(("axis_title_x", "size")),
            "color": self.theme.getp(("text", "color")),
        }
        ax.set_xlabel(panel.xlab, **font)
        ax.set_ylabel(panel.ylab, **font)
