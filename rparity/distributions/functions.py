"""R's `d`, `p`, `q` and `r` functions."""

from typing import Any

import numpy as np

from rparity.arguments import r_function
from rparity.arrays import Floats
from rparity.base.vectors import as_floats
from rparity.distributions.stream import current_stream


@r_function
def runif(n: int, min: Any = 0, max: Any = 1) -> Floats:
    """Uniform draws.

    R: `stats::runif`.
    """
    low, high = np.resize(as_floats(min, "min"), int(n)), np.resize(as_floats(max, "max"), int(n))
    return low + (high - low) * current_stream().uniforms(int(n))


@r_function
def rnorm(n: int, mean: Any = 0, sd: Any = 1) -> Floats:
    """Normal draws.

    R: `stats::rnorm`.
    """
    centre, spread = np.resize(as_floats(mean, "mean"), int(n)), np.resize(as_floats(sd, "sd"), int(n))
    return centre + spread * current_stream().normals(int(n))
