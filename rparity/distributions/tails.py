"""P-values and critical values for summaries and tests: no checks, no warnings, the speed of a ufunc.

Each takes numbers or arrays, gives `nan` for `nan` or for degrees of freedom that are not positive, and is
accurate until the probability underflows; `t_quantile` is so down to 1e-50, and `qt` beyond.
"""

from typing import Any

import numpy as np
from scipy import special


def t_two_sided(t: Any, df: Any) -> Any:
    """The probability of a t value at least as far from 0. `df` may be infinite."""
    return 2.0 * special.stdtr(df, -np.abs(t))


def normal_two_sided(z: Any) -> Any:
    """The probability of a standard normal value at least as far from 0."""
    return 2.0 * special.ndtr(-np.abs(z))


def f_upper(f: Any, df1: Any, df2: Any) -> Any:
    """The probability of a larger F value, for finite df. It is 1 if rounding has made `f` negative."""
    return special.fdtrc(df1, df2, np.maximum(f, 0.0))


def chisq_upper(x: Any, df: Any) -> Any:
    """The probability of a larger chi-squared value, which is 1 if rounding has made `x` negative."""
    return special.chdtrc(df, np.maximum(x, 0.0))


def t_quantile(p: Any, df: Any) -> Any:
    """The t value with the probability `p` below it. `df` may be infinite."""
    return np.copysign(special.stdtrit(df, p), p - 0.5)  # SciPy gives +inf for p = 0.
