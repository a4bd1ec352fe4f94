"""R's vector functions, as formulas can call them."""

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from rparity import generics
from rparity.arrays import Array, Floats
from rparity.base import correlation, factors, moments, quantiles, ranks, rounding, sequences
from rparity.base.vectors import Factor, as_vector, is_missing, kind_of, logical, to_labels
from rparity.errors import ArgumentError, InputError
from rparity.formula.operators import elementwise, level_numbers, recycled
from rparity.formula.values import (
    Columns,
    Value,
    as_value,
    as_variable,
    formula_function,
    kind,
    missing_rows,
    numbers,
    plain,
    shaped_like,
    vector,
)
from rparity.layout.rounding import round_number

_MATHEMATICS: dict[str, Callable[..., Array]] = {
    **{
        name: getattr(np, name)
        for name in "abs sign sqrt exp expm1 log2 log10 log1p floor trunc sin cos tan sinh cosh tanh".split()  # noqa: SIM905
    },
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "ceiling": np.ceil,
    "atan2": np.arctan2,
    "gamma": special.gamma,
    "lgamma": special.gammaln,
    "digamma": special.digamma,
    "choose": special.binom,
    "plogis": special.expit,
    "qlogis": special.logit,
}
_SUMMARIES: list[Callable[..., Any]] = [
    *(moments.sd, moments.var, correlation.cor, correlation.cov, factors.levels, factors.nlevels),
    *(quantiles.quantile, quantiles.IQR, quantiles.mad),
]
_GENERATORS: list[Callable[..., Any]] = [sequences.seq, sequences.rep, factors.gl, rounding.signif]


def _of_numbers(function: Callable[..., Array], x: Any, y: Any = None) -> Value:
    if y is not None and getattr(function, "nin", 1) == 1:  # NumPy would write its result into `y`.
        raise ArgumentError("This function takes one argument.")
    return elementwise(function, x) if y is None else elementwise(function, x, y)


def on_numbers(function: Callable[..., Array]) -> Callable[..., Value]:
    """A ufunc as a formula function."""
    return functools.partial(_of_numbers, function)


