"""Where the iterations of a generalized linear model start."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rparity.arrays import Floats
from rparity.base.vectors import as_floats
from rparity.errors import InputError
from rparity.formula.coding import DesignSpec
from rparity.formula.frame import ModelFrame
from rparity.models.glm_response import Observations


def given_start(settings: Mapping[str, Any], spec: DesignSpec) -> Floats | None:
    """The coefficients to start from, if any were given."""
    if "start" not in settings:
        return None
    start = as_floats(settings["start"], "start")
    if start.shape != (len(spec.names),):
        names = ", ".join(spec.names)
        raise InputError(f"`start` has {start.size} values, but needs {len(spec.names)}: for {names}.")
    return start


def first_predictor(settings: Mapping[str, Any], observed: Observations, frame: ModelFrame) -> Floats | None:
    """The linear predictor to start from, unless it follows from `start`."""
    if "etastart" in settings:
        return _by_row(settings["etastart"], "etastart", frame)
    if "start" in settings:
        return None
    if "mustart" in settings:
        return observed.family.linkfun(_by_row(settings["mustart"], "mustart", frame))
    return default_start(observed, frame)


def _by_row(given: Any, name: str, frame: ModelFrame) -> Floats:
    values = as_floats(given, name)
    if values.shape == (frame.source.row_count,):
        return values if frame.positions is None else values[frame.positions]
    raise InputError(f"`{name}` has {values.size} values, but the data have {frame.source.row_count} rows.")


def default_start(observed: Observations, frame: ModelFrame) -> Floats:
    """The linear predictor to start from, if the link has a value for each response."""
    family, name = observed.family, frame.terms.variable_labels[0]
    eta = family.linkfun(observed.start_means())
    if not (is_finite := np.isfinite(eta)).all():
        row = int(is_finite.argmin())
        raise InputError(
            f"The {family.link} link has no value for `{name}` = {observed.y[row]:g} in row "
            f"{frame.labels[row]}, so the fit has no place to start. Pass `start`, or use another link."
        )
    return eta
