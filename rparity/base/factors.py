"""Making and changing factors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import r_function, whole_number
from rparity.arrays import Array
from rparity.base.cells import all_cells, grouping_arguments, used_cells
from rparity.base.frames import as_frame, is_table
from rparity.base.pairing import check_paired
from rparity.base.sequences import check_length
from rparity.base.vectors import Factor, Vector, as_vector, kind_of, to_factor, to_labels, to_python
from rparity.errors import ArgumentError, InputError, NotFoundError, did_you_mean

# The level that stands for missing values in `factor(x, exclude=None)`.
NA_LEVEL = "<NA>"


def _is_words(values: Any) -> bool:
    return isinstance(values, list | tuple) and all(type(value) is str for value in values)


def _label_list(values: Any, name: str) -> list[str]:
    if _is_words(values):
        return list(values)
    return [NA_LEVEL if label is None else label for label in to_labels(as_vector(values, name))]


def _labels_in(vector: Vector, values: Any, name: str) -> list[str]:
    """Values spelt as the vector's own are, since 100000 is "1e+05" as a double but not as an integer."""
    if _is_words(values):
        return list(values)
    given = as_vector(values, name)
    if isinstance(vector, np.ndarray) and kind_of(vector) == kind_of(given) == "numeric":
        numbers = np.asarray(given).tolist()
        if vector.dtype.kind == "i":
            return [str(int(n)) if n % 1 == 0 else _label_list([n], name)[0] for n in numbers]
        given = np.array(numbers, dtype=np.float64)
    return _label_list(given, name)


def make_factor(
    vector: Vector, levels: Any = None, labels: Any = None, exclude: Any = np.nan, ordered: bool | None = None
) -> Factor:
    """R's `factor`. `exclude=None` is R's `NULL`: it keeps `NA` as a level."""
    result = to_factor(vector)
    excluded = (
        {NA_LEVEL}
        if exclude is np.nan
        else set(_labels_in(vector, [] if exclude is None else exclude, "exclude"))
    )
    if NA_LEVEL not in excluded and NA_LEVEL not in result.levels:
        codes = np.where(result.codes < 0, np.int32(len(result.levels)), result.codes)
        result = Factor(codes, (*result.levels, NA_LEVEL), result.ordered)
    if levels is None:
        if isinstance(vector, Factor) or NA_LEVEL not in excluded:
            result = result.without_unused_levels()
        wanted: Sequence[str] = result.levels
    else:
        wanted = _labels_in(vector, levels, "levels")
        if len(set(wanted)) < len(wanted):
            repeated = pd.Index(wanted)[pd.Index(wanted).duplicated()][0]
            raise InputError(f"`levels` must be distinct, but `{repeated}` is repeated.")
    if levels is not None or not excluded.isdisjoint(wanted):
        result = result.with_levels([level for level in wanted if level not in excluded])
    if labels is not None:
        result = result.relabelled(_level_labels(labels, len(result.levels)))
    return result if ordered is None else Factor(result.codes, result.levels, bool(ordered))


def _level_labels(labels: Any, count: int) -> list[str]:
    names = _label_list(labels, "labels")
    if len(names) == count:
        return names
    if len(names) != 1:
        raise InputError(f"`labels` has {len(names)} values, but there are {count} levels.")
    return [f"{names[0]}{number}" for number in range(1, count + 1)]


def relevel_factor(factor: Factor, ref: Any) -> Factor:
    """The factor with `ref` (a level, or its number from 1) first."""
    if factor.ordered:
        raise InputError("relevel() is for unordered factors. Use factor(x, levels=...) for a new order.")
    named = [ref] if isinstance(ref, str) else _label_list(ref, "ref")
    if len(named) != 1:
        raise ArgumentError(f"`ref` must be one level, not {len(named)}.")
    first = named[0]
    if not isinstance(ref, str) and kind_of(as_vector(ref)) == "numeric":
        if not first.isdigit() or not 1 <= int(first) <= len(factor.levels):
            raise InputError(
                f"A number as `ref` counts the levels from 1 to {len(factor.levels)}, so it cannot be "
                f'{first}. To name a level, write it as text: ref="{first}".'
            )
        first = factor.levels[int(first) - 1]
    if first not in factor.levels:
        raise NotFoundError(f"`{first}` is not a level of the factor.{did_you_mean(first, factor.levels)}")
    return to_factor(factor).with_levels([first, *(level for level in factor.levels if level != first)])


def interact(
    factors: Sequence[Factor], drop: bool = False, sep: str = ".", lex_order: bool = False
) -> Factor:
    """R's `interaction`."""
    step = -1 if lex_order else 1
    codes, keys = (used_cells if drop else all_cells)(factors[::step])
    names = [sep.join(cell) for cell in zip(*(key.labels() for key in keys[::step]), strict=True)]
    if len(set(names)) < len(names):
        # R merges such cells without a word.
        clash = pd.Index(names)[pd.Index(names).duplicated()][0]
        raise InputError(f"Two different combinations would both be named `{clash}`. Choose another `sep`.")
    return Factor(codes, tuple(names))


