"""The parts of the error against a setting, and the simulated fits behind them."""

from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rparity.arguments import match_arg, whole_number
from rparity.errors import InputError
from rparity.generics import plot
from rparity.plots import style
from rparity.plots.error_curves import (
    best_marks,
    capitalised,
    coloured_lines,
    is_wide,
    setting_axis,
    study_frame,
    wrapped_ticks,
)
from rparity.plots.figure import Figure
from rparity.plots.fitted_curves import panels_of, window_around
from rparity.plots.parameters import Par
from rparity.studies.bias_variance import BiasVariance

_LOOKS = {
    "bias2": ("Bias²", style.BLUE),
    "bias": ("Bias", style.BLUE),
    "bias2_plus_noise": ("Bias² + noise", style.BLUE),
    "bias_plus_noise": ("Bias + noise", style.BLUE),
    "variance": ("Variance", style.GREEN),
    "noise": ("Noise", style.GREY),
    "bayes_rate": ("Bayes rate", style.GREY),
    "mse": ("Total", style.VERMILION),
    "error_rate": ("Total", style.VERMILION),
    "error": ("Total", style.VERMILION),
}
_MOST_PANELS = 6


@plot.register(BiasVariance)
def _plot(study: BiasVariance, which: str = "parts", *, fits: int = 30, **par: Any) -> Figure:
    if match_arg(which, ("parts", "fits"), "which") == "fits":
        return _fits(study, whole_number(fits, "fits", 1), par)
    table, (x, ticks, axis) = study.table, setting_axis(study)
    defaults = {**axis, "main": "Bias and variance", "ylab": capitalised(study.measure)}
    is_curve = len(table) > 2 and table.index.dtype.kind in "iuf"
    parts, total = study.parts if is_curve else study.parts[:-1], table[study.parts[-1]].to_numpy()
    colours = dict(_LOOKS[name] for name in parts)
    x = x if is_curve else np.arange(1.0, len(x) + 1)
    long = pd.concat(
        [pd.DataFrame({"x": x, "y": table[name].to_numpy(), "curve": _LOOKS[name][0]}) for name in parts]
    )
    if not is_curve:
        ticks = wrapped_ticks(study.failed.titles)
        long["curve"] = pd.Categorical(long["curve"], list(colours))
        return style.figure().adding(
            p9.geom_col(p9.aes("x", "y", fill="curve"), long, width=0.6, na_rm=True),
            p9.scale_fill_manual(values=colours),
            *study_frame(study, par, {**defaults, "xlab": "", "log": "", "xlim": (0.4, len(x) + 0.6)}, ticks),
        )
    if is_wide(total) and "log" not in par:
        # A variance that explodes would flatten the U. The side where bias rules stays in view.
        biased = total[(table[parts[0]] > table["variance"]).to_numpy()]
        defaults["ylim"] = (0, max(5 * np.nanmin(total), 1.1 * biased.max(initial=0)))
    return style.figure().adding(
        *coloured_lines(long, colours, len(x) <= 30),
        *best_marks(study, x, total),
        *study_frame(study, par, defaults, ticks),
        p9.theme(figure_size=(8, 4.8)),
    )


def _fits(study: BiasVariance, count: int, par: Par) -> Figure:
    if study.at.shape[1] != 1 or study.at.dtypes.iloc[0].kind not in "fiu" or study.truth.ndim > 1:
        raise InputError("The fits can be drawn only for a numeric response and one numeric predictor.")
    x, total = study.at.iloc[:, 0].to_numpy(dtype=float), len(study.table)
    shown = range(total)
    if total > _MOST_PANELS:
        shown = sorted({0, study.choice.best, total - 1})  # type: ignore[assignment]
    titles = [study.failed.titles[at] for at in shown]
    each, means = [], []
    for at, title in zip(shown, titles, strict=True):
        own = pd.DataFrame(study.predictions[at])
        each += [
            pd.DataFrame({"x": x, "y": y, "fit": fit, "panel": title})
            for fit, y in enumerate(own.to_numpy()[:count])
        ]
        means.append(pd.DataFrame({"x": x, "y": own.mean().to_numpy(), "curve": "Mean fit", "panel": title}))
        if study.is_simulated:
            means.append(pd.DataFrame({"x": x, "y": study.truth, "curve": "Truth", "panel": title}))
    single, summary = (
        pd.concat(parts).astype({"panel": pd.CategoricalDtype(titles)}) for parts in (each, means)
    )
    colours = {
        "Single fits": style.SKY,
        "Mean fit": style.VERMILION,
        **({"Truth": style.INK} if study.is_simulated else {}),
    }
    defaults = {"main": "Fits to different data sets", "xlab": study.at.columns[0], "ylab": study.response}
    return style.figure().adding(
        p9.geom_line(
            p9.aes("x", "y", group="fit", color="curve"),
            single.assign(curve="Single fits").dropna(),
            size=0.4,
            alpha=0.5,
        ),
        *coloured_lines(summary.dropna(), colours, with_points=False),
        *panels_of(len(titles)),
        *study_frame(study, par, {**defaults, **window_around(study.truth, 0.6)}),
    )
