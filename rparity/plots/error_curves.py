"""Errors against a setting, a training size or a fold."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rparity.arrays import Floats
from rparity.generics import plot
from rparity.plots import marks, style
from rparity.plots.figure import Figure
from rparity.plots.parameters import FRAME, Par, Ticks, axes, checked, level_ticks
from rparity.studies.flexibility import FlexibilityCurve
from rparity.studies.learning import LearningCurve
from rparity.studies.study import Comparison, Study
from rparity.studies.validation import Validation

LEGEND_ON_TOP = p9.theme(
    legend_position="top", legend_title=p9.element_blank(), legend_box_spacing=0.015, panel_spacing_x=0.02
)
_COLOURS = {"Training": style.BLUE, "Test": style.VERMILION}
# Values that span more than this factor get a logarithmic axis.
_WIDE = 40
# About how many characters fit across a figure's axis.
_CHARACTERS = 72


def study_frame(study: Study, par: Par, defaults: Par, ticks: Any = None) -> list[Any]:
    """The titles and axes of a study's figure, where the user's `par` leaves them open."""
    par = {**defaults, **checked("plot", par, FRAME, ("log",))}
    return [p9.labs(subtitle=study.subject), *axes(par, ticks), LEGEND_ON_TOP]


def is_wide(values: Any) -> bool:
    known = np.asarray(values, dtype=float)
    known = known[np.isfinite(known)]
    return bool(len(known) and known.min() > 0 and known.max() > _WIDE * known.min())


def wrapped_ticks(labels: Sequence[Any]) -> Ticks:
    """Labels at 1, 2, ..., each wrapped to its share of the axis."""
    width = max(_CHARACTERS // len(labels), 6)
    return level_ticks([textwrap.fill(str(label), width, max_lines=5, placeholder="…") for label in labels])


def setting_axis(study: Comparison) -> tuple[Floats, Any, Par]:
    """Where the settings lie, their ticks, and the axis' title and scale."""
    index = study.table.index
    if index.dtype.kind not in "iuf":
        return np.arange(1.0, len(index) + 1), wrapped_ticks(list(index)), {"xlab": "", "log": ""}
    x = index.to_numpy(dtype=float)
    is_log = is_wide(x) and np.median(x) < 0.3 * x.max()
    title = f"{index.name}  ({'more flexible →' if study.choice.rises else '← more flexible'})"
    has_ticks = index.dtype.kind != "f" and len(x) <= 12 and not is_log and np.ptp(x) < 30
    return x, level_ticks(list(index), x) if has_ticks else None, {"xlab": title, "log": "x" * bool(is_log)}


def coloured_lines(table: pd.DataFrame, colours: Mapping[str, str], with_points: bool) -> list[Any]:
    """A line through the `x` and `y` of each `curve`, with a legend."""
    mapping = p9.aes("x", "y", color="curve")
    return [
        *[p9.geom_line(mapping, table, size=style.CURVE_SIZE, na_rm=True)] * (table["x"].nunique() > 1),
        *[p9.geom_point(mapping, table, size=style.POINT_SIZE, na_rm=True)] * with_points,
        p9.scale_color_manual(values=dict(colours), limits=list(colours)),
    ]


def best_marks(study: Comparison, x: Floats, errors: Floats) -> list[Any]:
    """A ring at the least error, and a diamond at the simplest setting within a standard error of it."""
    # A label of text can be too long for the legend, and the axis has it anyway.
    best, simplest = ("" if isinstance(label, str) else f" ({label:.5g})" for label in study.chosen_labels)
    chosen = {f"Minimum{best}": study.choice.best}
    if study.choice.best_1se != study.choice.best:
        chosen[f"Within 1 SE{simplest}"] = study.choice.best_1se
    rows = list(chosen.values())
    table = pd.DataFrame({"x": x[rows], "y": errors[rows], "mark": list(chosen)})
    return [
        p9.geom_point(
            p9.aes("x", "y", shape="mark"), table, size=6, stroke=0.9, fill="none", color=style.INK
        ),
        p9.scale_shape_manual(values=["o", "D"][: len(rows)], limits=list(chosen)),
    ]


