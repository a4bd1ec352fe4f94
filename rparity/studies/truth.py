"""The true mean of a response, or the true probabilities of its classes."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity.arrays import Floats
from rparity.base.vectors import as_floats
from rparity.errors import ArgumentError, InputError
from rparity.formula.evaluate import evaluate_text
from rparity.formula.parse import parse
from rparity.formula.syntax import variable_names
from rparity.studies.candidates import Candidates, callers_variables
from rparity.studies.rows import formula_columns


class OfRows:
    """A number, an R expression or a function, as something that has a value at each row of a table.

    A function gets the columns that its parameters name. Failing that, it gets the only predictor, or
    else the whole table.
    """

    def __init__(self, given: Any, argument: str, env: Mapping[str, Any] | None) -> None:
        self.given, self.argument = given, argument
        self.variables = callers_variables([parse(given)], env) if isinstance(given, str) else {}
        self.parameters = _required(given) if callable(given) else []

    def __call__(self, table: pd.DataFrame, only: Any = None) -> Floats:
        """The values as a vector, or as a matrix. `only` is the array that the table stands for."""
        count, given = len(table.index), self.given
        if isinstance(given, str):
            given = evaluate_text(given, table, self.variables)
            given = getattr(given, "values", given)
        elif len(self.parameters) > 1:
            if absent := [name for name in self.parameters if name not in table]:
                raise ArgumentError(
                    f"`{self.argument}` takes `{absent[0]}`, which is not among the predictors."
                )
            given = given(**{name: table[name].to_numpy(copy=True) for name in self.parameters})
        elif callable(given):
            is_named = only is None and len(self.parameters) == 1 and self.parameters[0] in table
            only = table[self.parameters[0]].to_numpy() if is_named else only
            given = given(table.copy(deep=False) if only is None else only.copy())
        values = as_floats(given, self.argument)
        values = values.ravel() if values.size == len(values) else values
        if len(values) not in (1, count) or not np.isfinite(values).all():
            raise InputError(f"`{self.argument}` must give a finite number for each of the {count} rows.")
        return values if len(values) == count else np.repeat(values, count, axis=0)


def _required(function: Any) -> list[str]:
    if isinstance(function, np.ufunc):
        return []
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # Some functions of C have no signature.
        return []
    return [
        one.name for one in parameters if one.default is one.empty and one.kind is one.POSITIONAL_OR_KEYWORD
    ]


def predictor_columns(candidates: Candidates, table: pd.DataFrame) -> list[Any]:
    response = set(variable_names(candidates.first.formula.node.children()[0]))
    return [name for name in formula_columns(candidates, table) if name not in response]


def truth_on(truth: OfRows, candidates: Candidates, table: pd.DataFrame) -> Floats:
    """The truth at the rows of the user's own table."""
    columns = predictor_columns(candidates, table)
    return truth(table, table[columns[0]].to_numpy() if len(columns) == 1 else None)


def probabilities(values: Floats, levels: Sequence[str] | None = None) -> Floats:
    """A column for each class, from such a matrix or from the probability of the second of two."""
    matrix = np.column_stack([1 - values, values]) if values.ndim == 1 else values
    if matrix.min() < 0 or not np.allclose(matrix.sum(axis=1), 1):
        raise InputError(
            "For classes, `truth` must give the probability of the second, or a column of probabilities for "
            "each. For a numeric response, give the noise's standard deviation `sigma`."
        )
    if levels is not None and matrix.shape[1] != len(levels):
        raise InputError(
            f"`truth` gives {matrix.shape[1]} probabilities, but there are {len(levels)} classes."
        )
    return matrix
