"""A log-likelihood."""

from rparity.generics import render
from rparity.inference.likelihood import LogLik
from rparity.layout.numbers import format_number


@render.register(LogLik)
def _log_likelihood(value: LogLik, digits: int | None = None) -> str:
    return f"'log Lik.' {format_number(float(value), digits)} (df={format_number(value.df)})"
