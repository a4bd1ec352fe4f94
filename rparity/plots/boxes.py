"""Box plots, with Tukey's hinges as R draws them."""

from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rparity.arguments import one_number, r_function
from rparity.arrays import Floats
from rparity.base.factors import interaction
from rparity.base.frames import as_frame
from rparity.base.quantiles import fivenum
from rparity.base.vectors import Factor, as_floats, as_vector, to_factor, to_labels, to_python
from rparity.errors import InputError
from rparity.plots import marks, style
from rparity.plots.colours import colour
from rparity.plots.coordinates import formula_variables
from rparity.plots.figure import Figure
from rparity.plots.parameters import FRAME, Par, axes, checked, each, level_ticks

BOX = ("col", "border", "log", "pch", "cex", "lwd")


@r_function
def boxplot(
    x: Any = None,
    *others: Any,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    range: float = 1.5,
    varwidth: bool = False,
    notch: bool = False,
    outline: bool = True,
    names: Any = None,
    plot: bool = True,
    horizontal: bool = False,
    **par: Any,
) -> Any:
    """Boxes for vectors, columns or `y ~ group`. The figure holds `stats`, `n`, `conf`, `out` and `group`.

    R: `graphics::boxplot`. Not supported: `width`, `at`, `add`, `pars`, `ann`, `na.action`, `drop`, `sep`,
    `lex.order`. `plot=False` gives only the fields.

    >>> r.boxplot("weight ~ group", data=r.data("PlantGrowth")).stats[:, 0]
    array([4.17 , 4.53 , 5.155, 5.33 , 6.11 ])
    """
    par = checked("boxplot", par, FRAME, BOX)
    if isinstance(x := formula or x, str):
        response, groups = formula_variables(x, others[0] if others else data, subset)
        if response is None or not groups:
            raise InputError(f"boxplot() needs a formula such as `y ~ group`, not `{x}`.")
        cells = interaction(*(to_python(group.values) for group in groups))
        labels, samples = split(as_floats(response.values, response.name), to_factor(as_vector(cells)))
        titles = (" : ".join(group.name for group in groups), response.name)
        par = {**dict(zip(("ylab", "xlab") if horizontal else ("xlab", "ylab"), titles, strict=True)), **par}
    else:
        labels, samples = _samples([x, *others] if others else x)
    if names is not None and len(labels := list(to_labels(as_vector(names, "names")))) != len(samples):
        raise InputError(f"`names` has {len(labels)} names for {len(samples)} boxes.")
    summary = summarise(labels, samples, one_number(range, "range", low=0))
    return boxes(summary, par, varwidth, notch, outline, horizontal) if plot else summary


def split(values: Floats, groups: Factor) -> tuple[list[str], list[Floats]]:
    """The levels, and the values in each."""
    order = np.argsort(groups.codes, kind="stable")
    starts = np.searchsorted(groups.codes[order], np.arange(len(groups.levels)))
    return list(groups.levels), np.split(values[order], starts)[1:]


def _samples(x: Any) -> tuple[list[str], list[Floats]]:
    if isinstance(x, Mapping) or hasattr(x, "columns"):
        named = list((x if isinstance(x, Mapping) else as_frame(x, "x")).items())
    elif isinstance(x, list | tuple) and x and all(map(pd.api.types.is_list_like, x)):
        named = list(enumerate(x, start=1))
    else:
        values = as_floats(x)
        named = list(enumerate(values.T, start=1)) if values.ndim == 2 else [("", values)]
    vectors = [(str(name), as_vector(values, str(name))) for name, values in named]
    # As in R, a factor among the columns of a frame is shown by its codes.
    return [name for name, _ in vectors], [
        np.where(v.codes < 0, np.nan, v.codes + 1) if type(v) is Factor else as_floats(v, name)
        for name, v in vectors
    ]


