from .base.correlation import cor, cov
from .base.cut import cut
from .base.density import density
from .base.ecdf import ecdf
from .base.factors import as_factor, droplevels, factor, gl, interaction, levels, nlevels, ordered, relevel
from .base.frames import data_frame
from .base.groups import tapply
from .base.moments import scale, sd, var
from .base.quantiles import IQR, fivenum, mad, quantile
from .base.rounding import signif
from .base.sequences import expand_grid, rep, seq
from .base.tables import addmargins, prop_table, table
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
from .formula.splines import bs, ns
from .generics import anova, coef, confint, fitted, plot, predict, residuals, summary, vcov
from .inference.aggregate import aggregate, xtabs
from .inference.cv_glmnet import cv_glmnet
from .inference.htest.correlation import cor_test
from .inference.htest.counts import chisq_test
from .inference.htest.fisher import fisher_test
from .inference.htest.means import t_test
from .inference.htest.multiple import p_adjust, pairwise_t_test
from .inference.htest.normality import shapiro_test
from .inference.htest.proportions import binom_test, prop_test
from .inference.htest.ranks import kruskal_test, wilcox_test
from .inference.htest.variances import bartlett_test, var_test
from .inference.regsubsets import regsubsets
from .io.excel import read_excel
from .io.export import write_csv
from .io.rdata import load, readRDS
from .io.text import read_csv, read_table
from .models.discriminant import lda, qda
from .models.glmnet import glmnet
from .models.knn import knn, knn_reg
from .models.loess import loess
from .models.lowess import lowess
from .models.naive_bayes import naiveBayes
from .models.prcomp import prcomp
from .models.smooth_spline import smooth_spline
from .options import options
from .plots.distribution import barplot, boxplot, hist, qqline, qqnorm
from .plots.interaction import interaction_plot
from .plots.pairs import pairs
from .plots.scatter import abline, lines, points
from .printing.structure import str_
from .printing.values import rprint

__all__ = [
    "IQR",
    "RparityError",
    "RparityWarning",
    "abline",
    "addmargins",
    "aggregate",
    "anova",
    "as_factor",
    "barplot",
    "bartlett_test",
    "binom_test",
    "boxplot",
    "bs",
    "chisq_test",
    "coef",
    "confint",
    "cor",
    "cor_test",
    "cov",
    "cut",
    "cv_glmnet",
    "data",
    "data_frame",
    "dbeta",
    "dbinom",
    "dchisq",
    "density",
    "dexp",
    "df",
    "dgamma",
    "dnorm",
    "dpois",
    "droplevels",
    "dt",
    "dunif",
    "ecdf",
    "expand_grid",
    "factor",
    "fisher_test",
    "fitted",
    "fivenum",
    "gl",
    "glmnet",
    "hist",
    "interaction",
    "interaction_plot",
    "knn",
    "knn_reg",
    "kruskal_test",
    "lda",
    "levels",
    "lines",
    "load",
    "loess",
    "lowess",
    "mad",
    "naiveBayes",
    "nlevels",
    "ns",
    "options",
    "ordered",
    "p_adjust",
    "pairs",
    "pairwise_t_test",
    "pbeta",
    "pbinom",
    "pchisq",
    "pexp",
    "pf",
    "pgamma",
    "plot",
    "pnorm",
    "points",
    "ppois",
    "prcomp",
    "predict",
    "prop_table",
    "prop_test",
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
    "qunif",
    "rbeta",
    "rbinom",
    "rchisq",
    "readRDS",
    "read_csv",
    "read_excel",
    "read_table",
    "regsubsets",
    "relevel",
    "rep",
    "residuals",
    "rexp",
    "rf",
    "rgamma",
    "rnorm",
    "rpois",
    "rprint",
    "rt",
    "runif",
    "sample",
    "scale",
    "sd",
    "seq",
    "set_seed",
    "shapiro_test",
    "signif",
    "smooth_spline",
    "str_",
    "summary",
    "t_test",
    "table",
    "tapply",
    "var",
    "var_test",
    "vcov",
    "wilcox_test",
    "write_csv",
    "xtabs",
]
