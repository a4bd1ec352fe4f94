from .base.aliases import (
    coefficients,
    fitted_values,
    proportions,
    rep_len,
    resid,
    seq_along,
    seq_len,
)
from .base.correlation import cor, cov
from .base.cut import cut
from .base.factors import as_factor, droplevels, factor, gl, interaction, levels, nlevels, ordered, relevel
from .base.frames import data_frame
from .base.groups import tapply
from .base.margins import addmargins, margin_table, prop_table
from .base.moments import scale, sd, var
from .base.quantiles import IQR, fivenum, mad, quantile
from .base.rounding import signif
from .base.sequences import expand_grid, rep, seq
from .base.tables import table
from .datasets import data
from .distributions.functions import (
    dbeta,
    dbinom,
    dchisq,
    dexp,
    df,
    dgamma,
    dnorm,
    dpois,
    dt,
    dunif,
    pbeta,
    pbinom,
    pchisq,
    pexp,
    pf,
    pgamma,
    pnorm,
    ppois,
    pt,
    punif,
    qbeta,
    qbinom,
    qchisq,
    qexp,
    qf,
    qgamma,
    qnorm,
    qpois,
    qt,
    qunif,
    rbeta,
    rbinom,
    rchisq,
    rexp,
    rf,
    rgamma,
    rnorm,
    rpois,
    rt,
    runif,
)
from .distributions.sampling import sample
from .distributions.stream import set_seed
from .distributions.tukey import ptukey, qtukey
from .errors import RparityError, RparityWarning
from .formula.bases import poly
from .formula.contrasts import contr_helmert, contr_poly, contr_SAS, contr_sum, contr_treatment, contrasts
from .formula.missing import na_exclude, na_fail, na_omit, na_pass
from .formula.splines import bs, ns
from .generics import (
    anova,
    augment,
    coef,
    confint,
    deviance,
    df_residual,
    fitted,
    glance,
    logLik,
    nobs,
    plot,
    predict,
    residuals,
    sigma,
    summary,
    tidy,
    vcov,
    weights,
)
from .inference.aggregate import aggregate, xtabs
from .inference.boot import boot
from .inference.boot_intervals import boot_ci
from .inference.boxcox import boxcox
from .inference.coefficients import confint_default
from .inference.coeftest import coeftest
from .inference.collinearity import alias, vif
from .inference.cv_glm import cv_glm
from .inference.cv_glmnet import cv_glmnet
from .inference.density import density
from .inference.ecdf import ecdf
from .inference.htest.correlation import cor_test
from .inference.htest.counts import chisq_test
from .inference.htest.fisher import fisher_test
from .inference.htest.means import t_test
from .inference.htest.multiple import p_adjust, pairwise_t_test, pairwise_wilcox_test
from .inference.htest.normality import shapiro_test
from .inference.htest.proportions import binom_test, prop_test
from .inference.htest.ranks import kruskal_test, wilcox_test
from .inference.htest.variances import bartlett_test, var_test
from .inference.hypotheses import linearHypothesis
from .inference.influence import (
    cooks_distance,
    covratio,
    dfbeta,
    dfbetas,
    dffits,
    hatvalues,
    rstandard,
    rstudent,
)
from .inference.likelihood import AIC, BIC, extractAIC
from .inference.lm_summary import summary_lm
from .inference.marginal_tests import Anova
from .inference.model_tables import model_tables
from .inference.outliers import influence_measures, outlierTest
from .inference.regsubsets import regsubsets
from .inference.residual_tests import bptest, dwtest
from .inference.sandwich import vcovCL, vcovHC
from .inference.single_terms import add1, drop1
from .inference.step import step
from .inference.tukey import TukeyHSD
from .interop.estimator import FormulaEstimator
from .io.excel import read_excel
from .io.export import write_csv
from .io.rdata import load, readRDS
from .io.text import read_csv, read_csv2, read_delim, read_table
from .models.aov import aov
from .models.discriminant import lda, qda
from .models.families import (
    Gamma,
    binomial,
    gaussian,
    inverse_gaussian,
    poisson,
    quasi,
    quasibinomial,
    quasipoisson,
)
from .models.glm import glm
from .models.glmnet import glmnet
from .models.irls import glm_control
from .models.knn import knn, knn_reg
from .models.links import power
from .models.lm import lm
from .models.loess import loess, loess_control
from .models.lowess import lowess
from .models.naive_bayes import naiveBayes
from .models.parts import formula, model_frame, model_matrix, terms
from .models.prcomp import prcomp
from .models.smooth_spline import smooth_spline
from .models.update import update
from .options import options
from .plots.annotations import legend, rug, segments, text, title
from .plots.bars import barplot
from .plots.boxes import boxplot
from .plots.dartboard import dartboard
from .plots.fitted_curves import fitted_curves
from .plots.histogram import hist
from .plots.interaction import interaction_plot
from .plots.pairs import pairs
from .plots.qq import qqline, qqnorm
from .plots.scatter import abline, curve, lines, matlines, matplot, points
from .plots.terms import termplot
from .printing.structure import str_
from .printing.values import rprint
from .studies.bias_variance import bias_variance
from .studies.decomposition import decompose
from .studies.estimators import estimator_bias
from .studies.flexibility import flexibility_curve
from .studies.learning import learning_curve
from .studies.validation import cross_validate

