"""Match a file's columns to a formula, and refuse those that it would use as something they are not."""

from collections.abc import Collection, Iterable

import pandas as pd

from rparity.base.names import make_names
from rparity.cli.reading import Data
from rparity.errors import InputError, warn
from rparity.formula.formula import Formula
from rparity.formula.parse import parse
from rparity.formula.syntax import Name, Node, function_name, variable_names
from rparity.formula.terms import expand
from rparity.io.columns import ISO_DATE, is_text
from rparity.io.doubts import doubt_about

_CONSTANTS = {".", "T", "F", "pi"}
# With these, the user says how to take the text.
_CONVERSIONS = {"factor", "as.factor", "ordered", "as.Date", "as.POSIXct", "tolower", "toupper", "nchar"}
_CONVERSIONS |= {"gsub", "sub", "substr", "grepl", "startsWith", "endsWith", "is.na"}


def matched(data: Data, formula: Formula, expressions: Iterable[str]) -> Data:
    """The data with its columns spelled as the formula and the other expressions spell them."""
    others = [parse(text) for text in expressions]
    wanted = {name for node in (formula.node, *others) for name in variable_names(node)}
    # `raw = T` must not claim a column called t.
    terms = {node.text for node in expand(formula, ["_"]).variables if isinstance(node, Name)}
    frame = _renamed(data.frame, wanted - (_CONSTANTS - terms) - {"."})
    if data.kind in ("text", "excel"):  # The others store their types.
        used = [*_model_variables(formula, frame), *others]
        for name in dict.fromkeys(name for node in used for name in _names_taken_as_read(node)):
            if name in frame and is_text(frame[name]):
                _check_text(name, frame[name])
    return data._replace(frame=frame)


def _check_text(name: str, column: "pd.Series[str]") -> None:
    if doubt := doubt_about(name, column.array, column.index):
        raise InputError(doubt)
    if column.iloc[:20].str.fullmatch(ISO_DATE.pattern).any():
        warn(f"As in R, `{name}` is taken as a factor. To count days, give `date_format` as %Y-%m-%d.")


def _renamed(frame: pd.DataFrame, wanted: Collection[str]) -> pd.DataFrame:
    """A name that is not a column takes the one column that differs only in case, or as R makes names."""

    def key(name: object) -> str:
        return make_names([str(name)])[0].casefold()

    absent = sorted(name for name in wanted if name not in frame)
    if not absent:
        return frame
    spare: dict[str, list[str]] = {}
    for column in frame.columns:
        spare.setdefault(key(column), []).append(column)
    fits = ((spare.get(key(name), []), name) for name in absent)
    return frame.rename(
        columns={found[0]: name for found, name in fits if len(found) == 1 and found[0] not in wanted}
    )


def _model_variables(formula: Formula, frame: pd.DataFrame) -> list[Node]:
    """The response and the variables of the terms, without those that `-` takes out."""
    terms = expand(formula, list(frame.columns))
    kept = {0, *terms.offsets, *terms.predictors}
    return [node for position, node in enumerate(terms.variables) if position in kept]


def _names_taken_as_read(node: Node) -> Iterable[str]:
    if isinstance(node, Name):
        yield node.text
    elif function_name(node) not in _CONVERSIONS:
        for child in node.children()[bool(function_name(node)) :]:
            yield from _names_taken_as_read(child)
