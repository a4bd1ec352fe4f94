import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rparity as r
from rparity.layout.labels import number_label


def written(x, **arguments):
    r.write_csv(x, file := io.StringIO(), **arguments)
    return file.getvalue()


def test_writes_as_r_does(r_values):
    expected = r_values("r_files")
    frame = r.readRDS(Path(__file__).parents[2] / "fixtures/files/frame.rds")
    assert written(frame) == expected["frame"]
    assert written(frame.drop(columns="s"), row_names=False, quote=False, na="") == expected["bare"]
    assert written(r.data("mtcars")) == expected["mtcars"]
    assert written(pd.Series({"a": 1.5, "b": None})) == expected["named"]
    assert written(np.array([[1, 3], [2, 4]])) == expected["matrix"]
    assert written(np.array(expected["numbers"], float), row_names=False) == expected["numbers_written"]


@given(st.floats(allow_nan=False) | st.integers(-999, 999).map(lambda whole: whole * 1e4), st.integers(-3, 9))
def test_the_quick_spelling_of_numbers_is_the_general_one(value, scipen):
    with r.options(scipen=scipen):
        assert written([value], row_names=False).split()[1] == number_label(value, scipen)


@pytest.mark.parametrize("quote", [True, False])
@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "a,=1", "a\n=1"])
def test_no_cell_starts_a_formula(text, quote):
    frame = pd.DataFrame({text: [text], "f": pd.Categorical([text])}, index=[text])
    cells = [cell for row in csv.reader(io.StringIO(written(frame, quote=quote))) for cell in row]
    assert [cell.removeprefix("'") for cell in cells] == ["", text, "f", text, text, text]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


def test_harmless_text_and_the_opt_out_are_left_alone():
    assert written(["-1.5", "-", "+"], row_names=False, quote=False) == "x\n-1.5\n-\n+\n"
    assert written(["=1"], row_names=False, escape_formulas=False) == '"x"\n"=1"\n'


@pytest.mark.parametrize("name", ["d.csv", "d.csv.gz"])
def test_a_file_reads_back(tmp_path, name):
    r.write_csv(r.data("swiss"), tmp_path / name)
    pd.testing.assert_frame_equal(r.read_csv(tmp_path / name, row_names=1), r.data("swiss"))


def test_a_failure_leaves_the_file_as_it_was(tmp_path):
    (path := tmp_path / "d.csv").write_text("kept")
    with pytest.raises(r.RparityError, match="latin1 cannot hold '서'"):
        r.write_csv(["서울"], path, fileEncoding="latin1")
    assert path.read_text() == "kept"
    with pytest.raises(r.RparityError, match="cannot be written"):
        r.write_csv([1], tmp_path / "no" / "d.csv")
