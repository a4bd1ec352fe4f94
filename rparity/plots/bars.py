"""Bar charts and mosaics."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9
from plotnine.geoms.geom import geom

from rparity.arguments import r_function
from rparity.arrays import Floats
from rparity.base.tables import Table
from rparity.base.vectors import as_floats, as_vector, to_labels
from rparity.errors import InputError
from rparity.plots import marks, style
from rparity.plots.colours import colour
from rparity.plots.figure import Figure
from rparity.plots.parameters import FRAME, Par, axes, checked, each, level_ticks


def blocks(xmin: Any, xmax: Any, ymin: Any, ymax: Any, par: Par) -> geom:
    """Rectangles, filled with `col` and outlined with `border`."""
    count = np.broadcast(xmin, xmax, ymin, ymax).size
    return marks.layer(
        p9.geom_rect,
        {"xmin": xmin, "xmax": xmax, "ymin": ymin, "ymax": ymax},
        fill=each(par.get("col", style.PALE_BLUE), count, colour, "col"),
        color=each(par.get("border", style.INK if "col" in par else style.BLUE), count, colour, "border"),
        size=0.4,
    )


def _grouped_blocks(corners: Sequence[Any], groups: Sequence[str], par: Par, legend: bool) -> list[Any]:
    """Rectangles whose fill goes through the groups in turn. `corners` are xmin, xmax, ymin and ymax."""
    count, codes = len(corners[0]), range(len(groups))
    fills = each(par.get("col", style.group_colours(len(groups))), len(groups), colour, "col")
    columns = dict(zip(("xmin", "xmax", "ymin", "ymax"), corners, strict=True))
    columns["fill"] = pd.Categorical(np.resize(codes, count))
    border = each(par.get("border", "white"), count, colour, "border")
    return [
        marks.layer(p9.geom_rect, columns, color=border, size=0.4, show_legend=legend),
        p9.scale_fill_manual(values=np.resize(fills, len(groups)).tolist(), labels=list(groups)),
    ]


def _names(values: Any) -> list[str]:
    return [str(label) for label in to_labels(as_vector(values))]


@r_function
def barplot(
    height: Any,
    width: Any = 1,
    space: Any = None,
    names_arg: Any = None,
    legend_text: Any = None,
    beside: bool = False,
    horiz: bool = False,
    **par: Any,
) -> Figure:
    """Bars for a vector, or stacked or grouped bars for a matrix's columns. `mids` holds their positions.

    R: `graphics::barplot`. Not supported: `density`, `angle`, `log`, `offset`, `add`, `args.legend`, `xpd`,
    `axisnames`, `cex.names`, `inside`, `plot`, `axis.lty`, `ann`, `formula`, `data`, `subset`, `na.action`. A
    matrix with row names gets a legend unless `legend_text=False`.

    >>> r.barplot([3, 1, 2], names_arg=["a", "b", "c"]).mids
    array([0.7, 1.9, 3.1])
    """
    par = checked("barplot", par, FRAME, ("col", "border"))
    height = height.to_pandas() if isinstance(height, Table) else height
    height = pd.Series(height) if isinstance(height, dict) else height
    values = as_floats(height, "height")
    if values.ndim > 2 or not values.size:
        raise InputError("`height` must be a vector or a matrix, with at least one value.")
    columns = values.reshape(-1, values.shape[-1]).T
    count, size = columns.shape
    beside = beside and values.ndim == 2
    gaps = as_floats(([0, 1] if beside else 0.2) if space is None else space, "space")
    if beside and len(gaps) == 2:
        gaps = np.array([gaps[1], *[gaps[0]] * (size - 1)])
    widths = np.resize(as_floats(width, "width"), columns.size if beside else count)
    right = np.cumsum(np.resize(gaps, len(widths)) * widths.mean() + widths)
    mids, repeats = right - widths / 2, 1 if beside else size
    tops = (columns if beside else columns.cumsum(axis=1)).ravel()
    along, up = (
        (np.repeat(right - widths, repeats), np.repeat(right, repeats)),
        (tops - columns.ravel(), tops),
    )
    corners = (*up, *along) if horiz else (*along, *up)

    labelled = isinstance(height, pd.Series | pd.DataFrame)
    names = _names(names_arg if names_arg is not None else height.axes[-1] if labelled else [])
    centres = mids if len(names) == len(mids) else mids.reshape(count, -1).mean(axis=1)
    if names and len(names) != len(centres):
        raise InputError(f"`names_arg` has {len(names)} names for {len(centres)} bars.")
    ticks = level_ticks(names, centres[: len(names)])

    groups = _names(height.index) if labelled and (values.ndim == 2 or legend_text is True) else []
    groups = groups if legend_text is None or isinstance(legend_text, bool) else _names(legend_text)
    if groups and len(groups) != len(values):
        raise InputError(f"`legend_text` has {len(groups)} labels for {len(values)} groups.")
    if groups or (size > 1 and "col" not in par) or (size > 1 and not beside):
        legend = bool(groups) and legend_text is not False
        layers = _grouped_blocks(corners, groups or _names(range(size)), par, legend)
        layers.append(p9.labs(fill=str(height.index.name or "") if labelled else ""))
    else:
        layers = [blocks(corners[0], corners[1], corners[2], corners[3], par)]
    frame = axes({"xlab": "", "ylab": "", **par}, *((None, ticks) if horiz else (ticks, None)))
    return (
        style.figure()
        .adding(*layers, *frame)
        .with_fields(mids=mids.reshape(count, size).T if beside else mids)
    )


def mosaic(counts: Floats, across: Sequence[str], within: Sequence[str], par: Par) -> Figure:
    """A column for each row of `counts`, as wide as its share, and divided in that row's proportions."""
    totals = counts.sum(axis=1)
    if (counts < 0).any() or not totals.sum() > 0:
        raise InputError("A mosaic needs counts that are neither missing nor negative, and not all 0.")
    widths, shares = totals / totals.sum(), counts / np.where(totals > 0, totals, 1)[:, None]
    right, bottom = np.cumsum(widths + 0.01) - 0.01, 1 - shares.cumsum(axis=1)
    along = [np.repeat(edge, len(within)) for edge in (right - widths, right)]
    layers = _grouped_blocks([*along, bottom.ravel(), (bottom + shares).ravel()], within, par, legend=True)
    frame = axes({**par, "ylab": "Proportion"}, level_ticks(across, right - widths / 2))
    return style.figure().adding(*layers, *frame, p9.labs(fill=par.get("ylab", "")))
