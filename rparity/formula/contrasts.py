"""How the levels of a factor become columns."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rparity.arguments import match_arg, r_function, whole_number
from rparity.arrays import Floats
from rparity.base.frames import as_matrix, unnamed_axis
from rparity.base.labelled import name_index, named_matrix
from rparity.base.vectors import as_floats, as_vector, kind_of, to_factor, to_labels
from rparity.errors import ArgumentError, InputError, LimitError
from rparity.formula.limits import check_columns
from rparity.numerics.polynomials import learn_orthogonal
from rparity.options import current_options

Contrasts: TypeAlias = str | Callable[..., Any] | Floats | pd.DataFrame
"""As users give them: a coding's name, a function of the levels, or a matrix."""
_MOST_ORDERED_LEVELS = 500


class Coding(NamedTuple):
    """A row for each level and a column for each contrast. Columns without `names` are numbered."""

    matrix: Floats
    names: tuple[str, ...] | None = None


def indicators(levels: Sequence[str]) -> Coding:
    """A column for every level."""
    return Coding(np.eye(len(levels)), tuple(levels))


def _treatment(levels: Sequence[str], base: int = 1) -> Coding:
    kept = [place for place in range(len(levels)) if place != base - 1]
    matrix = np.zeros((len(levels), len(kept)))
    matrix[kept, range(len(kept))] = 1
    return Coding(matrix, tuple(levels[place] for place in kept))


def _from_patsy(name: str, levels: Sequence[str]) -> Coding:
    import patsy

    return Coding(getattr(patsy, name)().code_without_intercept(list(levels)).matrix)


