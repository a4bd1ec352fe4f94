"""R's graphical parameters, and what each of them means for a ggplot."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import plotnine as p9

from rparity.arguments import one_number, whole_number
from rparity.arrays import Array
from rparity.base.vectors import Factor, Text, as_floats, as_vector, kind_of
from rparity.errors import ArgumentError, InputError, did_you_mean
from rparity.plots import style
from rparity.plots.colours import colour
from rparity.plots.symbols import line_type, symbol

Par: TypeAlias = dict[str, Any]
Ticks: TypeAlias = Mapping[float, str]

TITLES = ("main", "sub", "xlab", "ylab")
FRAME = (*TITLES, "xlim", "ylim", "las", "xaxt", "yaxt", "axes", "cex_main", "cex_lab", "cex_axis")
AXES = (*FRAME, "log", "asp")
POINT = ("col", "bg", "pch", "cex", "lwd")
LINE = ("col", "lty", "lwd")
PEN = (*POINT, "lty", "type")

_TEXT_SIZES = {"cex_main": ("plot_title", 15), "cex_lab": ("axis_title", 12), "cex_axis": ("axis_text", 10)}


def checked(function: str, par: Par, *groups: Sequence[str]) -> Par:
    """The parameters that were given, if `function` takes them all. `None` asks for the default."""
    known = list(dict.fromkeys(name for group in groups for name in group))
    for name in par:
        if name not in known:
            raise ArgumentError(
                f"The argument `{name}` is not supported by {function}().{did_you_mean(name, known)} "
                f"Its graphical parameters are {', '.join(known)}."
            )
    return {name: value for name, value in par.items() if value is not None}


def each(values: Any, count: int, convert: Callable[[Any], Any], name: str) -> Any:
    """A parameter for `count` marks: one value for them all, or a list that is recycled as in R."""
    if not pd.api.types.is_list_like(values) and not isinstance(values, Factor):
        return convert(values)
    if isinstance(values, list | tuple):  # Kept apart from `as_vector`, which makes text of [1, "a"].
        items = np.array(values, dtype=object)
    elif isinstance(vector := as_vector(values, name), Factor):
        codes = np.where(vector.codes < 0, np.nan, vector.codes + 1)
        items = vector.labels() if isinstance(vector, Text) else codes
    else:
        items = as_floats(vector, name).ravel()
    if not len(items):
        raise InputError(f"`{name}` is empty. Give one value, or one for each mark.")
    positions, distinct = pd.factorize(items, use_na_sentinel=False)
    converted = [convert(value) for value in distinct]
    if len(converted) == 1 or count == 1:
        return converted[0]
    return [converted[at] for at in np.resize(positions, count)]


def nth(par: Par, position: int) -> Par:
    """The parameters of one series among several, which take their values in turn."""
    picked = {name: each(par[name], position + 1, lambda value: value, name) for name in PEN if name in par}
    return {name: value[-1] if isinstance(value, list) else value for name, value in picked.items()}


def _times(unit: float, name: str) -> Callable[[Any], float]:
    return lambda value: 0.0 if pd.isna(value) else unit * one_number(value, name, low=0)


def point_looks(par: Par, count: int) -> Par:
    """The settings of a layer of `count` points."""
    return {
        "color": each(par.get("col", style.BLUE), count, colour, "col"),
        "fill": each(par.get("bg", 0), count, colour, "bg"),
        "shape": each(
            par.get("pch", 19), count, lambda value: symbol(" " if pd.isna(value) else value), "pch"
        ),
        "size": each(par.get("cex", 1), count, _times(style.POINT_SIZE, "cex"), "cex"),
        "stroke": each(par.get("lwd", 1), count, _times(0.5, "lwd"), "lwd"),
        "alpha": 1 if "pch" in par else style.point_alpha(count),
    }


def line_looks(par: Par, count: int = 1) -> Par:
    """The settings of a layer of `count` lines."""
    dashes = each(par.get("lty", 1), count, line_type, "lty")
    return {
        "color": each(par.get("col", style.INK), count, colour, "col"),
        "linetype": tuple(dashes) if isinstance(dashes, list) else dashes,  # plotnine refuses a list.
        "size": each(par.get("lwd", 1), count, _times(style.LINE_SIZE, "lwd"), "lwd"),
    }


def caption(value: Any) -> str:
    """A title as text. As in R, `NA` is no title and a vector has a line for each value."""
    lines = value if pd.api.types.is_list_like(value) else [value]
    return "\n".join(str(line) for line in lines if not pd.isna(line))


def titles(par: Par) -> p9.labs:
    """The titles among the parameters."""
    names = {"main": "title", "sub": "caption", "xlab": "x", "ylab": "y"}
    return p9.labs(**{names[name]: caption(par[name]) for name in TITLES if name in par})


def axes(par: Par, x_ticks: Ticks | None = None, y_ticks: Ticks | None = None) -> list[Any]:
    """What the parameters add to a figure beside its marks: titles, scales, limits and text sizes."""
    parts: list[Any] = [titles(par)]
    x_ticks = wrapped(x_ticks, par, 75)
    if not isinstance(log := par.get("log", ""), str) or set(log) - {"x", "y"}:
        raise InputError(f'`log` must be "x", "y" or "xy", not {log!r}.')
    limits = {name: _limits(par, name, name[0] in log) for name in ("xlim", "ylim")}
    for axis, scale, ticks in (("x", p9.scale_x_continuous, x_ticks), ("y", p9.scale_y_continuous, y_ticks)):
        if ticks is not None:
            parts.append(scale(breaks=list(ticks), labels=list(ticks.values())))
        elif axis in log:
            parts.append(scale(trans="log10", minor_breaks=False))
    if "asp" in par or any(limits.values()):
        parts.append(coord_window(one_number(par["asp"], "asp", low=0) if "asp" in par else None, **limits))
    return [*parts, text_theme(par)]


class coord_window(p9.coord_cartesian):
    """R's plot window: its limits may run from high to low, and its aspect ratio may be fixed."""

    def __init__(self, ratio: float | None, xlim: Any, ylim: Any) -> None:
        super().__init__(xlim and tuple(sorted(xlim)), ylim and tuple(sorted(ylim)))
        self.ratio = ratio
        self.reversed = [bool(ends and ends[0] > ends[1]) for ends in (xlim, ylim)]

    def setup_panel_params(self, scale_x: Any, scale_y: Any) -> Any:
        panel = super().setup_panel_params(scale_x, scale_y)
        for view, backwards in zip((panel.x, panel.y), self.reversed, strict=True):
            view.range = view.range[::-1] if backwards else view.range
        return panel

    def aspect(self, panel_params: Any) -> float | None:
        return self.ratio and self.ratio * float(np.ptp(panel_params.y.range) / np.ptp(panel_params.x.range))


