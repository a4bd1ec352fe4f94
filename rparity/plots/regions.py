"""A classifier's decision regions."""

from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rparity.arrays import Floats
from rparity.base.vectors import Factor, as_floats, as_vector, kind_of, to_factor
from rparity.distributions.stream import temporary_stream
from rparity.errors import InputError
from rparity.generics import plot, predict
from rparity.models.glm import GeneralizedLinearModel
from rparity.models.naive_bayes import NaiveBayes
from rparity.models.posteriors import Discriminant, Lda
from rparity.plots import marks, style
from rparity.plots.coordinates import Variable, numbers, predictor_variables
from rparity.plots.figure import Figure
from rparity.plots.parameters import FRAME, Par, axes, checked, level_ticks, point_looks
from rparity.plots.symbols import geom_symbol

_CELLS = 200


@plot.register(Discriminant, NaiveBayes)
def regions(fit: Any, **par: Any) -> Figure:
    """The training points over the class that is predicted at each place, for one or two predictors."""
    par = checked("plot", par, FRAME, ("pch", "cex"))
    classes, title = _classes(fit)
    if (
        isinstance(fit, Lda)
        and len(fit.directions) > 2
        and (fit.frame is None or len(fit.frame.inputs()) > 2)
    ):
        return _discriminants(fit, classes, title, par)
    predictors = _predictors(fit)
    for predictor in predictors:
        if kind_of(predictor.values) != "numeric":
            raise InputError(f"Decision regions need numeric predictors, and `{predictor.name}` is not.")
    columns = [numbers(predictor.values) for predictor in predictors]
    sides = [_side(column) for column in columns]
    grid = pd.DataFrame(
        {p.name: cells.ravel() for p, cells in zip(predictors, np.meshgrid(*sides), strict=True)}
    )
    predicted = _predicted(fit, grid, classes.levels).to_pandas()
    named = {"xlab": predictors[0].name, "ylab": predictors[1].name if len(predictors) > 1 else title} | par
    if len(predictors) == 1:  # Each class gets a row of its own.
        x, half = sides[0], (sides[0][1] - sides[0][0]) / 2
        strips = {"xmin": x - half, "xmax": x + half, "ymin": 0.5, "ymax": len(classes.levels) + 0.5}
        ground = marks.layer(
            p9.geom_rect, {**strips, "fill": predicted}, alpha=style.BAND_ALPHA, show_legend=False
        )
        points, frame = (columns[0], numbers(classes)), axes(named, None, level_ticks(classes.levels))
    else:
        cells = {"x": grid.iloc[:, 0], "y": grid.iloc[:, 1], "fill": predicted}
        ground = marks.layer(p9.geom_raster, cells, alpha=style.BAND_ALPHA, show_legend=False)
        points, frame = (columns[0], columns[1]), axes(named)
    return style.figure().adding(
        ground,
        *_by_class(*points, classes, title, par),
        style.colour_scale(classes.levels, "fill"),
        p9.guides(fill="none"),
        p9.coord_cartesian(expand=False),
        *frame,
        p9.theme(panel_grid_major=p9.element_blank()),
    )


def _side(values: Floats) -> Floats:
    low, high = np.nanmin(values), np.nanmax(values)
    margin = 0.04 * (high - low or 1)
    return np.linspace(low - margin, high + margin, _CELLS)


def _by_class(x: Floats, y: Floats, classes: Factor, title: str, par: Par) -> list[Any]:
    rows = marks.visible(x, y)
    looks = point_looks({"cex": 0.8, **par}, 1) | {"alpha": style.point_alpha(len(x))}
    del looks["color"], looks["fill"]
    points = marks.layer(
        geom_symbol, {"x": x[rows], "y": y[rows], "color": classes[rows].to_pandas()}, **looks
    )
    return [points, style.colour_scale(classes.levels), p9.labs(color=title)]


def _predictors(fit: Any) -> list[Variable]:
    if fit.frame is not None:
        return predictor_variables(fit.frame, most=2)
    features = fit.groups.features
    if (count := features.values.shape[1]) > 2:
        raise InputError(f"Decision regions need one or two predictors, and the fit has {count}.")
    return list(map(Variable, features.names or ("x[,1]", "x[,2]"), features.values.T))


def _classes(fit: Any) -> tuple[Factor, str]:
    """The training rows' classes, and their name."""
    if fit.frame is None:
        return Factor(fit.groups.codes, fit.groups.levels), "Class"
    response, name = fit.frame.response, fit.frame.terms.variable_labels[0]
    if isinstance(fit, GeneralizedLinearModel):
        shares = fit.response_values
        is_binary = isinstance(response, Factor) or (np.ndim(response) == 1 and np.isin(shares, (0, 1)).all())
        levels = to_factor(response).without_unused_levels().levels if is_binary else ()
        codes = (shares > 0.5).astype(int)
        return Factor(codes, levels if len(levels) == 2 else ("mostly failures", "mostly successes")), name
    return to_factor(response).without_unused_levels(), name


def _predicted(fit: Any, grid: pd.DataFrame, levels: tuple[str, ...]) -> Factor:
    if isinstance(fit, GeneralizedLinearModel):
        chances = as_floats(predict(fit, grid, type="response"))
        return Factor(np.where(np.isnan(chances), -1, chances > 0.5), levels)
    with temporary_stream(1):  # Ties are broken at random, and a figure must not use up the draws.
        predicted = predict(fit, grid)
    return to_factor(as_vector(getattr(predicted, "class_", predicted))).with_levels(levels)


def _discriminants(fit: Lda, classes: Factor, title: str, par: Par) -> Figure:
    """With more predictors than a page has room for, the rows on the first discriminants, as in R."""
    scores = as_floats(predict(fit).x)
    scores = scores[~np.isnan(scores[:, 0])]
    if scores.shape[1] > 1:
        y, frame = scores[:, 1], axes({"xlab": "LD1", "ylab": "LD2"} | par)
    else:
        y, frame = (
            numbers(classes),
            axes({"xlab": "LD1", "ylab": title} | par, None, level_ticks(classes.levels)),
        )
    return style.figure().adding(*_by_class(scores[:, 0], y, classes, title, par), *frame)
