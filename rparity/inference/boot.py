"""The bootstrap (Davison and Hinkley, 1997, Bootstrap Methods and Their Application)."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import match_arg, r_function, whole_number
from rparity.arrays import Floats, Ints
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
            return self.given(rows.astype(np.intp))
        counts = np.bincount(rows, minlength=len(self.data))
        return self.given(counts if self.stype == "f" else counts / self.stratum_sizes)

    def __call__(self, rows: Ints) -> Floats:
        return statistic_values(self.raw(rows))

    def of_data(self, data: Any) -> Floats:
        return statistic_values(self.function(data, **self.extras))


def statistic_values(value: Any) -> Floats:
    """What a statistic returned, as a new vector."""
    if isinstance(value, float):
        return np.array([value])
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

    def resamples(self) -> Ints:
        """The positions in each sample, from 0. They are drawn again, which saves keeping them."""
        if self.sim == "parametric":
            raise InputError("A parametric bootstrap does not resample rows.")
        stream = Stream()
        stream.restore(self.seed)
        return draw_resamples(stream, self.sim, self.evaluate.groups, self.R, self.simple)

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
    data = np.array(data) if isinstance(data, list | tuple | range) else snapshot(data)
    if not hasattr(data, "shape") or not data.shape or not len(data):
        raise InputError("`data` must be a vector, a matrix or a data frame, with at least one row.")
    stype = match_arg(stype or "i", ("i", "f", "w"), "stype")
    evaluate = Statistic(statistic, data, stype, _groups(strata, len(data)), extras)
    stream, simple = current_stream(), bool(simple) and sim == "ordinary" and stype == "i"
    seed = stream.save()
    if sim == "parametric":
        t0, values = _simulate(evaluate, ran_gen or _unchanged, mle, count, n_jobs)
    else:
        samples = draw_resamples(stream, sim, evaluate.groups, count, simple)
        t0 = snapshot(evaluate.raw(np.arange(len(data))))
        values = repeat(evaluate, list(samples), n_jobs, label="boot")
    width = len(statistic_values(t0))
    for number, row in enumerate(values, 1):
        if len(row) != width:
            raise InputError(
                f"`statistic` returned {width} values for the data, but {len(row)} for sample {number}. "
                "If a rare level of a factor was not drawn, pass that factor as `strata`."
            )
    t0 = statistic_values(t0) if isinstance(t0, list | tuple) else t0
    strata = np.ones(len(data)) if strata is None else snapshot(strata)
    return Bootstrap(t0, np.array(values), call, sim, strata, seed, simple, evaluate)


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


def _unchanged(data: Any, mle: Any) -> Any:
    return data


def _simulate(
    evaluate: Statistic, generate: Callable[[Any, Any], Any], mle: Any, count: int, n_jobs: int | None
) -> tuple[Any, list[Floats]]:
    """The statistic of the data, and of each simulated set."""
    stream = current_stream()
    used = stream.used
    t0 = snapshot(evaluate.function(snapshot(evaluate.data), **evaluate.extras))

    def draw() -> Any:
        # A generator written as in R edits the data that it is given.
        return generate(snapshot(evaluate.data), mle)

    if worker_count(n_jobs) > 1 and stream.used == used:
        return t0, repeat(evaluate.of_data, [draw() for _ in range(count)], n_jobs, label="boot")
    return t0, repeat(lambda _: evaluate.of_data(draw()), range(count), 1, label="boot")
