"""Kernel density estimates."""

from rparity.base.density import Density
from rparity.base.frames import row_numbers
from rparity.base.labelled import frame_of
from rparity.formula.calls import ModelCall, argument_node
from rparity.formula.deparse import deparse
from rparity.generics import render, summary
from rparity.layout.numbers import format_c
from rparity.layout.text import escape_controls


@render.register(Density)
def render_density(estimate: Density, digits: int | None = None) -> str:
    """As in R, `digits` applies to the bandwidth alone."""
    arguments = {name: argument_node(name, None, source) for name, source in estimate.arguments.items()}
    call = "".join(ModelCall("density_default", arguments).lines())
    bw = format_c(estimate.bw, 4).strip() if digits is None else format_c(estimate.bw, digits)
    data = f"Data: {deparse(arguments['x'])} ({estimate.n} obs.);\tBandwidth 'bw' = {bw}"
    points = frame_of(["x", "y"], [estimate.x, estimate.y], row_numbers(len(estimate.x)))
    return escape_controls(f"\nCall:\n\t{call}\n\n{data}\n\n") + str(render(summary(points)))