def _limits(par: Par, name: str, logarithmic: bool) -> Any:
    if name not in par:
        return None
    ends, numbers = as_vector(par[name], name), as_floats(par[name], name)
    if numbers.shape != (2,) or not np.isfinite(numbers).all() or (logarithmic and numbers.min() <= 0):
        raise InputError(f"`{name}` must be two finite numbers{' above 0' * logarithmic}, not {par[name]!r}.")
    return tuple(pd.to_datetime(np.asarray(ends)) if kind_of(ends).startswith("date") else numbers.tolist())


def text_theme(par: Par) -> p9.theme:
    """The size, direction and presence of the text around a figure."""
    elements: Par = {
        element: p9.element_text(size=size * one_number(par[name], name, low=0))
        for name, (element, size) in _TEXT_SIZES.items()
        if name in par
    }
    if whole_number(par.get("las", 0), "las", high=3) >= 2:
        elements["axis_text_x"] = p9.element_text(rotation=90)
    for axis in "xy":
        if par.get(f"{axis}axt") == "n" or not par.get("axes", True):
            elements[f"axis_text_{axis}"] = p9.element_blank()
    return p9.theme(**elements)


def level_ticks(levels: Sequence[Any], at: Array | None = None) -> Ticks:
    """Labels at 1, 2, ... as R places a factor's levels, or at given positions."""
    positions = np.arange(1.0, len(levels) + 1) if at is None else at
    return dict(zip(positions.tolist(), map(str, levels), strict=True))


def wrapped(ticks: Ticks | None, par: Par, characters: int) -> Ticks | None:
    """Labels broken between words, so that side by side they fit an axis of so many characters."""
    if not ticks or par.get("las") in (2, 3):
        return ticks
    width = max(characters // len(ticks), 1)
    return {
        at: label if len(label) <= width else textwrap.fill(label, width, break_long_words=False)
        for at, label in ticks.items()
    }


def level_positions(levels: Sequence[str]) -> Array:
    """The levels' own values if they are all numbers, and otherwise 1, 2, ..."""
    values = np.asarray(pd.to_numeric(np.array(levels, dtype=object), errors="coerce"), dtype=float)
    return values if np.isfinite(values).all() else np.arange(1.0, len(levels) + 1)
