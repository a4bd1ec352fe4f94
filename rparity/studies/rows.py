"""The rows that a study fits and predicts, each with its observed response."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity.arrays import Array, Floats, Ints
from rparity.base.frames import as_frame
from rparity.base.pairing import check_paired
from rparity.base.vectors import Factor, as_floats, as_vector, is_missing, kind_of, to_factor
from rparity.errors import ArgumentError, InputError, NotFoundError, did_you_mean
from rparity.formula.deparse import deparse
from rparity.formula.evaluate import evaluate_text
from rparity.formula.formula import Formula
from rparity.formula.rewrite import simplified
from rparity.formula.rows import subset_rows
from rparity.formula.scope import Scope, read_column
from rparity.formula.syntax import variable_names
from rparity.formula.terms import expand, has_dot
from rparity.formula.values import Columns, as_variable
from rparity.studies.candidates import Candidate, Candidates

# A formula that calls one of these has its own use for missing values.
_FOR_MISSING = ("is.na(", "addNA(")


class Rows(NamedTuple):
    """`observed` holds numbers, or the codes of classes. `places` are positions in the user's data."""

    table: pd.DataFrame
    observed: Floats
    places: Ints | None = None

    def take(self, rows: Ints) -> "Rows":
        return Rows(self.table.take(rows), self.observed[rows])


class Prepared(NamedTuple):
    """`levels` name the `classes`, or both are `None` for numbers. `deleted` rows have missing values."""

    candidates: Candidates
    train: Rows
    test: Rows | None
    levels: tuple[str, ...] | None
    classes: Array | None
    deleted: int
    row_count: int


def prepare(candidates: Candidates, data: Any, test: Any = None) -> Prepared:
    """The complete rows, the same for all candidates, in a table that has all that varies by row."""
    if data is None:
        raise ArgumentError("A study needs `data`: the table whose rows are split or resampled.")
    given = as_frame(data)
    if candidates.name in given and candidates.name in candidates.names:
        raise InputError(f"`over` names `{candidates.name}`, but a column of the data hides it. Rename one.")
    subset = candidates.first.settings.get("subset")
    candidates, table = _with_columns(candidates, given)
    places = np.arange(len(table))
    if subset is not None:
        places = subset_rows(subset, Scope(table, candidates.first.variables), table.index)
        table = table.take(places := places[places >= 0])
    used = _used_columns(candidates, table)
    # Unused columns slow the splits, but a `.`, the hint for a misspelt name or a user's method needs them.
    is_known = all(name in table or name in candidates.first.variables for name in candidates.names)
    if is_known and len(used) < table.shape[1] and (candidates.method.own or candidates.method.is_estimator):
        table = table[used]
    tables = {"data": table}
    if test is not None:
        tables["test"] = _checked_test(as_frame(test, "test"), candidates, table)
    responses = [_response(candidates, one) for one in tables.values()]
    levels = _levels(candidates, responses)
    parts = [
        _complete(Rows(one, _coded(response, levels)), candidates, used, name)
        for (name, one), response in zip(tables.items(), responses, strict=True)
    ]
    deleted = sum(map(len, tables.values())) - sum(len(part.observed) for part in parts)
    train = parts[0]._replace(places=places[parts[0].places])
    classes = None if levels is None else _classes(levels, response_label(candidates), parts, responses)
    held_out = None if test is None else parts[1]
    return Prepared(candidates, train, held_out, levels, classes, deleted, len(given))


def _with_columns(candidates: Candidates, table: pd.DataFrame) -> tuple[Candidates, pd.DataFrame]:
    """Whatever has a value for each row must be split with the rows, so it becomes a column."""
    first = candidates.first
    columns = {
        name: value
        for name, value in first.variables.items()
        if name not in table and name != candidates.name and _is_by_row(value, len(table))
    }
    renamed = {}
    for name in ("weights", "offset"):
        if not isinstance(value := first.settings.get(name), str | None):
            columns[f".{name}"], renamed[name] = value, f".{name}"
    for name, value in columns.items():
        check_paired(data=table, **{name.lstrip("."): value})

    def adapted(one: Candidate) -> Candidate:
        formula: Formula = one.formula
        if columns and has_dot(formula):
            formula = simplified(expand(formula, list(map(str, table.columns))))
        variables = {name: value for name, value in one.variables.items() if name not in table}
        variables = {name: value for name, value in variables.items() if name not in columns}
        settings = {name: value for name, value in one.settings.items() if name != "subset"}
        return one._replace(formula=formula, variables=variables, settings=settings | renamed)

    added = {name: getattr(value, "array", value) for name, value in columns.items()}
    return candidates.with_each(map(adapted, candidates.each)), table.assign(**added) if added else table


def _is_by_row(value: Any, count: int) -> bool:
    is_vector = isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) == 1
    return is_vector and len(value) == count > 1


def formula_columns(candidates: Candidates, table: pd.DataFrame) -> list[Any]:
    """The columns that the formulas read, with those that a `.` stands for."""
    names: set[str] = set()
    for formula in {one.formula for one in candidates.each}:
        terms = expand(formula, list(map(str, table.columns)) if has_dot(formula) else ())
        kept = (0, *terms.predictors, *terms.offsets)
        names.update(name for at in kept for name in variable_names(terms.variables[at]))
    return [column for column in table.columns if str(column) in names]


