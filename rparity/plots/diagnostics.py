"""R's six diagnostic panels, for `lm` and `glm` alike."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from plotnine.geoms.geom import geom
from scipy.special import ndtri

from rparity.arguments import whole_number
from rparity.arrays import Floats
from rparity.base.vectors import Factor, as_floats, as_vector, to_labels
from rparity.errors import InputError, warn
from rparity.generics import plot
from rparity.inference.deletion import Deletion
from rparity.models.fit import LinearFit
from rparity.models.glm import GeneralizedLinearModel
from rparity.plots import marks, style
from rparity.plots.annotations import beside
from rparity.plots.breaks import pretty
from rparity.plots.curves import fit_figure
from rparity.plots.figure import Figure
from rparity.plots.panels import Panel, arrange
from rparity.plots.parameters import FRAME, POINT, Par, checked, level_ticks
from rparity.plots.qq import line_through, plotting_positions
from rparity.plots.rows import fitted_rows, on_fitted_rows, on_rows

_LABEL_SIZE = 8.5
_QUARTILES = np.array([0.25, 0.75])


@plot.register(LinearFit)
def _plot_linear_fit(
    fit: LinearFit,
    which: Any = (1, 2, 3, 5),
    *,
    id_n: int = 3,
    labels_id: Any = None,
    qqline: bool = True,
    cook_levels: Any = (0.5, 1),
    add_smooth: bool = True,
    sub_caption: str | None = None,
    level: float | None = 0.95,
    **par: Any,
) -> Figure:
    if isinstance(which, str) and which == "fit":
        return fit_figure(fit, level, **par)
    par = checked("plot", par, FRAME, POINT)
    numbers = as_vector(which, "which")
    if isinstance(numbers, Factor) or not len(numbers) or not np.isin(numbers, range(1, 7)).all():
        raise InputError(f'`which` must be "fit", or panels counted from 1 to 6 as in R, not {which!r}.')
    chosen = np.unique(numbers).astype(int).tolist()
    labelled = whole_number(id_n or 0, "id_n")
    drawer = Diagnostics(fit, par, labelled, labels_id, add_smooth)
    if chosen != [1]:
        drawer.check_standardizable()
    makers = (
        drawer.residuals_against_fitted,
        functools.partial(drawer.quantiles, qqline),
        drawer.scale_location,
        drawer.cooks_distances,
        functools.partial(drawer.residuals_against_leverage, as_floats(cook_levels, "cook_levels")),
        drawer.cooks_against_leverage,
    )
    model = f"{fit.call.function}({' '.join(repr(fit.formula).split())})"
    if sub_caption is None:
        sub_caption = model if len(model) < 80 else f"{model[:75]} ..."
    return arrange([makers[number - 1]() for number in chosen], {"sub": sub_caption, **par})


class Diagnostics:
    """Makes the panels. Rows of weight 0 take no part in the fit, so they are not shown."""

    def __init__(self, fit: LinearFit, par: Par, labelled: int, labels: Any, smooth: bool) -> None:
        self.fit, self.labelled, self.smooth = fit, labelled, smooth
        self.deletion, self.is_glm = Deletion(fit), isinstance(fit, GeneralizedLinearModel)
        self.counted = slice(None) if self.deletion.counted is None else self.deletion.counted
        names = fit.frame.labels if labels is None else pd.Index(to_labels(as_vector(labels, "labels_id")))
        self.names = names[fitted_rows(fit.frame, len(names), "labels_id")][self.counted]
        self.par = on_rows(on_fitted_rows(par, fit.frame), len(fit.frame), self.counted)
        self.predicted = fit.predictor(fit.design)[self.counted]
        self.predicted_name = "Predicted values" if self.is_glm else "Fitted values"
        self.standardized_name = "Std. Pearson resid." if self.is_glm else "Standardized residuals"

    @functools.cached_property
    def standardized(self) -> Floats:
        return self.deletion.standardized("pearson")

    @functools.cached_property
    def distances(self) -> Floats:
        return self.deletion.cooks_distance()

    def check_standardizable(self) -> None:
        if not (np.isfinite(self.standardized).any() and self.fit.rank):
            raise InputError(
                "The fit has no coefficients, or passes through every point, so its residuals cannot be "
                'standardized. Only which=1 and which="fit" can be drawn.'
            )
        if len(alone := self.names[self.deletion.hat == 1]):
            listed = ", ".join(map(str, alone[:10])) + ", ..." * (len(alone) > 10)
            warn(f"Rows with leverage one are not plotted: {listed}.")

    def _scatter(self, x: Floats, y: Floats, extremity: Floats, smooth: bool = True) -> list[geom]:
        layers = [marks.cloud(x, y, self.par)]
        if smooth and self.smooth:
            layers.append(marks.trend(x, y, marks.CURVE, 0 if self.is_glm else 3))
        return [*layers, *self._extremes(x, y, extremity)]

    def _extremes(self, x: Floats, y: Floats, extremity: Floats) -> list[geom]:
        """The labels of the most extreme rows, each on the side of its point that has more room."""
        sizes = np.where(np.isfinite(extremity + x + y), np.abs(extremity), -1)
        if not (count := min(self.labelled, int((sizes >= 0).sum()))):
            return []
        rows = np.flatnonzero(sizes >= np.partition(sizes, -count)[-count])
        rows = rows[np.argsort(-sizes[rows], kind="stable")[:count]]
        sides = np.where(x[rows] > (np.nanmin(x) + np.nanmax(x)) / 2, 2, 4)
        texts, across, _ = zip(*map(beside, map(str, self.names[rows]), sides), strict=True)
        heights = _spread(x[rows], y[rows], np.nanmax(x) - np.nanmin(x), np.nanmax(y) - np.nanmin(y))
        return [marks.words(x[rows], heights, texts, ha=list(across), size=_LABEL_SIZE)]

    def residuals_against_fitted(self) -> Panel:
        residuals = self.deletion.residuals("pearson" if self.is_glm else "response")
        layers = [*self._scatter(self.predicted, residuals, residuals), marks.rules("y", 0, marks.GUIDE)]
        ylab = "Pearson residuals" if self.is_glm else "Residuals"
        return Panel("Residuals vs Fitted", self.predicted_name, ylab, layers)

    def quantiles(self, line: bool) -> Panel:
        # A glm's deviance residuals are held against the half-normal distribution.
        y = np.abs(self.deletion.standardized()) if self.is_glm else self.standardized
        x, quartiles = (ndtri((1 + p) / 2 if self.is_glm else p) for p in (plotting_positions(y), _QUARTILES))
        layers = self._scatter(x, y, y, smooth=False)
        if line:
            layers.append(marks.slope(*line_through(quartiles, np.nanquantile(y, _QUARTILES)), marks.GUIDE))
        ylab = "|Std. deviance resid.|" if self.is_glm else self.standardized_name
        return Panel("Q-Q Residuals", "Theoretical quantiles", ylab, layers)

    def scale_location(self) -> Panel:
        y = np.sqrt(np.abs(self.standardized))
        layers = [*self._scatter(self.predicted, y, y), marks.reach(y=[0])]
        return Panel("Scale-Location", self.predicted_name, f"√|{self.standardized_name}|", layers)

    def cooks_distances(self) -> Panel:
        x, y = np.arange(1.0, len(self.distances) + 1), self.distances
        if (omitted := self.fit.frame.omitted) and omitted.is_padded:
            x = 1.0 + np.flatnonzero(omitted.is_complete)[self.counted]
        rows = marks.visible(x, y)
        spikes = marks.strokes(
            x[rows], y[rows], x[rows], 0, on_rows({"col": style.BLUE, **self.par}, len(x), rows)
        )
        return Panel("Cook's distance", "Obs. number", "Cook's distance", [spikes, *self._extremes(x, y, y)])

    def residuals_against_leverage(self, levels: Floats) -> Panel:
        y = self.standardized
        hat = np.where(np.isfinite(y), self.deletion.hat, np.nan)
        low, high = np.nanmin(hat), np.nanmax(hat)
        factors = [self.fit.frame.values[at] for at in self.fit.terms.predictors]
        if high - low < 1e-10 * high and any(isinstance(factor, Factor) for factor in factors):
            return self._residuals_against_levels(
                [factor for factor in factors if isinstance(factor, Factor)]
            )
        layers = [
            *self._scatter(hat, y, self.distances),
            marks.rules("y", 0, marks.GUIDE),
            marks.reach(x=[0]),
        ]
        margin = 0.08 * (np.nanmax(y) - np.nanmin(y))
        for level in levels[levels > 0]:
            for edge in (np.nanmax(y) + margin, np.nanmin(y) - margin):
                # Cook's distance is r² h / (p (1 - h)). Each contour enters at the top or the bottom.
                size = level * self.fit.rank
                if (start := size / (size + edge**2)) < high:
                    along = np.geomspace(start, high, 60)
                    contour = np.copysign(np.sqrt(size * (1 - along) / along), edge)
                    layers += _contour(along, contour, f"Cook's {level:g}")
        return Panel("Residuals vs Leverage", "Leverage", self.standardized_name, layers)

    def _residuals_against_levels(self, factors: Sequence[Factor]) -> Panel:
        shape = [len(factor.levels) for factor in factors]
        x = np.ravel_multi_index([factor.codes[self.counted] for factor in factors], shape).astype(float)
        within = math.prod(shape[1:])
        starts = np.arange(shape[0]) * within
        layers = [*self._scatter(x, self.standardized, self.standardized), marks.rules("y", 0, marks.GUIDE)]
        layers.append(
            marks.rules("x", np.append(starts, shape[0] * within) - 0.5, {"col": style.GREY, "lty": 3})
        )
        ticks = level_ticks(factors[0].levels, starts + (within - 1) / 2)
        title = "Residuals vs Factor Levels"
        return Panel(
            title, "Factor level combinations (constant leverage)", self.standardized_name, layers, ticks
        )

    def cooks_against_leverage(self) -> Panel:
        y = self.distances
        hat = np.where(np.isfinite(y), self.deletion.hat, np.nan)
        x = hat / (1 - hat)
        layers, right, top = self._scatter(x, y, y), np.nanmax(x), np.nanmax(y)
        # Equal standardized residuals lie on lines through the origin.
        for size in pretty(0, float(np.nanmax(np.abs(self.standardized))), 4)[1:]:
            gradient = size**2 / self.fit.rank
            end = min(right, 1.1 * top / gradient)
            layers += _contour(np.array([0, end]), np.array([0, end * gradient]), f"{size:g}")
        ticks = pretty(0, float(np.nanmax(hat)))
        ticks = ticks[ticks <= np.nanmax(hat)]
        labels = level_ticks([f"{tick:g}" for tick in ticks], ticks / (1 - ticks))
        return Panel("Cook's dist vs Leverage h / (1 - h)", "Leverage h", "Cook's distance", layers, labels)


def _contour(x: Floats, y: Floats, label: str) -> list[geom]:
    above = "bottom" if y[-1] < 0 else "top"
    text = marks.words(x[-1:], y[-1:], [label], size=_LABEL_SIZE, color=style.GREY, ha="right", va=above)
    return [marks.path(x, y, marks.GUIDE), text]


def _spread(x: Floats, y: Floats, width: float, height: float) -> Floats:
    """Heights for labels at these points: those that would overlap are moved down, a line at a time."""
    heights, line = y.copy(), 0.055 * height
    order = np.argsort(-y)
    for place, label in enumerate(order):
        for other in sorted(order[:place], key=lambda other: -heights[other]):
            if abs(x[label] - x[other]) < 0.3 * width and abs(heights[label] - heights[other]) < line:
                heights[label] = heights[other] - line
    return heights
