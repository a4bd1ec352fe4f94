"""plotnine's names with ggplot2's habits: `from rparity.ggplot2 import *`.

`col=` and `colour=`, R's colours, line types and shapes, vectors in `aes`, and R's smoothers all work.
plotnine itself is left as it is.
"""

import copy
import functools
import re
from typing import Any, Self

import pandas as pd
import plotnine as p9
from plotnine import *  # noqa: F403
from plotnine.iapi import labels_view
from plotnine.mapping._env import Environment
from plotnine.mapping.aes import make_labels

from rparity.arguments import whole_number
from rparity.base.frames import as_frame
from rparity.plots.coordinates import typed
from rparity.plots.figure import Figure
from rparity.plots.habits import RExpressions, RStrips, in_r_order, plotnine_names, translated, with_habits
from rparity.plots.smoother import geom_r_smooth, stat_r_smooth
from rparity.plots.style import theme_rparity
from rparity.plots.symbols import geom_symbol

_MAKERS: dict[str, Any] = {
    "geom_point": geom_symbol,
    "geom_jitter": type("geom_jittered_symbol", (geom_symbol, p9.geom_jitter), {}),
    "geom_smooth": geom_r_smooth,
    "stat_smooth": functools.partial(stat_r_smooth, geom=geom_r_smooth),
}
for _name in p9.__all__:
    if _name.startswith(("geom_", "stat_", "scale_", "element_")) or _name == "theme":
        globals()[_name] = with_habits(_name, _MAKERS.get(_name, getattr(p9, _name)))

_VIRIDIS = {
    f"scale_{aesthetic}_viridis_{kind}": getattr(p9, f"scale_{aesthetic}_{cmap}")
    for aesthetic in ("color", "colour", "fill")
    for kind, cmap in (("c", "cmap"), ("d", "cmap_d"))
}
globals().update(_VIRIDIS)

__all__ = [*p9.__all__, *_VIRIDIS, "layer_data", "theme_rparity"]

_COMPUTED = re.compile(r"\.\.(\w+)\.\.|after_stat\((.+)\)")


class ggplot(Figure):  # type: ignore[no-redef]
    """A plot of `data`, which is any kind of table."""

    def __init__(self, data: Any = None, mapping: Any = None) -> None:
        if isinstance(data, p9.aes):
            data, mapping = mapping, data
        super().__init__(None if data is None else in_r_order(as_frame(data)), mapping)
        self.environment = RExpressions(Environment.capture(1).namespaces)


class aes(p9.aes):  # type: ignore[no-redef]
    """What each aesthetic shows: a column's name, an expression, or a vector with a value for each row."""

    def __init__(self, x: Any = None, y: Any = None, **kwargs: Any) -> None:
        given = {"x": x, "y": y, **kwargs}
        vectors = [name for name, value in given.items() if pd.api.types.is_list_like(value)]
        sources = typed("aes", **given) if vectors else {}
        self.sources = plotnine_names({name: sources[name] for name in vectors})
        for name, value in plotnine_names(given).items():
            # plotnine would also find these markers inside a column's name, such as `Price..in..USD`.
            if computed := isinstance(value, str) and _COMPUTED.fullmatch(value):
                self[name] = p9.after_stat(computed[1] or computed[2])
            elif value is not None or name not in ("x", "y"):
                self[name] = value.copy() if name in self.sources and hasattr(value, "copy") else value

    def copy(self) -> Self:
        twin = type(self)()
        twin.update(self)
        twin.sources = self.sources
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.copy()

    @property
    def labels(self) -> labels_view:
        return make_labels({**self, **self.sources})


class facet_wrap(RStrips, p9.facet_wrap):  # type: ignore[no-redef]
    """A panel for each value of `"~ a"`, wrapped into rows."""


class facet_grid(RStrips, p9.facet_grid):  # type: ignore[no-redef]
    """A grid of panels, for `"rows ~ columns"`."""


def qplot(x: Any = None, y: Any = None, data: Any = None, **kwargs: Any) -> ggplot:  # type: ignore[no-redef]
    """A quick plot."""
    figure = ggplot()
    vars(figure).update(vars(p9.qplot(x, y, in_r_order(data), **plotnine_names(kwargs))))
    figure.environment = RExpressions(Environment.capture(1).namespaces)
    return figure


def _label(label: Any) -> str:
    """As in ggplot2, `None` and `element_blank()` remove a title."""
    return "" if label is None or isinstance(label, p9.element_blank) else str(label)


def labs(**labels: Any) -> p9.labs:  # type: ignore[no-redef]
    """Titles for the plot, its axes and its legends."""
    return p9.labs(**{name: _label(label) for name, label in plotnine_names(labels).items()})


def xlab(label: Any) -> p9.labs:  # type: ignore[no-redef]
    """The title of the x axis."""
    return labs(x=label)


def ylab(label: Any) -> p9.labs:  # type: ignore[no-redef]
    """The title of the y axis."""
    return labs(y=label)


def ggtitle(label: Any, subtitle: Any = None) -> p9.labs:  # type: ignore[no-redef]
    """The title of the plot."""
    return labs(title=label) if subtitle is None else labs(title=label, subtitle=subtitle)


def guides(**kinds: Any) -> p9.guides:  # type: ignore[no-redef]
    """The kind of legend for each aesthetic, or "none"."""
    return p9.guides(**{name: kind or "none" for name, kind in plotnine_names(kinds).items()})


def annotate(geom: str, *args: Any, **kwargs: Any) -> p9.annotate:  # type: ignore[no-redef]
    """A layer whose values are given here, not in the data."""
    name = f"geom_{geom}"
    return p9.annotate(_MAKERS.get(name, geom), *args, **translated(name, kwargs))


def ggsave(filename: Any, plot: Any, **kwargs: Any) -> None:  # type: ignore[no-redef]
    """Save `plot`, with the arguments of its `save` method. There is no hidden last plot, so name it."""
    if isinstance(filename, p9.ggplot):  # plotnine's order.
        filename, plot = plot, filename
    plot.save(filename, **kwargs)


def layer_data(plot: p9.ggplot, i: int = 1) -> pd.DataFrame:
    """What layer `i`, counted from 1, draws: its data after statistics, positions and scales."""
    built = copy.deepcopy(plot)
    built._build()
    data: pd.DataFrame = built.layers[whole_number(i, "i", 1, len(built.layers)) - 1].data
    return data.reset_index(drop=True)
