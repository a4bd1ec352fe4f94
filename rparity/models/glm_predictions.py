"""Predictions of a generalized linear model."""

import math
from typing import Any

import numpy as np

from rparity import generics
from rparity.arguments import match_arg, one_number
from rparity.models.glm import GeneralizedLinearModel
from rparity.models.predictions import (
    Prediction,
    design_to_predict,
    linear_prediction,
    refuse_data_argument,
    term_predictions,
)


@generics.predict.register(GeneralizedLinearModel)
def _predict(
    fit: GeneralizedLinearModel,
    newdata: Any = None,
    type: str = "link",
    se_fit: bool = False,
    dispersion: float | None = None,
    terms: Any = None,
    na_action: Any = None,
    *,
    se: bool = False,
    data: None = None,
) -> Any:
    refuse_data_argument(data)
    kind, se_fit = match_arg(type, ("link", "response", "terms"), "type"), se_fit or se
    design = design_to_predict(fit, newdata, na_action)
    variance = 0.0
    if se_fit:
        variance = one_number(dispersion, "dispersion", 0) if dispersion else fit.dispersion
    if kind == "terms":
        predicted, errors = term_predictions(fit, design, terms, variance if se_fit else None)
    else:
        eta = fit.link_array if newdata is None else linear_prediction(fit, design)
        predicted = design.frame.by_row(eta if kind == "link" else fit.family.linkinv(eta))
        if se_fit:
            slopes = 1.0 if kind == "link" else np.abs(fit.family.mu_eta(eta))
            errors = design.frame.by_row(np.sqrt(variance * fit.solution.unscaled_variances(design)) * slopes)
            # R loses the labels of a single row or column, unless the link's slopes bring them back.
            if 1 in (len(eta), fit.rank) and (kind == "link" or fit.family.link == "identity"):
                errors = np.array(errors)
    return Prediction(predicted, errors, residual_scale=math.sqrt(variance)) if se_fit else predicted