class OnValues:
    """One of our public functions as a formula function."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.__signature__ = function, inspect.signature(function)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        settings = {name: plain(value) for name, value in kwargs.items()}
        return as_value(self.function(*map(plain, args), **settings))


def _summarise(function: Callable[[Floats], Any], *x: Any, na_rm: Any = False) -> Value:
    pooled = np.concatenate([numbers(part).ravel() for part in x])
    result = np.atleast_1d(function(pooled[~np.isnan(pooled)] if plain(na_rm) else pooled))
    if kind(x[0]) == "date" and function in (np.min, np.max):
        return result.astype("datetime64[D]")
    return result.astype(np.float64)


def _range(x: Floats) -> list[float]:
    return [x.min(), x.max()]


def _extreme(function: np.ufunc, skipping: np.ufunc, *x: Any, na_rm: Any = False) -> Value:
    result = functools.reduce(skipping if plain(na_rm) else function, recycled(*map(numbers, x)))
    return shaped_like(result, *x)


for _name, _function in _MATHEMATICS.items():
    formula_function(_name)(on_numbers(_function))
for _name in ("mean", "median", "sum", "prod", "min", "max"):
    formula_function(_name, rows="summary")(functools.partial(_summarise, getattr(np, _name)))
formula_function("range", rows="summary")(functools.partial(_summarise, _range))
formula_function("pmin")(functools.partial(_extreme, np.minimum, np.fmin))
formula_function("pmax")(functools.partial(_extreme, np.maximum, np.fmax))
for _function in _SUMMARIES:
    formula_function(_function.__name__, rows="summary")(OnValues(_function))
for _function in _GENERATORS:
    formula_function(_function.__name__)(OnValues(_function))
for _name, _ufunc in {"sum": np.add, "prod": np.multiply, "max": np.maximum, "min": np.minimum}.items():
    formula_function(f"cum{_name}", rows="others")(on_numbers(_ufunc.accumulate))


def _of_fit(generic: generics.Generic, fit: Any, type: Any = None) -> Any:
    return as_value(generic(fit) if type is None else generic(fit, type=plain(type)))


formula_function("fitted", "fitted.values")(functools.partial(_of_fit, generics.fitted))
formula_function("residuals", "resid")(functools.partial(_of_fit, generics.residuals))
formula_function("coef", "coefficients")(functools.partial(_of_fit, generics.coef))
formula_function("predict")(functools.partial(_of_fit, generics.predict))


def _measure_of_fit(name: str, model: Any) -> Any:
    return as_value(generics.row_measure(model, name))


for _name in ("hatvalues", "rstandard", "rstudent", "cooks.distance", "dffits"):
    formula_function(_name)(functools.partial(_measure_of_fit, _name))


@formula_function("I", "offset", "identity", "unname")
def _as_is(x: Any) -> Any:
    return x


@formula_function("log")
def _log(x: Any, base: Any = None) -> Value:
    if base is None:
        return elementwise(np.log, x)
    exact = {2: np.log2, 10: np.log10}.get(plain(base)) if len(base) == 1 else None
    return elementwise(exact, x) if exact else elementwise(lambda x, base: np.log(x) / np.log(base), x, base)


@formula_function("round")
def _round(x: Any, digits: Any = 0) -> Value:
    places = int(plain(digits))
    return elementwise(np.vectorize(lambda x: round_number(x, places), [float]) if places else np.rint, x)


@formula_function("factorial")
def _factorial(x: Any) -> Value:
    return shaped_like(special.gamma(numbers(x) + 1), x)


@formula_function("as.numeric", "as.double", "unclass")
def _as_numeric(x: Any) -> Floats:
    if kind(x) == "text":
        parsed = pd.to_numeric(np.array([*x.levels, None], dtype=object), errors="coerce")
        return np.asarray(parsed, dtype=np.float64)[x.codes]  # type: ignore[no-any-return]
    return level_numbers(x) if isinstance(x, Factor) else numbers(vector(x))


@formula_function("as.integer")
def _as_integer(x: Any) -> Value:
    return as_value(_whole_if_complete(np.trunc(_as_numeric(x))))  # type: ignore[no-any-return]


def _whole_if_complete(values: Floats) -> Array:
    return values.astype(np.int64) if (np.abs(values) < 2**31).all() else values


@formula_function("as.logical")
def _as_logical(x: Any) -> Value:
    return logical(numbers(vector(x)) != 0, is_missing(vector(x)))


@formula_function("as.character", reads_labels=True)
def _as_character(x: Any) -> Value:
    return as_vector(pd.array(to_labels(vector(x)), dtype="str"))


@formula_function("as.Date")
def _as_date(x: Any, format: Any = None) -> Value:
    if isinstance(x, Factor):
        x = pd.to_datetime(x.labels(), format=plain(format) or "ISO8601").to_numpy()
    return np.asarray(x.astype("datetime64[D]"))


formula_function("as.vector", "drop")(vector)


@formula_function("as.matrix")
def _as_matrix(x: Any) -> Value:
    return Columns(numbers(x)[:, None]) if isinstance(x, np.ndarray) else as_variable(x)


@formula_function("is.na")
def _is_na(x: Any) -> Value:
    return missing_rows(vector(x))


@formula_function("is.finite")
def _is_finite(x: Any) -> Value:
    return elementwise(np.isfinite, x)


@formula_function("complete.cases")
def _complete_cases(*x: Any) -> Value:
    gaps = [part.isna().any(axis=1).to_numpy() if kind(part) == "table" else missing_rows(part) for part in x]
    return np.asarray(~np.any(gaps, axis=0))


@formula_function("length", rows="summary")
def _length(x: Any) -> Value:
    return np.array([x.shape[1] if isinstance(x, pd.DataFrame) else len(vector(x))])


@formula_function("nrow", "NROW", rows="summary")
def _nrow(x: Any) -> Value:
    return np.array([len(x)])


@formula_function("seq_along", rows="others")
def _seq_along(x: Any) -> Value:
    return np.arange(1, len(x) + 1)


@formula_function("seq_len")
def _seq_len(length_out: Any) -> Value:
    return sequences.seq(length_out=plain(length_out))


@formula_function("rank", rows="others")
def _rank(x: Any) -> Value:
    result = ranks.average_ranks(_as_numeric(x))
    gaps = np.isnan(result)
    result[gaps] = np.arange(len(result) - gaps.sum(), len(result)) + 1
    return result


@formula_function("rev", rows="others")
def _rev(x: Any) -> Value:
    return vector(x)[::-1]


@formula_function("diff", rows="others")
def _diff(x: Any, lag: Any = 1) -> Value:
    step = int(plain(lag))
    return numbers(x)[step:] - numbers(x)[:-step]


@formula_function("head", rows="others")
def _head(x: Any, n: Any = 6) -> Value:
    return as_variable(x)[: int(plain(n))]


@formula_function("tail", rows="others")
def _tail(x: Any, n: Any = 6) -> Value:
    return as_variable(x)[-int(plain(n)) :]


@formula_function("rowSums")
def _row_sums(x: Any) -> Value:
    return np.asarray(numbers(x).sum(axis=1))


@formula_function("rowMeans")
def _row_means(x: Any) -> Value:
    return np.asarray(numbers(x).mean(axis=1))


@formula_function("c")
def _concatenate(*parts: Any, **named: Any) -> Value | None:
    vectors = [vector(part) for part in (*parts, *named.values()) if part is not None]
    if not vectors:
        return None
    if any(isinstance(part, Factor) for part in vectors):
        return as_vector(pd.array(np.concatenate([to_labels(part) for part in vectors]), dtype="str"))
    if len({kind_of(part) for part in vectors}) > 1 or any(np.ma.is_masked(part) for part in vectors):
        pooled = np.concatenate([numbers(part) for part in vectors])
        return _as_logical(pooled) if all(kind_of(part) == "logical" for part in vectors) else pooled
    return np.concatenate([np.asarray(part) for part in vectors])


@formula_function("cbind", labelled=True)
def _cbind(labels: Sequence[str], *parts: Any) -> Columns:
    names: list[str] = []
    for label, part in zip(labels, map(as_variable, parts), strict=True):
        names += (part.names or [""] * part.values.shape[1]) if isinstance(part, Columns) else [label]
    if any(isinstance(part, Factor) for part in parts):
        raise InputError("cbind() joins numbers. For a factor's codes, write as.numeric(f).")
    if len({len(part) for part in parts} - {1}) > 1:
        raise InputError(f"The lengths differ: {', '.join(str(len(part)) for part in parts)}.")
    rows = max(map(len, parts))
    blocks = [numbers(part).reshape(len(part), -1) for part in parts]
    joined = np.vstack([np.broadcast_to(block, (rows, block.shape[1])).T for block in blocks]).T
    return Columns(joined, tuple(names) if any(names) else None)


@formula_function("ifelse")
def _ifelse(test: Any, yes: Any, no: Any) -> Value:
    is_text = "text" in (kind(yes), kind(no))
    convert: Callable[[Any], Array] = to_labels if is_text else _as_numeric
    condition, first, second = recycled(numbers(test), convert(yes), convert(no))
    chosen = np.where(condition != 0, first, second)[: len(test)]
    chosen[np.isnan(numbers(test))] = np.nan
    if is_text:
        return as_vector(pd.array(chosen, dtype="str"))
    return _as_logical(chosen) if kind(yes) == kind(no) == "logical" else chosen
