import numpy as np
import pandas as pd
import polars as pl
import pytest

import rparity as r


def test_statistics_are_read_by_name():
    x = r.summary([1, 2, 6, None])
    assert (x["Median"], x["Mean"], x["NA's"]) == (2, 3, 1)
    assert r.summary(pd.DataFrame({"g": r.factor(["a", "b", "a"])}))["g"]["a"] == 2


def test_other_libraries_give_the_same_summary():
    columns = {"x": [1.5, None, 4.0], "who": ["a", None, "c"], "paid": [True, None, False]}
    expected = repr(r.summary(r.data_frame(columns)))
    assert repr(r.summary(pl.DataFrame(columns))) == expected
    assert repr(r.summary(r.data_frame(columns).convert_dtypes(dtype_backend="pyarrow"))) == expected


def test_leaves_its_argument_unsorted():
    x = np.array([3.14, 1.0, 2.0])
    r.summary(x, digits=1)
    assert x.tolist() == [3.14, 1, 2]


def test_refuses_a_result_that_has_no_summary():
    with pytest.raises(TypeError, match="does not apply to a HTest"):
        r.summary(r.t_test([1, 2]))
