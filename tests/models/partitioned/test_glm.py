"""A fit to a Dask frame must equal the fit to the same rows in memory, which is tested against R."""

import warnings

import dask.dataframe as dd
import numpy as np
import pytest

import rparity as r


@pytest.fixture
def frames(table, split):
    return table, split(table, (0, 0, 1, 226, None))


@pytest.mark.parametrize(
    ("formula", "family", "arguments"),
    [
        ("factor(hit) ~ poly(x, 2) + g + gappy", r.binomial, {}),
        ("cbind(n, k %/% 9) ~ z", r.binomial("probit"), {"subset": "x > 1"}),
        ("n ~ z + g", r.poisson, {"offset": "log(x) / 9", "weights": "k"}),
        ("n ~ z - 1", r.quasipoisson, {"start": [0.1]}),
        ("y ~ x + f", r.Gamma("log"), {"weights": "k"}),
        ("y ~ x", r.inverse_gaussian, {}),
        ("y ~ x + g", r.gaussian, {"weights": "1 / x"}),
    ],
)
def test_summaries(frames, formula, family, arguments):
    whole, parts = (r.glm(formula, family, data=d, **arguments) for d in frames)
    assert repr(r.summary(parts)) == repr(r.summary(whole))
    np.testing.assert_allclose(r.vcov(parts), r.vcov(whole), rtol=1e-8, atol=1e-14)
    np.testing.assert_allclose([parts.aic, parts.null_deviance], [whole.aic, whole.null_deviance], rtol=1e-10)


def test_inference(table, capsys):
    printed = []
    for d in (table, dd.from_pandas(table, npartitions=2)):
        fit = r.glm("n ~ z + w", r.poisson, data=d)
        larger = r.glm("n ~ poly(z, 2) + w", r.poisson, data=d)
        results = [r.anova(fit, test="Rao"), r.anova(fit, larger, test="Rao"), r.drop1(fit, test="Chisq")]
        for result in (*results, r.confint(fit, "z"), r.step(fit, "~ . + x"), r.glance(fit)):
            r.rprint(result)
        printed.append(capsys.readouterr().out)
    assert printed[1] == printed[0]


def test_results_by_row(frames):
    whole, parts = (r.glm("y ~ x + gappy", r.Gamma, data=d) for d in frames)
    for method in (r.residuals, r.fitted, lambda fit: fit.weights):
        np.testing.assert_allclose(method(parts).compute(), method(whole), rtol=1e-8)
    expected = r.predict(whole, frames[0], "response", True).se_fit
    np.testing.assert_allclose(r.predict(parts, frames[0], "response", True).se_fit, expected, rtol=1e-8)
    np.testing.assert_allclose(
        r.predict(parts, frames[1], "response", True).se_fit.compute(), expected, rtol=1e-8
    )


def test_each_iteration_is_one_pass(table, passes):
    fit = r.glm("n ~ z", r.poisson, data=dd.from_pandas(table, npartitions=2))
    repr(r.summary(fit))
    # A look at one partition, the starting values, the iterations, and the sums for the summary.
    assert len(passes) == 1 + 1 + fit.iter + 1


@pytest.mark.parametrize("formula", ['I(g == "a" | z > 1) ~ g + x', "I(x > 6) ~ x + z", "w / 2 ~ z"])
def test_warnings(frames, formula):
    messages = []
    for d in frames:
        with warnings.catch_warnings(record=True, action="always") as caught:
            r.glm(formula, r.binomial, data=d)
        messages.append([str(warning.message) for warning in caught])
    assert messages[1] == messages[0] != []


def test_subset_can_leave_a_response_two_levels(frames):
    whole, parts = (r.glm("g ~ z", r.binomial, data=d, subset='g %in% c("b", "d")') for d in frames)
    assert repr(parts) == repr(whole)


def test_starts_by_row_are_refused(frames):
    with pytest.raises(r.RparityError, match="`mustart`"):
        r.glm("n ~ z", r.poisson, data=frames[1], mustart=np.ones(240))
