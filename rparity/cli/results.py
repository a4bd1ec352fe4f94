"""What the command makes of a fit: R's print-out, JSON or CSV, and a figure."""

import io
import json
import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

import rparity as r
from rparity.errors import InputError

_FIGURE_SUFFIXES = (".png", ".pdf", ".svg", ".jpg", ".jpeg")


def add_arguments(parser: ArgumentParser) -> None:
    """The flags for a fitted model."""
    parser.add_argument("--anova", action="store_true", help="add the sequential table of the terms")
    add_output_arguments(parser, figure="the diagnostic plots")


def add_output_arguments(parser: ArgumentParser, figure: str) -> None:
    parser.add_argument(
        "--plot", metavar="FILE", type=_figure_path, help=f"save {figure}: png, pdf, svg or jpg"
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON, at full precision")
    form.add_argument("--csv", action="store_true", help="print the main table as CSV")


def _figure_path(word: str) -> Path:
    path = Path(word)
    if path.suffix.lower() not in _FIGURE_SUFFIXES:
        raise ArgumentTypeError(f"the name must end in one of {', '.join(_FIGURE_SUFFIXES)}")
    if not path.parent.is_dir():
        raise ArgumentTypeError(f"there is no folder `{path.parent}`")
    return path


def report(fit: Any, arguments: Namespace) -> str:
    if arguments.json:
        parts = {"coefficients": records(r.tidy(fit)), "model": records(r.glance(fit))[0]}
        output = as_json(parts | ({"anova": records(r.tidy(r.anova(fit)))} if arguments.anova else {}))
    elif arguments.csv:
        output = as_csv(r.tidy(r.anova(fit) if arguments.anova else fit))
    else:
        output = repr(r.summary(fit)) + (f"\n{r.anova(fit)!r}" if arguments.anova else "")
    if arguments.plot:
        save_figure(fit, arguments.plot)
    return output


def records(table: Any) -> list[dict[str, Any]]:
    """A table's rows. JSON has no `NA` or infinity, so they become null and R's "Inf"."""

    def plain(value: Any) -> Any:
        is_finite = not isinstance(value, float) or math.isfinite(value)
        return value if is_finite else None if math.isnan(value) else "Inf" if value > 0 else "-Inf"

    return [{name: plain(value) for name, value in row.items()} for row in table.to_dict("records")]


def as_json(value: object) -> str:
    return json.dumps(value, indent=2, allow_nan=False)


def as_csv(table: Any) -> str:
    r.write_csv(table, file := io.StringIO(), row_names=False)
    return file.getvalue().removesuffix("\n")


def save_figure(result: Any, path: Path) -> None:
    import matplotlib

    matplotlib.use("Agg")
    # Drawn in full before the file is opened, so that a failure leaves it as it was.
    r.plot(result).save(image := io.BytesIO(), format=path.suffix[1:].lower(), verbose=False)
    try:
        path.write_bytes(image.getvalue())
    except OSError as error:
        raise InputError(f"`{path}` cannot be written: {error.strerror}.") from None
