"""The true mean of a response, or the true probabilities of its classes."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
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

# What a function raises when it is handed a vector and expects a table, or the reverse.
_WRONG_FORM = (AttributeError, LookupError, TypeError, ValueError, pd.errors.InvalidIndexError)


class OfRows:
    """A number, an R expression or a function, as something that has a value at each row of a table.

    A function gets the columns that its parameters name. One parameter may also stand for all the rows, as
    a table or as an array: `lambda x: x**2` and `lambda x: x["x"] ** 2` look alike, so each form is tried.
    """

    def __init__(self, given: Any, argument: str, env: Mapping[str, Any] | None) -> None:
        self.given, self.argument = given, argument
        self.variables = callers_variables([parse(given)], env) if isinstance(given, str) else {}
        self.parameters = _required(given) if callable(given) else []

    def __call__(self, table: pd.DataFrame, array: Any = None) -> Floats:
        """The values as a vector, or as a matrix. `array` is what the table stands for, if it is known."""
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
            given = self._of_first_form(table, array)
        values = as_floats(given, self.argument)
        values = values.ravel() if values.size == len(values) else values
        if len(values) not in (1, count) or not np.isfinite(values).all():
            raise InputError(f"`{self.argument}` must give a finite number for each of the {count} rows.")
        return values if len(values) == count else np.repeat(values, count, axis=0)

    def _forms(self, table: pd.DataFrame, array: Any) -> Iterator[Any]:
        if array is not None:
            yield array.copy()
        yield from (table[name].to_numpy(copy=True) for name in self.parameters if name in table)
        yield table.copy(deep=False)
        yield table.to_numpy(copy=True)

    def _of_first_form(self, table: pd.DataFrame, array: Any) -> Any:
        errors: list[Exception] = []
        for form in self._forms(table, array):
            try:
                return self.given(form)
            except _WRONG_FORM as error:
                errors.append(error)
        reasons = "".join(dict.fromkeys(f"\n{type(error).__name__}: {error}" for error in errors))
        raise ArgumentError(
            f"`{self.argument}` must take all rows at once, as np.sin does, but it fails on them both as an "
            f"array and as a table of {', '.join(map(str, table.columns[:10]))}.{reasons}"
        ) from errors[0]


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
