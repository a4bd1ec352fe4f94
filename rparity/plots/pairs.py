"""Scatterplot matrices."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rparity.arguments import r_function
from rparity.base.frames import as_frame
from rparity.base.vectors import as_floats, as_vector, to_labels
from rparity.errors import InputError, LimitError
from rparity.plots import marks, style
from rparity.plots.breaks import pretty
from rparity.plots.coordinates import Variable, formula_variables, frame_variables, numbers
from rparity.plots.figure import Figure
from rparity.plots.parameters import POINT, Par, checked, point_looks, text_theme, titles
from rparity.plots.symbols import geom_symbol

MOST_VARIABLES = 25
PAIRS = (*POINT, "main", "cex_main", "cex_axis")


@r_function
def pairs(x: Any, data: Any = None, *, subset: Any = None, labels: Any = None, **par: Any) -> Figure:
    """Each column of a frame or matrix, or each variable of `~ a + b + c`, against each other.

    R: `graphics::pairs`. Not supported: `panel`, `log`, `lower.panel`, `upper.panel`, `diag.panel`,
    `text.panel`, `horInd`, `verInd`, `label.pos`, `line.main`, `cex.labels`, `font.labels`, `row1attop`,
    `gap`, `horOdd`, `verOdd`, `na.action`, `formula` (give it first, without its name).

    >>> iris = r.data("iris")
    >>> figure = r.pairs(iris.iloc[:, :4], col=iris["Species"])
    """
    if isinstance(x, str):
        response, others = formula_variables(x, data, subset, par)
        variables = [response, *others] if response else others
    elif isinstance(x, np.ndarray | list):
        variables = [
            Variable(f"var {at}", column) for at, column in enumerate(np.atleast_2d(as_floats(x)).T, 1)
        ]
    else:
        variables = frame_variables(as_frame(x, "x"))
    if labels is not None:
        if len(names := to_labels(as_vector(labels, "labels"))) != len(variables):
            raise InputError(f"`labels` has {len(names)} names for {len(variables)} variables.")
        variables = [Variable(name, variable.values) for name, variable in zip(names, variables, strict=True)]
    return scatterplot_matrix(variables, checked("pairs", par, PAIRS))


def scatterplot_matrix(variables: Sequence[Variable], par: Par) -> Figure:
    """The grid of scatterplots, with the names on its diagonal. Factors are shown by their codes."""
    count = len(variables)
    if count < 2:
        raise InputError(f"A scatterplot matrix needs two variables or more, not {count}.")
    if count > MOST_VARIABLES:
        raise LimitError(
            f"A scatterplot matrix shows {MOST_VARIABLES} variables at most. Choose among the {count}."
        )
    columns = [numbers(variable.values) for variable in variables]
    for variable, column in zip(variables, columns, strict=True):
        if np.isnan(column).all():
            raise InputError(f"`{variable.name}` has no finite values to plot.")
    cells = [(row, column) for row in range(count) for column in range(count) if row != column]
    shown = [marks.visible(columns[column], columns[row]) for row, column in cells]
    points = pd.concat(
        pd.DataFrame({"x": columns[column][rows], "y": columns[row][rows], "row": row, "column": column})
        for (row, column), rows in zip(cells, shown, strict=True)
    )
    looks = point_looks({"cex": min(1, 1.3 / count**0.6), **par}, len(columns[0]))
    drawn = np.concatenate(shown)
    looks |= {
        name: np.array(value)[drawn].tolist() for name, value in looks.items() if isinstance(value, list)
    }
    centres, places = [(np.nanmin(column) + np.nanmax(column)) / 2 for column in columns], range(count)
    names = [variable.name for variable in variables]
    diagonal = pd.DataFrame({"x": centres, "y": centres, "row": places, "column": places, "name": names})
    inches = min(20, max(6.5, 1.25 * count))
    size = min(13, 105 * inches / (count + 1) / max(*map(len, names), 1))
    return style.figure(points.reset_index(drop=True), x="x", y="y").adding(
        geom_symbol(**looks),
        p9.geom_text(p9.aes(label="name"), diagonal, size=size, color=style.INK),
        p9.facet_grid("row", "column", scales="free"),
        *(scale(breaks=_few_breaks) for scale in (p9.scale_x_continuous, p9.scale_y_continuous)),
        titles({**par, "xlab": "", "ylab": ""}),
        p9.theme(
            figure_size=(inches, inches),
            axis_text=p9.element_text(size=8),
            panel_grid_major=p9.element_blank(),
            panel_spacing=0.05 / inches,
            strip_text=p9.element_blank(),
        ),
        text_theme(par),
    )


def _few_breaks(limits: tuple[float, float]) -> list[float]:
    """Ticks that keep clear of each other and of the next panel's."""
    low, high = limits
    margin = 0.08 * (high - low)
    ticks = [at for at in pretty(low, high, 3).tolist() if low + margin <= at <= high - margin]
    return ticks[::2] if sum(len(f"{at:g}") for at in ticks) > 12 else ticks
