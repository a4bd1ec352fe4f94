"""Figures side by side or one above the other, on a page that grows to hold them."""

from typing import Any

import plotnine as p9
from plotnine.composition import Beside, Compose, Stack

INCHES = (7, 4.8)
_LARGEST_INCHES = 24


class Row(Beside):
    """`a | b | c`."""

    def __or__(self, rhs: Any) -> Compose:
        return _with_room(Row([*self, rhs]), 3 + 4 * (len(self) + 1), INCHES[1])


class Column(Stack):
    """`a / b / c`."""

    def __truediv__(self, rhs: Any) -> Compose:
        return _with_room(Column([*self, rhs]), INCHES[0], 2 + 3 * (len(self) + 1))


def _with_room(composition: Compose, width: float, height: float) -> Compose:
    """plotnine squeezes a whole composition into its last plot's size. Enlarge that, unless it was chosen."""
    if composition.last_plot.theme.getp("figure_size") != INCHES:
        return composition
    return composition + p9.theme(figure_size=(min(width, _LARGEST_INCHES), min(height, _LARGEST_INCHES)))
