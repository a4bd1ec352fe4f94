import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rparity as r


@pytest.mark.filterwarnings("ignore:NAs produced")
def test_draws_and_the_place_in_the_stream_are_rs(r_values, run_r_call):
    for call, expected in r_values("draws")["calls"].items():
        r.set_seed(len(call) - 20)
        drawn = np.append(run_r_call(call)[-6:], r.runif(1))
        # Other C libraries may round a logarithm the other way.
        np.testing.assert_allclose(drawn, np.array(expected, dtype=float), rtol=1e-13, err_msg=call)


def test_a_loop_of_small_calls_follows_r(r_values):
    r.set_seed(5)
    for _ in range(400):
        last = [
            r.rnorm(3),
            r.rgamma(2, 2.5),
            r.runif(1),
            r.rpois(2, 4),
            r.sample(9, 2),
            r.rt(1, 5),
            r.rexp(1),
        ]
    np.testing.assert_allclose(np.concatenate(last), r_values("draws")["mixed"], rtol=1e-13)


@given(
    st.sampled_from([r.rgamma, r.rpois, r.rt, r.rnorm]),
    st.floats(0.2, 40),
    st.lists(st.integers(0, 250), max_size=4),
)
def test_draws_do_not_depend_on_how_calls_divide_them(draw, parameter, counts):
    r.set_seed(1)
    parts = [*(draw(count, parameter) for count in counts), r.runif(1)]
    r.set_seed(1)
    whole = [draw(sum(counts), np.full(sum(counts), parameter)), r.runif(1)]
    np.testing.assert_array_equal(np.concatenate(parts), np.concatenate(whole))


def test_huge_binomials_have_the_right_spread():
    # R's are 8% too wide here.
    r.set_seed(1)
    assert r.rbinom(50_000, 2e9, 0.5).std() == pytest.approx(np.sqrt(5e8), rel=0.01)


def test_extreme_parameters_end_without_numpy_warnings():
    r.set_seed(1)
    assert np.isinf(r.rnorm(50, 0, 1.7e308)).any()
    assert np.isinf(r.rt(500, 0.005, 1)).any()
    assert sorted(r.sample(3, prob=[1e308] * 3)) == [1, 2, 3]
    with pytest.raises(r.RparityError, match="so extreme"):
        r.rbeta(2, 1e300, 1e300)


def test_counts_are_integers_unless_one_is_missing():
    assert r.rpois(3, 2).dtype == r.rbinom(0, 2, 0.5).dtype == np.int64
    with pytest.warns(r.RparityWarning, match="`lambda_` must be finite"):
        assert np.isnan(r.rpois(2, [1, -1])).tolist() == [False, True]


def test_sample_keeps_the_kind_of_its_population():
    def drawn(population):
        r.set_seed(3)
        return r.sample(population, 3)

    places, letters = drawn(4) - 1, np.array(list("dbca"))
    assert drawn(list(letters)).tolist() == letters[places].tolist()
    factor = pd.Categorical(letters, categories=list("zdcba"), ordered=True)
    pd.testing.assert_extension_array_equal(drawn(factor), factor[places])
    series = pd.Series([1.5, 2.5, 3.5, 4.5], index=letters, name="x")
    pd.testing.assert_series_equal(drawn(series), series.iloc[places])
    assert drawn(pd.DataFrame(columns=letters)).columns.tolist() == letters[places].tolist()
    assert r.sample([]).size == 0
    assert r.sample(0.5).tolist() == [0.5]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.sample(3, 4), "replace=True"),
        (lambda: r.sample([], 1, True), "empty"),
        (lambda: r.sample(3, -1), "`size` must be at least 0"),
        (lambda: r.sample(10**16, 1), "population is at most"),
        (lambda: r.sample(3, 2, prob=[1, 2]), "has 2 values"),
        (lambda: r.sample(3, 2, prob=[1, np.nan, 2]), "value 2 is nan"),
        (lambda: r.sample(3, 2, prob=[1, 0, 0]), "1 positive"),
        (lambda: r.sample(3, prob=[1e300, 1e-300, 1]), "2 positive"),
        (lambda: r.rnorm(-1), "`n` must be at least 0"),
        (lambda: r.rnorm(1e12), "at most 2,147,483,647"),
        (lambda: r.rnorm(2, "a"), "`mean` must be numeric"),
        (lambda: r.rgamma(1, 2, rate=2, scale=2), "not both"),
    ],
)
def test_a_refused_call_names_the_cause_and_leaves_the_stream(call, message):
    r.set_seed(1)
    with pytest.raises(r.RparityError, match=message):
        call()
    assert r.runif(1)[0] == pytest.approx(0.2655086631)
