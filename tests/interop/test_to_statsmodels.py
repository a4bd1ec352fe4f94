import numpy as np
import pytest

import rparity as r

cars = r.data("mtcars").assign(w=np.arange(32) % 4)
FITS = {
    "plain": lambda: r.lm("mpg ~ wt * factor(am)", cars),
    "awkward": lambda: r.lm("mpg ~ wt + I(2 * wt) + hp + offset(qsec)", cars, weights="w"),
    "counts": lambda: r.glm("carb ~ wt + I(2 * wt) + offset(log(gear))", r.poisson, cars, weights="w"),
    "trials": lambda: r.glm("cbind(carb, gear) ~ wt", r.binomial("probit"), cars),
    "quasi": lambda: r.glm("carb ~ wt", r.quasipoisson, cars),
    "gamma": lambda: r.glm("mpg ~ wt", r.Gamma, cars, weights="w"),
}


@pytest.mark.parametrize("name", FITS)
def test_the_same_estimates_and_errors(name):
    fit = FITS[name]()
    result, estimates = fit.to_statsmodels(), r.coef(fit).dropna()
    assert result.params.to_dict() == pytest.approx(estimates.to_dict(), rel=1e-4)
    assert result.bse.to_numpy() == pytest.approx(np.sqrt(np.diag(r.vcov(fit, complete=False))), rel=1e-3)
    assert result.df_resid == fit.df_residual
    assert "wt" in str(result.summary())
