"""Empirical distribution functions."""

from rparity.arrays import Floats
from rparity.formula.deparse import deparse_lines
from rparity.formula.syntax import Argument, Call, Name
from rparity.generics import render
from rparity.inference.ecdf import Ecdf
from rparity.layout.numbers import format_c
from rparity.layout.text import escape_controls
from rparity.options import current_options


@render.register(Ecdf)
def render_ecdf(steps: Ecdf, digits: int | None = None) -> str:
    shown = max(current_options().digits - 2, 1) if digits is None else digits

    def listed(values: Floats) -> str:
        return ", ".join(format_c(value, shown) for value in values.tolist())

    x = steps.x
    values = listed(x) if len(x) <= 5 else f"{listed(x[:3])},  ..., {listed(x[-2:])}"
    call = Call(Name("ecdf"), (Argument(steps.call.arguments["x"]),))
    typed = escape_controls("\n".join(deparse_lines(call)))
    return f"Empirical CDF \nCall: {typed}\n x[1:{len(x)}] = {values}"
