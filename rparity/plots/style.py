"""The look that all our figures share. Its colours are Okabe and Ito's, safe for colour-blind readers."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import plotnine as p9
from matplotlib import colormaps
from matplotlib.colors import to_hex

from rparity.plots.composition import INCHES
from rparity.plots.figure import Figure

BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, YELLOW = "#CC79A7", "#56B4E9", "#F0E442"
INK, GREY, LIGHT_GREY, PALE_BLUE = "#262626", "#7F7F7F", "#EBEBEB", "#A6CEE4"
PALETTE = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, INK, YELLOW)

POINT_SIZE, LINE_SIZE, CURVE_SIZE, TEXT_SIZE = 2.2, 0.6, 1.1, 10
BAND_ALPHA = 0.2


def theme_rparity(base_size: float = 12) -> p9.theme:
    """A white, lightly ruled theme whose text can be read on a slide."""
    return p9.theme_bw(base_size=base_size) + p9.theme(
        figure_size=INCHES,
        dpi=150,
        text=p9.element_text(color=INK),
        axis_text=p9.element_text(color="#4D4D4D", size=base_size * 0.85),
        axis_ticks=p9.element_blank(),
        legend_key=p9.element_blank(),
        panel_border=p9.element_rect(color="#BFBFBF", size=0.8),
        panel_grid_major=p9.element_line(color=LIGHT_GREY, size=0.7),
        panel_grid_minor=p9.element_blank(),
        plot_margin=0.02,
        plot_title=p9.element_text(size=base_size * 1.25, ha="left"),
        plot_subtitle=p9.element_text(size=base_size * 0.9, color="#4D4D4D", ha="left"),
        strip_background=p9.element_blank(),
        strip_text=p9.element_text(size=base_size),
    )


def figure(data: pd.DataFrame | None = None, **mapping: Any) -> Figure:
    """An empty figure in our style. Give `data` plain column names, and users' names to `labs`."""
    empty = Figure(data, p9.aes(**mapping))
    empty.theme = theme_rparity()
    return empty


def group_colours(count: int) -> list[str]:
    """Colours that tell `count` groups apart."""
    if count <= len(PALETTE):
        return list(PALETTE[:count])
    return [to_hex(colormaps["viridis"](position / (count - 1))) for position in range(count)]


def colour_scale(groups: Iterable[Any], aesthetic: str = "color") -> p9.scale_color_manual:
    """The scale, for "color" or "fill", that gives these groups our colours in this order."""
    names = list(groups)
    scale = p9.scale_fill_manual if aesthetic == "fill" else p9.scale_color_manual
    return scale(values=dict(zip(names, group_colours(len(names)), strict=True)), limits=names)


def point_alpha(count: int) -> float:
    """An opacity at which the crowded parts of a cloud of `count` points still show their shape."""
    return float(min(0.8, max(0.35, 12 / max(count, 1) ** 0.5)))
