"""A fit's curve, and its pointwise confidence band."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import one_number
from rparity.arrays import Floats
from rparity.distributions.tails import t_quantile
from rparity.generics import predict


def curve_and_band(fit: Any, newdata: pd.DataFrame, level: float | None) -> pd.DataFrame:
    """The predictions as `y` and, given a `level`, their `se` and their band from `ymin` to `ymax`.

    A `glm`'s band is found on the scale of its link, so it stays within what the response can be.
    """
    to_response = getattr(getattr(fit, "family", None), "linkinv", np.asarray)
    if level is None:
        return pd.DataFrame({"y": to_response(np.asarray(predict(fit, newdata)))})
    predicted = predict(fit, newdata, se=True)
    df = math.inf if predicted.df is None else predicted.df
    return band_around(np.asarray(predicted.fit), np.asarray(predicted.se_fit), df, level, to_response)


def band_around(
    centre: Floats,
    se: Floats,
    df: float,
    level: float | None,
    to_response: Callable[[Floats], Any] = np.asarray,
) -> pd.DataFrame:
    """A curve with its t interval at each point."""
    if level is None or not df > 0:
        return pd.DataFrame({"y": to_response(centre)})
    reach = -t_quantile((1 - one_number(level, "level", 0, 1)) / 2, df) * se
    lower, upper = np.sort([to_response(centre - reach), to_response(centre + reach)], axis=0)
    return pd.DataFrame({"y": to_response(centre), "ymin": lower, "ymax": upper, "se": se})
