"""ggplot2's spellings of arguments and expressions, translated into plotnine's."""

import dataclasses
import functools
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9
from matplotlib.colors import is_color_like, to_hex
from plotnine.facets.facet import facet
from plotnine.mapping._env import Environment

from rparity.base.vectors import as_vector, to_factor, to_python
from rparity.errors import ArgumentError, InputError, RparityError
from rparity.formula.evaluate import evaluate_text
from rparity.formula.values import vector
from rparity.layout.labels import number_label
from rparity.plots.colours import colour
from rparity.plots.parameters import Par
from rparity.plots.symbols import line_type, nearest_marker, shape

_SYNONYMS = {
    **{"col": "color", "fg": "color", "bg": "fill", "pch": "shape", "lty": "linetype"},
    **{"cex": "size", "lwd": "size", "linewidth": "size", "transform": "trans"},
}
_COLOURS = ("color", "fill", "colors", "low", "mid", "high", "outlier_color", "boxcolor", "backgroundcolor")
_POINTS_PER_MILLIMETRE = 72.27 / 25.4


class RExpressions(Environment):
    """Where the strings in `aes` and facets are evaluated: as R (`log(x)`, `x^2`), or else as Python."""

    def with_outer_namespace(self, outer_namespace: Any) -> "RExpressions":
        return RExpressions([*self.namespaces, outer_namespace])

    def eval(self, expr: str, inner_namespace: Any = None) -> Any:
        try:
            value = evaluate_text(expr, inner_namespace, self.namespace)
        except RparityError as error:
            try:
                return super().eval(expr, {} if inner_namespace is None else inner_namespace)
            except (NameError, SyntaxError):
                # plotnine takes this to mean that a layer lacks a facet's variable.
                raise NameError(str(error)) from None
        values = to_python(vector(value))
        return values[0] if len(values) == 1 and len(inner_namespace) != 1 else values


def in_r_order(data: Any) -> Any:
    """A table whose text goes on axes, legends and facets in R's order (a A b B). Anything else stays."""
    if not isinstance(data, pd.DataFrame):
        return data
    ordered = data.copy(deep=False)
    for at, (_, column) in enumerate(data.items()):
        is_text = isinstance(column.dtype, pd.StringDtype) or pd.api.types.infer_dtype(column) == "string"
        if is_text and list((text := to_factor(as_vector(column))).levels) != sorted(text.levels):
            ordered.isetitem(at, text.to_pandas())
    return ordered


class RStrips(facet):
    """Facets that write a number as R does: 4, not 4.0."""

    def make_strips(self, layout_info: Any, ax: Any) -> Any:
        values = layout_info.variables.items()
        labels = {name: number_label(value) if isinstance(value, float) else value for name, value in values}
        return super().make_strips(dataclasses.replace(layout_info, variables=labels), ax)


def plotnine_names(arguments: Mapping[str, Any]) -> Par:
    """The arguments under plotnine's names.

    >>> plotnine_names({"col": 2, "outlier_colour": "red"})
    {'color': 2, 'outlier_color': 'red'}
    """
    spelt: dict[str, str] = {}
    for name in arguments:
        ours = _SYNONYMS.get(name, name.replace("colour", "color"))
        if spelt.setdefault(ours, name) != name:
            raise ArgumentError(f"`{spelt[ours]}` and `{name}` set the same thing here. Give only one.")
    return {ours: arguments[name] for ours, name in spelt.items()}


def _colour(value: Any) -> Any:
    if value is None or isinstance(value, tuple):
        return value
    try:
        return colour(value)
    except InputError:
        if not is_color_like(value):
            raise
        return to_hex(value)  # One of matplotlib's, such as "tab:blue".


def _converted(values: Any, convert: Callable[[Any], Any]) -> Any:
    if isinstance(values, Mapping):
        return {key: convert(value) for key, value in values.items()}
    # To plotnine a tuple is one value, such as (red, green, blue), unless it holds names.
    if isinstance(values, tuple) and not all(isinstance(value, str) for value in values):
        return convert(values)
    return [convert(value) for value in values] if pd.api.types.is_list_like(values) else convert(values)


def _converters(maker: str) -> dict[str, Callable[[Any], Any]]:
    """For one of plotnine's functions, how to convert the value of each argument."""
    table: dict[str, Callable[[Any], Any]] = dict.fromkeys(_COLOURS, _colour)
    table["linetype"] = line_type
    table["shape"] = shape if maker in ("geom_point", "geom_jitter", "scale_shape_manual") else nearest_marker
    table["outlier_shape"] = lambda value: "" if pd.isna(value) else nearest_marker(value)
    if maker.startswith("scale_") and (scaled := maker.split("_")[1].replace("colour", "color")) in table:
        table["values" if maker.endswith("manual") else ""] = table["na_value"] = table[scaled]
    if maker in ("geom_text", "geom_label"):
        table["size"] = lambda size: size * _POINTS_PER_MILLIMETRE if isinstance(size, Real) else size
    return table


def _text_settings(arguments: Par) -> None:
    for name, ours, sides in (("hjust", "ha", ("left", "right")), ("vjust", "va", ("bottom", "top"))):
        if isinstance(just := arguments.pop(name, None), str):
            arguments[ours] = just.replace("middle", "center")
        elif just is not None:
            arguments[ours] = sides[0] if just < 0.25 else sides[1] if just > 0.75 else "center"
    if face := arguments.pop("fontface", None):
        arguments["fontweight"] = "bold" if "bold" in face else "normal"
        arguments["fontstyle"] = "italic" if "italic" in face else "normal"


def translated(maker: str, arguments: Mapping[str, Any]) -> Par:
    """The keyword arguments of the function called `maker`, as plotnine takes them."""
    converters = _converters(maker)
    ours = {
        name: _converted(value, converters[name]) if name in converters else value
        for name, value in plotnine_names(arguments).items()
    }
    if maker in ("geom_text", "geom_label"):
        _text_settings(ours)
    if isinstance(dashes := ours.get("linetype"), list):  # plotnine wants a tuple, and a group for each.
        ours = {"group": list(range(len(dashes))), **ours, "linetype": tuple(dashes)}
    if maker == "theme":
        ours = {name: tuple(value) if isinstance(value, list) else value for name, value in ours.items()}
    return ours


def with_habits(name: str, maker: Callable[..., Any]) -> Callable[..., Any]:
    """A function like plotnine's `maker` that takes ggplot2's spellings too."""

    # Not a subclass: plotnine registers those by name, and would use them for everyone.
    @functools.wraps(getattr(p9, name), updated=())
    def make(*args: Any, **kwargs: Any) -> Any:
        if name.endswith("_manual") and args:
            kwargs["values"], args = args[0], args[1:]
        if "data" in kwargs:
            kwargs["data"] = in_r_order(kwargs["data"])
        made = maker(*map(in_r_order, args), **translated(name, kwargs))
        if name.endswith("_identity") and name.startswith("scale_"):
            convert = _converters(name).get("na_value", lambda value: value)
            made.map = lambda x, limits=None: np.array(_converted(x, convert), dtype=object).tolist()
        return made

    return make
