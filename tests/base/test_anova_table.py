import copy
import pickle

import numpy as np
import pandas as pd
import pytest

import rparity as r
from rparity.base.anova_table import AnovaTable


@pytest.fixture
def table():
    values = np.array([[1, 20.5, 0.01], [10, 33, np.nan]])
    axes = pd.Index(["<b>x", "Residuals"]), pd.Index(["Df", "Sum Sq", "Pr(>F)"])
    return AnovaTable.build(values, *axes, ["Response: y\x1b"])


@pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, lambda table: table.copy(), lambda table: pickle.loads(pickle.dumps(table))],
)
def test_a_copy_prints_the_same(table, duplicate):
    assert repr(duplicate(table)) == repr(table)


def test_slices_are_plain_frames(table):
    assert type(table.iloc[:1]) is type(table[["Df"]]) is pd.DataFrame
    assert table["Sum Sq"].iloc[1] == 33


def test_labels_stay_text(table):
    assert repr(table).startswith("Response: y\\033\n")
    assert "&lt;b&gt;x" in table._repr_html_()


def test_stars_can_be_turned_off(table, capsys):
    r.rprint(table, signif_stars=False)
    assert "*" not in capsys.readouterr().out
    assert "*" in repr(table)
    with r.options(show_signif_stars=False):
        assert "*" not in repr(table)


def test_still_prints_with_a_column_of_text(table):
    table["note"] = ["kept", "rest"]
    assert "kept" in repr(table)
