import hashlib
from pathlib import Path

import numpy as np
import pytest

import rparity as r
from rparity.datasets import NAMES

CLASSES = {"float64": "numeric", "int64": "integer", "Int64": "integer", "category": "factor"}


def test_every_set_equals_r_bit_for_bit(r_values):
    expected = r_values("datasets")["sets"]
    assert expected.keys() == set(NAMES)
    for name in NAMES:
        frame = r.data(name)
        classes, labels, values = {}, list(frame.index), []
        for label, column in frame.items():
            classes[label] = (
                "ordered" if getattr(column.dtype, "ordered", False) else CLASSES[column.dtype.name]
            )
            if column.dtype == "category":
                labels += list(column.cat.categories)
                column = column.cat.codes + 1
            values.append(column.to_numpy("<f8", na_value=-1))
        assert {
            "classes": classes,
            "labels": hashlib.md5("\n".join(map(str, labels)).encode()).hexdigest(),
            "values": hashlib.md5(np.concatenate(values).tobytes()).hexdigest(),
        } == expected[name], name


def test_every_set_is_credited():
    page = (Path(__file__).parents[2] / "docs" / "data-sets.md").read_text(encoding="utf-8")
    assert [name for name in NAMES if f"| `{name}` |" not in page] == []


def test_whole_number_row_names_are_integers():
    assert r.data("Auto").index[-1] == 397
    assert r.data("Carseats").loc[1:3].shape[0] == 3


def test_each_call_gives_a_fresh_frame():
    edited = r.data("cars")
    edited.loc[1, "speed"] = -1
    edited.index.name = "row"
    assert r.data("cars").loc[1, "speed"] == 4
    assert r.data("cars").index.name is None


def test_a_wrong_name_gets_the_nearest():
    with pytest.raises(KeyError, match="Did you mean `Auto`"):
        r.data("auto")
