"""The interpreter of R expressions. It gives each one's value, and the recipe that repeats it on new rows."""

import functools
import math
import re
import string
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from rparity.base.vectors import Text, as_vector
from rparity.errors import ArgumentError, FormulaError, NotFoundError, RparityError, did_you_mean
from rparity.formula import syntax
from rparity.formula.callables import find_function, invoke
from rparity.formula.deparse import deparse
from rparity.formula.parse import parse
from rparity.formula.recipes import Apply, Fixed, Read, Recipe
from rparity.formula.scope import ABSENT, Scope
from rparity.formula.strays import check_strays
from rparity.formula.syntax import Node
from rparity.formula.tokens import point_at
from rparity.formula.values import FUNCTIONS, FormulaFunction, Learned, as_value
from rparity.generics import Result

Evaluated = tuple[Any, Recipe]

_KEYWORDS: dict[str, Any] = {"TRUE": True, "FALSE": False, "NULL": None, "NA": [None], "Inf": math.inf}
_CODINGS = ("treatment", "sum", "helmert", "poly", "SAS")
# Names that R predefines, and that a column or a variable hides.
_PREDEFINED: dict[str, Any] = {
    "T": True,
    "F": False,
    "pi": math.pi,
    "letters": list(string.ascii_lowercase),
    "LETTERS": list(string.ascii_uppercase),
    **{f"contr.{name}": name for name in _CODINGS},
}
_PYTHON_WORDS = {"True": "TRUE", "False": "FALSE", "None": "NULL"}


def evaluate_text(text: str, data: Any = None, variables: Mapping[str, Any] | None = None) -> Any:
    """The value of one R expression over a table and the caller's variables.

    >>> evaluate_text("x / sum(x)", {"x": [1, 3]})
    array([0.25, 0.75])
    """
    scope = Scope(data, variables)
    with np.errstate(all="ignore"):
        return Evaluator(scope, text).evaluate(parse(text))[0]


def _fixed(value: Any) -> Evaluated:
    return value, Fixed(value)


def _left_to_right(functions: Sequence[Callable[..., Any]], first: Any, *others: Any) -> Any:
    for function, operand in zip(functions, others, strict=True):
        first = function(first, operand)
    return first


def _with_summary_named(function: str, place: int, argument: syntax.Argument) -> syntax.Argument:
    """A function is no value here, so `FUN = median` is passed as its name."""
    value, name = argument
    is_summary = name == "FUN" or (function, place, name) == ("reorder", 2, None)
    if is_summary and isinstance(value, syntax.Name):
        return syntax.Argument(syntax.String(value.text), name)
    return argument