def _used_columns(candidates: Candidates, table: pd.DataFrame) -> list[Any]:
    read = {*formula_columns(candidates, table), ".weights", ".offset"}
    is_dotted = any(has_dot(one.formula) for one in candidates.each)
    return [
        name
        for name in table.columns.unique()
        if name in read or (not is_dotted and name in candidates.names)
    ]


def _checked_test(test: pd.DataFrame, candidates: Candidates, table: pd.DataFrame) -> pd.DataFrame:
    for name in formula_columns(candidates, table):
        if name not in test:
            raise NotFoundError(f"`test` needs a column `{name}`.{did_you_mean(str(name), test.columns)}")
    return test


def response_label(candidates: Candidates) -> str:
    response = candidates.first.formula.response
    assert response is not None
    return deparse(response)


def _response(candidates: Candidates, table: pd.DataFrame) -> Any:
    label = response_label(candidates)
    if (
        candidates.name in variable_names(candidates.first.formula.node.children()[0])
        and len(candidates.each) > 1
    ):
        raise InputError(f"`{candidates.name}` changes the response, so the errors could not be compared.")
    response = as_variable(evaluate_text(label, table, candidates.first.variables), label)
    if isinstance(response, Columns) or len(response) != len(table):
        raise InputError(f"The response `{label}` must be a vector with one value for each row of the data.")
    return response


def _levels(candidates: Candidates, responses: list[Any]) -> tuple[str, ...] | None:
    method, first = candidates.method, responses[0]
    is_logical = kind_of(first) == "logical" and method.can_classify(candidates.first.settings)
    if not (isinstance(first, Factor) or method.is_classifier or is_logical):
        return None
    if not isinstance(first, Factor) and (as_floats(first) % 1 > 0).any():
        raise InputError(
            f"{method.name}() predicts classes, but `{response_label(candidates)}` holds fractions. "
            "Choose a method for numbers, such as r.knn_reg."
        )
    factors = [to_factor(response).without_unused_levels() for response in responses]
    return tuple(dict.fromkeys(level for factor in factors for level in factor.levels))


def _classes(levels: tuple[str, ...], label: str, parts: list[Rows], responses: list[Any]) -> Array:
    """Each level as the user's data hold it, so that a `loss` can compare it with 1 or with True."""
    classes: list[Any] = list(levels)
    for rows, response in zip(parts, responses, strict=True):
        codes, firsts = np.unique(rows.observed.astype(int), return_index=True)
        if label in rows.table:
            values = rows.table[label].take(firsts).tolist()
        elif not isinstance(response, Factor):
            values = response[rows.places][firsts].tolist()
        else:
            continue
        for code, value in zip(codes, values, strict=True):
            classes[code] = value
    return pd.Series(classes).to_numpy()


def _coded(response: Any, levels: tuple[str, ...] | None) -> Floats:
    if levels is None:
        return np.array(as_floats(response, "the response"))
    codes = to_factor(as_vector(response)).with_levels(levels).codes
    return np.where(codes < 0, np.nan, codes)


def _complete(rows: Rows, candidates: Candidates, used: list[Any], name: str) -> Rows:
    is_gap = np.isnan(rows.observed)
    if not any(call in one.formula.text for one in candidates.each for call in _FOR_MISSING):
        for column in used:
            if (values := read_column(rows.table, str(column))) is not None:
                is_gap |= is_missing(values)
    if is_gap.all():
        raise InputError(f"`{name}` has no {'complete ' * bool(len(is_gap))}rows.")
    if (is_infinite := np.isinf(rows.observed) & ~is_gap).any():
        row = rows.table.index[int(is_infinite.argmax())]
        raise InputError(f"The response is infinite in row {row} of `{name}`. Leave such rows out first.")
    places = np.flatnonzero(~is_gap)
    return (rows.take(places) if is_gap.any() else rows)._replace(places=places)


def predicted_codes(predicted: Any, levels: tuple[str, ...] | None, count: int) -> Floats:
    """Predictions in the form of `Rows.observed`, with `nan` where there is none."""
    vector = as_vector(predicted, "the predictions")
    if not isinstance(vector, Factor) and vector.size == len(vector):
        vector = vector.ravel()
    if len(vector) != count or getattr(vector, "ndim", 1) != 1:
        shape = " by ".join(map(str, getattr(vector, "shape", [len(vector)])))
        raise InputError(f"The fit must predict one value for each of {count} rows, but it gave {shape}.")
    if levels is None:
        if isinstance(vector, Factor) and all(level.isdecimal() for level in vector.levels):
            # A user's classifier, on a response of 0 and 1.
            vector = np.array([*map(float, vector.levels), np.nan])[vector.codes]
        numbers = as_floats(vector, "the predictions")
        return np.where(np.isfinite(numbers), numbers, np.nan)
    if not isinstance(vector, Factor) and vector.dtype.kind == "f" and len(levels) == 2:
        # Numbers that are not the classes' own labels are the probabilities of the second.
        known = vector[~np.isnan(vector)]
        if not set(to_factor(known).levels) <= set(levels):
            return np.where(np.isnan(vector), np.nan, vector > 0.5)
    codes = _coded(vector, levels)
    if (np.isnan(codes) & ~is_missing(vector)).any():
        raise InputError(f"The fit must predict classes, which are {', '.join(levels[:10])}.")
    return codes
