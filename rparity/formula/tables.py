"""A model frame and a design as the tables that users get."""

from typing import Any

import pandas as pd

from rparity.base.columns import as_column
from rparity.base.labelled import frame_of, name_index, named_matrix
from rparity.formula.design import Design
from rparity.formula.frame import ModelFrame
from rparity.formula.values import Columns


def frame_table(frame: ModelFrame) -> pd.DataFrame:
    """The variables, then the weights and the offset argument. A matrix is split into its columns."""
    columns: list[tuple[str, Any]] = []
    for name, value in zip(frame.terms.variable_names, frame.values, strict=True):
        if not isinstance(value, Columns):
            columns.append((name, value))
            continue
        parts = value.names or range(1, value.values.shape[1] + 1)
        for part, column in zip(parts, value.values.T, strict=True):
            columns.append((f"{name}.{part}" if len(parts) > 1 else name, column))
    if frame.weights is not None:
        columns.append(("(weights)", frame.weights))
    if frame.offset is not None and frame.offset_recipe is not None:
        in_formula = sum(frame.values[at] for at in frame.terms.offsets)  # type: ignore[misc]
        columns.append(("(offset)", frame.offset - in_formula))
    return frame_of(
        [name for name, _ in columns], [as_column(value, name) for name, value in columns], frame.labels
    )


def design_table(design: Design) -> pd.DataFrame:
    """The whole design, with the rows' labels and the coefficients' names."""
    return named_matrix(design.matrix(), design.frame.labels, name_index(design.spec.names))