class Evaluator:
    """Evaluates the nodes of `text`. Use it with NumPy's warnings off: `NaN` is reported from the results."""

    def __init__(self, scope: Scope, text: str) -> None:
        self.scope, self.text = scope, text

    def evaluate(self, node: Node) -> Evaluated:
        if type(node) is syntax.Name:
            return self.read(node)
        if type(node) is syntax.Call:
            return self.call(node)
        if type(node) is syntax.Number:
            return _fixed(np.array([int(node.value) if node.is_integer else node.value]))
        match node:
            case syntax.Infix((*others, last), (*before, "%in%")) if before and "%in%" not in before:
                # As in `x %% 2 %in% odd`. By itself, `%in%` can keep its table.
                left = syntax.Infix(tuple(others), tuple(before), span=node.span)
                return self.evaluate(syntax.Infix((left, last), ("%in%",), span=node.span))
            case syntax.Infix(operands, operators):
                entries = [self.operator(operator, node) for operator in operators]
                chain = functools.partial(_left_to_right, [entry.function for entry in entries])
                entry = entries[0] if len(entries) == 1 else FormulaFunction(chain)
                return self.apply(entry, list(map(self.evaluate, operands)), node)
            case syntax.Group(inner):
                return self.evaluate(inner)
            case syntax.Prefix(operator, operand):
                return self.apply(self.operator(operator, node), [self.evaluate(operand)], node)
            case syntax.String(text):
                return _fixed(as_vector(text))
            case syntax.Keyword(word):
                return _fixed(as_value(_KEYWORDS.get(word, math.nan)))
            case syntax.Member(target, "$", name):
                return self.apply(FUNCTIONS["$"], [self.evaluate(target), _fixed(as_vector(name))], node)
        raise FormulaError("Only a function can be taken from a package." + self.place(node))

    def read(self, node: syntax.Name) -> Evaluated:
        name = node.text
        if (column := self.scope.column(name)) is not None:
            return column, Read(name, column, True)
        if (variable := self.scope.variable(name)) is not ABSENT:
            if isinstance(variable, Result) and not hasattr(variable, "__len__"):
                return _fixed(variable)  # A fit, as in `fitted(fit)`.
            value = as_value(variable, name)
            return _fixed(value) if self.is_constant(value) else (value, Read(name, value, is_column=False))
        if name in _PREDEFINED:
            return _fixed(as_vector(_PREDEFINED[name]))
        where = "among your variables" if self.scope.data is None else "in the data, nor among your variables"
        hint = did_you_mean(name, self.scope.names())
        hint = f" In a formula, write {_PYTHON_WORDS[name]}." if name in _PYTHON_WORDS else hint
        raise NotFoundError(f"There is no `{name}` {where}.{hint}{self.place(node)}")

    def is_constant(self, value: Any) -> bool:
        data = self.scope.data
        return value is None or (len(value) == 1 and (data is None or len(data.index) != 1))

    def operator(self, operator: str, node: Node) -> FormulaFunction:
        if operator not in FUNCTIONS:
            raise FormulaError(f"The operator {operator} cannot be used here.{self.place(node)}")
        return FUNCTIONS[operator]

    def call(self, node: syntax.Call) -> Evaluated:
        arguments = node.arguments
        if node.bracket != "(":
            function, arguments = FUNCTIONS[node.bracket], (syntax.Argument(node.target), *arguments)
        else:
            name = syntax.function_name(node) or deparse(node.target)
            try:
                function = find_function(name, self.scope)
            except RparityError as error:
                raise type(error)(f"{error}{self.place(node.target)}") from None
            if name == "C" and len(arguments) > 1 and getattr(arguments[1].value, "text", None) in _CODINGS:
                coding = syntax.Argument(syntax.Name(f"contr.{deparse(arguments[1].value or node)}"))
                arguments = (arguments[0], coding, *arguments[2:])
            elif name in ("reorder", "ave"):
                arguments = tuple(_with_summary_named(name, *item) for item in enumerate(arguments))
        operands = [self.evaluate(value) if value else _fixed(None) for value, _ in arguments]
        if not function.labelled:
            return self.apply(function, operands, node, tuple([name for _, name in arguments]))
        labels = [name or (value.text if isinstance(value, syntax.Name) else "") for value, name in arguments]
        return self.apply(FormulaFunction(functools.partial(function.function, labels)), operands, node)

    def apply(
        self,
        entry: FormulaFunction,
        operands: Sequence[Evaluated],
        node: Node,
        names: tuple[str | None, ...] = (),
    ) -> Evaluated:
        values, recipes = zip(*operands, strict=True) if operands else ((), ())
        function = entry.function
        try:
            result = invoke(function, values, names)
        except RparityError as error:
            if isinstance(error, ArgumentError):
                self.blame_strays(recipes)
            raise type(error)(f"{error}{self.place(node)}") from None
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            # Python would start with the name of our function, which is not R's.
            reason = re.sub(r"^\w+\(\) ", "", str(error))
            raise FormulaError(f"`{deparse(node)}` cannot be computed: {reason}{self.place(node)}") from error
        if entry.reads_labels:
            recipes = tuple(item._replace(as_labels=True) if type(item) is Read else item for item in recipes)
        if entry.keeps_table:
            recipes = (recipes[0], *map(Fixed, values[1:]))
        if type(result) is Learned:
            recipes = tuple([recipes[list(map(id, values)).index(id(item))] for item in result.inputs])
            function, names, result = result.replay, (), result.value
        elif entry.rows == "summary" or self.is_constant(result) or set(map(type, recipes)) <= {Fixed}:
            return _fixed(result)
        is_relative = entry.rows == "others" or any(
            type(item) is Apply and item.needs_other_rows for item in recipes
        )
        return result, Apply(function, recipes, names, is_relative)

    def blame_strays(self, recipes: Sequence[Recipe]) -> None:
        for recipe in recipes:
            if isinstance(recipe, Read) and isinstance(recipe.value, Text):
                check_strays(recipe.value, recipe.name, self.scope.row_labels(len(recipe.value)))

    def place(self, node: Node) -> str:
        return point_at(self.text, node.span)
