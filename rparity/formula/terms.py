"""R's algebra of terms: from a formula to the terms of the model, in R's order."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NoReturn

from rparity.errors import FormulaError, LimitError
from rparity.formula.deparse import deparse, deparse_lines
from rparity.formula.formula import Formula
from rparity.formula.syntax import (
    Group,
    Infix,
    Keyword,
    Member,
    Name,
    Node,
    Number,
    Prefix,
    String,
    function_name,
    strength,
    variable_names,
)
from rparity.formula.tokens import point_at
from rparity.generics import Result, frozen

MAX_TERMS = 10_000
_MAX_PAIRS = 2_000_000
DOT = Name(".")
_SUM = strength("+")
_OPERATORS = frozenset(("+", "-", "*", "/", ":", "^", "%in%"))

Term = tuple[int, ...]
"""The positions of a term's variables, rising."""


@frozen
class Terms(Result):
    """The terms of a formula. `variables` starts with the response, if there is one."""

    formula: Formula
    variables: tuple[Node, ...]
    terms: tuple[Term, ...]
    intercept: bool
    offsets: tuple[int, ...]
    warnings: tuple[str, ...] = ()

    @functools.cached_property
    def variable_labels(self) -> tuple[str, ...]:
        """Each variable as R code."""
        return tuple(map(deparse, self.variables))

    @functools.cached_property
    def variable_names(self) -> tuple[str, ...]:
        """Each variable as the model frame names it: a bare name has no backticks."""
        pairs = zip(self.variables, self.variable_labels, strict=True)
        return tuple(node.text if isinstance(node, Name) else label for node, label in pairs)

    @functools.cached_property
    def response_heading(self) -> tuple[str, ...]:
        """The lines that name the response above an ANOVA table."""
        response = self.variables[0]
        lines = [response.text] if isinstance(response, Name) else deparse_lines(response)
        return tuple(f"Response: {line}" for line in lines)

    @functools.cached_property
    def term_labels(self) -> tuple[str, ...]:
        return tuple(":".join(self.variable_labels[position] for position in term) for term in self.terms)

    @functools.cached_property
    def predictors(self) -> tuple[int, ...]:
        """The positions of the variables that some term uses."""
        return tuple(sorted({position for term in self.terms for position in term}))

    @property
    def response(self) -> bool:
        return self.formula.response is not None

    @property
    def order(self) -> list[int]:
        return [len(term) for term in self.terms]


@functools.lru_cache(maxsize=512)
def has_dot(formula: Formula) -> bool:
    """Whether the terms depend on the data's columns."""
    return "." in variable_names(formula.predictors)


def expand(formula: Formula, columns: Iterable[str] = ()) -> Terms:
    """The terms of a formula, where `.` stands for the `columns` that the response does not use.

    >>> from rparity.formula.formula import as_formula
    >>> expand(as_formula("y ~ a:b + .^2 - a:c"), "yabc").term_labels
    ('a', 'b', 'c', 'a:b', 'b:c')
    """
    return _expand(formula, formula.text, tuple(columns) if has_dot(formula) else ())


@functools.lru_cache(maxsize=512)
def _expand(formula: Formula, text: str, columns: tuple[str, ...]) -> Terms:
    used = set(_names_in(formula.response)) if formula.response else set()
    if rest := [Name(column) for column in columns if column not in used]:
        total = Infix(tuple(rest), ("+",) * (len(rest) - 1)) if len(rest) > 1 else rest[0]
        formula = replace(formula, predictors=substitute_dot(formula.predictors, total))
    algebra = _Algebra(formula, dot_is_empty=bool(columns) and not rest, dot_is_name=columns == (".",))
    masks = algebra.expand(formula.predictors, adding=True)
    variables = tuple(algebra.bits)
    offsets = tuple(position for position, node in enumerate(variables) if function_name(node) == "offset")
    if formula.response and 1 in masks:
        masks.remove(1)
        algebra.warnings.append("The response appeared on the right-hand side and was dropped.")
    offset_bits = sum(1 << position for position in offsets)
    terms = sorted((_positions(mask) for mask in masks if not mask & offset_bits), key=len)
    return Terms(formula, variables, tuple(terms), algebra.intercept, offsets, tuple(algebra.warnings))


def _names_in(node: Node) -> Iterator[str]:
    """The names of variables and of their columns, so that `d$y ~ .` does not explain `y` by itself."""
    if isinstance(node, Name):
        yield node.text
    elif isinstance(node, Member):
        yield node.name
    for child in node.children()[1 if function_name(node) else 0 :]:
        yield from _names_in(child)


