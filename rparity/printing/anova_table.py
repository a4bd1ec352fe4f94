"""Tables of R's class "anova"."""

import numpy as np

from rparity.base.anova_table import AnovaTable
from rparity.generics import render
from rparity.layout.coefficients import coefficient_lines
from rparity.layout.text import escape_controls
from rparity.options import current_options
from rparity.printing.frames import render_frame


@render.register(AnovaTable)
def render_anova_table(table: AnovaTable, digits: int | None = None) -> str:
    """As in R, a column's name decides how it is rounded."""
    try:
        values = table.to_numpy(dtype=np.float64, na_value=np.nan)
    except ValueError:  # The user has added a column of text.
        return render_frame(table, digits)
    names = [str(name) for name in table.columns.tolist()]
    has_pvalue = bool(names) and names[-1].startswith(("Pr(", "P("))
    kinds = list(enumerate(names[: len(names) - has_pvalue]))
    statistics = [at for at, name in kinds if name in ("F", "Cp", "Chisq") or name.startswith("F value")]
    lines = coefficient_lines(
        values,
        [str(row) for row in table.index.tolist()],
        names,
        max(current_options().digits - 2, 3) if digits is None else digits,
        cs_ind=(),
        tst_ind=statistics,
        zap_ind=[at for at, name in kinds if at not in statistics and not name.endswith("Df")],
        has_pvalue=has_pvalue,
        na_print="",
    )
    return "\n".join([*map(escape_controls, table.heading), *lines])
