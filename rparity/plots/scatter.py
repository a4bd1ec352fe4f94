"""Points, lines and curves, as layers to add to a figure."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9
from plotnine.geoms.geom import geom
from plotnine.stats.stat import stat

from rparity.arguments import one_number, r_function, whole_number
from rparity.arrays import Floats
from rparity.base.call_site import CallerVariables
from rparity.base.vectors import as_floats, as_vector
from rparity.errors import ArgumentError, InputError, warn
from rparity.formula.evaluate import evaluate_text
from rparity.formula.scope import snapshot
from rparity.generics import Result, coef
from rparity.inference.ecdf import Ecdf
from rparity.plots import marks, style
from rparity.plots.coordinates import coordinates, positions, typed
from rparity.plots.figure import Figure
from rparity.plots.parameters import AXES, LINE, PEN, Par, axes, checked, line_looks, nth


def _added(function: str, x: Any, y: Any, data: Any, subset: Any, par: Par) -> list[geom]:
    if isinstance(x, Ecdf):
        return marks.staircase(x.x, x.y, checked(function, par, PEN))
    across, up = coordinates(function, x, y, par, data, subset)
    return marks.series(positions(across.values), positions(up.values), checked(function, par, PEN))


@r_function
def points(
    x: Any, y: Any = None, type: str = "p", *, data: Any = None, subset: Any = None, **par: Any
) -> list[geom]:
    """Points, to add to a figure.

    R: `graphics::points`. Not supported: `formula` (give it first, without its name).

    >>> figure = r.plot([1, 2, 3], [2, 4, 3]) + r.points(2, 3, col="red", pch=4)
    """
    return _added("points", x, y, data, subset, {"type": type, "col": style.INK, **par})


@r_function
def lines(
    x: Any, y: Any = None, type: str = "l", *, data: Any = None, subset: Any = None, **par: Any
) -> list[geom]:
    """A line through points, or through a `lowess`, `density` or `smooth_spline`, to add to a figure.

    R: `graphics::lines`. Not supported: `formula` (give it first, without its name).

    >>> figure = r.plot([1, 2, 3], [2, 4, 3]) + r.lines([1, 3], [2.5, 3.5], lty=2)
    """
    return _added("lines", x, y, data, subset, {"type": type, "col": style.INK, **par})


@r_function
def abline(
    a: Any = None, b: Any = None, h: Any = None, v: Any = None, reg: Any = None, coef: Any = None, **par: Any
) -> list[geom]:
    """Straight lines, to add to a figure: a fit's, `a + b x`, horizontal at `h` or vertical at `v`.

    R: `graphics::abline`. Not supported: `untf`.

    >>> figure = r.plot([1, 2, 3], [2, 4, 3]) + r.abline(2, 0.5, col="red") + r.abline(h=[2, 3], lty=3)
    """
    par = checked("abline", par, LINE)
    line = next((given for given in (reg, coef, a) if given is not None), None)
    layers = [] if line is None else [marks.slope(*_intercept_and_slope(line, b), par)]
    layers += [
        marks.rules(axis, positions(as_vector(at, name)), par)
        for axis, name, at in (("y", "h", h), ("x", "v", v))
        if at is not None
    ]
    if not layers:
        raise ArgumentError("abline() needs a fit, `a` and `b`, `h` or `v`.")
    return layers


def _intercept_and_slope(line: Any, gradient: Any) -> tuple[float, float]:
    if gradient is not None:
        return one_number(np.ravel(line), "a"), one_number(np.ravel(gradient), "b")
    is_fit = isinstance(line, Result)
    values = as_floats(named := coef(line) if is_fit else line, "coef")
    if is_fit and len(values) == 1:
        return (values[0], 0.0) if named.index[0] == "(Intercept)" else (0.0, values[0])
    if values.ndim > 1 or len(values) < 2 or not np.isfinite(values[:2]).all():
        raise InputError(
            "abline() needs a finite intercept and slope: a fit, two coefficients, or `a` and `b`."
        )
    if len(values) > 2:
        warn(f"abline() uses only the first two of the {len(values)} coefficients.")
    return values[0], values[1]


@r_function
def curve(
    expr: Any,
    from_: float | None = None,
    to: float | None = None,
    n: int = 101,
    add: bool = False,
    **par: Any,
) -> Any:
    """The graph of a function, or of an R expression in `x`. With `add=True` it is a layer.

    R: `graphics::curve`. Not supported: `xname`.

    >>> figure = r.curve(np.sin, 0, 6) + r.curve("cos(x)", add=True, col="red")
    """
    name = expr if isinstance(expr, str) else f"{typed('curve', expr=expr)['expr']}(x)"
    function = _function_of_x(expr) if isinstance(expr, str) else expr
    if not callable(function):
        raise ArgumentError('`expr` must be a function, or an R expression in x such as "dnorm(x, 5, 2)".')
    count = whole_number(n, "n", low=2)
    if not add:
        return graph(function, name, from_, to, count, checked("curve", par, AXES, PEN))
    if (from_ is None) != (to is None):
        raise ArgumentError("Give both `from_` and `to`, or neither to span the figure.")
    span = None if from_ is None else (one_number(from_, "from_"), one_number(to, "to"))
    sampled = stat_graph(function=function, n=count, span=span)
    return [
        marks.layer(p9.geom_path, {"group": [1]}, stat=sampled, **line_looks(checked("curve", par, LINE)))
    ]


class stat_graph(stat):
    """A function's values across the x axis of the figure that it is added to."""

    DEFAULT_PARAMS = {"position": "identity", "function": None, "n": 101, "span": None}  # noqa: RUF012

    def compute_group(self, data: pd.DataFrame, scales: Any) -> pd.DataFrame:
        span = self.params["span"]
        left, right = scales.x.transform(span) if span else scales.x.dimension((0, 0))
        x = np.linspace(left, right, self.params["n"])
        y = _heights(self.params["function"], np.asarray(scales.x.inverse(x)))
        return pd.DataFrame({"x": x, "y": scales.y.transform(y)})