@r_function
def factor(
    x: Any = (), levels: Any = None, labels: Any = None, exclude: Any = np.nan, ordered: bool | None = None
) -> Any:
    """A categorical whose levels are the distinct values in R's order, or `levels`.

    R: `base::factor`. Not supported: `nmax`. Levels are always text, and `exclude=None` makes missing
    values a level named `<NA>`.

    >>> r.factor(["b", "A", "a"]).categories.tolist()
    ['a', 'A', 'b']
    """
    return to_python(make_factor(as_vector(x), levels, labels, exclude, ordered), x)


@r_function
def ordered(x: Any = (), levels: Any = None, labels: Any = None, exclude: Any = np.nan) -> Any:
    """An ordered factor.

    R: `base::ordered`.

    >>> r.ordered(["low", "high"], levels=["low", "high"]).max()
    'high'
    """
    return to_python(make_factor(as_vector(x), levels, labels, exclude, True), x)


@r_function
def as_factor(x: Any) -> Any:
    """The values as a factor; one that already is keeps its unused levels.

    R: `base::as.factor`.

    >>> r.as_factor([10, 9, 10]).categories.tolist()
    ['9', '10']
    """
    return to_python(to_factor(as_vector(x)), x)


def _given_factor(x: Any, function: str) -> Factor:
    vector = as_vector(x)
    if not isinstance(vector, Factor) or kind_of(vector) != "factor":
        raise ArgumentError(
            f"{function}() needs a factor, but `x` is {kind_of(vector)}. Use factor(x) first."
        )
    return vector


@r_function
def relevel(x: Any, ref: Any) -> Any:
    """The factor with `ref` as its first level, which is the baseline in a model.

    R: `stats::relevel`.

    >>> r.relevel(r.factor(["a", "b", "c"]), ref="c").categories.tolist()
    ['c', 'a', 'b']
    """
    return to_python(relevel_factor(_given_factor(x, "relevel"), ref), x)


@r_function
def droplevels(x: Any) -> Any:
    """A factor, or a frame's factors, without the levels that do not occur.

    R: `base::droplevels`. Not supported: `exclude`, `except`.

    >>> r.droplevels(r.factor(["a"], levels=["a", "b"])).categories.tolist()
    ['a']
    """
    if not is_table(x):
        return to_python(_given_factor(x, "droplevels").without_unused_levels(), x)
    frame = as_frame(x, "x").copy(deep=False)
    for position, dtype in enumerate(frame.dtypes):
        if isinstance(dtype, pd.CategoricalDtype):
            frame.isetitem(position, frame.iloc[:, position].cat.remove_unused_categories().array)
    return frame


@r_function
def interaction(*factors: Any, drop: bool = False, sep: str = ".", lex_order: bool = False) -> Any:
    """The factor of all combinations of several factors, or of a frame's columns.

    R: `base::interaction`.

    >>> r.interaction(["a", "b"], ["x", "y"]).categories.tolist()
    ['a.x', 'b.x', 'a.y', 'b.y']
    """
    if not factors:
        raise ArgumentError("interaction() needs at least one factor.")
    given = grouping_arguments(factors[0] if len(factors) == 1 else factors, "factors")
    check_paired(**given)
    crossed = [to_factor(as_vector(values, name)) for name, values in given.items()]
    result = to_python(interact(crossed, drop, sep, lex_order), next(iter(given.values())))
    return result.rename(None) if isinstance(result, pd.Series) else result


@r_function
def gl(n: int, k: int, length: int | None = None, labels: Any = None, ordered: bool = False) -> Any:
    """A factor of `n` levels in runs of `k`.

    R: `base::gl`.

    >>> r.gl(2, 2, labels=["control", "treated"]).tolist()
    ['control', 'control', 'treated', 'treated']
    """
    n, k = whole_number(n, "n", 1), whole_number(k, "k", 1)
    count = n * k if length is None else whole_number(length, "length")
    check_length(max(count, n), "gl")
    names = [str(number + 1) for number in range(n)] if labels is None else _label_list(labels, "labels")
    if len(names) < n:
        raise InputError(f"`labels` has {len(names)} values, but there are {n} levels.")
    cycle = np.arange(min(n, count // k + 1), dtype=np.min_scalar_type(-n - 1)).repeat(min(k, count))
    codes = np.tile(cycle, -(-count // (n * k)))[:count]
    return Factor(codes, (), bool(ordered)).relabelled(names).to_pandas()


@r_function
def levels(x: Any) -> Array | None:
    """The levels of a factor, or `None` for any other vector.

    R: `base::levels`.

    >>> r.levels(r.factor([2, 1])).tolist()
    ['1', '2']
    """
    vector = as_vector(x)
    return np.array(vector.levels, dtype=object) if type(vector) is Factor else None


@r_function
def nlevels(x: Any) -> int:
    """The number of levels of a factor, or 0 for any other vector.

    R: `base::nlevels`.

    >>> r.nlevels(r.gl(3, 2))
    3
    """
    vector = as_vector(x)
    return len(vector.levels) if type(vector) is Factor else 0
