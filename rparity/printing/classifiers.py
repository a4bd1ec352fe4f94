"""Discriminant analyses, naive Bayes and nearest neighbours."""

import numpy as np
import pandas as pd

from rparity.base.labelled import named_vector
from rparity.base.vectors import Factor
from rparity.formula.deparse import deparse_lines
from rparity.generics import render
from rparity.layout.matrices import matrix_lines
from rparity.layout.numbers import format_number, format_numbers
from rparity.models.knn import NeighbourFit, NeighbourRegression, VotedClasses
from rparity.models.naive_bayes import NaiveBayes
from rparity.models.posteriors import Classification, Discriminant, Lda


def _matrix(table: pd.DataFrame, digits: int | None) -> list[str]:
    rows = None if table.index.name == "" else table.index.tolist()
    return matrix_lines(
        rows, table.columns.tolist(), [format_numbers(column, digits) for column in table.to_numpy().T]
    )


@render.register(Discriminant)
def _discriminant(fit: Discriminant, digits: int | None = None) -> str:
    lines = ["Call:", *deparse_lines(fit.groups.call, 60)]
    lines += ["", "Prior probabilities of groups:", render(fit.prior, digits)]
    lines += ["", "Group means:", *_matrix(fit.means, digits)]
    if isinstance(fit, Lda):
        lines += ["", "Coefficients of linear discriminants:", *_matrix(fit.scaling, digits)]
        if len(fit.svd) > 1:
            shares = named_vector((fit.svd**2 / (fit.svd @ fit.svd)).round(4), fit.scaling.columns)
            lines += ["", "Proportion of trace:", render(shares, digits)]
    return "\n".join(lines)


@render.register(Classification)
def _classification(result: Classification, digits: int | None = None) -> str:
    parts = {"class": result.class_, "posterior": result.posterior, "x": result.x}
    return str(render({name: part for name, part in parts.items() if part is not None}, digits))


@render.register(NaiveBayes)
def _naive_bayes(fit: NaiveBayes, digits: int | None = None) -> str:
    """As in R, `digits` has no effect."""
    lines = ["", "Naive Bayes Classifier for Discrete Predictors", "", "Call:", *fit.call.lines()]
    lines += ["", "A-priori probabilities:", render(fit.apriori / fit.apriori.sum())]
    lines += ["", "Conditional probabilities:"]
    for table in fit.tables.values():
        lines += [render(table), ""]
    return "\n".join(lines)


@render.register(VotedClasses)
def _voted_classes(classes: VotedClasses, digits: int | None = None) -> str:
    text = str(render(pd.Categorical(classes), digits))
    if classes.prob is None:
        return text
    values, _, levels = text.rpartition("\n")
    return f'{values}\nattr(,"prob")\n{render(classes.prob, digits)}\n{levels}'


@render.register(NeighbourFit)
def _neighbour_fit(fit: NeighbourFit, digits: int | None = None) -> str:
    task = "classification" if isinstance(fit.response, Factor) else "regression"
    return f"{fit.k}-nearest neighbour {task}\nFormula: {fit.formula!r}\nTraining rows: {len(fit.response)}"


@render.register(NeighbourRegression)
def _neighbour_regression(result: NeighbourRegression, digits: int | None = None) -> str:
    if result.PRESS is None or result.R2Pred is None:
        return f"Prediction:\n{render(np.asarray(result), digits)}"
    press, share = format_number(result.PRESS, digits), format_number(result.R2Pred, digits)
    return f"PRESS =  {press} \nR2-Predict =  {share} "
