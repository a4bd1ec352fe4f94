"""The bootstrap (Davison and Hinkley, 1997, Bootstrap Methods and Their Application)."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import match_arg, r_function, whole_number
from rparity.arrays import Floats, Ints
from rparity.base.frames import as_frame
from rparity.base.vectors import as_floats, as_vector, to_factor
from rparity.distributions.stream import State, Stream, current_stream
from rparity.errors import ArgumentError, InputError
from rparity.formula.calls import ModelCall, record_call
from rparity.formula.scope import snapshot
from rparity.generics import Result, frozen
from rparity.inference.repetition import repeat, worker_count
from rparity.inference.resamples import draw_resamples

_POSITIONS = ("data", "statistic", "R", "sim", "stype", "strata")
_SCHEMES = ("ordinary", "parametric", "balanced", "permutation")
_UNSUPPORTED = ("L", "m", "weights", "parallel", "ncpus", "cl")


@frozen
class Statistic:
    """The user's function with its data, as a function of the rows of a sample."""

    function: Callable[..., Any]
    data: Any
    stype: str
    groups: tuple[Ints, ...]
    extras: Mapping[str, Any]

    @functools.cached_property
    def stratum_sizes(self) -> Floats:
        """The size of each row's stratum."""
        sizes = np.empty(len(self.data))
        for rows in self.groups:
            sizes[rows] = len(rows)
        return sizes

    def given(self, sample: Any) -> Any:
        """The function's value for positions, counts or weights, whichever it takes."""
        return self.function(self.data, sample, **self.extras)

    def raw(self, rows: Ints) -> Any:
        if self.stype == "i":
            return self.function(self.data, rows.astype(np.intp, copy=False), **self.extras)
        counts = np.bincount(rows, minlength=len(self.data))
        return self.given(counts if self.stype == "f" else counts / self.stratum_sizes)

    def __call__(self, rows: Ints) -> Floats:
        return statistic_values(self.raw(rows))

    def of_data(self, data: Any) -> Any:
        return self.function(data, **self.extras)


def statistic_values(value: Any) -> Floats:
    """What a statistic returned, as a new vector."""
    if value is None:
        raise ArgumentError("`statistic` returned None. It must return a number, or a vector of numbers.")
    values = value.to_numpy() if isinstance(value, pd.DataFrame) else value
    return as_floats(values, "statistic").flatten(order="F")


@frozen
class Bootstrap(Result):
    """R's `boot` object: the statistic `t0` of the data, and a row of `t` for each sample."""

    t0: Any
    t: Floats
    call: ModelCall
    sim: str
    strata: Any
    seed: State
    simple: bool
    evaluate: Statistic

    @property
    def R(self) -> int:
        return len(self.t)

    @property
    def data(self) -> Any:
        return snapshot(self.evaluate.data)

    @property
    def statistic(self) -> Callable[..., Any]:
        return self.evaluate.function

    @property
    def stype(self) -> str:
        return self.evaluate.stype

    @property
    def is_stratified(self) -> bool:
        return "strata" in self.call.arguments and self.sim != "parametric"

    @property
    def draws_with_replacement(self) -> bool:
        return self.sim in ("ordinary", "balanced")

    def resamples(self) -> Ints:
        """The positions in each sample, from 0. They are drawn again, which saves keeping them."""
        if self.sim == "parametric" or self.simple:
            raise InputError("A parametric or `simple` bootstrap keeps no record of its samples.")
        stream = Stream()
        stream.restore(self.seed)
        return draw_resamples(stream, self.sim, self.evaluate.groups, self.R)

    def column(self, index: Any) -> int:
        """The place of the statistic that R's `index`, which counts from 1, means."""
        return whole_number(index, "index", 1, self.t.shape[1]) - 1


