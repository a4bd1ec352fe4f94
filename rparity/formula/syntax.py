"""The syntax tree of an R expression."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

# Binding strength, from R's ?Syntax. "%" stands for every %name% operator.
INFIX_STRENGTH = {
    "~": 1,
    **dict.fromkeys(("|", "||"), 2),
    **dict.fromkeys(("&", "&&"), 3),
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!="), 5),
    **dict.fromkeys(("+", "-"), 6),
    **dict.fromkeys(("*", "/"), 7),
    "%": 8,
    ":": 9,
    "^": 11,
}
PREFIX_STRENGTH = {"~": 1, "!": 4, "+": 10, "-": 10}
KEYWORDS = frozenset(
    ("TRUE", "FALSE", "NULL", "NA", "Inf", "NaN", "NA_real_", "NA_integer_", "NA_character_")
)


def strength(operator: str) -> int:
    """How tightly an infix operator binds; 0 for anything else."""
    return INFIX_STRENGTH.get("%" if operator.startswith("%") else operator, 0)


@dataclass(frozen=True)
class Node:
    """An expression. `span` is its place in the text, for error messages; it takes no part in equality."""

    span: tuple[int, int] | None = field(default=None, compare=False, repr=False, kw_only=True)

    def children(self) -> tuple["Node", ...]:
        return ()


@dataclass(frozen=True)
class Name(Node):
    text: str


@dataclass(frozen=True)
class Number(Node):
    value: float
    is_integer: bool = False


@dataclass(frozen=True)
class String(Node):
    value: str


@dataclass(frozen=True)
class Keyword(Node):
    """`TRUE`, `NA` and the like, or any other text that is shown as it stands."""

    text: str


@dataclass(frozen=True)
class Group(Node):
    """An expression in parentheses."""

    inner: Node

    def children(self) -> tuple[Node, ...]:
        return (self.inner,)


@dataclass(frozen=True)
class Prefix(Node):
    operator: str
    operand: Node

    def children(self) -> tuple[Node, ...]:
        return (self.operand,)


@dataclass(frozen=True)
class Infix(Node):
    """Operators of equal strength, applied left to right. A sum of thousands stays one level deep."""

    operands: tuple[Node, ...]
    operators: tuple[str, ...]

    def children(self) -> tuple[Node, ...]:
        return self.operands

    def steps(self) -> Iterator[tuple[str, Node]]:
        """Each operator with the operand to its right."""
        return zip(self.operators, self.operands[1:], strict=True)


@dataclass(frozen=True)
class Member(Node):
    """`d$x`, or `package::name`."""

    target: Node
    operator: str
    name: str

    def children(self) -> tuple[Node, ...]:
        return (self.target,)


class Argument(NamedTuple):
    """An argument of a call. `value` is `None` for an empty one, as in `m[, 1]`."""

    value: Node | None
    name: str | None = None


@dataclass(frozen=True)
class Call(Node):
    """`f(...)`, `x[...]` or `x[[...]]`, by its opening `bracket`."""

    target: Node
    arguments: tuple[Argument, ...]
    bracket: str = "("

    def children(self) -> tuple[Node, ...]:
        return (self.target, *(argument.value for argument in self.arguments if argument.value))


def call(function: str, *values: Node, **named: Node) -> Call:
    """The node of a call to a named function."""
    arguments = [*map(Argument, values), *(Argument(value, name) for name, value in named.items())]
    return Call(Name(function), tuple(arguments))


def infix(left: Node, operator: str, right: Node) -> Infix:
    """The node of one operation, with the parentheses that its operands need."""
    own = strength(operator)
    if _strength_of(right) <= own and not isinstance(right, Prefix):
        right = Group(right)
    if isinstance(left, Infix) and _strength_of(left) == own and operator != "^":
        return Infix((*left.operands, right), (*left.operators, operator))
    return Infix((Group(left) if _strength_of(left) <= own else left, right), (operator,))


def prefix(operator: str, operand: Node) -> Prefix:
    """The node of a unary operation, with the parentheses that its operand needs."""
    return Prefix(operator, Group(operand) if _strength_of(operand) < PREFIX_STRENGTH[operator] else operand)


def _strength_of(node: Node) -> int:
    if isinstance(node, Infix):
        return strength(node.operators[0])
    return PREFIX_STRENGTH[node.operator] if isinstance(node, Prefix) else 99


def function_name(node: Node) -> str | None:
    """The name of the function that a node calls, without its package."""
    if not isinstance(node, Call) or node.bracket != "(":
        return None
    if isinstance(node.target, Member) and node.target.operator == "::":
        return node.target.name
    return node.target.text if isinstance(node.target, Name) else None


def variable_names(node: Node) -> Iterator[str]:
    """The names that an expression reads, as R's `all.vars`, with repeats."""
    if isinstance(node, Name):
        yield node.text
    for child in node.children()[1 if function_name(node) else 0 :]:
        yield from variable_names(child)
