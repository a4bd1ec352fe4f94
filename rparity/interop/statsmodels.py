"""A fit as statsmodels' own, for the methods that only statsmodels has."""

import math
import warnings
from typing import Any

import numpy as np
import pandas as pd

from rparity.arrays import Floats
from rparity.errors import InputError
from rparity.formula.tables import design_table
from rparity.generics import to_statsmodels
from rparity.inference.deletion import weighted_rows
from rparity.models.families import Family
from rparity.models.glm import GeneralizedLinearModel
from rparity.models.lm import LinearModel

_LINKS = {
    **{"logit": "Logit", "probit": "Probit", "cauchit": "Cauchy", "cloglog": "CLogLog", "log": "Log"},
    **{"identity": "Identity", "sqrt": "Sqrt", "inverse": "InversePower", "1/mu^2": "InverseSquared"},
}
_FAMILIES = {
    **{"constant": "Gaussian", "mu(1-mu)": "Binomial", "mu": "Poisson"},
    **{"mu^2": "Gamma", "mu^3": "InverseGaussian"},
}


def _arrays(fit: LinearModel | GeneralizedLinearModel, response: Floats) -> tuple[Any, pd.DataFrame, Any]:
    """The response, the design and the rows that both have.

    statsmodels would estimate aliased columns, and count rows without weight, so both are left out.
    """
    if not fit.rank:
        raise InputError("statsmodels cannot fit a model without coefficients.")
    counted = weighted_rows(fit)
    rows = slice(None) if counted is None else counted
    design = design_table(fit.design).iloc[rows, fit.solution.kept]
    return pd.Series(response[rows].copy(), design.index, name=fit.terms.variable_names[0]), design, rows


@to_statsmodels.register(LinearModel)
def _least_squares(fit: LinearModel) -> Any:
    from statsmodels.regression.linear_model import OLS, WLS

    weights, offset = fit.weights, fit.offset
    response, design, rows = _arrays(fit, fit.response_values - (0 if offset is None else offset))
    options = {"hasconst": fit.design.has_intercept}
    model = (
        OLS(response, design, **options)
        if weights is None
        else WLS(response, design, weights[rows], **options)
    )
    # Its default, the pseudo-inverse, silently drops the small directions of a badly scaled design.
    return model.fit(method="qr")


@to_statsmodels.register(GeneralizedLinearModel)
def _generalized(fit: GeneralizedLinearModel) -> Any:
    from statsmodels.genmod.generalized_linear_model import GLM
    from statsmodels.tools.sm_exceptions import DomainWarning

    (response, design, rows), offset = _arrays(fit, fit.response_values), fit.offset
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DomainWarning)  # It objects to R's default link for Gamma.
        model = GLM(
            response,
            design,
            _family(fit.family),
            offset=None if offset is None else offset[rows],
            var_weights=np.array(fit.prior_weight_array[rows]),
        )
    is_known = fit.has_fixed_dispersion
    return model.fit(fit.solution.estimates.copy(), scale=1.0 if is_known else "X2", use_t=not is_known)


def _family(family: Family) -> Any:
    from statsmodels.genmod import families

    if family.spread.name not in _FAMILIES or not (family.link in _LINKS or family.link.startswith("mu^")):
        raise InputError(f"statsmodels has no counterpart of the {family.family} family with this link.")
    if family.link in _LINKS:
        link = getattr(families.links, _LINKS[family.link])()
    else:  # The name has the power only to three decimals.
        link = families.links.Power(math.log2(family.linkfun(np.array([2.0]))[0]))
    return getattr(families, _FAMILIES[family.spread.name])(link, check_link=False)
