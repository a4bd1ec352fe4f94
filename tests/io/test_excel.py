import datetime
import io

import openpyxl
import pandas as pd
import pytest

import rparity as r

ROWS = [
    ["weeks outside", "coating", "rust", "sealed", "day"],
    [19, "None", 0.1 + 0.7, True, datetime.date(2024, 1, 31)],
    [9, " Wax ", "NA", False, None],
    ["29", None, 1e-7, None, datetime.date(2024, 2, 1)],
]
AS_CSV = f"""weeks outside,coating,rust,sealed,day
19,None,{0.1 + 0.7},TRUE,2024-01-31
9,Wax,NA,FALSE,
29,NA,1e-7,,2024-02-01"""


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize(
    "rows",
    [ROWS, [["Trial"], [], *ROWS[:2], [], *ROWS[2:]], [[], [None, "Trial"], *([None, *row] for row in ROWS)]],
)
def test_a_sheet_gives_the_frame_of_the_same_csv_file(rows):
    expected = r.read_csv(text=AS_CSV, date_format="%Y-%m-%d")
    pd.testing.assert_frame_equal(r.read_excel(workbook(data=rows)), expected, check_exact=True)


def test_readxl_arguments():
    def read(**arguments):
        return r.read_excel(workbook(notes=[], data=ROWS), **arguments).to_dict("list")

    assert read(range="data!A1:B3") == {"weeks.outside": [19, 9], "coating": ["None", "Wax"]}
    assert read(sheet=2, range="A:A", n_max=1, check_names=False) == {"weeks outside": [19]}
    assert read(sheet="data", range="A2:B2", col_names=False) == {"V1": [19], "V2": ["None"]}
    assert read(sheet=2, skip=3, col_names=list("abcde"), col_types=["text"] + ["skip"] * 4) == {"a": ["29"]}
    with pytest.raises(r.RparityError, match="no data in the sheet `notes`; choose a `sheet`"):
        read()
    with pytest.raises(r.RparityError, match="Did you mean `data`"):
        read(sheet="Data")


def test_an_error_cell_is_not_taken_for_a_missing_value():
    rows = [["x"], [1.5], ["#DIV/0!"]]
    assert r.read_excel(workbook(data=rows))["x"].tolist() == ["1.5", "#DIV/0!"]
    assert r.read_excel(workbook(data=rows), na="#DIV/0!")["x"].isna().tolist() == [False, True]


def test_numbers_keep_their_value_beside_text_with_decimal_commas():
    assert r.read_excel(workbook(data=[["x"], [1.234], ["2,5"]]), dec=",")["x"].tolist() == [1.234, 2.5]


def test_a_totals_row_is_refused():
    with pytest.raises(r.RparityError, match="Row 4 looks like totals"):
        r.read_excel(workbook(data=[*ROWS, [57, "Total"]]))


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", workbook(data=ROWS).read()[:900]], ids=len)
def test_what_is_not_a_workbook(content):
    with pytest.raises(r.RparityError, match="not a workbook"):
        r.read_excel(io.BytesIO(content))
