"""Confidence intervals from the profile likelihood.

R does not solve for the limits. It interpolates a coarse profile, and so do we, on the same grid.
"""

import math
from typing import Any

import numpy as np

from rparity import generics
from rparity.arguments import one_number
from rparity.arrays import Floats
from rparity.base.labelled import name_index, named_matrix, named_vector
from rparity.distributions.tails import t_quantile
from rparity.errors import InputError, warn
from rparity.inference.coefficients import limit_labels
from rparity.models.glm import GeneralizedLinearModel
from rparity.models.predictions import pick_names
from rparity.models.separation import is_troubled

_STEPS_TO_REACH, _MOST_STEPS = 5, 9


@generics.confint.register(GeneralizedLinearModel)
def _confint(fit: GeneralizedLinearModel, parm: Any = None, level: float = 0.95) -> Any:
    level, names = one_number(level, "level", 0, 1), list(fit.design.spec.names)
    if not 0 < level < 1:
        raise InputError("`level` must be above 0 and below 1.")
    if not fit.dispersion > 0:
        raise InputError(
            "The fit leaves no residuals to estimate its dispersion from, so it has no intervals."
        )
    if is_troubled(fit.estimate):
        warn("The fit is separated, at a boundary or not converged, so its profile limits may be far off.")
    chosen = list(range(len(names))) if parm is None else pick_names(parm, names, "parm")
    # For the grid alone, R counts aliased columns and rows of weight zero.
    df = math.inf if fit.has_fixed_dispersion else max(len(fit.frame) - len(names), 1)
    reach = -t_quantile((1 - level) / 8, df)
    cutoffs = t_quantile((1 - level) / 2, math.inf) * np.array([1, -1])
    limits, kept = np.full((len(chosen), 2), np.nan), fit.solution.kept.tolist()
    for row, column in enumerate(chosen):
        if column in kept:
            limits[row] = _crossings(*_profile(fit, kept.index(column), reach), cutoffs)
            # The profile of a separated fit is mostly noise, and can cross on the wrong side.
            offsets = limits[row] - fit.solution.estimates[kept.index(column)]
            limits[row, offsets * cutoffs < 0] = np.nan
            if np.isnan(limits[row]).any():
                warn(f"The profile of `{names[column]}` is too flat to reach a limit, which is therefore NA.")
    if len(chosen) == 1:
        return named_vector(limits[0], limit_labels(level))
    return named_matrix(limits, name_index([names[column] for column in chosen]), limit_labels(level))


def _profile(fit: GeneralizedLinearModel, place: int, reach: float) -> tuple[Floats, Floats]:
    """Values of one kept coefficient, and the signed root of the deviance that holding it there costs."""
    solution, name, holding = fit.solution, fit.kept_names[place], fit.holder(place)
    stride = reach / _STEPS_TO_REACH * math.sqrt(fit.dispersion) * solution.unscaled_errors[place]
    points = [(solution.estimates[place], 0.0)]
    for sign in (-1, 1):
        held = fit.estimate
        for step in range(1, _MOST_STEPS + 1):
            value = solution.estimates[place] + sign * step * stride
            try:
                held = holding(value, held)
            except InputError:  # The means have left the family's range: the profile ends here.
                break
            cost = (held.deviance - fit.deviance) / fit.dispersion
            if cost < -1e-3:
                raise InputError(
                    f"Profiling `{name}` found a better fit, so this one has not converged. "
                    "Raise `maxit`, or use confint_default()."
                )
            points.append((value, sign * math.sqrt(max(cost, 0.0))))
            if cost >= reach * reach:
                break
    values, roots = np.array(sorted(points)).T
    return values, roots


def _crossings(values: Floats, roots: Floats, cutoffs: Floats) -> Floats:
    """Where a spline through the profile, drawn with three times as many points, meets the cutoffs."""
    grid = np.linspace(values[0], values[-1], 3 * len(values))
    curve = _cubic_spline(values, roots, grid) if len(values) > 1 else roots.repeat(3)
    order = curve.argsort()
    return np.asarray(np.interp(cutoffs, curve[order], grid[order], np.nan, np.nan))


def _cubic_spline(x: Floats, y: Floats, at: Floats) -> Floats:
    """The spline of Forsythe, Malcolm and Moler (1977) through equally spaced points.

    At each end, its third derivative is that of the cubic through the last four points.
    """
    count, places = len(x), (at - x[0]) / (x[1] - x[0])
    curvatures = np.zeros(count)
    if count > 2:
        system = 4 * np.eye(count) + np.eye(count, k=1) + np.eye(count, k=-1)
        system[0, :2] = system[-1, -2:] = -1, 1
        first, last = np.diff(y, 3)[[0, -1]] if count > 3 else (0, 0)
        curvatures = np.linalg.solve(system, [first, *6 * np.diff(y, 2), last])
    left = np.minimum(places.astype(np.intp), count - 2)
    t, s = places - left, left + 1 - places
    bend = (s**3 - s) * curvatures[left] + (t**3 - t) * curvatures[left + 1]
    return np.asarray(s * y[left] + t * y[left + 1] + bend / 6)
