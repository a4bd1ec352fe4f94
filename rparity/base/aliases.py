"""R's second names for functions, and its shorthands."""

from typing import Any

from rparity.arguments import r_function
from rparity.arrays import Array
from rparity.base.margins import prop_table
from rparity.base.sequences import rep, seq
from rparity.generics import coef, fitted, residuals

coefficients = coef
fitted_values = fitted
proportions = prop_table
resid = residuals


@r_function
def seq_len(length_out: int) -> Array:
    """The numbers from 1 to `length_out`, and none if that is 0.

    R: `base::seq_len`.

    >>> r.seq_len(3)
    array([1, 2, 3])
    """
    return seq(length_out=length_out)


@r_function
def seq_along(along_with: Any) -> Array:
    """The positions of a vector's values, counted from 1.

    R: `base::seq_along`.

    >>> r.seq_along(["a", "b"])
    array([1, 2])
    """
    return seq(along_with=along_with)


@r_function
def rep_len(x: Any, length_out: int) -> Any:
    """The values recycled to a length.

    R: `base::rep_len`.

    >>> r.rep_len([1, 2], 3)
    array([1, 2, 1])
    """
    return rep(x, length_out=length_out)
