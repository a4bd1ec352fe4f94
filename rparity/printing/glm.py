"""A generalized linear model, its summary and its family."""

from rparity.generics import render
from rparity.inference.glm_summary import GeneralizedSummary
from rparity.layout.numbers import format_number, format_numbers
from rparity.layout.rounding import signif
from rparity.models.families import Family
from rparity.models.glm import GeneralizedLinearModel
from rparity.printing.fits import (
    call_lines,
    coefficient_table_lines,
    correlation_lines,
    estimate_lines,
    model_digits,
)


def _omitted_lines(fit: GeneralizedLinearModel) -> list[str]:
    return [f"  ({fit.frame.omitted.message})"] if fit.frame.omitted else []


@render.register(Family)
def _family(family: Family, digits: int | None = None) -> str:
    return f"\nFamily: {family.family} \nLink function: {family.link} \n"


@render.register(GeneralizedLinearModel)
def _fit(fit: GeneralizedLinearModel, digits: int | None = None) -> str:
    digits, names = model_digits(digits), fit.design.spec.names
    null, residual, aic = (
        format_number(float(signif(value, digits))) for value in (fit.null_deviance, fit.deviance, fit.aic)
    )
    estimates = fit.solution.spread(fit.solution.estimates)
    return "\n".join(
        [
            f"\nCall:  {fit.call!r}\n",
            *(
                ["Coefficients:", *estimate_lines(names, estimates, digits)]
                if names
                else ["No coefficients\n"]
            ),
            f"\nDegrees of Freedom: {fit.df_null} Total (i.e. Null);  {fit.df_residual} Residual",
            *_omitted_lines(fit),
            f"Null Deviance:\t    {null} ",
            f"Residual Deviance: {residual} \tAIC: {aic}",
        ]
    )


@render.register(GeneralizedSummary)
def _summary(summary: GeneralizedSummary, digits: int | None = None) -> str:
    fit, digits = summary.fit, model_digits(digits)
    deviances = format_numbers([fit.null_deviance, fit.deviance], max(5, digits + 1))
    width = len(str(max(fit.df_null, fit.df_residual)))
    dispersion = format_number(summary.dispersion)
    return "\n".join(
        [
            *call_lines(fit.call),
            *(coefficient_table_lines(summary, digits) if fit.design.shape[1] else ["No Coefficients"]),
            f"\n(Dispersion parameter for {fit.family.family} family taken to be {dispersion})\n",
            f"    Null deviance: {deviances[0]}  on {fit.df_null:{width}}  degrees of freedom",
            f"Residual deviance: {deviances[1]}  on {fit.df_residual:{width}}  degrees of freedom",
            *_omitted_lines(fit),
            f"AIC: {format_number(fit.aic, max(4, digits + 1))}\n",
            f"Number of Fisher Scoring iterations: {fit.iter}",
            *correlation_lines(summary, digits),
            "",
        ]
    )
