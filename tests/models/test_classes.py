"""Predicted classes compare with the response as it was given."""

import numpy as np
import pytest

import rparity as r

COLUMNS = ["weight", "year"]


@pytest.mark.parametrize("kind", [int, float, bool, "Int64"])
@pytest.mark.parametrize(
    ("classify", "errors_in_r"),
    [
        (lambda d: r.predict(r.qda("high ~ weight + year", d), d).class_, 35),
        (lambda d: r.predict(r.lda(d[COLUMNS], d["high"])).class_, 34),
        (lambda d: r.lda("high ~ weight + year", d, CV=True).class_, 34),
        (lambda d: r.predict(r.naiveBayes("high ~ weight + year", d), d), 38),
        (lambda d: r.predict(r.naiveBayes(d[COLUMNS], d["high"]), d), 38),
        (lambda d: r.knn(d[COLUMNS], d[COLUMNS], d["high"], k=5, prob=True), 36),
    ],
)
def test_numbers_and_logicals_stay_comparable(classify, errors_in_r, kind):
    auto = r.data("Auto")
    auto["high"] = (auto["mpg"] > auto["mpg"].median()).astype(kind)
    r.set_seed(1)
    predicted = classify(auto)
    assert np.sum(predicted != auto["high"]) == np.sum(auto["high"] != predicted) == errors_in_r
    assert r.levels(predicted).tolist() == (["FALSE", "TRUE"] if kind is bool else ["0", "1"])
