"""A model's formula, terms, frame and matrix: from a fit, or from a formula and data."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from rparity.arguments import r_function
from rparity.base.frames import as_frame
from rparity.errors import ArgumentError
from rparity.formula.design import Design, encode
from rparity.formula.formula import Formula, as_formula
from rparity.formula.frame import ModelFrame, build_frame
from rparity.formula.tables import design_table, frame_table
from rparity.formula.terms import Terms, expand


@r_function
def formula(x: Any) -> Formula:
    """The formula of a fit, with its `.` written out; or a formula from text.

    R: `stats::formula`. Not supported: `env`.

    >>> r.formula(r.lm("Volume ~ .", data=r.data("trees")))
    Volume ~ Girth + Height
    """
    return as_formula(x, "x")


@r_function
def terms(x: Any, data: Any = None) -> Terms:
    """The terms of a fit or of a formula. `data` gives a `.` its meaning.

    R: `stats::terms`. Not supported: `specials`, `keep.order`, `simplify`, `abb`, `neg.out`,
    `allowDotAsName`. R's attributes are fields.

    >>> r.terms("y ~ a * b").term_labels
    ('a', 'b', 'a:b')
    """
    if isinstance(own := getattr(x, "terms", x), Terms):
        return own
    return expand(as_formula(x, "x"), () if data is None else map(str, as_frame(data).columns))


@r_function
def model_frame(
    formula: Any,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    drop_unused_levels: bool = False,
    *,
    env: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """The variables of a fit or of a formula, on the rows that the model uses.

    R: `stats::model.frame`. Not supported: `xlev`. A matrix variable gives a column for each of its own.

    >>> r.model_frame("log(Ozone) ~ Wind", r.data("airquality")).shape
    (116, 2)
    """
    if isinstance(frame := getattr(formula, "frame", None), ModelFrame) and data is None and subset is None:
        return frame_table(frame)
    rows = {"subset": subset, "na_action": na_action, "drop_unused_levels": drop_unused_levels}
    return frame_table(build_frame(formula, data, env, finite=False, **rows))


@r_function
def model_matrix(
    object: Any,
    data: Any = None,
    contrasts_arg: Mapping[str, Any] | None = None,
    *,
    contrasts: Mapping[str, Any] | None = None,
    env: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """The design matrix of a formula, or of a fit: for its own rows, or in its coding for other `data`.

    R: `stats::model.matrix`. Not supported: `xlev`. `contrasts` is short for `contrasts_arg`, as in R.

    >>> r.model_matrix("~ wool * tension", r.data("warpbreaks")).columns.tolist()
    ['(Intercept)', 'woolB', 'tensionM', 'tensionH', 'woolB:tensionM', 'woolB:tensionH']
    """
    contrasts = contrasts if contrasts_arg is None else contrasts_arg
    if not isinstance(design := getattr(object, "design", None), Design):
        return design_table(
            encode(build_frame(object, data, env, drop_unused_levels=False, finite=False), contrasts)
        )
    if contrasts is not None:
        raise ArgumentError("A fit keeps its contrasts. For others, pass its formula and the data.")
    return design_table(design if data is None else design.on(data))
