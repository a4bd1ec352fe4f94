"""A model formula: its two sides, and how it prints."""

import functools
from dataclasses import dataclass, field

from rparity.errors import ArgumentError, FormulaError
from rparity.formula.deparse import deparse, deparse_lines
from rparity.formula.parse import parse
from rparity.formula.syntax import Infix, Node, Prefix
from rparity.formula.tokens import point_at


@dataclass(frozen=True, repr=False)
class Formula:
    """`response ~ predictors`. `text` is what the spans of its nodes point into."""

    response: Node | None
    predictors: Node
    text: str = field(compare=False)

    @functools.cached_property
    def node(self) -> Node:
        return _joined(self.response, self.predictors)

    def __hash__(self) -> int:
        return self._hash

    @functools.cached_property
    def _hash(self) -> int:
        return hash(deparse(self.node))

    def __reduce__(self) -> tuple[object, ...]:
        # Hashes of text differ between processes, so the cached one stays behind.
        return Formula, (self.response, self.predictors, self.text)

    def __repr__(self) -> str:
        return "\n".join(deparse_lines(self.node))


def _joined(response: Node | None, predictors: Node) -> Node:
    return Infix((response, predictors), ("~",)) if response else Prefix("~", predictors)


def make_formula(response: Node | None, predictors: Node) -> Formula:
    """The formula with these sides."""
    return as_formula(deparse(_joined(response, predictors)))


def as_formula(formula: object, argument: str = "formula") -> Formula:
    """A formula from its text, or from a fit or terms that have one."""
    if isinstance(formula, str):
        return _read(formula)
    formula = getattr(formula, "formula", formula) if not hasattr(formula, "columns") else formula
    if not isinstance(formula, Formula):
        raise ArgumentError(f'`{argument}` must be text such as "y ~ x", not a {type(formula).__name__}.')
    return formula


@functools.lru_cache(maxsize=512)
def _read(text: str) -> Formula:
    match tree := parse(text):
        case Prefix("~", predictors):
            return Formula(None, predictors, text)
        case Infix((response, predictors), ("~",)):
            return Formula(response, predictors, text)
    raise FormulaError('A formula needs one ~, as in "y ~ x".' + point_at(text, tree.span))
