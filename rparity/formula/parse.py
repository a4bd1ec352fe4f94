"""From the text of an R expression to its syntax tree."""

import functools
from typing import NoReturn

from rparity.errors import FormulaError, LimitError
from rparity.formula import syntax
from rparity.formula.syntax import Argument, Call, Group, Infix, Member, Name, Node, Prefix
from rparity.formula.tokens import Token, point_at, tokenise

MAX_LENGTH = 300_000
MAX_NESTING = 100
RESERVED = frozenset(("if", "else", "repeat", "while", "function", "for", "in", "next", "break"))
_COMPARISON = syntax.strength("<")
_CLOSERS = {"(": ")", "[": "]", "[[": "]]"}
_HINTS = {
    "=": " To compare, write ==; a formula separates its sides with ~.",
    "<-": " To compare with a negative number, write < -.",
    "and": " In R it is &.",
    "or": " In R it is |.",
}


@functools.lru_cache(maxsize=512)
def parse(text: str) -> Node:
    """The syntax tree of `text`.

    >>> parse("-x")
    Prefix(operator='-', operand=Name(text='x'))
    """
    if len(text) > MAX_LENGTH:
        raise LimitError(f"The formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}.")
    parser = _Parser(text)
    tree = parser.expression(0)
    if parser.next.kind != "end":
        parser.unexpected()
    level = [tree]
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in node.children()]
    if level:
        parser.too_deep(level[0].span)
    return tree


class _Parser:
    """Precedence climbing over a list of tokens."""

    def __init__(self, text: str) -> None:
        self.text, self.tokens, self.position, self.depth = text, tokenise(text), 0, 0

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    @property
    def operator(self) -> str:
        return self.next.text if self.next.kind == "operator" else ""

    def take(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def since(self, start: Token) -> tuple[int, int]:
        return start.span[0], self.tokens[self.position - 1].span[1]

    def expression(self, weaker_than: int) -> Node:
        """The longest expression whose operators bind more tightly than `weaker_than`."""
        start = self.next
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.too_deep(start.span)
        node = self.operand()
        while (strength := syntax.strength(self.operator)) > weaker_than:
            operands, operators = [node], list[str]()
            while syntax.strength(self.operator) == strength:
                if operators and strength == _COMPARISON:
                    self.fail("Comparisons cannot be chained; join them with &.")
                operators.append(self.take().text)
                # ^ groups from the right.
                operands.append(self.expression(strength - (operators[-1] == "^")))
            node = Infix(tuple(operands), tuple(operators), span=self.since(start))
        self.depth -= 1
        return node

    def operand(self) -> Node:
        start = self.next
        if self.operator in syntax.PREFIX_STRENGTH:
            operand = self.expression(syntax.PREFIX_STRENGTH[self.take().text])
            return Prefix(start.text, operand, span=self.since(start))
        node = self.atom()
        for _ in range(MAX_NESTING):
            if self.operator in _CLOSERS:
                bracket = self.take()
                node = Call(node, self.arguments(bracket), bracket.text, span=self.since(start))
            elif self.operator in ("$", "::"):
                operator = self.take().text
                if self.next.kind not in ("name", "quoted", "string"):
                    self.fail(f"A name must follow {operator}.")
                node = Member(node, operator, self.take().text, span=self.since(start))
            else:
                return node
        return self.too_deep(self.next.span)

    def atom(self) -> Node:
        token = self.next
        if token.kind in ("operator", "end") and token.text != "(":
            self.unexpected()
        if token.kind == "name" and token.text in RESERVED:
            self.fail(f"`{token.text}` is a reserved word in R. If it is a column, put it in backticks.")
        self.take()
        if token.kind == "operator":
            inner = self.expression(0)
            self.close(token)
            return Group(inner, span=self.since(token))
        if token.kind == "number":
            return _number(token)
        if token.kind == "string":
            return syntax.String(token.text, span=token.span)
        if token.kind == "name" and token.text in syntax.KEYWORDS:
            return syntax.Keyword(token.text, span=token.span)
        return Name(token.text, span=token.span)

    def arguments(self, bracket: Token) -> tuple[Argument, ...]:
        arguments = [self.argument()]
        while self.operator == ",":
            self.take()
            arguments.append(self.argument())
        self.close(bracket)
        return () if arguments == [Argument(None)] else tuple(arguments)

    def argument(self) -> Argument:
        if self.operator in (",", ")", "]") or self.next.kind == "end":
            return Argument(None)
        name = None
        is_named = self.tokens[self.position + 1][:2] == ("operator", "=")
        if is_named and self.next.kind in ("name", "quoted", "string") and self.next.text:
            name = self.take().text
            self.take()
        return Argument(self.expression(0), name)

    def close(self, bracket: Token) -> None:
        for closer in _CLOSERS[bracket.text]:
            if self.next.kind == "end":
                raise FormulaError(f"This {bracket.text} is not closed." + point_at(self.text, bracket.span))
            if self.operator != closer:
                self.unexpected()
            self.take()

    def unexpected(self) -> NoReturn:
        token = self.next
        if token.kind == "end":
            self.fail("The formula ends too early." if self.position else "The formula is empty.")
        if token.kind == "operator" or token.text in _HINTS:
            self.fail(f"Unexpected {token.text!r}.{_HINTS.get(token.text, '')}")
        self.fail("An operator is missing here. A name with spaces or a leading digit needs backticks.")

    def fail(self, message: str) -> NoReturn:
        raise FormulaError(message + point_at(self.text, self.next.span))

    def too_deep(self, span: tuple[int, int] | None) -> NoReturn:
        raise LimitError(
            f"The formula nests more than {MAX_NESTING} levels deep." + point_at(self.text, span)
        )


def _number(token: Token) -> Node:
    digits = token.text.removesuffix("L")
    try:
        value = float.fromhex(digits) if digits[:2].lower() == "0x" else float(digits)
    except OverflowError:
        value = float("inf")
    if value == float("inf"):
        return syntax.Keyword("Inf", span=token.span)
    is_integer = token.text.endswith("L") and value.is_integer() and value < 2**31
    return syntax.Number(value, is_integer, span=token.span)
