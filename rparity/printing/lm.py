"""A linear model and its summary."""

import math

from rparity.distributions.tails import f_upper
from rparity.generics import render
from rparity.inference.lm_summary import LinearSummary, MultipleSummary
from rparity.layout.matrices import matrix_lines
from rparity.layout.numbers import format_c, format_number, format_numbers
from rparity.layout.pvalues import format_pval
from rparity.layout.rounding import signif, zapsmall
from rparity.layout.text import escape
from rparity.layout.vectors import named_vector_lines
from rparity.models.lm import LinearModel, MultipleLinearModel
from rparity.printing.cells import index_labels
from rparity.printing.fits import (
    call_lines,
    coefficient_table_lines,
    correlation_lines,
    estimate_lines,
    model_digits,
)

_QUARTILES = {"Min": 0.0, "1Q": 0.25, "Median": 0.5, "3Q": 0.75, "Max": 1.0}


@render.register(LinearModel)
def _fit(fit: LinearModel, digits: int | None = None) -> str:
    names, estimates = fit.design.spec.names, fit.solution.spread(fit.solution.estimates)
    body = (
        ["Coefficients:", *estimate_lines(names, estimates, model_digits(digits))]
        if names
        else ["No coefficients"]
    )
    return "\n".join([*call_lines(fit.call), *body, ""])


@render.register(MultipleLinearModel)
def _several(fit: MultipleLinearModel, digits: int | None = None) -> str:
    names = fit.design.spec.names
    cells = format_numbers(fit.coefficients.to_numpy().ravel(order="F"), model_digits(digits))
    columns = [cells[start : start + len(names)] for start in range(0, len(cells), len(names) or 1)]
    body = matrix_lines(names, fit.response_names, columns, right=False, gap=2)
    return "\n".join(
        [*call_lines(fit.call), *(["Coefficients:", *body] if names else ["No coefficients"]), ""]
    )


@render.register(LinearSummary)
def _summary(summary: LinearSummary, digits: int | None = None) -> str:
    fit, digits = summary.fit, model_digits(digits)
    lines = [*call_lines(fit.call), *_residual_lines(summary, digits), ""]
    lines += coefficient_table_lines(summary, digits) if fit.design.shape[1] else ["No Coefficients"]
    sigma = format_number(float(signif(summary.sigma, digits)))
    lines += ["", f"Residual standard error: {sigma} on {fit.df_residual} degrees of freedom"]
    if fit.frame.omitted:
        lines.append(f"  ({fit.frame.omitted.message})")
    if summary.f_value is not None:
        dfs = fit.rank - fit.terms.intercept, fit.df_residual
        [p_value] = format_pval([f_upper(summary.f_value, *dfs) if dfs[1] else math.nan], digits)
        lines += [
            f"Multiple R-squared:  {format_c(summary.r_squared, digits)},"
            f"\tAdjusted R-squared:  {format_c(summary.adj_r_squared, digits)} ",
            f"F-statistic: {format_c(summary.f_value, digits)} on {format_number(dfs[0])} and "
            f"{format_number(dfs[1])} DF,  p-value: {p_value}",
        ]
    return "\n".join([*lines, *correlation_lines(summary, digits), ""])


def _residual_lines(summary: LinearSummary, digits: int) -> list[str]:
    fit = summary.fit
    heading = "Weighted Residuals:" if fit.has_unequal_weights else "Residuals:"
    if not fit.df_residual:
        return [heading, f"ALL {fit.rank} residuals are 0: no residual degrees of freedom!"]
    if fit.df_residual <= 5:
        listed = fit.listed_residuals()
        names, values = index_labels(listed.index), listed.tolist()
    else:
        names, values = (
            list(_QUARTILES),
            zapsmall(fit.residual_quantiles(list(_QUARTILES.values())), digits + 1),
        )
    return [heading, *named_vector_lines(names, format_numbers(values, digits))]


@render.register(MultipleSummary)
def _summaries(summaries: MultipleSummary, digits: int | None = None) -> str:
    return "\n".join(
        f"{escape(name)} :\n{_summary(summary, digits)}\n" for name, summary in summaries.items()
    )
