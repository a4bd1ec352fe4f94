"""R's `d`, `p`, `q` and `r` functions, gathered from their families."""

from rparity.distributions.families.beta import dbeta, pbeta, qbeta, rbeta
from rparity.distributions.families.binomial import dbinom, pbinom, qbinom, rbinom
from rparity.distributions.families.chi_squared import dchisq, pchisq, qchisq, rchisq
from rparity.distributions.families.exponential import dexp, pexp, qexp, rexp
from rparity.distributions.families.fisher import df, pf, qf, rf
from rparity.distributions.families.gamma import dgamma, pgamma, qgamma, rgamma
from rparity.distributions.families.normal import dnorm, pnorm, qnorm, rnorm
from rparity.distributions.families.poisson import dpois, ppois, qpois, rpois
from rparity.distributions.families.student import dt, pt, qt, rt
from rparity.distributions.families.uniform import dunif, punif, qunif, runif

__all__ = [
    "dbeta", "dbinom", "dchisq", "dexp", "df", "dgamma", "dnorm", "dpois", "dt", "dunif",
    "pbeta", "pbinom", "pchisq", "pexp", "pf", "pgamma", "pnorm", "ppois", "pt", "punif",
    "qbeta", "qbinom", "qchisq", "qexp", "qf", "qgamma", "qnorm", "qpois", "qt", "qunif",
    "rbeta", "rbinom", "rchisq", "rexp", "rf", "rgamma", "rnorm", "rpois", "rt", "runif",
]  # fmt: skip