def _polynomial(levels: Sequence[str], scores: Floats | None = None) -> Coding:
    # patsy's come from a QR of raw powers, which goes wrong from about 20 levels on.
    if (count := len(levels)) > _MOST_ORDERED_LEVELS:
        raise LimitError(
            f"Polynomial contrasts for {count:,} levels are past the limit of {_MOST_ORDERED_LEVELS}. "
            "Make the factor unordered, or fit its numbers."
        )
    with np.errstate(all="ignore"):
        matrix = learn_orthogonal(np.arange(1.0, count + 1) if scores is None else scores, count - 1)[1]
    return Coding(matrix, (".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, count)))[: count - 1])


_CODINGS: dict[str, Callable[[Sequence[str]], Coding]] = {
    "treatment": _treatment,
    "sum": functools.partial(_from_patsy, "Sum"),
    "helmert": functools.partial(_from_patsy, "Helmert"),
    "poly": _polynomial,
    "SAS": lambda levels: _treatment(levels, len(levels)),
}


def _short_name(name: str) -> str:
    return match_arg(name.removeprefix("contr.").removeprefix("contr_"), list(_CODINGS), "contrasts")


def named_contrasts(name: str) -> Callable[..., pd.DataFrame]:
    """The public function for a coding's name."""
    function: Callable[..., pd.DataFrame] = globals()[f"contr_{_short_name(name)}"]
    return function


def default_contrasts(ordered: bool) -> str:
    """The coding that the `contrasts` option names."""
    return current_options().contrasts[ordered]


def code_levels(levels: Sequence[str], contrasts: Contrasts, variable: str) -> Coding:
    """The contrasts of a variable that has these levels."""
    if isinstance(contrasts, str):
        return _CODINGS[_short_name(contrasts)](levels)
    given = as_matrix(contrasts(list(levels)) if callable(contrasts) else contrasts, "contrasts")
    if len(given.values) != len(levels) or not np.isfinite(given.values).all():
        raise InputError(
            f"The contrasts for `{variable}` need a row of finite numbers for each of its {len(levels)} "
            f"levels, but they have {len(given.values)} rows."
        )
    most = len(levels) - 1
    names = (
        None if given.columns is None or given.columns.name == "" else tuple(map(str, given.columns[:most]))
    )
    if not callable(contrasts) and np.ndim(contrasts) == 1:
        return Coding(_completed(given.values, variable))
    return Coding(given.values[:, :most].copy(), names)


def _completed(contrast: Floats, variable: str) -> Floats:
    """As in R, one contrast is filled up with others that are orthogonal to it and to a constant."""
    if np.ptp(contrast) == 0:
        raise InputError(f"The contrast for `{variable}` is the same for every level.")
    basis = np.linalg.qr(np.column_stack([np.ones(len(contrast)), contrast]), mode="complete")[0]
    return np.column_stack([contrast, basis[:, 2:]])


def _levels(n: Any) -> list[str]:
    vector = as_vector(n, "n")
    count = whole_number(n, "n") if len(vector) == 1 and kind_of(vector) == "numeric" else len(vector)
    if count < 2:
        raise InputError(f"Contrasts need at least 2 levels, not {count}.")
    check_columns(count - 1, "The contrasts")
    return list(to_labels(vector)) if len(vector) > 1 else [str(number + 1) for number in range(count)]


def _table(coding: Coding, levels: Sequence[str] | None) -> pd.DataFrame:
    rows = name_index(levels) if levels else unnamed_axis(len(coding.matrix))
    columns = name_index(coding.names) if coding.names else unnamed_axis(coding.matrix.shape[1])
    return named_matrix(coding.matrix, rows, columns)


def _contrast_table(name: str, n: Any, contrasts: bool) -> pd.DataFrame:
    levels = _levels(n)
    return _table(_CODINGS[name](levels) if contrasts else indicators(levels), levels)


@r_function
def contr_treatment(n: Any, base: int = 1, contrasts: bool = True) -> pd.DataFrame:
    """Each level against a baseline. `n` is the levels, or their number.

    R: `stats::contr.treatment`. Not supported: `sparse`.

    >>> r.rprint(r.contr_treatment(["a", "b", "c"], base=2))
      a c
    a 1 0
    b 0 0
    c 0 1
    """
    levels = _levels(n)
    base = whole_number(base, "base", 1, len(levels))
    return _table(_treatment(levels, base) if contrasts else indicators(levels), levels)


@r_function
def contr_SAS(n: Any, contrasts: bool = True) -> pd.DataFrame:
    """Each level against the last.

    R: `stats::contr.SAS`. Not supported: `sparse`.

    >>> r.contr_SAS(3).columns.tolist()
    ['1', '2']
    """
    return _contrast_table("SAS", n, contrasts)


@r_function
def contr_sum(n: Any, contrasts: bool = True) -> pd.DataFrame:
    """Effects that sum to zero.

    R: `stats::contr.sum`. Not supported: `sparse`.

    >>> r.contr_sum(3).sum().tolist()
    [0.0, 0.0]
    """
    return _contrast_table("sum", n, contrasts)


@r_function
def contr_helmert(n: Any, contrasts: bool = True) -> pd.DataFrame:
    """Each level against the mean of those before it.

    R: `stats::contr.helmert`. Not supported: `sparse`.

    >>> r.contr_helmert(3).iloc[:, 1].tolist()
    [-1.0, -1.0, 2.0]
    """
    return _contrast_table("helmert", n, contrasts)


@r_function
def contr_poly(n: Any, scores: Any = None, contrasts: bool = True) -> pd.DataFrame:
    """Orthogonal polynomials in the levels' order, or in their `scores`.

    R: `stats::contr.poly`. Not supported: `sparse`.

    >>> r.contr_poly(5).columns.tolist()
    ['.L', '.Q', '.C', '^4']
    """
    levels = _levels(n)
    points = None if scores is None else as_floats(scores, "scores")
    if points is not None and not len(np.unique(points[np.isfinite(points)])) == len(points) == len(levels):
        raise InputError(f"`scores` must be {len(levels)} different numbers, one for each level.")
    matrix, names = _polynomial(levels, points)
    if not contrasts:
        matrix, names = np.column_stack([np.ones(len(levels)), matrix]), ("^0", *(names or ()))
    return _table(Coding(matrix, names), None)


@r_function
def contrasts(x: Any, contrasts: bool = True) -> pd.DataFrame:
    """The coding that a factor gets by default. To change it, pass `contrasts=` to the fit.

    R: `stats::contrasts`. Not supported: `sparse`, and assigning to it.

    >>> r.rprint(r.contrasts(r.factor(["no", "yes"])))
        yes
    no    0
    yes   1
    """
    vector = as_vector(x)
    if kind_of(vector) not in ("factor", "logical"):
        raise ArgumentError(f"Contrasts apply to factors, but `x` is {kind_of(vector)}. Use factor(x).")
    factor = to_factor(vector)
    levels = ["FALSE", "TRUE"] if kind_of(vector) == "logical" else list(factor.levels)
    name = _short_name(default_contrasts(factor.ordered))
    return contr_poly(levels) if name == "poly" and contrasts else _contrast_table(name, levels, contrasts)