def substitute_dot(node: Node, meaning: Node, enclose: bool = False) -> Node:
    """`node` with `meaning` for each `.` among its terms, in parentheses where R puts them."""
    if node == DOT:
        return Group(meaning) if enclose and isinstance(meaning, Infix) else meaning
    if isinstance(node, Group):
        return replace(node, inner=substitute_dot(node.inner, meaning))
    if isinstance(node, Prefix) and node.operator in _OPERATORS:
        return replace(node, operand=substitute_dot(node.operand, meaning, node.operator == "-"))
    if isinstance(node, Infix) and _OPERATORS.issuperset(node.operators):
        first = substitute_dot(node.operands[0], meaning, node.operators[0] != "+")
        return replace(
            node, operands=(first, *(substitute_dot(item, meaning, True) for item in node.operands[1:]))
        )
    return node


def _positions(mask: int) -> Term:
    positions = []
    while mask:
        positions.append(mask.bit_length() - 1)
        mask ^= 1 << positions[-1]
    return tuple(reversed(positions))


class _Algebra:
    """Expands an expression into terms. A term is a bit mask of variables, numbered as they appear."""

    def __init__(self, formula: Formula, dot_is_empty: bool, dot_is_name: bool) -> None:
        self.text, self.dot_is_empty, self.dot_is_name = formula.text, dot_is_empty, dot_is_name
        self.intercept, self.pairs = True, 0
        self.bits: dict[Node, int] = {formula.response: 1} if formula.response else {}
        self.warnings: list[str] = []

    def expand(self, node: Node, adding: bool) -> list[int]:
        match node:
            case Group(inner) | Prefix("+", inner):
                return self.expand(inner, adding)
            case Prefix("-", removed):
                self.expand(removed, not adding)
                return []
            case Number(0 | 1 as value):
                self.intercept = bool(value) == adding
                return []
            case Keyword("NULL"):
                return []
            case Name(".") if self.dot_is_empty:
                return []
            case Name(".") if not self.dot_is_name:
                self.fail("A `.` stands for the other columns of `data`, but there is no `data`.", node)
            case Number() | Keyword():
                self.fail("Only 0 and 1 are terms. For arithmetic, wrap the expression in I().", node)
            case String():
                self.fail("Text is not a term. Put a column's name in backticks, not in quotes.", node)
            case Infix() if strength(node.operators[0]) == _SUM:
                return self.total(node, adding)
            case Infix() if _OPERATORS.issuperset(node.operators):
                terms = self.expand(node.operands[0], adding)
                for operator, operand in node.steps():
                    terms = self.combine(terms, operator, operand, adding, node)
                return terms
        if len(self.bits) > MAX_TERMS:
            self.too_many(node)
        return [self.bits.setdefault(node, 1 << len(self.bits))]

    def total(self, node: Infix, adding: bool) -> list[int]:
        terms = dict.fromkeys(self.expand(node.operands[0], adding))
        for operator, operand in node.steps():
            if operator == "+":
                terms.update(dict.fromkeys(self.expand(operand, adding)))
            else:
                for term in self.expand(operand, not adding):
                    terms.pop(term, None)
            if len(terms) > MAX_TERMS:
                self.too_many(node)
        return list(terms)

    def combine(self, left: list[int], operator: str, operand: Node, adding: bool, node: Node) -> list[int]:
        if operator == "^":
            return self.power(left, operand, node)
        right = self.expand(operand, adding)
        if operator == ":":
            return self.cross(left, right, node)
        if operator == "%in%":
            return self.cross(left, [functools.reduce(int.__or__, right, 0)], node)
        if not left:
            return []
        if operator == "*":
            return self.cross([0], [*left, *right, *self.cross(left, right, node)], node)
        return self.cross([0], left + self.cross([functools.reduce(int.__or__, left)], right, node), node)

    def power(self, base: list[int], exponent: Node, node: Node) -> list[int]:
        if not isinstance(exponent, Number) or exponent.value < 2:
            self.fail("In a formula, ^ crosses terms and takes a whole number from 2 up. Use I().", exponent)
        if len(base) == 1 and base[0].bit_count() == 1:
            self.warnings.append(
                f"In a formula, ^ crosses terms, so {deparse(node)} adds no power. Write I({deparse(node)})."
            )
        terms = base
        for _ in range(min(int(exponent.value), len(base) + 1) - 1):
            terms = self.cross(base, terms, node)
        return terms

    def cross(self, left: Sequence[int], right: Sequence[int], node: Node) -> list[int]:
        terms: dict[int, None] = {}
        for one in left:
            terms.update(dict.fromkeys([one | other for other in right]))
            self.pairs += len(right)
            if len(terms) > MAX_TERMS or self.pairs > _MAX_PAIRS:
                self.too_many(node)
        return list(terms)

    def fail(self, message: str, node: Node) -> NoReturn:
        raise FormulaError(message + point_at(self.text, node.span))

    def too_many(self, node: Node) -> NoReturn:
        raise LimitError(
            f"The formula expands to more than {MAX_TERMS:,} terms, which is the limit."
            + point_at(self.text, node.span)
        )