__all__ = [
    "AIC",
    "BIC",
    "IQR",
    "Anova",
    "FormulaEstimator",
    "Gamma",
    "RparityError",
    "RparityWarning",
    "TukeyHSD",
    "abline",
    "add1",
    "addmargins",
    "aggregate",
    "alias",
    "anova",
    "aov",
    "as_factor",
    "augment",
    "barplot",
    "bartlett_test",
    "bias_variance",
    "binom_test",
    "binomial",
    "boot",
    "boot_ci",
    "boxcox",
    "boxplot",
    "bptest",
    "bs",
    "chisq_test",
    "coef",
    "coefficients",
    "coeftest",
    "confint",
    "confint_default",
    "contr_SAS",
    "contr_helmert",
    "contr_poly",
    "contr_sum",
    "contr_treatment",
    "contrasts",
    "cooks_distance",
    "cor",
    "cor_test",
    "cov",
    "covratio",
    "cross_validate",
    "curve",
    "cut",
    "cv_glm",
    "cv_glmnet",
    "dartboard",
    "data",
    "data_frame",
    "dbeta",
    "dbinom",
    "dchisq",
    "decompose",
    "density",
    "deviance",
    "dexp",
    "df",
    "df_residual",
    "dfbeta",
    "dfbetas",
    "dffits",
    "dgamma",
    "dnorm",
    "dpois",
    "drop1",
    "droplevels",
    "dt",
    "dunif",
    "dwtest",
    "ecdf",
    "estimator_bias",
    "expand_grid",
    "extractAIC",
    "factor",
    "fisher_test",
    "fitted",
    "fitted_curves",
    "fitted_values",
    "fivenum",
    "flexibility_curve",
    "formula",
    "gaussian",
    "gl",
    "glance",
    "glm",
    "glm_control",
    "glmnet",
    "hatvalues",
    "hist",
    "influence_measures",
    "interaction",
    "interaction_plot",
    "inverse_gaussian",
    "knn",
    "knn_reg",
    "kruskal_test",
    "lda",
    "learning_curve",
    "legend",
    "levels",
    "linearHypothesis",
    "lines",
    "lm",
    "load",
    "loess",
    "loess_control",
    "logLik",
    "lowess",
    "mad",
    "margin_table",
    "matlines",
    "matplot",
    "model_frame",
    "model_matrix",
    "model_tables",
    "na_exclude",
    "na_fail",
    "na_omit",
    "na_pass",
    "naiveBayes",
    "nlevels",
    "nobs",
    "ns",
    "options",
    "ordered",
    "outlierTest",
    "p_adjust",
    "pairs",
    "pairwise_t_test",
    "pairwise_wilcox_test",
    "pbeta",
    "pbinom",
    "pchisq",
    "pexp",
    "pf",
    "pgamma",
    "plot",
    "pnorm",
    "points",
    "poisson",
    "poly",
    "power",
    "ppois",
    "prcomp",
    "predict",
    "prop_table",
    "prop_test",
    "proportions",
    "pt",
    "ptukey",
    "punif",
    "qbeta",
    "qbinom",
    "qchisq",
    "qda",
    "qexp",
    "qf",
    "qgamma",
    "qnorm",
    "qpois",
    "qqline",
    "qqnorm",
    "qt",
    "qtukey",
    "quantile",
    "quasi",
    "quasibinomial",
    "quasipoisson",
    "qunif",
    "rbeta",
    "rbinom",
    "rchisq",
    "readRDS",
    "read_csv",
    "read_csv2",
    "read_delim",
    "read_excel",
    "read_table",
    "regsubsets",
    "relevel",
    "rep",
    "rep_len",
    "resid",
    "residuals",
    "rexp",
    "rf",
    "rgamma",
    "rnorm",
    "rpois",
    "rprint",
    "rstandard",
    "rstudent",
    "rt",
    "rug",
    "runif",
    "sample",
    "scale",
    "sd",
    "segments",
    "seq",
    "seq_along",
    "seq_len",
    "set_seed",
    "shapiro_test",
    "sigma",
    "signif",
    "smooth_spline",
    "step",
    "str_",
    "summary",
    "summary_lm",
    "t_test",
    "table",
    "tapply",
    "termplot",
    "terms",
    "text",
    "tidy",
    "title",
    "update",
    "var",
    "var_test",
    "vcov",
    "vcovCL",
    "vcovHC",
    "vif",
    "weights",
    "wilcox_test",
    "write_csv",
    "xtabs",
]
