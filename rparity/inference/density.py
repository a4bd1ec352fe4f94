"""Kernel density estimates: the data are binned linearly, then convolved with the kernel by FFT.

The method is in Silverman (1986), "Density Estimation", chapter 3.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.arguments import match_arg, one_number, r_function, whole_number
from rparity.arrays import Floats
from rparity.base.moments import variance
from rparity.base.pairing import check_paired
from rparity.base.sequences import evenly_spaced
from rparity.base.vectors import as_floats
from rparity.errors import InputError, warn
from rparity.formula.calls import ModelCall
from rparity.generics import Result, frozen
from rparity.inference.bandwidths import bandwidth
from rparity.models.flexible import typed_in_order

MOST_GRID_POINTS = 2**24
_BLOCK = 32_768

# Each kernel on [-1, 1], and its standard deviation there.
_BOUNDED_KERNELS: dict[str, tuple[Callable[[Floats], Any], float]] = {
    "epanechnikov": (lambda u: 3 / 4 * (1 - u**2), math.sqrt(1 / 5)),
    "rectangular": (lambda u: 1 / 2, math.sqrt(1 / 3)),
    "triangular": (lambda u: 1 - u, math.sqrt(1 / 6)),
    "biweight": (lambda u: 15 / 16 * (1 - u**2) ** 2, math.sqrt(1 / 7)),
    "cosine": (lambda u: (1 + np.cos(np.pi * u)) / 2, math.sqrt(1 / 3 - 2 / math.pi**2)),
    "optcosine": (lambda u: np.pi / 4 * np.cos(np.pi * u / 2), math.sqrt(1 - 8 / math.pi**2)),
}


@frozen
class Density(Result):
    """The estimate `y` at the points `x`, from `n` observations with bandwidth `bw`."""

    x: Floats
    y: Floats
    bw: float
    n: int
    call: ModelCall


def _kernel_heights(kernel: str, distances: Floats, bw: float) -> Floats:
    if kernel == "gaussian":
        return np.asarray(np.exp(-0.5 * np.minimum(distances / bw, 38) ** 2) / (bw * math.sqrt(2 * math.pi)))
    shape, sd = _BOUNDED_KERNELS[kernel]
    reach = bw / sd
    return np.where(distances < reach, shape(distances / reach) / reach, 0.0)


def _binned(x: Floats, weights: Floats | None, low: float, step: float, count: int) -> Floats:
    """Each value's weight, shared between the two nearest of `count` grid points."""
    mass = np.zeros(count + 3)  # With room at both ends for what lies off the grid.
    block = max(_BLOCK, count)
    for start in range(0, len(x), block):
        place = x[start : start + block] - (low - step)
        place /= step
        below = place.clip(0, count + 1, out=place).astype(np.intp)
        place -= below
        weight = None if weights is None else weights[start : start + block]
        upper_shares = np.bincount(below, place if weight is None else place * weight, count + 2)
        mass[:-1] += np.bincount(below, weight, count + 2) - upper_shares
        mass[1:] += upper_shares
    return mass[1 : count + 1]


def _smooth(mass: Floats, heights: Floats) -> Floats:
    size = 2 * len(mass)
    symmetric = np.concatenate([heights, [0.0], heights[:0:-1]])
    smoothed = np.fft.irfft(np.fft.rfft(mass, size) * np.fft.rfft(symmetric), size)
    return np.maximum(smoothed[: len(mass)], 0.0)


def _observations(x: Any, weights: Any, na_rm: bool, subdensity: bool) -> tuple[Floats, Floats | None, int]:
    """The finite values, their weights, and the number of values that are not missing."""
    values, shares = as_floats(x).ravel(), None
    if weights is not None:
        check_paired(x=x, weights=weights)
        shares = as_floats(weights, "weights")
        if not ((shares >= 0) & (shares < np.inf)).all():
            raise InputError("`weights` must be finite, and none may be negative.")
    count, finite = len(values), np.isfinite(values)
    if not finite.all():
        missing = np.isnan(values)
        if missing.any() and not na_rm:
            raise InputError("`x` has missing values. Pass na_rm=True to leave them out.")
        if shares is not None and _sum_to_one(shares) and shares[~missing].any():
            shares = shares / shares[~missing].sum()
        count -= int(missing.sum())
        is_whole = shares is None or _sum_to_one(shares[~missing])
        values, shares = values[finite], None if shares is None else shares[finite]
    else:
        is_whole = shares is None or _sum_to_one(shares)
    if not len(values):
        raise InputError("`x` has no finite values.")
    if not (is_whole or subdensity):
        warn("The weights do not sum to 1, so neither does the area under the estimate.")
    return values, shares, count


def _sum_to_one(weights: Floats) -> bool:
    return math.isclose(weights.sum(), 1, rel_tol=1.5e-8)


@r_function
def density(
    x: Any,
    bw: float | str = "nrd0",
    adjust: float = 1,
    kernel: str = "gaussian",
    weights: Any = None,
    *,
    subdensity: bool = False,
    n: int = 512,
    from_: float | None = None,
    to: float | None = None,
    cut: float = 3,
    na_rm: bool = False,
) -> Density:
    """A kernel density estimate at `n` evenly spaced points.

    R: `stats::density`. Not supported: `window`, `width`, `give.Rkern`, `warnWbw`, `ext`, `old.coords`.
    `bw` is a number, or a rule: "nrd0", "nrd", "ucv", "bcv", "SJ" or "SJ-dpi".

    >>> round(r.density([1, 2, 4]).bw, 4)
    0.8087
    """
    values, shares, count = _observations(x, weights, na_rm, subdensity)
    shape = match_arg(kernel, ["gaussian", *_BOUNDED_KERNELS], "kernel")
    width = bandwidth(values, bw) if isinstance(bw, str) else one_number(bw, "bw")
    width *= one_number(adjust, "adjust")
    if not 0 < width < math.inf:
        raise InputError(f"The bandwidth must be positive and finite, not {width:g}.")
    if shares is not None and isinstance(bw, str) and variance(shares) > 0:
        warn("The bandwidth was chosen without regard to `weights`.")
    margin, points = one_number(cut, "cut") * width, whole_number(n, "n", 1, MOST_GRID_POINTS)
    start = float(values.min()) - margin if from_ is None else one_number(from_, "from_")
    end = float(values.max()) + margin if to is None else one_number(to, "to")
    low, high = start - 4 * width, end + 4 * width
    if not (start <= end and 0 < high - low < math.inf):
        raise InputError(f"The estimate needs a finite range, from low to high, not {start:g} to {end:g}.")

    size = max(512, 1 << (points - 1).bit_length())
    step = (high - low) / (size - 1)
    mass = _binned(values, shares, low, step, size) / (count if shares is None else 1)
    on_grid = _smooth(mass, _kernel_heights(shape, evenly_spaced(0.0, high - low, size), width))
    at = evenly_spaced(start, end, points)
    given = {"x": x, "bw": bw, "adjust": adjust, "kernel": kernel, "weights": weights}
    given |= {"subdensity": subdensity, "n": n, "from_": from_, "to": to, "cut": cut, "na_rm": na_rm}
    call = ModelCall("density_default", typed_in_order(density, given, list(given)).arguments)
    return Density(at, np.interp(at, evenly_spaced(low, high, size), on_grid), width, count, call)
