"""The fits for several values of a setting, drawn over the data."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rparity.arguments import r_function
from rparity.arrays import Floats
from rparity.base.vectors import as_floats
from rparity.errors import InputError
from rparity.plots import marks, style
from rparity.plots.error_curves import LEGEND_ON_TOP, coloured_lines
from rparity.plots.figure import Figure
from rparity.plots.parameters import Par, axes
from rparity.studies.candidates import candidates_of
from rparity.studies.rows import prepare, response_label
from rparity.studies.study import reported_failures
from rparity.studies.trials import Split, Trials
from rparity.studies.truth import OfRows, predictor_columns, truth_on

_GRID = 400


def window_around(values: Floats, margin: float) -> Par:
    """Limits that show these values, however far a wild fit strays from them."""
    room = margin * float(np.ptp(values))
    return {"ylim": (values.min() - room, values.max() + room)} if room else {}


def panels_of(count: int, height: float = 3.2) -> list[Any]:
    """Facets by the column `panel`, in a figure with room for them."""
    columns = 2 if count == 4 else min(count, 3)
    size = (max(7, 3.2 * columns), min(1.3 + height * math.ceil(count / columns), 24))
    return [p9.facet_wrap("panel", ncol=columns), p9.theme(figure_size=size)]


@r_function
def fitted_curves(
    formula: Any,
    data: Any,
    over: Mapping[str, Any] | None = None,
    *,
    method: Any = None,
    truth: Any = None,
    env: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Figure:
    """Draw the data, and the fit for each value of `over` or for each of several formulas.

    R has no counterpart. It is for a numeric response and one numeric predictor. `truth` adds the true mean.

    >>> figure = r.fitted_curves("dist ~ poly(speed, d)", r.data("cars"), {"d": [1, 2, 8]})
    """
    prepared = prepare(candidates_of(formula, over, method, settings, env), data)
    candidates, train = prepared.candidates, prepared.train
    names = predictor_columns(candidates, train.table)
    if prepared.levels or len(names) != 1 or train.table[names[0]].dtype.kind not in "fiu":
        raise InputError("fitted_curves() needs a numeric response and one numeric predictor.")
    x = as_floats(train.table[names[0]])
    grid = pd.DataFrame({names[0]: (along := np.linspace(x.min(), x.max(), _GRID))})
    outcomes = Trials(candidates, None, None).run([Split("all rows", lambda: (train, grid))], 1, "")
    titles = reported_failures(candidates, outcomes, outcomes[0].predicted).titles
    curves = dict(zip(titles, outcomes[0].predicted, strict=True))
    colours = dict(zip(titles, style.group_colours(len(titles)), strict=True))
    if truth is not None:
        curves["Truth"], colours["Truth"] = truth_on(OfRows(truth, "truth", env), candidates, grid), style.INK
    long = pd.concat([pd.DataFrame({"x": along, "y": y, "curve": title}) for title, y in curves.items()])
    frame = {"main": candidates.description, "xlab": names[0], "ylab": response_label(candidates)}
    return style.figure().adding(
        marks.cloud(x, train.observed, {"col": style.GREY}),
        *coloured_lines(long, colours, with_points=False),
        *axes({**frame, **window_around(train.observed, 0.05)}),
        LEGEND_ON_TOP,
    )
