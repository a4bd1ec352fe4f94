"""New formulas from old: R's `update.formula`, and a formula for a list of terms."""

import dataclasses
import functools
from collections.abc import Iterable, Sequence

from rparity.formula.formula import Formula, make_formula
from rparity.formula.syntax import Call, Group, Infix, Node, Number, Prefix, infix, strength
from rparity.formula.terms import DOT, Terms, expand


def formula_of(
    response: Node | None,
    terms: Iterable[Sequence[Node]],
    intercept: bool = True,
    offsets: Iterable[Node] = (),
) -> Formula:
    """The formula that lists these terms, each given as its variables, in R's simplified form."""
    parts = [*(_chain(":", term) for term in terms), *offsets] or [Number(1)]
    total = _chain("+", parts)
    return make_formula(response, total if intercept else infix(total, "-", Number(1)))


def _chain(operator: str, operands: Sequence[Node]) -> Node:
    if len(operands) == 1 and not isinstance(operands[0], Infix | Prefix):
        return operands[0]
    enclosed = tuple(Group(node) if _is_weaker(node, operator) else node for node in operands)
    return Infix(enclosed, (operator,) * (len(operands) - 1)) if len(operands) > 1 else enclosed[0]


def _is_weaker(node: Node, operator: str) -> bool:
    return isinstance(node, Prefix) or (
        isinstance(node, Infix) and strength(node.operators[0]) < strength(operator)
    )


def simplified(terms: Terms) -> Formula:
    """The formula of these terms, written out one by one."""
    listed = ([terms.variables[at] for at in term] for term in terms.terms)
    offsets = (terms.variables[at] for at in terms.offsets)
    return formula_of(terms.formula.response, listed, terms.intercept, offsets)


@functools.lru_cache(maxsize=512)
def update_formula(old: Formula, new: Formula) -> Formula:
    """`new`, with the old formula's side for a `.` on either side, simplified.

    >>> from rparity.formula.formula import as_formula
    >>> update_formula(as_formula("y ~ a * b"), as_formula("log(.) ~ . - a + c"))
    log(y) ~ b + c + a:b
    """
    response = old.response
    if new.response:
        response = _substitute(new.response, old.response) if old.response else new.response
    formula = make_formula(response, _substitute(new.predictors, old.predictors))
    # A `.` that is left comes from the old formula, and stays until there are data.
    return simplified(expand(formula, ["."]))


def _substitute(node: Node, meaning: Node, is_operand: bool = False) -> Node:
    match node:
        case _ if node == DOT:
            return Group(meaning) if is_operand and isinstance(meaning, Infix | Prefix) else meaning
        case Group(inner):
            return Group(_substitute(inner, meaning))
        case Prefix(operator, operand):
            return Prefix(operator, _substitute(operand, meaning, True))
        case Infix(operands, operators):
            return Infix(tuple(_substitute(operand, meaning, True) for operand in operands), operators)
        case Call():
            arguments = (
                item._replace(value=item.value and _substitute(item.value, meaning))
                for item in node.arguments
            )
            return dataclasses.replace(node, arguments=tuple(arguments))
    return node
