"""The tables of effects or means of an analysis of variance, and Tukey's differences between the means."""

import dataclasses

import numpy as np

from rparity.base.labelled import named_matrix
from rparity.base.tables import Table
from rparity.generics import render
from rparity.inference.model_tables import ModelTables
from rparity.inference.tukey import TukeyDifferences
from rparity.layout.matrices import matrix_lines
from rparity.layout.numbers import format_number, format_numbers
from rparity.layout.rounding import round_number, zapsmall
from rparity.layout.text import escape_controls
from rparity.layout.vectors import named_vector_lines
from rparity.options import current_options
from rparity.printing.tables import render_table


@render.register(ModelTables)
def _tables(result: ModelTables, digits: int | None = None) -> str:
    digits = 4 if digits is None else digits
    is_balanced = not any(isinstance(count, Table) for count in result.n.values())
    lines = [f"Tables of {result.type}"]
    for label, table in result.tables.items():
        if not isinstance(table, Table):
            lines += [label, *named_vector_lines([""], [format_number(table)])]
            continue
        count = None if is_balanced else result.n.get(label)
        text = _rounded(table, digits) if count is None else _with_counts(table, count, digits)
        lines += ["", f" {escape_controls(label)} ", text]
    if result.se:
        errors, counts = list(result.se.values()), list(result.n.values())
        columns = list(zip(format_numbers(errors, digits), format_numbers(counts), strict=True))
        of = "for differences of means" if result.type == "means" else "of effects"
        lines += ["", f"Standard errors {of}", *matrix_lines(("", "replic."), list(result.se), columns)]
    return "\n".join(lines)


def _rounded(table: Table, digits: int) -> str:
    values = np.reshape(zapsmall(table.values.ravel(), digits), table.shape)
    return render_table(dataclasses.replace(table, values=values), right=False)


def _with_counts(table: Table, replications: Table | int, digits: int) -> str:
    """Each row of the table over a row of its counts."""
    counts = replications.values if isinstance(replications, Table) else np.full(table.shape, replications)
    paired = np.stack([table.values, counts], axis=1)
    if table.ndim == 1:
        columns = [format_numbers(pair, digits) for pair in paired]
        return "\n".join(matrix_lines(("", "rep"), table.levels[0], columns))
    rows = tuple(label for level in table.levels[0] for label in (level, "rep"))
    return _rounded(
        Table(paired.reshape(-1, *table.shape[1:]), (rows, *table.levels[1:]), table.names), digits
    )


@render.register(TukeyDifferences)
def _differences(result: TukeyDifferences, digits: int | None = None) -> str:
    digits = current_options().digits if digits is None else digits
    tables = {}
    for term, table in result.tables.items():
        values = table.to_numpy(copy=True)
        values[:, -1] = [round_number(p, digits) for p in values[:, -1].tolist()]
        tables[term] = named_matrix(values, table.index, table.columns)
    lines = [
        "  Tukey multiple comparisons of means",
        f"    {format_number(100 * result.conf_level)}% family-wise confidence level",
        *["    factor levels have been ordered"] * result.ordered,
    ]
    return "\n".join([*lines, "", "Fit: " + "".join(result.call.lines(500)), "", render(tables, digits)])
