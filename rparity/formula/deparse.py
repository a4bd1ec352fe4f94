"""From a syntax tree back to text, with R's spacing and line breaks."""

import math
import re

from rparity.formula import syntax
from rparity.formula.parse import RESERVED
from rparity.formula.syntax import Node
from rparity.formula.tokens import ESCAPES, NAME
from rparity.layout.labels import number_label

_UNSPACED = frozenset(("/", "^", ":", "%%", "%/%"))
_ESCAPED = {char: f"\\{letter}" for letter, char in ESCAPES.items()}
_SYNTACTIC = re.compile(NAME)


def deparse(node: Node) -> str:
    """An expression on one line.

    >>> from rparity.formula.parse import parse
    >>> deparse(parse("y~poly(x,2,raw=T)+I(1 / z)"))
    'y ~ poly(x, 2, raw = T) + I(1/z)'
    """
    return deparse_lines(node, math.inf)[0]


def deparse_lines(node: Node, cutoff: float = 60) -> list[str]:
    """An expression as R's `deparse` gives it: a line ends at the first chance past `cutoff` bytes."""
    writer = _Writer(cutoff)
    writer.write_node(node)
    return "".join(writer.pieces).split("\n")


def quote_name(name: str) -> str:
    """A name, in backticks if R could not read it without."""
    is_plain = _SYNTACTIC.fullmatch(name) and name not in RESERVED and name not in syntax.KEYWORDS
    return name if is_plain else _quote(name, "`")


def _quote(text: str, mark: str) -> str:
    def escape(char: str) -> str:
        if char == mark:
            return f"\\{char}"
        if char in _ESCAPED or char.isprintable() or ord(char) > 0x9F:
            return _ESCAPED.get(char, char)
        return f"\\{ord(char):03o}" if ord(char) < 0x80 else f"\\u{ord(char):04x}"

    return mark + "".join(map(escape, text)) + mark


class _Writer:
    def __init__(self, cutoff: float) -> None:
        self.cutoff, self.length, self.indent = cutoff, 0, 0
        self.pieces: list[str] = []

    def write(self, text: str) -> None:
        self.pieces.append(text)
        self.length += len(text.encode(errors="replace"))

    def break_if_long(self, indented: bool = False) -> bool:
        """Start a new line if this one is full. A construct indents once, at its first break."""
        if self.length <= self.cutoff:
            return indented
        self.indent += not indented
        self.pieces.append("\n")
        self.length = 0
        self.write("    " * min(self.indent, 4) + "  " * max(self.indent - 4, 0))
        return True

    def write_node(self, node: Node) -> None:
        match node:
            case syntax.Name(text):
                self.write(quote_name(text))
            case syntax.Keyword(text):
                self.write(text)
            case syntax.Number(value, is_integer):
                self.write(f"{value:.0f}L" if is_integer else number_label(value))
            case syntax.String(text):
                self.write(_quote(text, '"'))
            case syntax.Group(inner):
                self.write("(")
                self.write_node(inner)
                self.write(")")
            case syntax.Prefix(operator, operand):
                self.write(operator)
                self.write_node(operand)
            case syntax.Member(target, operator, name):
                self.write_node(target)
                self.write(operator + quote_name(name))
            case syntax.Infix():
                self.write_infix(node)
            case syntax.Call():
                self.write_call(node)

    def write_infix(self, node: syntax.Infix) -> None:
        self.write_node(node.operands[0])
        for operator, operand in node.steps():
            self.write(operator if operator in _UNSPACED else f" {operator} ")
            indented = operator not in _UNSPACED and self.break_if_long()
            self.write_node(operand)
            self.indent -= indented

    def write_call(self, node: syntax.Call) -> None:
        self.write_node(node.target)
        self.write(node.bracket)
        indented = False
        for position, (value, name) in enumerate(node.arguments):
            if position:
                self.write(", ")
                indented = self.break_if_long(indented)
            if name:
                self.write(f"{quote_name(name)} = ")
            if value:
                self.write_node(value)
        self.indent -= indented
        self.write(")" if node.bracket == "(" else "]" * len(node.bracket))