def _error_layers(table: pd.DataFrame, floor: float | None, floor_name: str, log: str) -> list[Any]:
    """`table` has `x`, `panel` and a study's three columns of errors."""
    curves = [
        table[["x", "panel"]].assign(y=table[column], curve=name)
        for name, column in (("Training", "train_error"), ("Test", "test_error"))
    ]
    low, high = (table["test_error"] + sign * table["test_se"] for sign in (-1, 1))
    band = table.assign(low=np.maximum(low, table["test_error"] / 3 if "y" in log else 0), high=high)
    layers = [
        p9.geom_ribbon(
            p9.aes("x", ymin="low", ymax="high"), band, fill=style.VERMILION, alpha=0.15, na_rm=True
        ),
        *coloured_lines(pd.concat(curves), _COLOURS, table["x"].nunique() <= 30),
    ]
    if floor is not None:
        name = f"{floor_name} {floor:.3g}"
        rule = pd.DataFrame({"y": [floor], "name": name})
        layers.insert(
            1, p9.geom_hline(p9.aes(yintercept="y", linetype="name"), rule, color=style.INK, size=0.6)
        )
        layers.append(p9.scale_linetype_manual(values=["dashed"]))
    return layers


def _with_error_scale(table: pd.DataFrame, log: str) -> str:
    return f"{log}y" if is_wide(table["test_error"]) and table["train_error"].min() > 1e-12 else log


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


@plot.register(FlexibilityCurve)
def _flexibility(study: FlexibilityCurve, **par: Any) -> Figure:
    x, ticks, axis = setting_axis(study)
    table = study.table.assign(x=x, panel="").reset_index(drop=True)
    log = _with_error_scale(table, axis["log"])
    defaults = {**axis, "log": log, "main": "Training and test error", "ylab": capitalised(study.measure)}
    floor = "Bayes rate" if study.is_classes else "Noise floor"
    return style.figure().adding(
        *_error_layers(table, study.noise, floor, par.get("log", log)),
        *best_marks(study, x, table["test_error"].to_numpy()),
        *study_frame(study, par, defaults, ticks),
    )


@plot.register(LearningCurve)
def _learning(study: LearningCurve, rmse: bool = False, **par: Any) -> Figure:
    index, floor, measure = study.table.index, study.noise, study.measure
    table = study.table.reset_index(drop=True).assign(x=index.get_level_values(-1), panel="")
    if index.nlevels > 1:
        titles = list(study.failed.titles)
        table["panel"] = pd.Categorical(np.repeat(titles, len(table) // len(titles)), titles)
    if rmse:
        roots = {name: table[name] ** 0.5 for name in ("train_error", "test_error")}
        table = table.assign(**roots, test_se=table["test_se"] / (2 * roots["test_error"]))
        floor, measure = floor and floor**0.5, f"root {measure}"
    defaults: Par = {"main": "Learning curve", "xlab": "Training rows", "ylab": capitalised(measure)}
    # The smallest training sets can be wrong by orders of magnitude, and would flatten all the rest.
    top = 3 * table.groupby("panel", observed=True)["test_error"].min().max()
    if table["test_error"].max() > top > 0 and "log" not in par:
        defaults["ylim"] = (0, top * 0.8)
    return style.figure().adding(
        *_error_layers(table, floor, "Noise floor", par.get("log", "")),
        *[p9.facet_wrap("panel")] * (index.nlevels > 1),
        *study_frame(study, par, defaults),
    )


@plot.register(Validation)
def _validation(study: Validation, **par: Any) -> Figure:
    errors = study.table["error"].to_numpy()
    x, edges = np.arange(1.0, len(errors) + 1), np.array([0.5, len(errors) + 0.5])
    defaults = {"main": f"Test error {study.error:.4g} ± {study.se:.2g}", "xlab": "Fold"}
    ticks = level_ticks(list(study.table.index)) if len(errors) <= 20 else None
    return style.figure().adding(
        marks.band(edges, study.error - study.se, study.error + study.se),
        marks.path(edges, [study.error] * 2, marks.CURVE),
        marks.cloud(x, errors, {"cex": 1.3}),
        *study_frame(study, par, {**defaults, "ylab": capitalised(study.measure)}, ticks),
    )
