"""The parts that the print-outs of fits share."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from rparity.arrays import Floats
from rparity.formula.calls import ModelCall
from rparity.formula.formula import Formula
from rparity.formula.terms import Terms
from rparity.generics import render
from rparity.inference.coefficients import wald_columns
from rparity.inference.lm_summary import FitSummary
from rparity.layout.coefficients import coefficient_lines
from rparity.layout.matrices import matrix_lines
from rparity.layout.numbers import format_numbers
from rparity.layout.rounding import round_number
from rparity.layout.vectors import named_vector_lines
from rparity.models.predictions import Prediction
from rparity.options import current_options


def model_digits(digits: int | None) -> int:
    """Models print with three digits fewer than the option, and at least three."""
    return max(current_options().digits - 3, 3) if digits is None else digits


def call_lines(call: ModelCall) -> list[str]:
    return ["", "Call:", *call.lines(), ""]


def estimate_lines(names: Sequence[str], estimates: Floats, digits: int) -> list[str]:
    """The coefficients as a fit prints them."""
    return named_vector_lines(names, format_numbers(estimates, digits), gap=2)


def coefficient_table_lines(summary: FitSummary, digits: int) -> list[str]:
    """A summary's table under its heading, with `NA` rows for aliased coefficients."""
    fit = summary.fit
    aliased = fit.design.shape[1] - fit.rank
    note = f" ({aliased} not defined because of singularities)" if aliased else ""
    table = fit.solution.spread(summary.tests)
    return [
        f"Coefficients:{note}",
        *coefficient_lines(table, fit.design.spec.names, wald_columns(summary.test_df), digits),
    ]


def correlation_lines(summary: FitSummary, digits: int) -> list[str]:
    """The correlations below the diagonal, if they were asked for."""
    if (table := summary.correlation) is None or len(table) < 2:
        return []
    count, names = len(table), list(table.index)
    cells = format_numbers([round_number(value, 2) for value in np.ravel(table).tolist()], digits, nsmall=2)
    columns = [
        [cells[row * count + column] if row > column else "" for row in range(1, count)]
        for column in range(count - 1)
    ]
    return ["", "Correlation of Coefficients:", *matrix_lines(names[1:], names[:-1], columns, right=False)]


@render.register(Formula, ModelCall)
def _code(code: Formula | ModelCall, digits: int | None = None) -> str:
    return repr(code)


@render.register(Terms)
def _terms(terms: Terms, digits: int | None = None) -> str:
    return f'{terms.formula!r}\nattr(,"term.labels")\n{render(np.array(terms.term_labels, dtype=str))}'


@render.register(Prediction)
def _prediction(prediction: Prediction, digits: int | None = None) -> str:
    parts = {
        field.name.replace("_", "."): getattr(prediction, field.name)
        for field in dataclasses.fields(prediction)
    }
    return str(render({name: part for name, part in parts.items() if part is not None}, digits))
