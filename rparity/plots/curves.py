"""A fit with one predictor, as its data, its curve and the curve's band."""

from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rparity.arrays import Floats
from rparity.base.vectors import Factor, as_floats, to_factor, to_python
from rparity.formula.deparse import deparse
from rparity.generics import plot, predict
from rparity.models.glm import GeneralizedLinearModel
from rparity.models.knn import NeighbourFit
from rparity.models.loess import Loess
from rparity.models.smooth_spline import SmoothSpline
from rparity.plots import marks, style
from rparity.plots.bands import band_around, curve_and_band
from rparity.plots.coordinates import Variable, numbers, positions, predictor_variables
from rparity.plots.figure import Figure
from rparity.plots.parameters import AXES, POINT, Par, Ticks, axes, checked, level_ticks
from rparity.plots.regions import regions
from rparity.plots.rows import on_fitted_rows

_VERTICES = 400


@plot.register(Loess, NeighbourFit)
def fit_figure(fit: Any, level: float | None = 0.95, **par: Any) -> Figure:
    """The figure of a fit to a formula. `level=None` leaves out the band, and a classifier has regions."""
    is_binomial = isinstance(fit, GeneralizedLinearModel) and "binomial" in fit.family.family
    if isinstance(fit, NeighbourFit) and isinstance(fit.response, Factor):
        return regions(fit, **par)
    predictor, *other = predictor_variables(fit.frame, most=2 if is_binomial else 1)
    if other:
        return regions(fit, **par)
    frame, name = fit.frame, predictor.name
    y = fit.response_values if isinstance(fit, GeneralizedLinearModel) else frame.numeric_response().ravel()
    par = {"xlab": name, "ylab": frame.terms.variable_labels[0]} | checked("plot", par, AXES, POINT)
    par = on_fitted_rows(par, frame)

    # A factor made from numbers, such as factor(cyl) or cut(x, 4), is known only where there are data.
    made = [len(value.levels) for value in frame.values[1:] if isinstance(value, Factor)]
    x = numbers(predictor.values)
    distinct, rows = np.unique(x, return_index=True)
    if (
        isinstance(predictor.values, Factor)
        or len(distinct) <= max(made, default=0)
        or predictor.values.dtype == bool
    ):
        estimates = curve_and_band(fit, pd.DataFrame({name: to_python(predictor.values[rows])}), level)
        return _by_level(to_factor(predictor.values), rows, y, estimates, par)
    grid = np.linspace(distinct[0], distinct[-1], _VERTICES)
    if made or predictor.values.dtype.kind == "M":
        grid = predictor.values[rows[np.unique(distinct.searchsorted(grid))]]
    newdata = pd.DataFrame({name: grid})
    if isinstance(fit, NeighbourFit):
        curve = _neighbour_curve(fit, newdata, level)
    else:
        curve = curve_and_band(fit, newdata, level)
    return _curve_figure(predictor, y, positions(grid), curve, par)


def _neighbour_curve(fit: NeighbourFit, newdata: pd.DataFrame, level: float | None) -> pd.DataFrame:
    means = as_floats(predict(fit, newdata))
    if fit.k == 1:  # It leaves no residuals to judge the noise by.
        return pd.DataFrame({"y": means})
    residuals = as_floats(fit.response) - as_floats(predict(fit))
    df = len(residuals) * (1 - 1 / fit.k)
    return band_around(means, np.full(len(means), np.sqrt(residuals @ residuals / df / fit.k)), df, level)


@plot.register(SmoothSpline)
def _plot_spline(fit: SmoothSpline, level: float | None = 0.95, **par: Any) -> Figure:
    par = checked("plot", par, AXES, POINT)
    if fit.frame is None:
        xlab, ylab = (
            deparse(fit.call.arguments[name]) if "y" in fit.call.arguments else name for name in "xy"
        )
    else:
        ylab, xlab = (fit.frame.terms.variable_labels[at] for at in (0, *fit.frame.terms.predictors))
        par = on_fitted_rows(par, fit.frame)
    x, y, weights = fit.data
    grid, df = np.linspace(fit.x[0], fit.x[-1], _VERTICES), np.count_nonzero(weights) - fit.df
    curve = pd.DataFrame({"y": fit.at(grid)})
    if df >= 1:
        # Wahba's Bayesian band: at a point, the variance is the noise's times the leverage.
        variance, used = weights @ (y - fit.y[fit.groups]) ** 2 / df, fit.w > 0
        se = np.sqrt(variance * np.interp(grid, fit.x[used], fit.lev[used] / fit.w[used]))
        curve = band_around(fit.at(grid), se, df, level)
    return _curve_figure(Variable(xlab, x), y, grid, curve, {"xlab": xlab, "ylab": ylab} | par)


def _curve_figure(predictor: Variable, y: Floats, grid: Any, curve: pd.DataFrame, par: Par) -> Figure:
    layers = [marks.cloud(positions(predictor.values), y, par)]
    if "ymin" in curve:
        layers.append(marks.band(grid, curve["ymin"], curve["ymax"]))
    return style.figure().adding(*layers, marks.path(grid, curve["y"], marks.CURVE), *axes(par))


def _by_level(groups: Factor, rows: Any, y: Floats, estimates: pd.DataFrame, par: Par) -> Figure:
    """For a factor, the estimate and its interval stand beside each level's data."""
    ticks: Ticks = level_ticks(groups.levels)
    x = numbers(groups)
    interval = {end: estimates.get(end, estimates["y"]) for end in ("y", "ymin", "ymax")}
    estimate = marks.layer(
        p9.geom_pointrange, {"x": x[rows] + 0.12, **interval}, color=style.VERMILION, size=0.9
    )
    sides = marks.reach(x=[0.6, len(ticks) + 0.5])
    return style.figure().adding(marks.cloud(x, y, par), estimate, sides, *axes(par, ticks))
