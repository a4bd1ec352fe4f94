"""The print-outs of a penalised path, of its coefficients and of its cross-validation."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from rparity.arrays import Floats
from rparity.formula.calls import ModelCall
from rparity.generics import render
from rparity.inference.cv_glmnet import CvGlmnet
from rparity.layout.coefficients import coefficient_lines
from rparity.layout.matrices import matrix_lines
from rparity.layout.numbers import format_numbers
from rparity.layout.rounding import round_number, signif
from rparity.layout.text import escape_controls
from rparity.models.glmnet import Glmnet, SparseCoefficients
from rparity.options import current_options
from rparity.printing.cells import index_labels

_MOST_NAMED_COLUMNS = 9


def _call_lines(call: ModelCall) -> list[str]:
    return ["", escape_controls(f"Call:  {' '.join(call.lines())} "), ""]


def _table_lines(rows: Sequence[str], columns: dict[str, ArrayLike], digits: int) -> list[str]:
    values = np.array(list(columns.values()), dtype=np.float64).T
    rounded = [at for at, name in enumerate(columns) if name != "Df"]
    return coefficient_lines(
        values, rows, list(columns), digits, cs_ind=(), tst_ind=(), zap_ind=rounded, has_pvalue=False
    )


@render.register(Glmnet)
def _path_text(fit: Glmnet, digits: int | None = None) -> str:
    standard = current_options().digits
    columns: dict[str, ArrayLike] = {
        "Df": fit.df,
        "%Dev": [round_number(100 * ratio, 2) for ratio in fit.dev_ratio.tolist()],
        "Lambda": signif(fit.lambda_, max(3, standard - 3) if digits is None else digits),
    }
    rows = [str(step + 1) for step in range(len(fit.lambda_))]
    return "\n".join([*_call_lines(fit.call), *_table_lines(rows, columns, max(3, standard - 2))])


@render.register(CvGlmnet)
def _validation_text(cv: CvGlmnet, digits: int | None = None) -> str:
    chosen = np.array(cv.chosen)
    columns: dict[str, ArrayLike] = {
        "Lambda": cv.lambda_[chosen],
        "Index": chosen + 1,
        "Measure": cv.cvm[chosen],
        "SE": cv.cvsd[chosen],
        "Nonzero": cv.glmnet_fit.df[chosen],
    }
    digits = max(3, current_options().digits - 3) if digits is None else digits
    table = _table_lines(["min", "1se"], columns, digits)
    return "\n".join([*_call_lines(cv.call), f"Measure: {cv.name} ", "", *table])


def _dotted(column: Floats, digits: int | None) -> list[str]:
    """A zero is a dot where its units digit would be."""
    cells = format_numbers(column, digits)
    return [
        cell if value else (" " * cell.index("0") + ".").ljust(len(cell))
        for cell, value in zip(cells, column.tolist(), strict=True)
    ]


@render.register(SparseCoefficients)
def _sparse_text(matrix: SparseCoefficients, digits: int | None = None) -> str:
    heading = '{} x {} sparse Matrix of class "dgCMatrix"'.format(*matrix.shape)
    names = index_labels(matrix.columns)
    columns = [_dotted(column, digits) for column in matrix.to_numpy(dtype=np.float64).T]
    shown = names if len(names) <= _MOST_NAMED_COLUMNS else [""] * len(names)
    return "\n".join([heading, *matrix_lines(index_labels(matrix.index), shown, columns)])
