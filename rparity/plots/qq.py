"""Quantile-quantile plots."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
from plotnine.geoms.geom import geom
from scipy.special import ndtri

from rparity.arguments import r_function
from rparity.arrays import Floats
from rparity.base.quantiles import quantile
from rparity.base.vectors import as_floats
from rparity.errors import InputError
from rparity.plots import marks, style
from rparity.plots.parameters import AXES, LINE, POINT, axes, checked


def plotting_positions(values: Floats) -> Floats:
    """R's `ppoints`, for each value by its rank. A missing value has none."""
    count = int((~np.isnan(values)).sum())
    offset = 3 / 8 if count <= 10 else 1 / 2
    positions = np.full(len(values), np.nan)
    # Ties keep the order of their rows. The sort that sees to that is several times slower.
    ordered = np.sort(values)
    order = values.argsort(kind="stable" if (ordered[1:] == ordered[:-1]).any() else None)
    positions[order[:count]] = (np.arange(1, count + 1) - offset) / (count + 1 - 2 * offset)
    return positions


def line_through(x: Floats, y: Floats) -> tuple[float, float]:
    """The intercept and slope of the line through two points."""
    if x[0] == x[1]:
        raise InputError("The two quantiles are equal, so no line with a slope passes through them.")
    gradient = float((y[1] - y[0]) / (x[1] - x[0]))
    return float(y[0] - gradient * x[0]), gradient


def _sample(y: Any) -> Floats:
    values = as_floats(y, "y").ravel()
    if np.isnan(values).all():
        raise InputError("`y` is empty, or has only missing values.")
    return values


@r_function
def qqnorm(y: Any, *, datax: bool = False, plot_it: bool = True, **par: Any) -> Any:
    """A sample against the normal quantiles. The figure holds the points as `x` and `y`.

    R: `stats::qqnorm`. `plot_it=False` gives only the fields.

    >>> r.qqnorm([5, 1, 2]).x.round(3)
    array([ 0.869, -0.869,  0.   ])
    """
    par = checked("qqnorm", par, AXES, POINT)
    values = _sample(y).copy()
    sides = [(ndtri(plotting_positions(values)), par.pop("xlab", "Theoretical Quantiles"))]
    sides.append((values, par.pop("ylab", "Sample Quantiles")))
    (across, xlab), (up, ylab) = reversed(sides) if datax else sides
    if not plot_it:
        return SimpleNamespace(x=across, y=up)
    frame = axes({"main": "Normal Q-Q Plot", "xlab": xlab, "ylab": ylab, **par})
    return style.figure().adding(marks.cloud(across, up, par), *frame).with_fields(x=across, y=up)


@r_function
def qqline(
    y: Any,
    datax: bool = False,
    distribution: Callable[[Floats], Any] = ndtri,
    probs: Any = (0.25, 0.75),
    qtype: int = 7,
    **par: Any,
) -> list[geom]:
    """The line through two quantiles of a sample, to add to its `qqnorm`.

    R: `stats::qqline`.

    >>> e = r.data("cars")["dist"]
    >>> figure = r.qqnorm(e) + r.qqline(e, col="red")
    """
    if len(levels := as_floats(probs, "probs")) != 2:
        raise InputError(f"`probs` must be two probabilities, not {len(levels)}.")
    sample = as_floats(quantile(_sample(y), levels, na_rm=True, type=qtype))
    theory = as_floats(distribution(levels), "distribution")
    line = line_through(sample, theory) if datax else line_through(theory, sample)
    return [marks.slope(*line, {"col": style.VERMILION, **checked("qqline", par, LINE)})]