def _function_of_x(text: str) -> Callable[[Floats], Any]:
    # An added curve is computed when it is drawn, by which time the caller's variables may have changed.
    caller = CallerVariables()
    names = {name for name in re.findall(r"\w+", text) if name in caller}
    variables = {name: snapshot(caller[name]) for name in names}
    return lambda x: evaluate_text(text, {"x": x}, variables)


def _heights(function: Callable[[Floats], Any], x: Floats) -> Floats:
    with np.errstate(all="ignore"):
        y = positions(as_vector(function(x), "expr"))
    if y.shape != x.shape:
        raise InputError(f"The function must give one value for each x, but it gave {y.size} for {len(x)}.")
    return y


def graph(function: Callable[[Floats], Any], name: str, start: Any, end: Any, count: int, par: Par) -> Figure:
    """The figure of a function, from 0 to 1 unless limits are given."""
    left, right = par.get("xlim", (0, 1))
    ends = (
        one_number(left if start is None else start, "from_"),
        one_number(right if end is None else end, "to"),
    )
    logarithmic = "x" in par.get("log", "")
    if not np.isfinite(ends).all() or (logarithmic and min(ends) <= 0):
        raise InputError("`from_` and `to` must be finite, and above 0 on a logarithmic axis.")
    x = np.geomspace(*ends, count) if logarithmic else np.linspace(*ends, count)
    layers = marks.series(x, _heights(function, x), {"type": "l", "lwd": marks.CURVE["lwd"], **par})
    return style.figure().adding(*layers, *axes({"xlab": "x", "ylab": name, **par}))


def _columns(x: Any, y: Any, par: Par) -> list[geom]:
    up = positions(as_vector(x if y is None else y, "y"))
    across = np.arange(1.0, len(up) + 1) if y is None else positions(as_vector(x))
    if len(across) != len(up) or not len(up):
        raise InputError(
            f"`x` and `y` need the same rows, at least one, but have {len(across)} and {len(up)}."
        )
    across, up = (values.reshape(len(up), -1).T for values in (across, up))
    if len(across) != len(up) and 1 not in (len(across), len(up)):
        raise InputError(
            f"`x` has {len(across)} columns and `y` {len(up)}. Give one, or as many as the other."
        )
    count = max(len(across), len(up))
    pens = {"col": style.group_colours(count), "lty": range(1, 6), **par}
    return [
        layer
        for column in range(count)
        for layer in marks.series(across[column % len(across)], up[column % len(up)], nth(pens, column))
    ]


@r_function
def matplot(x: Any, y: Any = None, type: Any = "p", **par: Any) -> Figure:
    """The columns of `y` against `x`, each with the next `col`, `lty` and `pch`.

    R: `graphics::matplot`. Not supported: `add` (use `matlines`), `lend`, `verbose`.

    >>> figure = r.matplot([1, 2, 3], np.array([[1, 2], [2, 4], [3, 5]]), type="l")
    """
    par = checked("matplot", {"type": type, **par}, AXES, PEN)
    names = typed("matplot", x=x, y=y)
    labels = {"xlab": "", "ylab": names["x"]} if y is None else {"xlab": names["x"], "ylab": names["y"]}
    return style.figure().adding(*_columns(x, y, par), *axes(labels | par))


@r_function
def matlines(x: Any, y: Any = None, type: Any = "l", **par: Any) -> list[geom]:
    """A line for each column of `y`, such as the two edges of a band, to add to a figure.

    R: `graphics::matlines`.

    >>> figure = r.plot([1, 2], [3, 4]) + r.matlines([1, 2], np.array([[2, 4], [3, 5]]), col=1, lty=3)
    """
    return _columns(x, y, checked("matlines", {"type": type, **par}, PEN))
