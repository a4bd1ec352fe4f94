"""Layers that explain a figure: text, titles, legends, rugs and segments."""

from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9
from matplotlib.artist import Artist
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from plotnine.geoms.geom import geom

from rparity.arguments import match_arg, one_number, r_function, whole_number
from rparity.base.vectors import Factor, as_floats, as_vector, to_labels
from rparity.errors import ArgumentError, InputError
from rparity.plots import marks, style
from rparity.plots.colours import colour
from rparity.plots.coordinates import coordinates, positions
from rparity.plots.parameters import LINE, POINT, Par, checked, each, line_looks, nth, point_looks, titles
from rparity.plots.symbols import POINTS_PER_SIZE, markers, symbol_colours

_CORNERS = {
    **{"topleft": "upper left", "top": "upper center", "topright": "upper right"},
    **{"left": "center left", "center": "center", "right": "center right"},
    **{"bottomleft": "lower left", "bottom": "lower center", "bottomright": "lower right"},
}


def _labels(values: Any, name: str) -> list[str]:
    return ["" if label is None else label for label in to_labels(as_vector(values, name))]


def beside(label: str, side: int) -> tuple[str, str, str]:
    """A label that stands below, left of, above or right of its point (1 to 4), and its alignments."""
    # Padding keeps the gap the same on every scale.
    padded = (f"\n{label}", f"{label}  ", f"{label}\n", f"  {label}")[side - 1]
    return padded, ("center", "right", "center", "left")[side - 1], "center"


@r_function
def text(
    x: Any, y: Any = None, labels: Any = None, *, pos: Any = None, srt: float = 0, **par: Any
) -> list[geom]:
    """Text at points, to add to a figure. `pos` 1 to 4 puts it below, left, above or right.

    R: `graphics::text`. Not supported: `adj`, `offset`, `font`, `vfont`, `formula`, `data`, `subset`.

    >>> figure = r.plot([1, 2], [3, 4]) + r.text([1, 2], [3, 4], ["a", "b"], pos=3)
    """
    par = checked("text", par, ("col", "cex"))
    if labels is None and y is not None and isinstance(as_vector(y, "y"), Factor):
        y, labels = None, y
    across, up = (positions(axis.values) for axis in coordinates("text", x, y, par, recycle=True))
    names = _labels(np.arange(1, len(across) + 1) if labels is None else labels, "labels")
    if not len(across):
        return []
    if not names:
        raise InputError("`labels` is empty. Give one label, or one for each point.")
    count = max(len(across), len(names))
    names = np.resize(names, count).tolist()
    looks = {
        "color": each(par.get("col", style.INK), count, colour, "col"),
        "size": each(
            par.get("cex", 1), count, lambda cex: style.TEXT_SIZE * one_number(cex, "cex", 0), "cex"
        ),
        "angle": one_number(srt, "srt"),
    }
    if pos is not None:
        sides = np.resize(each(pos, count, lambda side: whole_number(side, "pos", 1, 4), "pos"), count)
        names, looks["ha"], looks["va"] = map(list, zip(*map(beside, names, sides), strict=True))
    return [marks.words(np.resize(across, count), np.resize(up, count), names, **looks)]


@r_function
def title(main: Any = None, sub: Any = None, xlab: Any = None, ylab: Any = None) -> list[p9.labs]:
    """Titles, to add to a figure.

    R: `graphics::title`. Not supported: `line`, `outer`.

    >>> figure = r.plot([1, 2], [3, 4]) + r.title("Two points")
    """
    given = {"main": main, "sub": sub, "xlab": xlab, "ylab": ylab}
    return [titles({name: value for name, value in given.items() if value is not None})]


@r_function
def rug(x: Any, ticksize: float = 0.03, side: int = 1, **par: Any) -> list[geom]:
    """A tick for each value along a side (1 to 4: bottom, left, top, right), to add to a figure.

    R: `graphics::rug`. Not supported: `quiet`.

    >>> waiting = r.data("faithful")["waiting"]
    >>> figure = r.hist(waiting) + r.rug(waiting)
    """
    side = whole_number(side, "side", 1, 4)
    columns = {"x" if side % 2 else "y": positions(as_vector(x))}
    looks = line_looks({"lwd": 0.6, **checked("rug", par, LINE)})
    length = one_number(ticksize, "ticksize", 0, 1)
    return [marks.layer(p9.geom_rug, columns, sides="bltr"[side - 1], length=length, **looks)]


