"""From R expressions to recipes that any partition can follow.

The ordinary interpreter runs on a small sample of the rows. A call that needs more than the sample is left
pending; all such calls are answered together, and the interpreter runs again.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity.base.frames import is_partitioned
from rparity.base.vectors import Factor, Text, to_labels
from rparity.errors import FormulaError, RparityError, held_warnings
from rparity.formula import syntax
from rparity.formula.callables import invoke
from rparity.formula.deparse import deparse
from rparity.formula.evaluate import Evaluated, Evaluator
from rparity.formula.recipes import Apply, Fixed, Read, Recipe
from rparity.formula.scope import Scope
from rparity.formula.syntax import Node
from rparity.formula.values import (
    FUNCTIONS,
    VALUE_TYPES,
    Columns,
    FormulaFunction,
    kind,
    missing_rows,
    numbers,
    vector,
)
from rparity.models.partitioned.learners import LEARNERS, Operand
from rparity.models.partitioned.passes import Inquiry, Partitions
from rparity.models.partitioned.samples import (
    distinct_rows,
    extreme_rows,
    joined,
    present_row,
    rows_of_kind,
    value_on,
)

_SAMPLE_SIZE = 24
_PENDING: Evaluated = (None, Fixed(None))
# The ordinary function is right on a sample that holds every distinct value, or the extremes.
_FROM_VALUES = ("factor", "ordered", "as.ordered", "addNA", "droplevels", "interaction")
_FROM_LEVELS = ("as.factor", "relevel", "C", "levels", "nlevels")
_FROM_EXTREMES = ("cut", "min", "max", "range")
_TAKE_MATRICES = ("poly", "polym", "scale", "nrow", "NROW")


class Expression(NamedTuple):
    """A node of `text`. If it `needs_levels`, the sample must end up with all the values of its text."""

    node: Node
    text: str
    needs_levels: bool = False


class RowCheck(NamedTuple):
    """A call that is taken to look at one row at a time."""

    label: str
    recipe: Recipe

    def verify(self, *tables: pd.DataFrame) -> None:
        """Refuse it if rows get other values together than apart."""
        try:
            apart = np.concatenate([_comparable(value_on(self.recipe, table)) for table in tables])
            together = _comparable(value_on(self.recipe, joined(tables)))
        except (ArithmeticError, LookupError, TypeError, ValueError):
            raise _refusal(self.label) from None
        if apart.shape != together.shape or apart.dtype != together.dtype:
            raise _refusal(self.label)
        is_text = apart.dtype == object
        if not (apart == together if is_text else np.isclose(apart, together, 1e-9, 0, True)).all():
            raise _refusal(self.label)


def _comparable(value: Any) -> Any:
    return to_labels(value) if isinstance(value, Factor) else numbers(value)


def _refusal(label: str, place: str = "") -> FormulaError:
    return FormulaError(
        f"`{label}` cannot be computed a partition at a time, because it depends on other rows or on their "
        f"positions. Make it a column of the Dask frame, or fit to `data.compute()`.{place}"
    )


class Study:
    """What passes have found out so far: rows that the `sample` must hold, and the recipes of calls."""

    def __init__(self, partitions: Partitions, variables: Mapping[str, Any] | None) -> None:
        self.partitions, self.variables = partitions, variables
        first = partitions.first_rows(_SAMPLE_SIZE)
        # Rows are repeated if need be: a single value would pass for a constant.
        self.sample = first.take(np.arange(_SAMPLE_SIZE) % len(first.index))
        self.answers: dict[str, Any] = {}
        self.questions: dict[str, Inquiry[Any]] = {}
        self.checks: dict[str, RowCheck] = {}
        self.used: dict[str, Any] = {}

    def evaluate(self, expressions: Sequence[Expression]) -> list[Evaluated]:
        """Each expression's value on the final sample, and its recipe."""
        while True:
            scope, self.questions = _Scope(self.sample, self.variables, self.partitions.whole), {}
            # The partitions give the warnings, and with the right counts.
            with held_warnings(), np.errstate(all="ignore"):
                found = [_Planner(self, scope, each.text).variable(each) for each in expressions]
            if not self.questions:
                self.used = scope.used
                return found
            with np.errstate(all="ignore"):
                answers = self.partitions.answer(self.questions)
            rows = [answers[key] for key in self.questions if isinstance(answers[key], pd.DataFrame)]
            self.sample, self.answers = joined([self.sample, *rows]), self.answers | answers

    def has_answered(self, key: str, inquiry: Inquiry[Any]) -> bool:
        """Whether the answer is in. If not, the next passes will find it."""
        if key not in self.answers:
            self.questions.setdefault(key, inquiry)
        return key in self.answers


