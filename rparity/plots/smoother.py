"""ggplot2's smoother: R's loess, `lm` or `glm`, with R's band."""

import importlib
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from rparity.errors import InputError, warn
from rparity.plots.bands import curve_and_band


class stat_r_smooth(p9.stat_smooth):
    """A smoother that is fitted by this package. plotnine's other methods, such as "mavg", stay its own."""

    def setup_params(self, data: pd.DataFrame) -> None:
        method = self.params["method"]
        name = getattr(method, "__name__", method)
        if name in (None, "auto", "loess", "lm", "glm"):
            self.params["ours"] = name if name in ("lm", "glm") else "loess"
        elif name == "gam":
            raise InputError(
                '`method="gam"` is not supported. Use "lm" with a formula such as "y ~ ns(x, 5)".'
            )
        else:
            super().setup_params(data)  # type: ignore[no-untyped-call]

    def compute_group(self, data: pd.DataFrame, scales: Any) -> pd.DataFrame:
        if "ours" not in self.params:
            return super().compute_group(data, scales)  # type: ignore[no-any-return,no-untyped-call]
        x = data["x"].to_numpy()
        if x.min() == x.max():
            warn("A smoother needs two different values of x, so a group with only one has no curve.")
            return pd.DataFrame()
        span = scales.x.dimension() if self.params["fullrange"] else (x.min(), x.max())
        grid = np.linspace(span[0], span[1], self.params["n"])
        try:
            fit = self._fit(data)
            curve = curve_and_band(
                fit, pd.DataFrame({"x": grid}), self.params["level"] if self.params["se"] else None
            )
        except InputError as error:
            if self.params["groups"] == 1:
                raise
            warn(f"A group of {len(data)} points has no curve. {error}")
            return pd.DataFrame()
        return curve.assign(x=grid)

    def compute_layer(self, data: pd.DataFrame, layout: Any) -> pd.DataFrame:
        self.params["groups"] = len(data[["PANEL", "group"]].drop_duplicates())
        return super().compute_layer(data, layout)

    def _fit(self, data: pd.DataFrame) -> Any:
        name = self.params["ours"]
        settings = {"span": self.params["span"]} if name == "loess" else {}
        if "weight" in data:
            settings["weights"] = data["weight"].to_numpy()
        fitter = getattr(importlib.import_module(f"rparity.models.{name}"), name)
        return fitter(
            self.params["formula"] or "y ~ x", data=data[["x", "y"]], **settings | self.params["method_args"]
        )


class geom_r_smooth(p9.geom_smooth):
    """The curve and band, in ggplot2's blue."""

    DEFAULT_AES = {**p9.geom_smooth.DEFAULT_AES, "color": "#3366FF"}  # noqa: RUF012
    DEFAULT_PARAMS = {**p9.geom_smooth.DEFAULT_PARAMS, "stat": stat_r_smooth}  # noqa: RUF012
