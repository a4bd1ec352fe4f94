"""Principal components. Their print-outs, with R's signs, are in fixtures/printouts/textbook."""

import numpy as np
import pytest

import rparity as r


@pytest.mark.parametrize("shape", [(200, 5), (7, 5), (3, 8), (300, 40)])
def test_components_are_uncorrelated_and_rebuild_the_data(shape):
    data = np.random.default_rng(1).normal(50, 3, shape)
    fit = r.prcomp(data, scale_=True)
    np.testing.assert_allclose(r.cov(fit.x), np.diag(fit.sdev**2), atol=1e-12)
    np.testing.assert_allclose(fit.x.to_numpy() @ fit.rotation.to_numpy().T * fit.scale + fit.center, data)
    np.testing.assert_allclose(r.predict(fit, data), fit.x, atol=1e-12)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.prcomp(r.data("iris")), "`Species` must be numeric"),
        (lambda: r.prcomp(r.data("airquality")), "`Ozone` is missing or infinite in row 5"),
        (lambda: r.prcomp({"a": [1, 2, 4], "b": [0.1] * 3}, scale_=True), "`b` is constant"),
        (lambda: r.prcomp("dist ~ speed", r.data("cars")), "no response"),
        (lambda: r.predict(r.prcomp(r.data("cars")), {"speed": [1], "Dist": [2]}), "no column `dist`"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(r.RparityError, match=message):
        call()
