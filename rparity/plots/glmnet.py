"""Coefficient paths, and the cross-validated error along them."""

import numpy as np
import pandas as pd
import plotnine as p9

from rparity.arguments import match_arg
from rparity.arrays import Floats, Ints
from rparity.errors import InputError
from rparity.generics import plot
from rparity.inference.cv_glmnet import CvGlmnet
from rparity.models.glmnet import Glmnet
from rparity.plots.style import GREY, INK, LINE_SIZE, PALETTE, TEXT_SIZE, VERMILION, YELLOW, figure

_COLOURS = [colour for colour in PALETTE if colour != YELLOW]  # Yellow labels cannot be read.
_COUNTS_SHOWN = 12
_SUBTITLE = "Non-zero coefficients along the top"


def _log_axis(lambdas: Floats, sign: int) -> tuple[Floats, str]:
    if sign not in (-1, 1):
        raise InputError(f"`sign_lambda` must be -1 or 1, not {sign!r}.")
    with np.errstate(divide="ignore"):
        return sign * np.log(lambdas), "Log(λ)" if sign == 1 else "−Log(λ)"


def _drawable(x: Floats) -> Ints:
    steps = np.flatnonzero(np.isfinite(x))
    if len(steps) < 2:
        raise InputError("A path needs at least two positive values of lambda to be drawn.")
    return steps


def _counts_on_top(x: Floats, counts: Ints, heights: Floats) -> p9.geom_text:
    """The number of non-zero coefficients at evenly spaced places."""
    places = np.linspace(x.min(), x.max(), _COUNTS_SHOWN)
    nearest = np.abs(x - places[:, None]).argmin(axis=1)
    shown = pd.DataFrame({"x": places, "y": heights.max() + 0.07 * np.ptp(heights), "count": counts[nearest]})
    return p9.geom_text(p9.aes("x", "y", label="count"), shown, inherit_aes=False, size=TEXT_SIZE, color=GREY)


def _spread(ends: Floats, gap: float) -> Floats:
    """Heights near `ends` that are at least `gap` apart."""
    from scipy.optimize import isotonic_regression

    order, steps, heights = ends.argsort(), gap * np.arange(len(ends)), np.empty(len(ends))
    heights[order] = isotonic_regression(ends[order] - steps).x + steps
    return heights


@plot.register(Glmnet)
def _path_figure(
    fit: Glmnet, xvar: str = "lambda", label: bool = False, sign_lambda: int = -1, *, main: str | None = None
) -> p9.ggplot:
    slopes = fit.path.coefficients[:, 1:]
    x, title = {
        "lambda": _log_axis(fit.lambda_, sign_lambda),
        "norm": (np.abs(slopes).sum(axis=1), "L1 norm"),
        "dev": (fit.dev_ratio, "Fraction of deviance explained"),
    }[match_arg(xvar, ("lambda", "norm", "dev"), "xvar")]
    steps, used = _drawable(x), np.flatnonzero(slopes.any(axis=0))
    if not len(used):
        raise InputError("All coefficients are zero, so there is no path to draw.")
    x, slopes = x[steps], slopes[steps][:, used]
    curves = pd.DataFrame({"x": x.repeat(len(used)), "y": slopes.ravel(), "column": np.tile(used, len(x))})
    drawn = (
        figure(curves, x="x", y="y", color="factor(column)")
        + p9.geom_path(size=1.3 * LINE_SIZE, show_legend=False)
        + p9.scale_color_manual([_COLOURS[at % len(_COLOURS)] for at in range(len(used))])
        + p9.labs(x=title, y="Coefficient", title=main or "", subtitle=_SUBTITLE)
    )
    heights = slopes[-1]
    if label:
        towards, names = 1 if x[-1] > x[0] else -1, [fit.names[column] for column in used]
        heights = _spread(heights, min(0.042, 1 / len(used)) * np.ptp(slopes))
        ends = pd.DataFrame({"y": slopes[-1], "height": heights, "column": used, "name": names})
        start = x[-1] + towards * 0.04 * np.ptp(x)
        drawn += p9.geom_segment(
            p9.aes(yend="height"), ends.assign(x=x[-1]), xend=start, size=0.2, show_legend=False
        )
        drawn += p9.geom_text(
            p9.aes(y="height", label="name"),
            ends.assign(x=start),
            ha="left" if towards > 0 else "right",
            size=0.8 * TEXT_SIZE,
            show_legend=False,
        )
        drawn += p9.expand_limits(x=start + towards * 0.014 * min(max(map(len, names)), 30) * np.ptp(x))
    return drawn + _counts_on_top(x, fit.df[steps], np.append(slopes, heights))


@plot.register(CvGlmnet)
def _validation_figure(cv: CvGlmnet, sign_lambda: int = -1, *, main: str | None = None) -> p9.ggplot:
    x, title = _log_axis(cv.lambda_, sign_lambda)
    steps = _drawable(x)
    errors = pd.DataFrame({"x": x, "y": cv.cvm, "low": cv.cvlo, "high": cv.cvup}).iloc[steps]
    marks = pd.DataFrame({"x": x[cv.chosen], "choice": ["lambda.min", "lambda.1se"]})
    marks = marks.assign(low=cv.cvlo.min(), high=cv.cvup.max())[np.isfinite(marks["x"])]
    return (
        figure(errors, x="x", ymin="low", ymax="high")
        + p9.geom_linerange(color="#BFBFBF", size=LINE_SIZE)
        + p9.geom_linerange(p9.aes(linetype="choice"), marks, color=INK, size=LINE_SIZE)
        + p9.geom_point(p9.aes(y="y"), color=VERMILION, size=1.4)
        + p9.scale_linetype_manual({"lambda.min": "dashed", "lambda.1se": "dotted"}, name=" ")
        + _counts_on_top(x[steps], cv.glmnet_fit.df[steps], np.append(cv.cvlo, cv.cvup))
        + p9.labs(x=title, y=cv.name, title=main or "", subtitle=_SUBTITLE)
        + p9.theme(legend_position="bottom")
    )
