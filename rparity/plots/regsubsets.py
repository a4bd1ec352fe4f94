"""The table of best subsets as a figure: a row for each model, the best at the top."""

from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rparity.arguments import match_arg
from rparity.errors import InputError
from rparity.generics import plot, summary
from rparity.inference.subset_fits import Regsubsets
from rparity.layout.numbers import format_numbers
from rparity.plots.style import BLUE, PALE_BLUE, figure

# R's name for each scale: the field, the axis title, and the sign under which more is better.
_SCALES = {
    "bic": ("bic", "BIC", -1),
    "Cp": ("cp", "Mallows' Cp", -1),
    "adjr2": ("adjr2", "Adjusted R²", 1),
    "r2": ("rsq", "R²", 1),
}


@plot.register(Regsubsets)
def _subsets_figure(
    search: Regsubsets, labels: Any = None, main: str | None = None, scale: str = "bic"
) -> p9.ggplot:
    field, title, sign = _SCALES[match_arg(scale, tuple(_SCALES), "scale")]
    names = search.xnames if labels is None else [str(label) for label in labels]
    if len(names) != len(search.xnames):
        raise InputError(f"`labels` must hold {len(search.xnames)} names, not {len(names)}.")
    scores = summary(search)
    order = np.nan_to_num(sign * getattr(scores, field), nan=-np.inf).argsort(kind="stable")
    rows, columns = scores.which.to_numpy()[order].nonzero()
    ticks = [text.strip() for text in format_numbers(getattr(scores, field)[order], 3)]
    return (
        figure(pd.DataFrame({"column": columns, "rank": rows}), x="column", y="rank", fill="rank")
        + p9.geom_tile(width=0.92, height=0.86, show_legend=False)
        + p9.scale_fill_gradient(low=PALE_BLUE, high=BLUE)
        + p9.scale_x_continuous(
            breaks=range(len(names)), labels=names, limits=(-0.5, len(names) - 0.5), expand=(0, 0.1)
        )
        + p9.scale_y_continuous(breaks=range(len(ticks)), labels=ticks, expand=(0, 0.15))
        + p9.labs(x="", y=title, title=main or "")
        + p9.theme(
            axis_text_x=p9.element_text(rotation=90),
            panel_grid_major=p9.element_blank(),
            figure_size=(max(7, 0.22 * len(names)), max(4.8, 1.6 + 0.19 * len(ticks))),
        )
    )
