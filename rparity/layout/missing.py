"""R's two kinds of missing number.

NumPy has one `nan`, which stands for R's `NA`. A result that R shows as `NaN` (such as 0/0) is a `nan`
with a mark in its payload: every library treats it as missing, and only the layout tells them apart.
"""

import numpy as np
from numpy.typing import ArrayLike

from rparity.arrays import Bools, Floats

_MARK = 0x4E614E
NAN = float(np.array(0x7FF8_0000_0000_0000 | _MARK, dtype=np.uint64).view(np.float64))


def undefined(values: ArrayLike) -> Floats:
    """The values, with each `nan` marked to print as `NaN`."""
    numbers = np.asarray(values, dtype=np.float64)
    return np.where(np.isnan(numbers), NAN, numbers)


def is_undefined(values: Floats) -> Bools:
    """Which values print as `NaN`.

    >>> is_undefined(np.array([1.0, np.nan, NAN]))
    array([False, False,  True])
    """
    return np.asarray(np.isnan(values) & (values.view(np.uint64) & 0xFFFF_FFFF == _MARK))
