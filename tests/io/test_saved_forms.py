"""A file as people save it gives the clean file's frame, or a message that names the cause."""

import io
import itertools
import unicodedata

import pandas as pd
import pytest

import rparity as r

ROWS = [
    ["region", "price", "units"],
    ["Côte", "1234.5", "12"],
    ["North", "-0.25", "7"],
    ["Côte", "987", "1500"],
    ["Zürich", "3.125", "41"],
    ["North", "20.75", "3"],
]
CLEAN = pd.DataFrame(
    [(region, float(price), int(units)) for region, price, units in ROWS[1:]], range(1, 6), ROWS[0]
)


def saved(rows=ROWS, sep=",", end="\n", dec="."):
    return "".join(sep.join(cell.replace(".", dec) for cell in row) + end for row in rows)


LAYOUTS = {
    "plain": ROWS,
    "title": [["Sales report"], [], *ROWS],
    "padded title": [["Sales", "", ""], ["", "", ""], *ROWS],
    "export details": [["Exported", "2024-01-02"], ["By", "admin"], *ROWS],
    "group names": [["Place", "Figures", ""], *ROWS],
    "blank rows": [[], *ROWS[:2], [], ["  "], ["", "", ""], *ROWS[2:], ["", "", ""], []],
    "trailing separator": [[*row, ""] for row in ROWS],
    "trailing separator below the header": [ROWS[0], *([*row, ""] for row in ROWS[1:])],
    "margin": [["", *row] for row in ROWS],
    "spaces": [[f" {cell}\xa0" for cell in row] for row in ROWS],
    "quotes": [[f'"{cell}"' for cell in row] for row in ROWS],
    "spaces before quotes": [[f' "{cell}"' for cell in row] for row in ROWS],
    "decomposed": [[unicodedata.normalize("NFD", cell) for cell in row] for row in ROWS],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_in_every_dialect(layout):
    dialects = [(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), ("|", ".")]
    for (sep, dec), end in itertools.product(dialects, ["\n", "\r\n", "\r"]):
        text = saved(LAYOUTS[layout], sep, end, dec)
        pd.testing.assert_frame_equal(r.read_csv(text=text), CLEAN, obj=repr(text))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(encoding):
    pd.testing.assert_frame_equal(r.read_csv(io.BytesIO(saved().encode(encoding))), CLEAN)


def test_korean():
    frame = r.read_csv(io.BytesIO("지역,점수\n서울,1\n부산,2\n".encode("cp949")))
    assert frame.to_dict("list") == {"지역": ["서울", "부산"], "점수": [1, 2]}


@pytest.mark.parametrize(("labels", "encoding"), [(["남", "여"], "cp949"), (["µg", "mg"], "cp1252")])
def test_short_labels_late_among_many_numbers(labels, encoding):
    text = "g,x\n" + "a,1.5\n" * 50_000 + "".join(f"{label},2\n" for label in labels) * 30
    assert r.read_csv(io.BytesIO(text.encode(encoding)))["g"].tolist()[-2:] == labels


def test_a_sep_line():
    pd.testing.assert_frame_equal(r.read_csv(text="sep=:\r\n" + saved(sep=":")), CLEAN)


def test_a_code_fence():
    pd.testing.assert_frame_equal(r.read_csv(text=f"```csv\n{saved()}```\n"), CLEAN)


def test_explicit_arguments_win():
    text = saved(sep=";", dec=",")
    assert r.read_csv(text=saved(sep=";"), sep=",").shape == (5, 1)
    assert r.read_csv(text=text, dec=".")["price"].iloc[0] == "1234,5"
    assert r.read_csv(text="Title,,\n" + saved(), skip=0, drop_rows=[]).columns[0] == "Title"


@pytest.mark.parametrize(
    ("text", "argument", "first"),
    [
        ('a,b\n"1,234",x\n512,y', {"thousands": ","}, 1234),
        ("a\tb\n1,234\tx\n5,678\ty", {"dec": ","}, 1.234),
        ("a;b\n1.234,5;x\n2,5;y", {"thousands": "."}, 1234.5),
        ("a;b\n1\u202f234,5;x\n2,5;y", {"thousands": " "}, 1234.5),
    ],
)
def test_a_number_that_could_be_grouped_stays_text_until_an_argument_settles_it(text, argument, first):
    assert isinstance(r.read_csv(text=text)["a"].iloc[0], str)
    assert r.read_csv(text=text, **argument)["a"].iloc[0] == first


@pytest.mark.parametrize("text", ["a;b\n1.234;x\n512;y", "a;b\n1.234;0,5\n5.678;1"])
def test_a_point_that_could_group_thousands_is_refused(text):
    with pytest.raises(r.RparityError, match=r"'1\.234' in row 1"):
        r.read_csv(text=text)
    assert r.read_csv(text=text, thousands=".")["a"].iloc[0] == 1234
    assert r.read_csv(text=text, dec=".")["a"].iloc[0] == 1.234


def test_thousands_must_group_digits():
    assert r.read_csv(text='a,b\n"1,5",x', thousands=",")["a"].iloc[0] == "1,5"


@pytest.mark.parametrize(
    ("rows", "message", "extra"),
    [
        ([*ROWS, ["Total", "", "9"]], "Row 6 looks like totals.*'Total'", [6]),
        ([*ROWS, ["", "", "1563"]], "`units` has 1563, the sum", [6]),
        ([*ROWS, ["All regions", "2245.125", "1563"]], "Row 6 looks like totals", [6]),
        ([*ROWS, ["Average", "449", "312.6"]], "Row 6 looks like means", [6]),
        ([*ROWS[:3], ["Subtotal", "1", "19"], *ROWS[3:], ["Total", "2", "3"]], r"drop_rows=\[3, 7\]", [3, 7]),
        ([ROWS[0], ["", "EUR", "pieces"], *ROWS[1:]], "Row 1 looks like units.*'EUR'", [1]),
        ([ROWS[0], ["", "EUR", ""], *ROWS[1:]], "Row 1 looks like units", [1]),
    ],
)
def test_totals_and_units_are_refused_until_dropped_or_kept(rows, message, extra):
    for text in (saved(rows), saved(rows, ";", dec=",")):
        with pytest.raises(r.RparityError, match=message):
            r.read_csv(text=text)
        pd.testing.assert_frame_equal(r.read_csv(text=text, drop_rows=extra), CLEAN)
        assert len(r.read_csv(text=text, drop_rows=[])) == len(rows) - 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("a,b\n" + "1,2\n" * 50 + "3,4,5\n", "Line 52 has 3 fields for 2 columns: '5'"),
        ("a,b\n12,5,1\n7,25,2\n", "Line 2 has 3 fields"),
        ("a,b\n" + "1,x\n" * 50 + '2,"y\n3,z\n', "line 52 is never closed"),
        ("a,b\n" + "1,x\n" * 200_000 + '2,"y\n' + "3,z\n" * 200_000, "line 200002.*never closed"),
        ("a," * 10_000 + "\n1" * 10_000, "blank cells would be added"),
    ],
    ids=lambda text: text[:20],
)
def test_a_broken_file_is_refused(text, message):
    with pytest.raises(r.RparityError, match=message):
        r.read_csv(text=text)


@pytest.mark.parametrize("slip", ["north", "North.", "Ｎｏｒｔｈ", "North\u200b"])
def test_a_mistyped_label_is_pointed_out(slip):
    text = saved([*ROWS, [slip, "1", "2"]])
    with pytest.warns(r.RparityWarning, match="in row 6 and 'North' elsewhere"):
        data = r.read_csv(text=text)
    response = data.columns[-1]
    with pytest.raises(r.RparityError, match="in row 6 and 'North' elsewhere"):
        r.lm(f"{response} ~ region", data.dropna())
    assert r.lm(f"{response} ~ factor(region)", data).rank == 4
    assert r.lm(f"{response} ~ region", data.replace(slip, "North")).rank == 3
    assert len(r.read_csv(text=text, colClasses={"region": "factor"})["region"].cat.categories) == 4
