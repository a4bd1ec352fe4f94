"""Each term's part of a linear predictor, against its variable."""

from typing import Any

import numpy as np
import plotnine as p9
from plotnine.geoms.geom import geom

from rparity.arguments import r_function
from rparity.arrays import Floats
from rparity.base.vectors import Factor, to_factor
from rparity.errors import ArgumentError, InputError, warn
from rparity.formula.syntax import variable_names
from rparity.formula.values import Columns
from rparity.models.fit import LinearFit
from rparity.models.predictions import pick_names, term_predictions
from rparity.plots import marks, style
from rparity.plots.coordinates import Variable, numbers
from rparity.plots.figure import Figure
from rparity.plots.panels import Panel, arrange
from rparity.plots.parameters import Par, checked, each, level_ticks, line_looks

_MOST_VERTICES = 500


@r_function
def termplot(
    model: Any,
    *,
    partial_resid: bool = False,
    rug: bool = False,
    terms: Any = None,
    se: bool = False,
    xlabs: Any = None,
    ylabs: Any = None,
    col_term: Any = style.VERMILION,
    col_res: Any = style.BLUE,
    smooth: bool = False,
    ylim: Any = "common",
    **par: Any,
) -> Figure:
    """A panel for each term of an `lm` or `glm`. `se` shades two standard errors on each side.

    R: `stats::termplot`. Not supported: `data`, `plot`, `transform.x`, `envir`, `lwd.term`, `col.se`,
    `lty.se`, `lwd.se`, `col.smth`, `lty.smth`, `span.smth`, `ask`, `use.factor.levels`. `smooth=True` stands
    for `smooth = panel.smooth`.

    >>> fit = r.lm("mpg ~ poly(wt, 2) + factor(cyl)", data=r.data("mtcars"))
    >>> figure = r.termplot(fit, partial_resid=True, se=True)
    """
    par = checked("termplot", par, ("main", "pch", "cex", "las"))
    if not isinstance(model, LinearFit):
        raise ArgumentError(
            f"termplot() needs a fit from lm(), aov() or glm(), not a {type(model).__name__}."
        )
    labels, frame = list(model.terms.term_labels), model.frame
    wanted = range(len(labels)) if terms is None else pick_names(terms, labels, "terms")
    carriers = {labels[term]: carrier for term in wanted if (carrier := _carrier(model, term))}
    if not carriers:
        raise InputError("termplot() needs a term of one variable, and there is none to show.")
    if max(model.terms.order) > 1 or len(carriers) < len(wanted):
        warn("Terms of several variables are not shown, so the panels tell only part of the model.")
    parts, errors = term_predictions(model, model.design, list(carriers), model.dispersion)
    fitted_rows = frame.omitted.is_complete if frame.omitted and frame.omitted.is_padded else slice(None)
    parts, reaches = parts.to_numpy()[fitted_rows], 2 * errors.to_numpy()[fitted_rows]
    partial = parts + model.residuals_of("working")[:, None]
    shown = np.array(
        [parts, *([parts - reaches, parts + reaches] if se else []), *([partial] * partial_resid)]
    )
    names = [
        np.resize(default if given is None else each(given, len(carriers), str, name), len(carriers))
        for name, given, default in (
            ("xlabs", xlabs, [carrier.name for carrier in carriers.values()]),
            ("ylabs", ylabs, [f"Partial for {label}" for label in carriers]),
        )
    ]
    panels = []
    for at, carrier in enumerate(carriers.values()):
        x, layers = numbers(carrier.values), []
        if partial_resid:
            layers.append(marks.cloud(x, partial[:, at], {"col": col_res, **par}))
        layers += _term_layers(carrier, parts[:, at], reaches[:, at] if se else None, {"col": col_term})
        levels = carrier.values.levels if isinstance(carrier.values, Factor) else None
        if partial_resid and smooth and not levels:
            layers.append(marks.trend(x, partial[:, at], {**marks.GUIDE, "col": style.INK}))
        if rug and not levels:
            layers.append(marks.layer(p9.geom_rug, {"x": x[marks.visible(x, x)]}, size=0.3))
        if isinstance(ylim, str) and ylim == "common":
            layers.append(marks.reach(y=[np.nanmin(shown), np.nanmax(shown)]))
        panels.append(Panel("", names[0][at], names[1][at], layers, level_ticks(levels) if levels else None))
    return arrange(
        panels, par if isinstance(ylim, str) and ylim in ("common", "free") else {**par, "ylim": ylim}
    )


def _carrier(fit: LinearFit, term: int) -> Variable | None:
    """What a term is drawn against: `x` for `poly(x, 2)` or `log(x)`, and the levels for a factor."""
    at, *others = fit.terms.terms[term]
    if others:
        return None
    value, inputs = fit.frame.values[at], fit.frame.inputs()
    read = [name for name in dict.fromkeys(variable_names(fit.terms.variables[at])) if name in inputs]
    name = read[0] if len(read) == 1 else fit.terms.variable_names[at]
    if isinstance(value, Factor) or (isinstance(value, np.ndarray) and value.dtype == bool):
        return Variable(name, to_factor(value))
    value = inputs[name] if len(read) == 1 else value
    return None if isinstance(value, Columns) else Variable(name, value)


def _term_layers(carrier: Variable, part: Floats, reach: Floats | None, pen: Par) -> list[geom]:
    x, rows = np.unique(numbers(carrier.values), return_index=True)
    if len(x) > _MOST_VERTICES and not isinstance(carrier.values, Factor):
        spaced = np.unique(x.searchsorted(np.linspace(x[0], x[-1], _MOST_VERTICES)))
        x, rows = x[spaced], rows[spaced]
    y, pen = part[rows], marks.CURVE | pen
    fill = line_looks(pen)["color"]
    if not isinstance(carrier.values, Factor):
        shade = [] if reach is None else [marks.band(x, y - reach[rows], y + reach[rows], fill)]
        return [*shade, marks.path(x, y, pen)]
    layers = [marks.strokes(x - 0.4, y, x + 0.4, y, pen)]
    if reach is not None:
        corners = {"xmin": x - 0.4, "xmax": x + 0.4, "ymin": y - reach[rows], "ymax": y + reach[rows]}
        layers.insert(0, marks.layer(p9.geom_rect, corners, fill=fill, alpha=style.BAND_ALPHA))
    return layers
