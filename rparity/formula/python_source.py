"""The Python that a user typed as an argument, as the R that they would have typed."""

import ast
import contextlib
import functools
from collections.abc import Iterable
from typing import Any

import numpy as np

from rparity.errors import RparityError
from rparity.formula import syntax
from rparity.formula.parse import parse
from rparity.formula.syntax import Argument, Call, Keyword, Member, Name, Node, Number, call, infix

_OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.Mod: "%%"},
    **{ast.FloorDiv: "%/%", ast.MatMult: "%*%", ast.BitAnd: "&", ast.BitOr: "|"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    **{ast.USub: "-", ast.UAdd: "+", ast.Invert: "!", ast.Not: "!"},
}
_MODULES = frozenset(("r", "rparity", "np", "numpy", "math", "pd", "pandas"))
_CONSTANTS = {"inf": "Inf", "nan": "NA", "NA": "NA"}
# R's names that have an underscore of their own.
_UNDERSCORED = frozenset(("seq_len", "seq_along", "ordered_result"))
# Conversions that have no counterpart in R.
_UNSEEN = frozenset(("values", "to_numpy", "tolist", "to_list", "array", "asarray", "copy", "compute"))
_METHODS = {"dropna": "na.omit", "isna": "is.na", "std": "sd", "isin": "%in%"}
_FUNCTIONS = {"len": "length", "where": "ifelse", "tile": "rep"}
_MOST_LISTED = 20
# Arguments whose strings hold R code.
EXPRESSIONS = frozenset(("subset", "weights", "offset"))


def r_name(name: str) -> str:
    """R's spelling of one of our names."""
    return name if name in _UNDERSCORED else name.removesuffix("_").replace("_", ".")


def literal(value: Any) -> Node | None:
    """R code for a constant, a short list of them, or a function."""
    value = (
        value.tolist() if isinstance(value, np.generic | np.ndarray) and value.size <= _MOST_LISTED else value
    )
    if value is None or isinstance(value, bool):
        return Keyword("NULL" if value is None else str(value).upper())
    if isinstance(value, int | float):
        number = Number(abs(float(value)))
        return syntax.prefix("-", number) if value < 0 else number
    if isinstance(value, str):
        return syntax.String(value)
    if isinstance(value, range) and value.step == 1:
        return infix(Number(value.start), ":", Number(value.stop - 1))
    if isinstance(value, list | tuple | dict) and len(value) <= _MOST_LISTED:
        names = list(map(str, value)) if isinstance(value, dict) else [None] * len(value)
        items = (
            list(map(literal, value.values())) if isinstance(value, dict) else _elements(map(literal, value))
        )
        arguments = tuple(map(Argument, items, names))
        return Call(Name("list" if isinstance(value, dict) else "c"), arguments) if all(items) else None
    return Name(r_name(value.__name__)) if callable(value) and hasattr(value, "__name__") else None


def _elements(nodes: Iterable[Any]) -> list[Any]:
    return [Keyword("NA") if node == Keyword("NULL") else node for node in nodes]


@functools.lru_cache(maxsize=1024)
def translate(source: ast.expr) -> Node:
    """R's syntax tree for a Python expression. What has no counterpart is shown as it was typed.

    >>> from rparity.formula.deparse import deparse
    >>> deparse(translate(ast.parse('d[d["x"] > np.log(2)]', mode="eval").body))
    'd[d$x > log(2), ]'
    """
    match source:
        case ast.Name(name):
            return Name(name)
        case ast.Constant(value) if node := literal(value):
            return node
        case ast.Attribute(ast.Name(module), name) if module in _MODULES:
            return Keyword(_CONSTANTS[name]) if name in _CONSTANTS else Name(r_name(name))
        case ast.Attribute(target, name):
            return translate(target) if name in _UNSEEN else Member(translate(target), "$", name)
        case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]) if (
            type(operator) in _OPERATORS
        ):
            return infix(translate(left), _OPERATORS[type(operator)], translate(right))
        case ast.UnaryOp(unary, operand):
            return syntax.prefix(_OPERATORS[type(unary)], translate(operand))
        case ast.List(items) | ast.Tuple(items):
            return call("c", *_elements(map(translate, items)))
        case ast.Dict(keys, values) if all(isinstance(key, ast.Constant) for key in keys):
            names = [str(getattr(key, "value", "")) for key in keys]
            return Call(Name("list"), tuple(map(Argument, map(translate, values), names)))
        case ast.Subscript(target, index):
            return _subscript(target, index)
        case ast.Call():
            return _call(source)
    return Keyword(ast.unparse(source))


