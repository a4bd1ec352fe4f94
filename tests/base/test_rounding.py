import numpy as np
import pandas as pd
import pytest

import rparity as r


def test_keeps_labels():
    frame = pd.DataFrame({"a": [1.234, 5678]}, index=["u", "v"])
    expected = pd.DataFrame({"a": [1.2, 5700]}, index=["u", "v"])
    pd.testing.assert_frame_equal(r.signif(frame, 2), expected)
    pd.testing.assert_series_equal(r.signif(frame["a"], 2), expected["a"])


def test_takes_digits_for_each_value():
    assert r.signif([1.234, 5.678], [1, 2]).tolist() == [1, 5.7]
    with pytest.raises(ValueError, match="`digits` has 2 values"):
        r.signif([1, 2, 3], [1, 2])


def test_passes_special_values_through():
    special = [0, np.inf, np.nan, 5e-324]
    np.testing.assert_array_equal(r.signif(special, 2), special)
