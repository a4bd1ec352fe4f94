"""Principal components and their importance."""

from collections.abc import Sequence

from rparity.arrays import Floats
from rparity.generics import render
from rparity.inference.components import IMPORTANCE_ROWS, PrcompSummary
from rparity.layout.matrices import matrix_lines
from rparity.layout.numbers import format_numbers
from rparity.layout.vectors import vector_lines
from rparity.models.prcomp import Prcomp, component_names
from rparity.options import current_options


def _component_lines(values: Floats, rows: Sequence[str] | None, digits: int | None) -> list[str]:
    columns = [format_numbers(column, digits) for column in values.T]
    return matrix_lines(rows, component_names(len(columns)), columns)


@render.register(Prcomp)
def render_prcomp(fit: Prcomp, digits: int | None = None) -> str:
    variables = None if fit.variables is None else [str(name) for name in fit.variables]
    return "\n".join(
        [
            f"Standard deviations (1, .., p={len(fit.sdev)}):",
            *vector_lines(format_numbers(fit.sdev, digits)),
            "",
            "Rotation (n x k) = ({} x {}):".format(*fit.loadings.shape),
            *_component_lines(fit.loadings, variables, digits),
        ]
    )


@render.register(PrcompSummary)
def render_prcomp_summary(fit: PrcompSummary, digits: int | None = None) -> str:
    digits = max(3, current_options().digits - 3) if digits is None else digits
    kept, total = fit.loadings.shape[1], len(fit.sdev)
    which = "" if kept == total else f"first k={kept} (out of {total}) "
    table = _component_lines(fit.importance_values[:, :kept], IMPORTANCE_ROWS, digits)
    return "\n".join([f"Importance of {which}components:", *table])
