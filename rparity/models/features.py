"""The numeric predictors of a classifier, from a formula or from a matrix, and the classes of its rows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from rparity.arrays import Floats
from rparity.base.frames import as_frame, as_matrix, is_table, matrix_rows
from rparity.base.pairing import check_paired
from rparity.base.vectors import Factor, as_vector
from rparity.errors import InputError
from rparity.formula.design import Design, encode
from rparity.formula.frame import ModelFrame, build_frame
from rparity.formula.rows import subset_rows
from rparity.formula.scope import Scope
from rparity.formula.values import Columns
from rparity.models.classes import to_classes


class Features(NamedTuple):
    """A row of numbers for each case. `values` may be the caller's own array."""

    values: Floats
    names: tuple[str, ...] | None
    labels: "pd.Index[Any]"
    design: Design | None = None

    @classmethod
    def of_design(cls, design: Design) -> Self:
        """Its columns, but for the intercept."""
        skipped = int(design.has_intercept)
        if design.shape[1] == skipped or design.frame.offset is not None:
            raise InputError("The formula needs at least one predictor, and can have no offset.")
        return cls(
            design.matrix()[:, skipped:], tuple(design.spec.names[skipped:]), design.frame.labels, design
        )

    @classmethod
    def of_matrix(cls, x: Any, argument: str) -> Self:
        values, rows, columns = as_matrix(x, argument)
        if not values.shape[1]:
            raise InputError(f"`{argument}` has no columns.")
        names = None if columns is None or columns.name == "" else tuple(map(str, columns.tolist()))
        return cls(values, names, matrix_rows(rows, len(values)))

    def name(self, column: int) -> str:
        return f"`{self.names[column]}`" if self.names else f"column {column + 1}"

    def finite(self, argument: str) -> Self:
        """Refuse values that are missing, or too large to square."""
        if not -1e150 < self.values.min(initial=0) <= self.values.max(initial=0) < 1e150:
            row, column = np.argwhere(~(np.abs(self.values) < 1e150))[0]
            raise InputError(
                f"In `{argument}`, {self.name(column)} is missing, infinite or too large in row "
                f"{self.labels[row]}. Leave such rows out first."
            )
        return self

    def like(self, newdata: Any, argument: str = "newdata") -> "Features":
        """The same columns for other rows. They are found by name if both sides have the names."""
        if self.design is not None:
            return self.of_design(self.design.on(newdata))
        width = self.values.shape[1]
        if is_table(newdata):
            newdata = as_frame(newdata, argument)
            names = tuple(map(str, newdata.columns.tolist()))
            if self.names and names != self.names and not set(names).isdisjoint(self.names):
                for name in (name for name in self.names if name not in names):
                    raise InputError(f"`{argument}` needs a column `{name}`.")
                newdata = newdata.iloc[:, [names.index(name) for name in self.names]]
        elif width > 1 and np.ndim(newdata) == 1:
            newdata = as_matrix(newdata, argument).values.T
        new = self.of_matrix(newdata, argument)
        if new.values.shape[1] != width:
            raise InputError(
                f"`{argument}` has {new.values.shape[1]} columns, but the training data have {width}."
            )
        return new


def response_classes(frame: ModelFrame) -> Factor:
    """The response, as a factor."""
    if isinstance(response := frame.response, Columns):
        raise InputError(f"The response `{frame.terms.variable_labels[0]}` must be one column of classes.")
    return to_classes(response)


def given_classes(classes: Any, argument: str, x: Any, features: Features) -> Factor:
    """The classes that come beside a matrix `x`."""
    factor = to_classes(as_vector(classes, argument))
    check_paired(
        **{
            "x": x if hasattr(x, "iloc") else features.values,
            argument: classes if hasattr(classes, "iloc") else factor,
        }
    )
    return factor


def check_known(classes: Factor, argument: str, labels: "pd.Index[Any]") -> None:
    if not len(classes):
        raise InputError("The training data have no rows.")
    if classes.codes.min() < 0:
        raise InputError(
            f"`{argument}` is missing in row {labels[int(classes.codes.argmin())]}. Leave such rows out."
        )


def grouped_rows(
    x: Any, grouping: Any, subset: Any, na_action: Any, env: Mapping[str, Any] | None
) -> tuple[Features, Factor]:
    """A matrix and its classes, after `subset` and `na_action`. The values are a copy."""
    features = Features.of_matrix(x, "x")
    classes = given_classes(grouping, "grouping", x, features)
    rows: Any = slice(None)
    if subset is not None or na_action is not None:
        variables = {"x": features.values, "grouping": classes}
        kept = None if subset is None else subset_rows(subset, Scope(None, env or {}), features.labels) + 1
        frame = build_frame("grouping ~ x", None, variables, subset=kept, na_action=na_action or "fail")
        rows = rows if frame.positions is None else frame.positions
    features = Features(np.array(features.values[rows], order="F"), features.names, features.labels[rows])
    check_known(classes[rows], "grouping", features.labels)
    return features.finite("x"), classes[rows]


def formula_rows(
    formula: Any, data: Any, env: Mapping[str, Any] | None, **rows: Any
) -> tuple[Features, ModelFrame]:
    """A formula's features, and its frame, in which the response keeps its unused levels."""
    frame = build_frame(formula, data, env, drop_unused_levels=False, **rows)
    values = [
        value.without_unused_levels() if at and isinstance(value, Factor) else value
        for at, value in enumerate(frame.values)
    ]
    frame = replace(frame, values=tuple(values))
    return Features.of_design(encode(frame)).finite("data"), frame