@r_function
def boot(
    data: Any,
    statistic: Callable[..., Any],
    R: int,
    sim: str | None = None,
    stype: str | None = None,
    strata: Any = None,
    *,
    ran_gen: Callable[[Any, Any], Any] | None = None,
    mle: Any = None,
    simple: bool | None = None,
    n_jobs: int | None = None,
    **extras: Any,
) -> Bootstrap:
    """Compute `statistic(data, rows)` for `R` resamples, which are R's for the same seed.

    R: `boot::boot`. Not supported: `L`, `m`, `weights`, antithetic sampling; `n_jobs` replaces `parallel`,
    `ncpus` and `cl`. `rows` counts from 0, ready for `.iloc`. Other keywords go to `statistic`.

    >>> r.set_seed(1)
    >>> r.boot(np.array([1.0, 2, 6]), lambda x, rows: x[rows].max(), R=3).t.ravel()
    array([6., 6., 6.])
    """
    for name in _UNSUPPORTED:
        if name in extras:
            raise ArgumentError(
                f"The argument `{name}` is not supported by boot(). For workers, use `n_jobs`."
            )
    for name, function in (("statistic", statistic), ("ran_gen", ran_gen or statistic)):
        if not callable(function):
            raise ArgumentError(f"`{name}` must be a function, not a {type(function).__name__}.")
    given = dict(zip(_POSITIONS, (data, statistic, R, sim, stype, strata), strict=True))
    call = record_call(
        "boot", _POSITIONS, {**given, "ran_gen": ran_gen, "mle": mle, "simple": simple, **extras}
    )
    count, sim = whole_number(R, "R", 1), match_arg(sim or "ordinary", _SCHEMES, "sim")
    data, stype = _own_copy(data), match_arg(stype or "i", ("i", "f", "w"), "stype")
    evaluate = Statistic(statistic, data, stype, _groups(strata, len(data)), extras)
    stream, simple = current_stream(), bool(simple) and sim == "ordinary" and stype == "i"
    seed, everyone = stream.save(), np.arange(len(data))

    def simulated() -> Any:
        # A generator written as in R edits the data that it is given.
        return snapshot(data) if ran_gen is None else ran_gen(snapshot(data), mle)

    def resampled() -> Ints:
        return draw_resamples(stream, "ordinary", evaluate.groups, 1).ravel()

    if sim == "parametric":
        t0, values = _one_by_one(evaluate.of_data, snapshot(data), simulated, count, n_jobs)
    elif simple:
        t0, values = _one_by_one(evaluate.raw, everyone, resampled, count, n_jobs)
    else:
        samples = draw_resamples(stream, sim, evaluate.groups, count)
        t0 = snapshot(evaluate.raw(everyone))
        values = repeat(functools.partial(_kept, evaluate.raw), list(samples), n_jobs, label="boot")
    t = _stacked(values, len(statistic_values(t0)))
    t0 = statistic_values(t0) if isinstance(t0, list | tuple) else t0
    strata = np.ones(len(data)) if strata is None else snapshot(strata)
    return Bootstrap(t0, t, call, sim, strata, seed, simple, evaluate)


def _own_copy(data: Any) -> Any:
    if isinstance(data, list | tuple | range):
        data = np.array(data)
    data = as_frame(data) if isinstance(data, Mapping) else data
    if not getattr(data, "shape", None) or not len(data):
        raise InputError("`data` must be a vector, a matrix or a data frame, with at least one row.")
    if not isinstance(data, pd.DataFrame | pd.Series):
        return data.copy() if isinstance(data, np.ndarray) else data
    # A deep copy joins like columns, and the index is written out: both make `.iloc[rows]` quicker.
    data = data.copy()
    if isinstance(data.index, pd.RangeIndex):
        data.index = pd.Index(data.index.to_numpy(), name=data.index.name)
    return data


def _kept(function: Callable[[Any], Any], sample: Any) -> float | Floats:
    """The function's value in a form that its next call cannot change."""
    value = function(sample)
    return value if isinstance(value, float) else statistic_values(value)


def _one_by_one(
    function: Callable[[Any], Any], original: Any, draw: Callable[[], Any], count: int, n_jobs: int | None
) -> tuple[Any, list[float | Floats]]:
    """The function of the original, and of `count` samples, each of which R draws just before its turn."""
    stream = current_stream()
    used, t0 = stream.used, snapshot(function(original))
    if worker_count(n_jobs) > 1 and stream.used == used:
        samples = [draw() for _ in range(count)]
        return t0, repeat(functools.partial(_kept, function), samples, n_jobs, label="boot")
    return t0, repeat(lambda _: _kept(function, draw()), range(count), 1, label="boot")


def _stacked(values: list[float | Floats], width: int) -> Floats:
    if width == 1 and all(isinstance(value, float) for value in values):
        return np.array(values)[:, None]
    for number, row in enumerate(values, 1):
        if np.size(row) != width:
            raise InputError(
                f"`statistic` returned {width} values for the data, but {np.size(row)} for sample {number}. "
                "If a rare level of a factor was not drawn, pass that factor as `strata`."
            )
    return np.array([np.ravel(row) for row in values] if width == 1 else values)


def _groups(strata: Any, count: int) -> tuple[Ints, ...]:
    """The positions in each stratum."""
    if strata is None:
        return (np.arange(count),)
    codes = to_factor(as_vector(strata, "strata")).without_unused_levels().codes
    if len(codes) != count:
        raise InputError(f"`strata` has {len(codes)} values, but `data` has {count} rows.")
    if codes.min() < 0:
        raise InputError(f"`strata` is missing at position {codes.argmin() + 1}. Drop that row first.")
    return tuple(np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1]))
