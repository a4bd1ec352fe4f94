"""Long columns of under 8 bytes are never widened whole, and are still computed with in double precision."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import rparity as r
from rparity.formula import frame

TYPES = ["float32", "float16", "int16", "uint8", "Int32", "Float32", "float[pyarrow]"]


@pytest.mark.parametrize("dtype", TYPES)
def test_the_results_are_those_of_doubles(dtype, monkeypatch):
    monkeypatch.setattr(frame, "FEWEST_NARROW_ROWS", 1)
    cars = r.data("mtcars")
    narrow = cars.assign(a=(cars.hp // 2).astype(dtype), b=(cars.disp // 2).astype(dtype))
    narrow.loc["Valiant", "mpg"] = np.nan
    wide = narrow.astype({"a": float, "b": float})
    measures = (
        r.coef,
        r.fitted,
        r.hatvalues,
        r.model_matrix,
        r.model_frame,
        lambda fit: r.predict(fit, wide),
    )
    for fitter in (r.lm, r.glm):
        ours, expected = (fitter("mpg ~ a * b + a:factor(am) + I(a * a)", data=d) for d in (narrow, wide))
        for measure in measures:
            np.testing.assert_allclose(np.asarray(measure(ours), float), np.asarray(measure(expected), float))


@pytest.mark.parametrize("dtype", ["float32", "Int32"])
def test_a_large_fit_needs_less_than_half_its_data(dtype):
    values = np.random.default_rng(1).integers(0, 100, (400_000, 21), dtype=np.int32)
    data = pd.DataFrame(values).add_prefix("x").astype(dtype)
    r.lm("x0 ~ .", data.head(50))
    tracemalloc.start()
    try:
        r.lm("x0 ~ .", data)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < values.nbytes / 2
