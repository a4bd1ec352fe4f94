"""R's line types and plotting symbols."""

import re
from collections.abc import Iterator
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import plotnine as p9
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.offsetbox import DrawingArea
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from rparity.arrays import Floats
from rparity.errors import InputError

LineType: TypeAlias = str | tuple[int, tuple[int, ...]]

# In the order of R's numbers, from 0.
_LINE_TYPES: dict[str, LineType] = {
    "blank": "none",
    "solid": "solid",
    "dashed": "dashed",
    "dotted": "dotted",
    "dotdash": "dashdot",
    "longdash": (0, (7, 3)),
    "twodash": (0, (2, 2, 6, 2)),
}
# The matplotlib markers that make up each of R's symbols, from 0: open, then solid, then filled.
_MARKERS = (
    *("s", "o", "^", "+", "x", "D", "v", "sx", "+x", "D+", "o+", "^v", "s+", "ox", "s^"),
    *("s", "o", "^", "D", "o", "o"),
    *("o", "s", "D", "^", "v"),
)
_FIRST_SOLID, _FIRST_FILLED = 15, 21
_RELATIVE_AREA = {5: 0.8, 9: 0.8, 18: 0.5, 20: 0.45, 23: 0.8, ord("."): 0.08}
_SHAPE_NAMES = {
    **{"square open": 0, "circle open": 1, "triangle open": 2, "plus": 3, "cross": 4, "diamond open": 5},
    **{"triangle down open": 6, "square cross": 7, "asterisk": 8, "diamond plus": 9, "circle plus": 10},
    **{"star": 11, "square plus": 12, "circle cross": 13, "square triangle": 14, "square": 15},
    **{"circle small": 16, "triangle": 17, "diamond": 18, "circle": 19, "bullet": 20, "circle filled": 21},
    **{"square filled": 22, "diamond filled": 23, "triangle filled": 24, "triangle down filled": 25},
}
POINTS_PER_SIZE = float(np.sqrt(np.pi))  # plotnine's unit for the widths of lines


def line_type(value: Any) -> LineType:
    """R's `lty`, given by number, name or hexadecimal lengths, as matplotlib spells it.

    >>> line_type(2), line_type("dotdash"), line_type("1F")
    ('dashed', 'dashdot', (0, (1, 15)))
    """
    if isinstance(value, Real) and float(value) >= 0:
        number = int(float(value))
        return list(_LINE_TYPES.values())[number and (number - 1) % 6 + 1]
    if isinstance(value, str) and re.fullmatch(r"([1-9A-Fa-f]{2}){1,4}", value):
        return (0, tuple(int(digit, 16) for digit in value))
    if isinstance(value, tuple) or value in ("-", "--", "-.", ":", *_LINE_TYPES.values()):
        return value  # type: ignore[no-any-return]
    if value not in _LINE_TYPES:
        raise InputError(f"{value!r} is not a line type. Give 0 to 6, or one of {', '.join(_LINE_TYPES)}.")
    return _LINE_TYPES[value]


def symbol(value: Any) -> int:
    """R's `pch` as a number: 0 to 25, or the code of a character.

    >>> symbol(19), symbol("triangle"), symbol("+")
    (19, 17, 43)
    """
    if isinstance(value, str) and value:
        return _SHAPE_NAMES.get(value, ord(value[0]))
    if not isinstance(value, Real) or not (0 <= float(value) <= 25 or 32 <= float(value) <= 127):
        raise InputError(f"{value!r} is not a plotting symbol. Give 0 to 25, or one character.")
    return int(float(value))


def shape(value: Any) -> Any:
    """ggplot2's `shape`: a symbol's number or name. plotnine's own markers stay as they are."""
    return symbol(value) if isinstance(value, Real) or value in _SHAPE_NAMES else value


def nearest_marker(value: Any) -> Any:
    """The marker for a shape, in the geoms that cannot draw R's symbols."""
    known = shape(value)
    return next(markers(known)) if isinstance(known, int) else known


def markers(number: int) -> Iterator[Any]:
    """The matplotlib markers that are drawn over each other for one of R's symbols."""
    if number < len(_MARKERS):
        yield from _MARKERS[number]
    elif number == ord("."):
        yield "s"
    elif not chr(number).isspace():
        outline = TextPath((0, 0), chr(number).replace("$", r"\$"))
        corners = outline.get_extents().get_points()
        yield Path(np.asarray(outline.vertices) - corners.mean(axis=0), outline.codes)


def symbol_colours(number: int, line: Any, fill: Any) -> tuple[Any, Any]:
    """The colours of a symbol's inside and of its outline."""
    if number < _FIRST_SOLID:
        return "none", line
    return (fill, line) if _FIRST_FILLED <= number < len(_MARKERS) else (line, "none")


def _rgba(colours: "pd.Series[Any]", alpha: "pd.Series[Any]") -> Floats:
    codes, distinct = pd.factorize(colours)
    table = to_rgba_array([*distinct, "none"])[codes]
    # As in plotnine, a colour's own transparency wins.
    table[:, 3] = np.where(table[:, 3] < 1, table[:, 3], alpha)
    return np.asarray(table)


class geom_symbol(p9.geom_point):
    """Points whose `shape` may be one of R's numbers."""

    @staticmethod
    def draw_group(
        data: pd.DataFrame, panel_params: Any, coord: Any, ax: Axes, params: dict[str, Any]
    ) -> None:
        for kind, rows in coord.transform(data, panel_params).groupby("shape", sort=False):
            if not isinstance(kind, Real):
                p9.geom_point.draw_unit(rows.reset_index(drop=True), panel_params, coord, ax, params)
                continue
            number = symbol(kind)
            # matplotlib stamps one marker many times faster than it draws each by itself.
            looks = rows[["color", "fill", "alpha", "size", "stroke"]]
            looks = looks.iloc[:1] if (looks.nunique(dropna=False) == 1).all() else looks
            line, fill = _rgba(looks["color"], looks["alpha"]), _rgba(looks["fill"], looks["alpha"])
            inside, outline = symbol_colours(number, line, fill)
            for marker in markers(number):
                strokes_only = marker in ("+", "x")
                ax.scatter(
                    rows["x"],
                    rows["y"],
                    s=(looks["size"] + looks["stroke"]) ** 2 * np.pi * _RELATIVE_AREA.get(number, 1),
                    marker=marker,
                    facecolor=outline if strokes_only else inside,
                    edgecolor=None if strokes_only else outline,
                    linewidth=looks["stroke"] * POINTS_PER_SIZE,
                    zorder=params["zorder"],
                    rasterized=params["raster"],
                )

    @staticmethod
    def draw_legend(data: "pd.Series[Any]", da: DrawingArea, lyr: Any) -> DrawingArea:
        if not isinstance(data["shape"], Real):
            return p9.geom_point.draw_legend(data, da, lyr)
        number = symbol(data["shape"])
        inside, outline = symbol_colours(number, data["color"], data["fill"] or "none")
        for marker in markers(number):
            key = pd.Series({**data.to_dict(), "shape": marker, "fill": inside, "color": outline})
            p9.geom_point.draw_legend(key, da, lyr)
        return da
