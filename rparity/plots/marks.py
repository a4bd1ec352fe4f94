"""The layers that figures are made of. Each carries its own data, so it can be added to any ggplot."""

from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9
from plotnine.geoms.geom import geom

from rparity.arguments import match_arg
from rparity.arrays import Array, Floats, Ints
from rparity.base.vectors import as_floats
from rparity.models.lowess import lowess
from rparity.plots import style
from rparity.plots.parameters import Par, line_looks, point_looks
from rparity.plots.symbols import geom_symbol

CURVE: Par = {"col": style.VERMILION, "lwd": style.CURVE_SIZE / style.LINE_SIZE}
GUIDE: Par = {"col": style.GREY, "lty": 2}

_CROWD, _CELLS, _MOST_SMOOTHED = 10_000, 400, 30_000


def layer(kind: type[geom], columns: dict[str, Any], **settings: Any) -> geom:
    """A layer of `columns`, which are named after the aesthetics that they give."""
    if isinstance(dashes := settings.get("linetype"), tuple) and not isinstance(dashes[0], int):
        columns = {**columns, "group": np.arange(len(dashes))}  # plotnine has one line type for a group.
    data = pd.DataFrame({name: _unlabelled(values) for name, values in columns.items()})
    mapping = p9.aes(**{name: name for name in columns})
    return kind(mapping, data, inherit_aes=False, na_rm=True, **settings)


def _unlabelled(values: Any) -> Any:
    return values.array if isinstance(values, pd.Series) else values


def dots(x: Any, y: Any, par: Par) -> geom:
    """Points."""
    return layer(geom_symbol, {"x": x, "y": y}, **point_looks(par, len(x)))


def path(x: Any, y: Any, par: Par) -> geom:
    """A line through the points in their order, broken where one is missing."""
    return layer(p9.geom_path, {"x": x, "y": y}, **line_looks(par))


def strokes(x: Any, y: Any, xend: Any, yend: Any, par: Par) -> geom:
    """Separate straight lines."""
    count = np.broadcast(x, y, xend, yend).size
    return layer(p9.geom_segment, {"x": x, "y": y, "xend": xend, "yend": yend}, **line_looks(par, count))


def rules(axis: str, at: Any, par: Par) -> geom:
    """Lines across the whole panel, at these values of the "x" or "y" axis."""
    at = np.atleast_1d(at)
    kind = p9.geom_vline if axis == "x" else p9.geom_hline
    return layer(kind, {f"{axis}intercept": at}, **line_looks(par, len(at)))


def slope(intercept: float, gradient: float, par: Par) -> geom:
    """A straight line across the whole panel."""
    return layer(p9.geom_abline, {"intercept": [intercept], "slope": [gradient]}, **line_looks(par))


def band(x: Any, lower: Any, upper: Any, fill: str = style.VERMILION) -> geom:
    """A shaded interval around a curve."""
    return layer(p9.geom_ribbon, {"x": x, "ymin": lower, "ymax": upper}, fill=fill, alpha=style.BAND_ALPHA)


def reach(**values: Any) -> geom:
    """Nothing to see, but the `x` or `y` axis reaches these values."""
    return layer(p9.geom_blank, values)


def words(x: Any, y: Any, labels: Any, **settings: Any) -> geom:
    """Text at points."""
    columns = {"x": x, "y": y, "label": [str(label) for label in labels]}
    return layer(p9.geom_text, columns, **{"size": style.TEXT_SIZE, "color": style.INK, **settings})


def series(x: Array, y: Array, par: Par) -> list[geom]:
    """The marks of R's `type`: points, lines, both, spikes, steps or nothing."""
    kind = match_arg(par.get("type", "p"), tuple("plbochsSn"), "type")
    pen = {"col": style.BLUE, **par}
    if kind == "n":
        return [reach(x=x, y=y)]
    if kind == "h":
        return [strokes(x, np.zeros(len(x)), x, y, pen)]
    if kind in "sS":
        doubled_x, doubled_y = np.repeat(x, 2), np.repeat(y, 2)
        corners = (doubled_x[1:], doubled_y[:-1]) if kind == "s" else (doubled_x[:-1], doubled_y[1:])
        return [path(*corners, pen)]
    return [*([path(x, y, pen)] if kind in "lboc" else []), *([dots(x, y, pen)] if kind in "pbo" else [])]


def visible(x: Floats, y: Floats) -> Ints:
    """The rows worth drawing: in a crowd, one for each cell of a grid that is finer than a point."""
    rows = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(rows) <= _CROWD:
        return rows
    across, up = (
        ((values - values.min()) * (_CELLS / (np.ptp(values) or 1))).astype(np.int64)
        for values in (x[rows], y[rows])
    )
    chosen = np.full((_CELLS + 1) ** 2, -1)
    chosen[across * (_CELLS + 1) + up] = rows
    return np.sort(chosen[chosen >= 0])


def cloud(x: Array, y: Floats, par: Par) -> geom:
    """The points of a fit, which may be millions: those that others would hide are left out."""
    rows = visible(as_floats(x), y)
    looks = point_looks(par, len(x))
    kept = {name: [value[row] for row in rows] for name, value in looks.items() if isinstance(value, list)}
    return layer(geom_symbol, {"x": x[rows], "y": y[rows]}, **{**looks, **kept})


def staircase(
    x: Floats, y: Floats, par: Par, verticals: bool = False, knots: bool | None = None
) -> list[geom]:
    """A function that is 0 up to the first `x`, and jumps to each `y`."""
    is_fine, rows = len(x) >= 1000, visible(x, y)
    x, y = x[rows], y[rows]
    margin = 0.08 * (float(np.ptp(x)) or 1)
    edges, heights = np.concatenate([[x[0] - margin], x, [x[-1] + margin]]), np.concatenate([[0], y])
    if verticals or is_fine:  # So many treads would look like one line anyway.
        layers = [path(np.repeat(edges, 2)[1:-1], np.repeat(heights, 2), par)]
    else:
        layers = [strokes(edges[:-1], heights, edges[1:], heights, par)]
    return [*layers, dots(x, y, {"cex": 0.7, **par})] if knots or (knots is None and not is_fine) else layers


def trend(x: Floats, y: Floats, par: Par, iterations: int = 3) -> geom:
    """The lowess line of R's `panel.smooth`."""
    rows = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(rows) > _MOST_SMOOTHED:
        # Rows evenly spaced by rank give a line that the eye cannot tell from that of all of them.
        rows = rows[x[rows].argsort()][np.linspace(0, len(rows) - 1, _MOST_SMOOTHED).astype(int)]
    curve = lowess(x[rows], y[rows], iter=iterations)
    rows = visible(curve.x, curve.y)
    return path(curve.x[rows], curve.y[rows], par)
