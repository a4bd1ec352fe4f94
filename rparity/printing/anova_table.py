"""Tables of R's class "anova"."""

import numpy as np

from rparity.base.anova_table import AnovaTable
from rparity.generics import render
from rparity.layout.coefficients import coefficient_lines
from rparity.layout.text import escape_controls
from rparity.options import current_options


@render.register(AnovaTable)
def render_anova_table(table: AnovaTable, digits: int | None = None) -> str:
    names = [str(name) for name in table.columns.tolist()]
    lines = anova_lines(
        table.to_numpy(dtype=np.float64, na_value=np.nan),
        [str(row) for row in table.index.tolist()],
        names,
        digits,
    )
    return "\n".join([*map(escape_controls, table.heading), *lines])


def anova_lines(
    values: np.typing.ArrayLike, rows: list[str], names: list[str], digits: int | None = None
) -> list[str]:
    """The body of the table. As in R, a column's name decides how it is rounded."""
    has_pvalue = bool(names) and names[-1].startswith(("Pr(", "P("))
    return coefficient_lines(
        values,
        rows,
        names,
        max(current_options().digits - 2, 3) if digits is None else digits,
        cs_ind=(),
        tst_ind=[at for at, name in enumerate(names) if name in ("F value", "Cp", "Chisq")],
        zap_ind=[
            at
            for at, name in enumerate(names)
            if name.startswith(("Sum ", "Mean ", "Deviance")) or name.endswith("Df")
        ],
        has_pvalue=has_pvalue,
        na_print="",
    )
