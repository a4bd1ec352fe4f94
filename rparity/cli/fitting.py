"""The FORMULA argument, and the fit of a model to DATA."""

import dataclasses
import functools
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Mapping
from typing import Any

from rparity.cli import partitions, reading
from rparity.cli.console import typed_text
from rparity.errors import NotFoundError

_EXPRESSIONS = ("subset", "weights")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("formula", metavar="FORMULA", type=typed_text, help='such as "y ~ poly(x, 2) + g"')
    parser.add_argument("--subset", metavar="EXPR", type=typed_text, help="the rows to fit, such as 'x > 0'")
    parser.add_argument("--weights", metavar="EXPR", type=typed_text, help="the weights, such as 1/v")
    reading.add_arguments(parser)


def model_data(arguments: Namespace) -> tuple[reading.Data, dict[str, str]]:
    """DATA, matched to the formula and checked, and the expressions that were given, by argument."""
    from rparity.cli.matching import matched
    from rparity.formula.formula import as_formula

    formula = as_formula(arguments.formula)  # Before a large file is read for nothing.
    expressions = {name: text for name in _EXPRESSIONS if (text := getattr(arguments, name)) is not None}
    match = functools.partial(matched, formula=formula, expressions=list(expressions.values()))
    if partitions.is_wanted(arguments):
        return partitions.read_data(arguments, match), expressions
    return match(reading.read_data(arguments)), expressions


def fit(
    fitter: Callable[..., Any], arguments: Namespace, code: Mapping[str, str] | None = None, **settings: Any
) -> Any:
    """Fit the formula to DATA. `code` has the R code that the `Call:` line shows for `settings`."""
    from rparity.formula.parse import parse

    data, expressions = model_data(arguments)
    shown = {name: parse(text) for name, text in {"data": data.name, **(code or {})}.items()}
    try:
        fitted = fitter(arguments.formula, data=data.frame, env={}, **expressions, **settings)
    except NotFoundError as error:
        raise NotFoundError(
            f"{str(error).replace(', nor among your variables', '')}\n{_columns(data)}"
        ) from None
    call = dataclasses.replace(fitted.call, arguments={**fitted.call.arguments, **shown})
    return dataclasses.replace(fitted, call=call)


def _columns(data: reading.Data) -> str:
    """What was read, which shows a wrong sheet, separator or header at a glance."""
    listed = textwrap.shorten(", ".join(map(str, data.frame.columns[:100])), 300, placeholder=" ...")
    flags = {"text": "`sep`, `skip` or `--no-header`", "excel": "`sheet` or `range`"}.get(data.kind)
    return f"The columns are {listed}." + (f" If the table was misread, give {flags}." if flags else "")
