"""R's functions on text, as formulas can call them. They work on the distinct values only."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rparity.base.vectors import as_vector, to_factor, to_labels
from rparity.formula.operators import recycled
from rparity.formula.values import Value, formula_function, plain, vector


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


@formula_function("paste")
def _paste(*parts: Any, sep: Any = " ") -> Value:
    columns = np.broadcast_arrays(*recycled(*(to_labels(vector(part)) for part in parts)))
    rows = zip(*columns, strict=True)
    joined = [plain(sep).join("NA" if cell is None else cell for cell in row) for row in rows]
    return as_vector(pd.array(joined, dtype="str"))


formula_function("paste0")(functools.partial(_paste, sep=""))
