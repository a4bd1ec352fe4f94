"""How a variable was computed, with all that was learned from the data built in."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

from rparity.formula.callables import invoke


class Fixed(NamedTuple):
    """A value that stays as it was in the fit: a constant, a degree, a mean."""

    value: Any


class Read(NamedTuple):
    """A column or a variable of the caller's, with its `value` in the fit.

    If it is read only `as_labels`, as in `factor(cyl)`, new rows may give text where the fit had numbers.
    """

    name: str
    value: Any
    is_column: bool
    as_labels: bool = False


class Apply(NamedTuple):
    """A function of other recipes. If it or any of them `needs_other_rows`, a new row has no value."""

    function: Callable[..., Any]
    operands: "tuple[Recipe, ...]"
    names: tuple[str | None, ...] = ()
    needs_other_rows: bool = False


Recipe: TypeAlias = Fixed | Read | Apply


def follow(recipe: Recipe, read: Callable[[Read], Any]) -> Any:
    """The value of a recipe, given a way to read its names."""
    if isinstance(recipe, Apply):
        return invoke(recipe.function, [follow(operand, read) for operand in recipe.operands], recipe.names)
    return recipe.value if isinstance(recipe, Fixed) else read(recipe)


def steps(recipe: Recipe) -> Iterator[Recipe]:
    """A recipe and all that it is made of."""
    yield recipe
    if isinstance(recipe, Apply):
        for operand in recipe.operands:
            yield from steps(operand)
