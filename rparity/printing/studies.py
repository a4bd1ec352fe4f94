"""The studies of bias and variance: what was studied and how, the table, and the verdict."""

import textwrap
from collections.abc import Sequence

import pandas as pd

from rparity.generics import render
from rparity.layout.numbers import format_number
from rparity.layout.text import escape_controls
from rparity.options import current_options
from rparity.printing.frames import render_frame
from rparity.studies.bias_variance import BiasVariance
from rparity.studies.decomposition import Decomposition
from rparity.studies.estimators import EstimatorBias
from rparity.studies.flexibility import FlexibilityCurve
from rparity.studies.learning import LearningCurve
from rparity.studies.study import Comparison, Study
from rparity.studies.validation import Validation

_MOST_FOLDS = 20


def _digits(digits: int | None) -> int:
    return max(current_options().digits - 3, 3) if digits is None else digits


def _report(
    study: Study, title: str, table: pd.DataFrame | None, verdict: Sequence[str], digits: int | None
) -> str:
    head = [f"{title}: {study.subject}", study.design]
    if study.deleted:
        head.append(f"({study.deleted:,} row{'s' * (study.deleted > 1)} deleted due to missingness)")
    width = current_options().width
    notes = [
        line for note in study.failed.sentences() for line in textwrap.wrap(note.partition("\n")[0], width)
    ]
    body = [] if table is None else [_table_text(table, _digits(digits))]
    blocks = ["\n".join(map(escape_controls, lines)) for lines in (head, verdict, notes)]
    return "\n\n".join(block for block in (blocks[0], *body, *blocks[1:]) if block)


def _table_text(table: pd.DataFrame, digits: int) -> str:
    """The settings label the rows, so they are repeated where a wide table wraps. Their name heads them."""
    table = table.dropna(axis="columns", how="all")
    labels = table.index.to_frame().map(
        lambda value: value if isinstance(value, str) else format_number(value)
    )
    cells = [[str(name), *labels[name]] for name in labels]
    widths = [max(map(len, column)) for column in cells]
    is_text = [table.index.get_level_values(level).dtype.kind not in "iuf" for level in range(len(cells))]
    heading, *rows = (
        " ".join(
            cell.ljust(size) if left else cell.rjust(size)
            for cell, size, left in zip(row, widths, is_text, strict=True)
        )
        for row in zip(*cells, strict=True)
    )
    # Rounding noise, such as a bias of 1e-32, would turn a whole column scientific.
    tidy = table.mask(table.abs() < 1e-14 * table.abs().max(), 0) if len(table) else table
    lines = render_frame(tidy.set_axis(rows), digits).split("\n")
    blank = " " * len(heading)
    return "\n".join(
        escape_controls(heading) + line[len(blank) :]
        if at % (len(rows) + 1) == 0 and line.startswith(blank)
        else line
        for at, line in enumerate(lines)
    )


def _verdict(study: Comparison, measure: str) -> list[str]:
    if len(study.table) < 2:
        return []
    name = "" if study.table.index.name == "formula" else f"{study.table.index.name} = "
    best, simplest = (
        name + (value if isinstance(value, str) else format_number(value)) for value in study.chosen_labels
    )
    return [f"Least {measure}: {best}", f"Simplest within one standard error: {simplest}"]


@render.register(Validation)
def _validation(study: Validation, digits: int | None = None) -> str:
    error, se = (format_number(value, _digits(digits)) for value in (study.error, study.se))
    table = study.table if len(study.table) <= _MOST_FOLDS else None
    return _report(
        study, "Cross-validation", table, [f"Test {study.measure}: {error} (standard error {se})"], digits
    )


@render.register(FlexibilityCurve)
def _flexibility(study: FlexibilityCurve, digits: int | None = None) -> str:
    verdict = _verdict(study, f"test {study.measure}")
    if study.noise is not None:
        floor = "Bayes rate" if study.is_classes else "Noise floor"
        verdict.append(f"{floor}: {format_number(study.noise, _digits(digits))}")
    return _report(study, "Flexibility curve", study.table, verdict, digits)


@render.register(LearningCurve)
def _learning(study: LearningCurve, digits: int | None = None) -> str:
    return _report(study, f"Learning curve ({study.measure})", study.table, [], digits)


@render.register(BiasVariance)
def _bias_variance(study: BiasVariance, digits: int | None = None) -> str:
    table = study.table
    exact = [name for name in ("noise_se", "bayes_rate_se") if name in table and (table[name] < 1e-12).all()]
    verdict = _verdict(study, study.measure)
    return _report(study, "Bias and variance", table.drop(columns=exact), verdict, digits)


@render.register(EstimatorBias)
def _estimators(study: EstimatorBias, digits: int | None = None) -> str:
    truth = ", ".join(format_number(value, _digits(digits)) for value in study.truth)
    verdict = [f"True value: {truth}", *[f"Least mean squared error: {study.best}"] * (len(study.values) > 1)]
    return _report(study, "Bias and variance", study.table, verdict, digits)


@render.register(Decomposition)
def _decomposition(parts: Decomposition, digits: int | None = None) -> str:
    shown = _digits(digits) + (digits is None)
    sst, ssr, sse, share = (
        format_number(value, shown) for value in (parts.sst, parts.ssr, parts.sse, parts.r_squared)
    )
    sums = f"SST = SSR + SSE: {sst} = {ssr} + {sse}\nR-squared = SSR / SST: {share}"
    return f"{render(parts.table, digits)}\n\n{sums}"
