"""Whether a design would be the same had it been built from only some of its rows."""

from rparity.formula.frame import ModelFrame
from rparity.formula.syntax import Call, Infix, Member, Node, function_name

# Functions that are known to look at one row at a time. Any other may learn from all rows.
_BY_ROW = frozenset(
    (
        *("I", "offset", "cbind", "factor", "as.factor", "ifelse", "pmin", "pmax", "abs", "sqrt", "exp"),
        *("log", "log2", "log10", "log1p", "expm1", "sin", "cos", "tan", "round", "floor", "ceiling"),
    )
)
# What these learn only changes the basis of the space that their columns span with a constant.
_CHANGE_OF_BASIS = frozenset(("poly", "scale"))


def spans_alike(frame: ModelFrame) -> bool:
    """Whether a fit to some rows of this design predicts as a fit from the formula on those rows does.

    That holds as long as the fit keeps its rank. In doubt, the answer is no.
    """
    terms = frame.terms
    if any(callable(value) for value in frame.source.variables.values()):
        return False
    present = {*terms.terms, *([()] if terms.intercept else [])}
    for at, node in enumerate(terms.variables):
        if function_name(node) not in _CHANGE_OF_BASIS:
            is_alike = is_by_row(node)
        else:
            margins = {tuple(other for other in term if other != at) for term in terms.terms if at in term}
            is_alike = at > 0 and margins <= present and all(map(is_by_row, node.children()[1:]))
        if not is_alike:
            return False
    return True


def is_by_row(node: Node) -> bool:
    """Whether an expression is known to look at one row at a time."""
    if isinstance(node, Member) or (isinstance(node, Call) and function_name(node) not in _BY_ROW):
        return False
    if isinstance(node, Infix) and {":", "%in%", "%*%"}.intersection(node.operators):
        return False
    return all(map(is_by_row, node.children()))
