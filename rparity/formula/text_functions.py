"""R's functions on text, as formulas can call them. They work on the distinct values only."""

import functools
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rparity.base.vectors import as_vector, to_factor, to_labels
from rparity.errors import ArgumentError, InputError
from rparity.formula.operators import recycled
from rparity.formula.values import Value, formula_function, kind, plain, vector


def _per_level(function: Callable[[str], Any], x: Any) -> Value:
    factor = to_factor(vector(x))
    results = [function(level) for level in factor.levels]
    return as_vector([*results, None] if (factor.codes < 0).any() else results)[factor.codes]


_PER_LEVEL: dict[str, Callable[[str], Any]] = {
    "tolower": str.lower,
    "toupper": str.upper,
    "trimws": str.strip,
    "nchar": len,
}
for _name, _function in _PER_LEVEL.items():
    formula_function(_name)(functools.partial(_per_level, _function))


@formula_function("substr", "substring")
def _substr(x: Any, start: Any, stop: Any = 1_000_000) -> Value:
    return _per_level(lambda text: text[max(int(plain(start)) - 1, 0) : int(plain(stop))], x)


@formula_function("startsWith")
def _starts_with(x: Any, prefix: Any) -> Value:
    return _per_level(lambda text: text.startswith(plain(prefix)), x)


@formula_function("endsWith")
def _ends_with(x: Any, suffix: Any) -> Value:
    return _per_level(lambda text: text.endswith(plain(suffix)), x)


@formula_function("grepl")
def _grepl(pattern: Any, x: Any, ignore_case: Any = False, *, fixed: Any = False) -> Value:
    text = re.escape(plain(pattern)) if plain(fixed) else plain(pattern)
    if not plain(fixed) and re.search(r"\[:\w+:\]|\\[<>]", text):
        raise ArgumentError("grepl() takes neither classes such as [:digit:] nor \\<. Write [0-9], or \\b.")
    try:
        compiled = re.compile(text, re.IGNORECASE if plain(ignore_case) and not plain(fixed) else 0)
    except re.error as error:
        raise InputError(f"{text!r} is not a regular expression: {error}.") from None
    factor = to_factor(vector(x))
    return np.array([*(bool(compiled.search(level)) for level in factor.levels), False])[factor.codes]


@formula_function("format")
def _format(x: Any, format: Any) -> Value:
    if kind(x) not in ("date", "date-time"):
        raise ArgumentError("In a formula, only dates can be written out. Convert text with as.Date().")
    codes, moments = pd.factorize(x)
    return as_vector([*pd.DatetimeIndex(moments).strftime(plain(format)), None])[codes]


@formula_function("months")
def _months(x: Any, abbreviate: Any = False) -> Value:
    return _format(x, "%b" if plain(abbreviate) else "%B")


@formula_function("weekdays")
def _weekdays(x: Any, abbreviate: Any = False) -> Value:
    return _format(x, "%a" if plain(abbreviate) else "%A")


@formula_function("paste")
def _paste(*parts: Any, sep: Any = " ") -> Value:
    columns = np.broadcast_arrays(*recycled(*(to_labels(vector(part)) for part in parts)))
    rows = zip(*columns, strict=True)
    joined = [plain(sep).join("NA" if cell is None else cell for cell in row) for row in rows]
    return as_vector(pd.array(joined, dtype="str"))


formula_function("paste0")(functools.partial(_paste, sep=""))