def _call(source: ast.Call) -> Node:
    values = [_argument(argument, None) for argument in source.args]
    match source:
        case ast.Call(ast.Attribute(ast.Name("r" | "rparity"), "data"), [ast.Constant(str(name))]):
            return Name(name)
        case ast.Call(ast.Name("range") | ast.Attribute(_, "arange"), [start, stop], []):
            return infix(translate(start), ":", _plus(stop, -1))
        case ast.Call(
            ast.Attribute(_, "column_stack" | "vstack" as name), [ast.List(parts) | ast.Tuple(parts)]
        ):
            return call("rbind" if name == "vstack" else "cbind", *map(translate, parts))
        case ast.Call(ast.Attribute(ast.Name(module), name), [only], []) if (
            module in _MODULES and name in _UNSEEN
        ):
            return translate(only)
        case ast.Call(ast.Attribute(target, name)) if getattr(target, "id", None) not in _MODULES:
            if name in _UNSEEN:
                return translate(target)
            if name == "isin" and len(values) == 1:
                return infix(translate(target), "%in%", values[0])
            function: Node = Name(_METHODS.get(name, name))
            values.insert(0, translate(target))
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name in _FUNCTIONS:
            function = Name(_FUNCTIONS[name])
        case _:
            function = translate(source.func)
    is_frame = function == Name("data.frame")
    named = [
        Argument(_argument(item.value, item.arg), item.arg if is_frame or not item.arg else r_name(item.arg))
        for item in source.keywords
    ]
    return Call(function, (*map(Argument, values), *named))


def _argument(source: ast.expr, name: str | None) -> Node:
    """An argument of a nested call. A formula, or another string of R code, loses its quotes."""
    node = translate(source)
    if isinstance(node, syntax.String) and ("~" in node.value or name in EXPRESSIONS):
        with contextlib.suppress(RparityError):
            return parse(node.value)
    return node


def _plus(source: ast.expr, step: int) -> Node:
    match source:
        case ast.BinOp(rest, ast.Add(), ast.Constant(added)) if added == -step:
            return translate(rest)
    node = translate(source)
    if isinstance(node, Number):
        return Number(node.value + step)
    return infix(node, "+" if step > 0 else "-", Number(abs(step)))


def _subscript(target: ast.expr, index: ast.expr) -> Node:
    accessor = None
    if isinstance(target, ast.Attribute) and target.attr in ("loc", "iloc"):
        accessor, target = target.attr, target.value
    base = translate(target)
    if isinstance(index, ast.Constant) and isinstance(index.value, str) and not accessor:
        return Member(base, "$", index.value)
    parts = [
        _index(part, accessor, base) for part in (index.elts if isinstance(index, ast.Tuple) else [index])
    ]
    if len(parts) == 1 and not isinstance(base, Member):
        if isinstance(index, ast.List) and not accessor:
            parts.insert(0, None)
        elif accessor or _mentions_column_of(index, target):
            parts.append(None)
    return Call(base, tuple(map(Argument, parts)), "[")


def _mentions_column_of(index: ast.expr, target: ast.expr) -> bool:
    """Whether `d[index]` reads a column of `d`, which shows that `d` is a frame."""
    holders = (node.value for node in ast.walk(index) if isinstance(node, ast.Subscript | ast.Attribute))
    return any(ast.dump(holder) == ast.dump(target) for holder in holders)


def _index(index: ast.expr, accessor: str | None, base: Node) -> Node | None:
    if isinstance(index, ast.Constant) and isinstance(index.value, int) and accessor != "loc":
        return _plus(index, 1)
    if not isinstance(index, ast.Slice):
        return translate(index)
    if index.step or any(isinstance(end, ast.UnaryOp) for end in (index.lower, index.upper)):
        return Keyword(ast.unparse(index))
    if not index.lower and not index.upper:
        return None
    start = (
        Number(1)
        if not index.lower
        else translate(index.lower)
        if accessor == "loc"
        else _plus(index.lower, 1)
    )
    return infix(start, ":", translate(index.upper) if index.upper else call("NROW", base))
