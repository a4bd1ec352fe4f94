import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rparity as r
from rparity.errors import InputError


def test_equals_r(r_values):
    expected, dist = r_values("lm"), r.data("cars")["dist"]
    np.testing.assert_allclose(r.poly(dist, 15).head(5), expected["poly15"], atol=1e-7)
    coefs = r.poly(dist, 4).attrs["coefs"]
    for name in ("alpha", "norm2"):
        np.testing.assert_allclose(coefs[name], expected["poly_coefs"][name], rtol=1e-10)
    np.testing.assert_allclose(r.poly(dist[:3], degree=4, coefs=coefs), r.poly(dist, 4)[:3], atol=1e-12)


@given(st.integers(0, 999), st.integers(1, 45), st.sampled_from([1e-6, 1, 1e8]))
def test_columns_are_orthonormal_polynomials_at_any_degree(seed, degree, scale):
    x = np.random.default_rng(seed).lognormal(size=60) * scale
    basis = np.column_stack([np.full(60, 60**-0.5), r.poly(x, degree)])
    np.testing.assert_allclose(basis.T @ basis, np.eye(degree + 1), atol=1e-10)
    # Polynomials of rising degree, and only they, make multiplication by x tridiagonal.
    assert np.abs(np.triu((basis.T * x) @ basis, 2)).max() < 1e-10 * x.max()


def test_where_the_recurrence_fails_prediction_is_refused():
    cars = r.data("mtcars")
    fit = r.lm("mpg ~ poly(wt, 28)", cars)
    with pytest.raises(InputError, match="cannot be evaluated accurately"):
        r.predict(fit, cars)


@pytest.mark.parametrize(
    ("x", "degree", "message"),
    [
        ([1, 2, 2, 1, 3], 3, "distinct points, which is 3"),
        ([1, 2, None, 4], 1, "missing"),
        ([1, 2, 3], 0, "at least 1"),
    ],
)
def test_bad_input(x, degree, message):
    with pytest.raises(InputError, match=message):
        r.poly(x, degree)
