"""Bias and variance as darts: each is an estimate of two parameters, and the bull's eye is the truth."""

from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rparity.arguments import r_function, whole_number
from rparity.distributions.stream import current_stream
from rparity.errors import ArgumentError
from rparity.plots import style
from rparity.plots.figure import Figure
from rparity.plots.fitted_curves import panels_of
from rparity.studies.estimators import EstimatorBias, estimator_bias

_RINGS = ((1.0, "#F2F2F2"), (0.75, "#DEDEDE"), (0.5, "#F2F2F2"), (0.25, "#DEDEDE"), (0.05, style.INK))


@r_function
def dartboard(study: Any = None, darts: int = 40) -> Figure:
    """Draw a dartboard for each estimator of an `estimator_bias` study of two parameters.

    R has no counterpart. By default, four estimators aim at a mean of (1, 1): the means of many points and
    of few, and such means shrunk halfway to 0.

    >>> figure = r.dartboard()
    """
    darts = whole_number(darts, "darts", 2, 100_000)
    study = _four_estimators(darts) if study is None else study
    if not isinstance(study, EstimatorBias) or len(study.truth) != 2:
        raise ArgumentError("dartboard() takes a result of estimator_bias() whose `truth` is two numbers.")
    titles, misses = list(study.failed.titles), study.values[:, :darts] - study.truth
    panels = pd.CategoricalDtype(titles)
    hits = pd.DataFrame(np.vstack(list(misses)), columns=["x", "y"])
    hits["panel"] = pd.Categorical(np.repeat(titles, misses.shape[1]), dtype=panels)
    means = hits.groupby("panel", observed=True, as_index=False).mean()
    radius, angles = 1.02 * (np.hypot(hits["x"], hits["y"]).max() or 1), np.linspace(0, 2 * np.pi, 120)
    circle = radius * pd.DataFrame({"x": np.cos(angles), "y": np.sin(angles)})
    hidden = ("axis_text", "axis_title", "panel_border", "panel_grid_major")
    return style.figure(x="x", y="y").adding(
        *(
            p9.geom_polygon(data=circle * share, fill=fill, color="#BFBFBF", size=0.3)
            for share, fill in _RINGS
        ),
        p9.geom_point(data=hits, color=style.BLUE, size=style.POINT_SIZE, alpha=0.8, stroke=0, na_rm=True),
        p9.geom_point(data=means, color=style.VERMILION, shape="x", size=4, stroke=1.6),
        *panels_of(len(titles), 2.9),
        p9.coord_fixed(),
        p9.labs(title="Bias and variance", subtitle="Each dart is an estimate, and the cross is their mean"),
        p9.theme(
            plot_subtitle=p9.element_text(margin={"b": 12}), **dict.fromkeys(hidden, p9.element_blank())
        ),
    )


def _four_estimators(darts: int) -> EstimatorBias:
    # Halving a mean quarters its variance, so the shrunk ones get a quarter of the points.
    estimators = {
        "Low bias, low variance": lambda points: points.mean(axis=0),
        "Low bias, high variance": lambda points: points[:8].mean(axis=0),
        "High bias, low variance": lambda points: points[:32].mean(axis=0) / 2,
        "High bias, high variance": lambda points: points[:2].mean(axis=0) / 2,
    }
    return estimator_bias(estimators, lambda: 1 + current_stream().normals(256).reshape(-1, 2), [1, 1], darts)