class _Scope(Scope):
    def __init__(self, sample: pd.DataFrame, variables: Mapping[str, Any] | None, whole: Any) -> None:
        super().__init__(sample, variables)
        self.whole = whole

    def names(self) -> list[str]:
        return [*super().names(), *map(str, self.whole.columns)]


class _Planner(Evaluator):
    def __init__(self, study: Study, scope: Scope, text: str) -> None:
        super().__init__(scope, text)
        self.study = study

    def variable(self, expression: Expression) -> Evaluated:
        value, recipe = found = self.evaluate(expression.node)
        label = deparse(expression.node)
        if found is not _PENDING and isinstance(recipe, Fixed):
            raise _refusal(label, self.place(expression.node))
        if expression.needs_levels and isinstance(value, Text):
            self.study.has_answered(f"values of {label}", distinct_rows([recipe], label))
        return found

    def read(self, node: syntax.Name) -> Evaluated:
        if self.scope.column(node.text) is None and is_partitioned(self.scope.variables.get(node.text)):
            raise _refusal(node.text, self.place(node))
        value, recipe = super().read(node)
        if not isinstance(recipe, Read) or not recipe.is_column:
            return value, Fixed(value)
        if self._is_unsettled(node.text, value) and not self.study.has_answered(
            f"kind of {node.text}", rows_of_kind(node.text)
        ):
            return _PENDING
        return value, recipe

    def _is_unsettled(self, name: str, value: Any) -> bool:
        """Whether other partitions may show a column to have more categories, times of day or any values."""
        if kind(value) != "factor":
            return kind(value) == "date" or bool(missing_rows(value).all())
        whole = self.study.partitions.whole
        column = whole[next(column for column in whole.columns if str(column) == name)]
        return not (isinstance(column.dtype, pd.CategoricalDtype) and column.cat.known)

    def apply(
        self,
        entry: FormulaFunction,
        operands: Sequence[Evaluated],
        node: Node,
        names: tuple[str | None, ...] = (),
    ) -> Evaluated:
        if any(operand is _PENDING for operand in operands):
            return _PENDING
        varying = [Operand(*operand) for operand in operands if not isinstance(operand[1], Fixed)]
        if not varying:
            return super().apply(entry, operands, node, names)
        name, label = next((key for key, own in FUNCTIONS.items() if own is entry), ""), deparse(node)
        if name in LEARNERS:
            return self._learned(name, operands, node, names)
        if name not in (*_FROM_VALUES, *_FROM_LEVELS, *_FROM_EXTREMES):
            return self._by_row(name, entry, operands, node, names)
        if len(varying) > 1 and name not in ("interaction", "min", "max", "range"):
            raise _refusal(label, self.place(node))
        recipes, inquiry = [operand.recipe for operand in varying], None
        if name in _FROM_EXTREMES:
            inquiry = None if name == "cut" and _has_breaks(operands, names) else extreme_rows(recipes)
        elif name in _FROM_VALUES or kind(varying[0].value) != "factor":
            inquiry = distinct_rows(recipes, label)
        if inquiry and not self.study.has_answered(f"rows for {label}", inquiry):
            return _PENDING
        return super().apply(entry, operands, node, names)

    def _learned(
        self, name: str, operands: Sequence[Evaluated], node: Node, names: tuple[str | None, ...]
    ) -> Evaluated:
        label, fixed = deparse(node), [isinstance(recipe, Fixed) for _, recipe in operands]
        inputs = [
            Operand(*operand) for operand, is_fixed in zip(operands, fixed, strict=True) if not is_fixed
        ]
        is_wide = len(vector(inputs[0].value)) > len(inputs[0].value)
        if (
            (fixed[0] and not names[0])
            or (len(inputs) > 1 and name not in ("poly", "polym"))
            or (is_wide and name not in _TAKE_MATRICES)
        ):
            raise _refusal(label, self.place(node))
        places = [place for place, is_fixed in enumerate(fixed) if is_fixed]
        values, keywords = [operands[place][0] for place in places], [names[place] for place in places]
        try:
            inquiry = invoke(LEARNERS[name], [inputs, *values], [None, *keywords])
        except TypeError as error:
            raise FormulaError(
                f"`{label}` has an argument that cannot be used on a Dask frame.{self.place(node)}"
            ) from error
        if not self.study.has_answered(label, self._placed(inquiry, node)):
            return _PENDING
        return value_on(self.study.answers[label], self.study.sample), self.study.answers[label]

    def _placed(self, inquiry: Inquiry[Recipe], node: Node) -> Inquiry[Recipe]:
        try:
            return (yield from inquiry)
        except RparityError as error:
            raise type(error)(f"{error}{self.place(node)}") from None

    def _by_row(
        self,
        name: str,
        entry: FormulaFunction,
        operands: Sequence[Evaluated],
        node: Node,
        names: tuple[str | None, ...],
    ) -> Evaluated:
        label, sample = deparse(node), self.study.sample
        is_users = isinstance(node, syntax.Call) and callable(self.scope.used.get(deparse(node.target)))
        if entry.rows != "own" or name == "reorder" or not (is_users or _ignores_positions(name, operands)):
            raise _refusal(label, self.place(node))
        value, recipe = super().apply(entry, operands, node, names)
        if not (isinstance(recipe, Apply) and isinstance(value, VALUE_TYPES) and len(value) == len(sample)):
            raise _refusal(label, self.place(node))
        check = RowCheck(label, recipe)
        if is_users:
            self.study.checks[label] = check
        if is_users or not name:
            check.verify(sample.iloc[:2], sample.iloc[2:])
        # What is all `NA` counts as logical, whatever it is on other rows.
        is_blank = kind(value) == "logical" and missing_rows(value).all()
        if is_blank and not self.study.has_answered(f"a value of {label}", present_row(recipe)):
            return _PENDING
        if kind(value) == "factor" and name not in ("I", "identity"):
            is_known = self.study.has_answered(f"rows for {label}", distinct_rows([recipe], label))
            return (value, recipe) if is_known else _PENDING
        return value, recipe


def _has_breaks(operands: Sequence[Evaluated], names: Sequence[str | None]) -> bool:
    """Whether `cut` was given its breaks, and not their number."""
    return len(operands) > 1 and names[1] in (None, "breaks") and len(operands[1][0]) > 1


def _ignores_positions(name: str, operands: Sequence[Evaluated]) -> bool:
    """Whether a function of R's gives each row a value that is the same wherever the row stands."""
    (first, own), *others = operands
    if name in ("%in%", "is.element", "match", "findInterval", "%*%"):
        return all(isinstance(recipe, Fixed) for _, recipe in others)
    if name in ("[", "[["):
        picks_column = isinstance(first, Columns) and len(others) == 2 and others[0][0] is None
        return picks_column or (isinstance(own, Fixed) and kind(others[0][0]) == "factor")
    if name in ("seq", "seq_len", "rep", "gl") or (name == "ifelse" and isinstance(own, Fixed)):
        return False
    return all(value is None or len(value) == 1 for value, recipe in operands if isinstance(recipe, Fixed))
