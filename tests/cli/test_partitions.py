import logging
import socket
import sys

import dask
import pytest
from distributed import LocalCluster

import rparity as r
from rparity import cli

FORMULA = "mpg ~ poly(WT, 2) + kind"


def local_cluster():
    local = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    return LocalCluster(n_workers=1, processes=False, protocol="tcp", **local)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run beside cars.csv, and its rows in the files of cars/. Gives the status and the two streams."""
    monkeypatch.chdir(tmp_path)
    cars = r.data("mtcars").sort_values("cyl").reset_index(drop=True)
    cars["kind"] = cars["cyl"].map({4: "small", 6: "mid", 8: "big"})
    cars.to_csv("cars.csv", index=False)
    (tmp_path / "cars").mkdir()
    for number in range(4):
        part = cars.iloc[8 * number : 8 * number + 8]
        part.to_csv(f"cars/{number}.csv", index=False, sep=";", decimal=",")
        part.to_parquet(f"cars/{number}.parquet")
    return lambda *words: (cli.run(words), *capsys.readouterr())


@pytest.mark.parametrize("pattern", ["cars/*.csv", "cars/?.parquet"])
def test_a_pattern_gives_what_one_file_gives(run, pattern):
    for command, *words in (["lm", "--anova", "--subset", "hp > 60"], ["glm", "--family", "Gamma"]):
        expected = run(command, FORMULA, "cars.csv", *words)
        assert expected[0] == 0
        assert run(command, FORMULA, pattern, *words) == expected


def test_a_cluster_and_its_progress_bar(run, monkeypatch):
    expected = run("lm", FORMULA, "cars.csv")[:2]
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with local_cluster() as cluster:
        status, out, err = run("lm", FORMULA, "cars/*.parquet", "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > 0
    assert (status, out) == expected
    assert "100% Completed" in err


def test_a_readers_warning_comes_back_from_the_cluster(run, tmp_path):
    (tmp_path / "a1.csv").write_text("y,day\n1,a\n2,b\n4,a\n", encoding="utf-8")
    (tmp_path / "a2.csv").write_text("y,day\n3,2020-01-02\n5,2020-01-03\n", encoding="utf-8")
    with local_cluster() as cluster:
        status, _, err = run("lm", "y ~ day", "a?.csv", "--scheduler", cluster.scheduler_address)
    assert (status, err.count("a2.csv`: As in R, `day` is taken as a factor")) == (0, 1)


def test_a_scheduler_that_does_not_answer(run):
    with socket.socket() as silent, dask.config.set({"distributed.comm.timeouts.connect": "0.1s"}):
        silent.bind(("127.0.0.1", 0))
        status, _, err = run("lm", FORMULA, "cars.csv", "--scheduler", f"127.0.0.1:{silent.getsockname()[1]}")
    assert status == 1
    assert "No Dask scheduler answers" in err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["none/*.csv"], "No file matches"),
        (["cars/*"], "several kinds"),
        (["cars/*.csv", "--format", "parquet"], "cannot be read as Parquet"),
        (["cars/*.csv", "--col-classes", "cyl=factor"], "Write factor(cyl)"),
        (["cars/*.csv", "--plot", "out.png"], "plot() needs the fit's rows"),
    ],
)
def test_bad_input(run, words, message):
    status, out, err = run("lm", FORMULA, *words)
    assert (status, out) == (1, "")
    assert message in err


def test_a_file_with_other_columns_is_named(run, tmp_path):
    (tmp_path / "cars" / "9.csv").write_text("mpg,wt\n1,2\n", encoding="utf-8")
    assert "9.csv`: Only one of this file and the first has a column" in run("lm", FORMULA, "cars/*.csv")[2]


def test_a_warning_that_all_files_share_is_given_once(tmp_path, capsys):
    for part in range(3):
        (tmp_path / f"{part}.csv").write_text(f"y,day\n{part},2020-01-01\n{part * part},2020-01-02\n")
    assert cli.run(["lm", "y ~ day", str(tmp_path / "*.csv")]) == 0
    assert capsys.readouterr().err.count("is taken as a factor") == 1
