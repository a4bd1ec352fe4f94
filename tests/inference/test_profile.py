import pytest

import rparity as r


def test_limits_of_a_separated_fit_never_lie_on_the_wrong_side_of_the_estimate():
    with pytest.warns(r.RparityWarning):
        fit = r.glm("Direction ~ Today + Volume", r.binomial, r.data("Weekly"))
    with pytest.warns(r.RparityWarning):
        limits = r.confint(fit)
    assert not (limits.iloc[:, 0] > r.coef(fit)).any()
    assert not (limits.iloc[:, 1] < r.coef(fit)).any()