@r_function
def segments(x0: Any, y0: Any, x1: Any = None, y1: Any = None, **par: Any) -> list[geom]:
    """Straight lines between pairs of points, to add to a figure.

    R: `graphics::segments`.

    >>> figure = r.plot([1, 2], [3, 4]) + r.segments([1, 2], [3, 4], y1=3.5, lty=2)
    """
    if x1 is None and y1 is None:
        raise ArgumentError("segments() needs `x1` or `y1`, or both.")
    given = {"x0": x0, "y0": y0, "x1": x0 if x1 is None else x1, "y1": y0 if y1 is None else y1}
    ends = [positions(as_vector(values, name)) for name, values in given.items()]
    x, y, xend, yend = (np.resize(end, min(map(len, ends)) and max(map(len, ends))) for end in ends)
    return [marks.strokes(x, y, xend, yend, checked("segments", par, LINE))]


@r_function
def legend(
    x: Any,
    y: Any = None,
    legend: Any = None,
    fill: Any = None,
    *,
    bty: str = "o",
    cex: float = 1,
    ncol: int = 1,
    horiz: bool = False,
    title: str | None = None,
    **par: Any,
) -> list[Any]:
    """A key in a corner such as "topright", or with its top left at a point, to add to a figure.

    R: `graphics::legend`. Not supported: `inset`, `text.col`, `border`, `angle`, `density`, `box.lwd`,
    `box.lty`, `box.col`, `pt.bg`, `pt.cex`, `pt.lwd`, `xjust`, `yjust`, `x.intersp`, `y.intersp`, `adj`,
    `text.width`, `text.font`, `merge`, `trace`, `plot`, `xpd`, `title.col`, `title.adj`, `title.cex`,
    `title.font`, `seg.len`.

    >>> figure = r.plot([1, 2], [3, 4]) + r.legend("topleft", legend=["data"], pch=19)
    """
    par = checked("legend", par, POINT, LINE)
    if legend is None:
        y, legend = None, y
    if legend is None:
        raise ArgumentError("legend() needs the labels, as `legend`.")
    labels = _labels(legend, "legend")
    fills = (
        [None] * len(labels)
        if fill is None
        else np.resize(each(fill, len(labels), colour, "fill"), len(labels))
    )
    settings = {
        "handles": [_key(nth(par, position), fills[position]) for position in range(len(labels))],
        "labels": labels,
        "loc": _CORNERS[match_arg(x, list(_CORNERS), "x")] if isinstance(x, str) else "upper left",
        "fontsize": style.TEXT_SIZE * one_number(cex, "cex", low=0),
        "frameon": match_arg(bty, ("o", "n"), "bty") == "o",
        "ncols": len(labels) if horiz else whole_number(ncol, "ncol", low=1),
        "title": title,
    }
    place = {"group": [1]} if isinstance(x, str) else {"x": as_floats(x)[:1], "y": as_floats(y, "y")[:1]}
    # It replaces the key that a factor given as `col` brings.
    return [marks.layer(geom_key, place, settings=settings), p9.guides(color="none", fill="none")]


def _key(pen: Par, fill: str | None) -> tuple[Artist, ...]:
    pen = {"col": style.INK, **pen}
    parts: list[Artist] = [
        Patch(facecolor=fill or "none", edgecolor=style.INK if fill else "none", linewidth=0.6)
    ]
    if ("lty" in pen or "lwd" in pen) and not pd.isna(pen.get("lty", 1)):
        line = line_looks(pen)
        parts.append(
            Line2D(
                [],
                [],
                linewidth=line["size"] * POINTS_PER_SIZE,
                linestyle=line["linetype"],
                color=line["color"],
            )
        )
    if "pch" in pen:
        point = point_looks(pen, 1)
        inside, outline = symbol_colours(point["shape"], point["color"], point["fill"])
        parts += [
            Line2D([], [], linestyle="none", marker=marker, markerfacecolor=inside, markeredgecolor=outline)
            for marker in markers(point["shape"])
        ]
    return tuple(parts)


class geom_key(geom):
    """A legend that is written out by hand, as in R's base graphics, and drawn inside the first panel."""

    DEFAULT_PARAMS = p9.geom_blank.DEFAULT_PARAMS | {"settings": {}}

    def draw_layer(self, data: pd.DataFrame, layout: Any, coord: Any) -> None:
        ax, anchor = layout.axs[0], {}
        if "x" in data:
            anchor = {"bbox_to_anchor": tuple(data[["x", "y"]].iloc[0]), "bbox_transform": ax.transData}
        key = Legend(ax, **self.params["settings"], **anchor)
        key.set_zorder(len(ax.get_children()) + self.params["zorder"])
        ax.add_artist(key)
