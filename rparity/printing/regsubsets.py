"""The print-outs of a subset search and of its summary."""

from rparity.formula.deparse import deparse_lines
from rparity.generics import render
from rparity.inference.subset_fits import Regsubsets, SelectionMarks, SubsetsSummary
from rparity.layout.matrices import matrix_lines


@render.register(Regsubsets)
def _search_text(search: Regsubsets, digits: int | None = None) -> str:
    # R takes the first row for the intercept's, and leaves it out even if there is none.
    shown = range(not search.intercept, len(search.names))
    flags = [[at < search.forced for at in shown], [at >= search.allowed for at in shown]]
    lines = [
        "Subset selection object",
        *([] if search.call is None else ["Call: " + "\n".join(deparse_lines(search.call))]),
        f"{len(search.names)} Variables {' (and intercept)' * search.intercept}",
        *matrix_lines(
            [search.names[at] for at in shown],
            ["Forced in", "Forced out"],
            [["TRUE" if flag else "FALSE" for flag in column] for column in flags],
        ),
        f"{search.nbest} subsets of each size up to {search.nvmax}",
        f"Selection Algorithm: {search.method}",
    ]
    return "\n".join(lines)


@render.register(SelectionMarks)
def _marks_text(marks: SelectionMarks, digits: int | None = None) -> str:
    columns = [[f'"{mark}"' for mark in column] for column in marks.to_numpy().T.tolist()]
    return "\n".join(matrix_lines(marks.index.tolist(), marks.columns.tolist(), columns, right=False))


@render.register(SubsetsSummary)
def _summary_text(scores: SubsetsSummary, digits: int | None = None) -> str:
    return f"{render(scores.obj)}\n{render(scores.outmat)}"
