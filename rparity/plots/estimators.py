"""The sampling distributions of estimators, beside the truth."""

from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rparity.generics import plot
from rparity.plots import style
from rparity.plots.error_curves import study_frame
from rparity.plots.figure import Figure
from rparity.studies.estimators import EstimatorBias

_BINS, _SHORT_LABEL = 50, 24


@plot.register(EstimatorBias)
def _plot(study: EstimatorBias, **par: Any) -> Figure:
    bars, rules, titles = [], [], list[str]()
    for at, name in enumerate(study.failed.titles):
        for place, parameter in enumerate(study.parameters):
            row, values = study.table.iloc[len(titles)], study.values[at, :, place]
            label = name if len(study.parameters) == 1 else f"{name}, {parameter}"
            scores = f"bias {row['bias']:.2g}, variance {row['variance']:.3g}, MSE {row['mse']:.3g}"
            gap = "\n" if len(label) > _SHORT_LABEL else "  "
            titles.append(title := f"{label}:{gap}{'no estimates' if np.isnan(row['mse']) else scores}")
            # All estimators of a parameter share their bins, which leave out the wildest estimates.
            edges = np.histogram_bin_edges(np.nanquantile(study.values[:, :, place], [0.002, 0.998]), _BINS)
            density = np.histogram(values[~np.isnan(values)], edges)[0] / (len(values) * np.diff(edges))
            bars.append(pd.DataFrame({"left": edges[:-1], "right": edges[1:], "y": density, "panel": title}))
            centres = study.truth[place] + np.array([0, row["bias"]])
            rules.append(pd.DataFrame({"x": centres, "line": ["Truth", "Mean estimate"], "panel": title}))
    cells, lines = (
        pd.concat(parts).astype({"panel": pd.CategoricalDtype(titles)}) for parts in (bars, rules)
    )
    width = len(study.parameters)
    return style.figure().adding(
        p9.geom_rect(
            p9.aes(xmin="left", xmax="right", ymin=0, ymax="y"),
            cells,
            fill=style.PALE_BLUE,
            color="white",
            size=0.2,
        ),
        p9.geom_vline(p9.aes(xintercept="x", color="line", linetype="line"), lines, size=0.9, na_rm=True),
        p9.scale_color_manual(values={"Truth": style.INK, "Mean estimate": style.VERMILION}),
        p9.scale_linetype_manual(values={"Truth": "solid", "Mean estimate": "dashed"}),
        p9.facet_wrap("panel", ncol=width, scales="fixed" if width == 1 else "free_x"),
        *study_frame(study, par, {"main": "Sampling distributions", "xlab": "Estimate", "ylab": "Density"}),
        p9.labs(subtitle=study.design),
        p9.theme(figure_size=(min(1.5 + 5.5 * width, 24), min(2 + 1.4 * len(study.values), 24))),
    )
