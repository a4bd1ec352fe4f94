"""Kernel density estimates."""

from rparity.base.frames import row_numbers
from rparity.base.labelled import frame_of
from rparity.formula.deparse import deparse
from rparity.generics import render, summary
from rparity.inference.density import Density
from rparity.layout.numbers import format_c
from rparity.layout.text import escape_controls


@render.register(Density)
def render_density(estimate: Density, digits: int | None = None) -> str:
    """As in R, `digits` applies to the bandwidth alone."""
    call = "".join(estimate.call.lines())
    bw = format_c(estimate.bw, 4).strip() if digits is None else format_c(estimate.bw, digits)
    data = f"Data: {deparse(estimate.call.arguments['x'])} ({estimate.n} obs.);\tBandwidth 'bw' = {bw}"
    points = frame_of(["x", "y"], [estimate.x, estimate.y], row_numbers(len(estimate.x)))
    return escape_controls(f"\nCall:\n\t{call}\n\n{data}\n\n") + str(render(summary(points)))