def _five_marks(sample: Floats, reach: float) -> tuple[Floats, Floats]:
    """The ends of the whiskers, the hinges and the median; and the values beyond the whiskers."""
    if not len(sample):
        return np.full(5, np.nan), sample
    five = np.array(fivenum(sample), dtype=float)
    with np.errstate(invalid="ignore"):
        fence = reach * (five[3] - five[1]) if reach else np.inf
        beyond = (sample < five[1] - fence) | (sample > five[3] + fence)
    five[[0, 4]] = sample[~beyond].min(), sample[~beyond].max()
    return five, sample[beyond]


def summarise(names: Sequence[str], samples: Sequence[Floats], reach: float = 1.5) -> SimpleNamespace:
    """What R's `boxplot` returns: a column of `stats` and of `conf` for each sample, and the outliers."""
    samples = [sample[~np.isnan(sample)] for sample in samples]
    n = np.array([len(sample) for sample in samples])
    if not n.sum():
        raise InputError("There are no values to draw a box for.")
    fives, outliers = zip(*(_five_marks(sample, reach) for sample in samples), strict=True)
    stats = np.column_stack(fives)
    with np.errstate(invalid="ignore"):
        conf = stats[2] + np.outer([-1.58, 1.58], (stats[3] - stats[1]) / np.sqrt(np.maximum(n, 1)))
    group = np.repeat(np.arange(1, len(n) + 1), [len(values) for values in outliers])
    return SimpleNamespace(
        stats=stats,
        n=n,
        conf=conf,
        out=np.concatenate(outliers),
        group=group,
        names=np.array(names, dtype=object),
    )


def boxes(
    summary: SimpleNamespace,
    par: Par,
    varwidth: bool = False,
    notch: bool = False,
    outline: bool = True,
    horizontal: bool = False,
) -> Figure:
    """A box for each sample, at 1, 2, ..."""
    low, hinge, median, upper_hinge, high = summary.stats
    n, out, group = summary.n, summary.out, summary.group
    at = np.arange(1.0, len(n) + 1)

    def turned(along: Any, up: Any) -> tuple[Any, Any]:
        return (up, along) if horizontal else (along, up)

    half = (0.35 if len(n) > 1 else 0.2) * (np.sqrt(n / n.max()) if varwidth else np.ones(len(n)))
    waist, (below, above) = (half / 2, summary.conf) if notch else (half, (median, median))
    side, heights = (
        np.array([half, half, waist, half, half]),
        np.array([hinge, below, median, above, upper_hinge]),
    )
    x, y = turned((at + np.vstack([side, -side])).T.ravel(), np.vstack([heights, heights[::-1]]).T.ravel())
    fill = np.resize(each(par.get("col", style.PALE_BLUE), len(n), colour, "col"), len(n))
    border = np.resize(each(par.get("border", style.INK), len(n), colour, "border"), len(n))
    pen: Par = {"col": border, "lwd": one_number(par.get("lwd", 1), "lwd", low=0)}
    drawn = np.repeat(n > 0, 10)
    layers = [
        marks.strokes(*turned(at, low), *turned(at, hinge), pen),
        marks.strokes(*turned(at, upper_hinge), *turned(at, high), pen),
        marks.layer(
            p9.geom_polygon,
            {"x": x[drawn], "y": y[drawn], "group": np.repeat(at, 10)[drawn]},
            fill=np.repeat(fill, 10)[drawn].tolist(),
            color=np.repeat(border, 10)[drawn].tolist(),
            size=style.LINE_SIZE * pen["lwd"],
        ),
        marks.strokes(
            *turned(at - waist, median), *turned(at + waist, median), {**pen, "lwd": 2.5 * pen["lwd"]}
        ),
    ]
    if outline and len(out):
        layers.append(marks.dots(*turned(group, out), {"pch": 1, **par, "col": border[group - 1]}))
    if len(n) == 1:
        layers.append(marks.reach(**{turned("x", "y")[0]: [0.5, 1.5]}))
    frame = axes({"xlab": "", "ylab": "", **par}, *turned(level_ticks(summary.names), None))
    return style.figure().adding(*layers, *frame).with_fields(**vars(summary))
