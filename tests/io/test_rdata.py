import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rparity as r

FILES = Path(__file__).parents[2] / "fixtures" / "files"


def test_a_frame_keeps_its_types():
    frame = r.readRDS(FILES / "frame.rds")
    assert frame.dtypes.astype(str).tolist() == [
        *("float64", "Int64", "str", "category", "category", "boolean", "datetime64[s]", "datetime64[us]")
    ]
    assert list(frame["f"].cat.categories) == ["u", "z", "b"]
    assert frame["o"].cat.ordered
    assert np.isnan(frame["x"].to_numpy() + 1).sum() == 1


def test_load_gives_every_object_by_name():
    objects = r.load(FILES / "objects.RData")
    pd.testing.assert_frame_equal(objects["mtcars"], r.data("mtcars"), check_exact=True)
    pd.testing.assert_frame_equal(objects["nested"]["rows"], r.data("cars").loc[[5, 2]])
    assert objects["nested"]["none"].shape == (0, 2)
    assert objects["nested"]["words"].tolist() == ["x", "y"]
    assert objects["scaled"].loc[1].to_dict() == {"n": 1, "z": -1, "m.a": 1, "m.b": 4}
    assert objects["named"].dropna().to_dict() == {"a": 1.5}
    assert objects["square"].to_dict("list") == {"p": [1, 2], "q": [3, 4]}


@pytest.mark.parametrize("content", [b"", b"a,b\n", (FILES / "frame.rds").read_bytes()[:200]], ids=len)
def test_a_damaged_file(content):
    with pytest.raises(r.RparityError, match="cannot be read as R data"):
        r.readRDS(io.BytesIO(content))


def test_load_points_to_readrds():
    with pytest.raises(r.RparityError, match="readRDS"):
        r.load(FILES / "frame.rds")
