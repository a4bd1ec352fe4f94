import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import rparity as r
from rparity import cli

ROOT = Path(__file__).parents[2]
TABLE = "Rust,weeks outside,coat\n6.5,19,None\n2.1,9,Wax\n9.1,28,None\n1.6,3,Wax\n3.4,7,None\n2.5,7,Wax\n"
FORMULA = "Rust ~ weeks.outside + coat"


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Run in a scratch folder whose d.csv holds `table`. Gives the output, or the error message."""
    monkeypatch.chdir(tmp_path)

    def run(*words, table=TABLE, status=0):
        Path("d.csv").write_text(table, encoding="utf-8")
        code, (out, err) = cli.run(words), capsys.readouterr()
        assert code == status, err
        if status:
            assert (out, err.count("rparity: "), "fault in rparity" in err) == ("", 1, False), err
        return err if status else out

    return run


def test_prints_what_r_prints(command, r_values):
    expected = r_values("command")
    assert command("lm", "dist~speed", "cars") == expected["summary"]
    words = ["mpg ~ wt + factor(cyl)", "mtcars", "--subset", "hp>70", "--weights", "1/disp", "--anova"]
    assert command("lm", *words) == expected["weighted"]


def test_glm_prints_what_r_prints(command, r_values):
    expected = r_values("command")
    words = ["case ~ spontaneous + induced", "infert", "--family", "binomial", "--link", "probit"]
    assert command("glm", *words) == expected["probit"]
    assert (
        command("glm", "breaks ~ wool", "warpbreaks", "--family", "Poisson", "--anova") == expected["counts"]
    )


def test_every_kind_of_file_gives_the_same_fit(command):
    expected, frame = command("lm", FORMULA, "d.csv"), r.read_csv(text=TABLE)
    frame.to_excel("d.xlsx", index=False)
    os.rename("d.xlsx", "d.XLSX")
    frame.to_parquet("d.parquet")
    frame.to_parquet("d.bin")
    frame.to_csv("d.txt", sep=" ", index=False)
    frame.to_csv("d.csv.gz", sep=";", decimal=",", index=False)
    for words in ["d.XLSX"], ["d.parquet"], ["d.bin", "--format", "parquet"], ["d.txt"], ["d.csv.gz"]:
        assert command("lm", FORMULA, *words) == expected


def test_a_workbook_on_standard_input(command, monkeypatch):
    r.read_csv(text=TABLE).to_excel(book := io.BytesIO(), index=False)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(book.getvalue())))
    assert command("lm", FORMULA, "-") == command("lm", FORMULA, "d.csv").replace("= d)", "= stdin)")


def test_json_and_csv(command, r_values):
    expected = r_values("command")
    result = json.loads(command("lm", "dist ~ speed", "cars", "--json", "--anova"))
    table = r.read_csv(text=command("lm", "dist ~ speed", "cars", "--csv"))
    for name, values in expected["coefficients"].items():
        close = values if name == "term" else pytest.approx(values, rel=1e-10)
        assert [row[name] for row in result["coefficients"]] == close
        assert table[name].tolist() == close
    assert result["model"]["r.squared"] == pytest.approx(expected["r_squared"], rel=1e-10)
    assert [result["anova"][-1][name] for name in ("term", "df", "p.value")] == ["Residuals", 48, None]


def test_a_figure_is_saved(command):
    assert "Coefficients" in command("lm", "dist ~ speed", "cars", "--plot", "p.PNG")
    assert Path("p.PNG").read_bytes().startswith(b"\x89PNG")


def test_r_files(command):
    objects = str(ROOT / "fixtures/files/objects.RData")
    expected = command("lm", "mpg ~ wt", "mtcars").replace("mtcars", "objects")
    assert command("lm", "mpg ~ wt", objects, "--object", "mtcars") == expected
    assert "frames mtcars, scaled" in command("lm", "mpg ~ wt", objects, status=1)
    assert "data = frame" in command("lm", "i ~ 1", str(ROOT / "fixtures/files/frame.rds"))


def test_names_match_in_any_case_when_just_one_fits(command):
    assert command("lm", FORMULA, "d.csv", table=TABLE.replace("Rust,weeks", "RUST,Weeks")) == command(
        "lm", FORMULA, "d.csv"
    )
    assert "`weeks outside`" in command("lm", "rust ~ `weeks outside`", "d.csv")
    assert "ab" in command("lm", "y ~ ab", "d.csv", table="y,Ab,AB\n1,2,3\n2,4,4\n4,1,1", status=1)
    assert "raw = T" in command("lm", "y ~ poly(x, 1, raw = T)", "d.csv", table="y,x,t\n1,2,0\n2,4,0\n4,1,0")


@pytest.mark.parametrize(
    ("cell", "message", "flags"),
    [
        (("9,Wax", "9,wax"), "'wax' in row 2", ["--col-classes", "coat=factor"]),
        (("2.1,", "#DIV/0!,"), "row 2 holds '#DIV/0!'", ["--na-strings", "#DIV/0!"]),
        ((",28,", ',"2,800",'), "row 3 holds '2,800'", ["--thousands", ","]),
        (
            ("2.5,7,Wax\n", "2.5,7,Wax\n25.2,73,\n"),
            "`--drop-rows 7`.*`--drop-rows none`",
            ["--drop-rows", "7"],
        ),
        (("coat\n", "coat\nmm,weeks,\n"), "Row 1 looks like units", ["--drop-rows", "1"]),
    ],
)
def test_a_doubtful_file_is_refused_with_the_flag_that_settles_it(command, cell, message, flags):
    error = command("lm", FORMULA, "d.csv", table=TABLE.replace(*cell), status=1)
    assert re.search(message, error)
    assert flags[0] in error
    assert "Coefficients" in command("lm", FORMULA, "d.csv", *flags, table=TABLE.replace(*cell))


def test_only_columns_that_the_model_takes_as_read_are_doubted(command):
    table = "y,x,day\n1,2,01/02/2024\n2,4,01/02/2024\n4,1,03/02/2024\n3,7,03/02/2024"
    for formula in "y ~ x", "y ~ . - day", "y ~ factor(day)":
        assert "Coefficients" in command("lm", formula, "d.csv", table=table)
    assert "'01/02/2024' in row 1" in command("lm", "y ~ .", "d.csv", table=table, status=1)
    assert "\nday " in command("lm", "y ~ day", "d.csv", "--date-format", "%d/%m/%Y", table=table)


def test_numbers_with_units_are_refused_but_a_few_codes_are_levels(command):
    table = "y,w,dose\n1,2.5 kg,5mg\n2,4 kg,5mg\n4,1 kg,10mg\n3,7 kg,10mg"
    assert "'2.5 kg' in row 1" in command("lm", "y ~ w", "d.csv", table=table, status=1)
    assert "dose5mg" in command("lm", "y ~ dose", "d.csv", table=table)


def test_labels_cannot_drive_the_terminal(command):
    assert "\x1b" not in command("lm", FORMULA, "d.csv", table=TABLE.replace("Wax", "W\x1b[2Jax"))


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ([], 2, "COMMAND"),
        (["lm", "dist", "~", "speed", "cars"], 2, "Put the formula in quotes"),
        (["lm", "y ~ x", "cars", "--plot", "d.csv"], 2, "must end in"),
        (["lm", "y ~ x", "cars", "--plot", "no/p.png"], 2, "no folder"),
        (["lm", "y ~ x", "cars", "--json", "--csv"], 2, "not allowed"),
        (["lm", "dist ~ (speed", "cars"], 1, "^"),
        (["lm", "dist ~ sped", "cars"], 1, "`speed`"),
        (["lm", "dist ~ arguments", "cars"], 1, "`arguments`"),
        (["lm", "y ~ x", "d.csv"], 1, "columns are Rust, weeks.outside, coat. If the table was misread"),
        (["glm", "y ~ x", "cars", "--family", "normal"], 2, "choose from"),
        (["glm", "y ~ x", "cars", "--link", "logg"], 1, "logg"),
        (["lm", "y ~ x", "carz"], 1, "Did you mean `cars`"),
        (["lm", "y ~ x", "e.csv"], 1, "Did you mean `d.csv`"),
        (["lm", "y ~ x", "d.csv", "--sheet", "2"], 1, "`--sheet` does not apply to text files"),
        (["lm", "y ~ x", "cars", "--skip", "2"], 1, "does not apply to a bundled"),
        (["lm", "y ~ x", "d.csv", "--format", "parquet"], 1, "cannot be read as Parquet"),
        (["lm", "y ~ x", "d.csv", "--skip", "-1"], 1, "`--skip` must be at least 0"),
    ],
)
def test_a_mistake_gets_one_message(command, words, status, message):
    assert message in command(*words, status=status)


def process(*words, **streams):
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    words = [sys.executable, "-m", "rparity", *(word.encode() for word in words)]
    return subprocess.run(words, cwd=ROOT, env=os.environ | locale, stderr=subprocess.PIPE, **streams)


def test_standard_input_under_an_ascii_locale():
    done = process("lm", "녹 ~ coat", "-", input=TABLE.replace("Rust", "녹").encode(), stdout=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"")
    assert "lm(formula = 녹 ~ coat, data = stdin)" in done.stdout.decode()


def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    done = process("lm", "dist ~ speed", "cars", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")
