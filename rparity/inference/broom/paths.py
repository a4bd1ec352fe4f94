"""`tidy` and `glance` of the fits that try many models: penalised paths and subsets."""

import numpy as np
import pandas as pd

from rparity.generics import glance, summary, tidy
from rparity.inference.broom.table import one_row, tidy_table
from rparity.inference.cv_glmnet import CvGlmnet
from rparity.inference.subset_fits import Regsubsets
from rparity.models.glmnet import Glmnet


@tidy.register(Glmnet)
def _path(fit: Glmnet, return_zeros: bool = False) -> pd.DataFrame:
    estimates, names = np.vstack([fit.a0, fit.beta]), ("(Intercept)", *fit.names)
    terms, steps = np.nonzero(np.ones_like(estimates) if return_zeros else estimates)
    return tidy_table(
        {
            "term": [names[term] for term in terms.tolist()],
            "step": steps + 1,
            "estimate": estimates[terms, steps],
            "lambda": fit.lambda_[steps],
            "dev.ratio": fit.dev_ratio[steps],
        }
    )


@glance.register(Glmnet)
def _whole_path(fit: Glmnet) -> pd.DataFrame:
    return one_row({"nulldev": fit.nulldev, "nobs": fit.nobs})


@tidy.register(CvGlmnet)
def _errors(cv: CvGlmnet) -> pd.DataFrame:
    names = ("lambda", "estimate", "std.error", "conf.low", "conf.high", "nzero")
    return tidy_table(
        dict(zip(names, (cv.lambda_, cv.cvm, cv.cvsd, cv.cvlo, cv.cvup, cv.nzero), strict=True))
    )


@glance.register(CvGlmnet)
def _chosen(cv: CvGlmnet) -> pd.DataFrame:
    return one_row({"lambda.min": cv.lambda_min, "lambda.1se": cv.lambda_1se, "nobs": cv.glmnet_fit.nobs})


@tidy.register(Regsubsets)
def _subsets(search: Regsubsets) -> pd.DataFrame:
    scores = summary(search)
    measures = {"r.squared": scores.rsq, "adj.r.squared": scores.adjr2, "BIC": scores.bic}
    return tidy_table({**dict(scores.which.items()), **measures, "mallows_cp": scores.cp})
