"""The scripts in `examples/islr` print, byte for byte, what their twins in `fixtures/islr` printed in R."""

import runpy
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples" / "islr"

pytestmark = pytest.mark.filterwarnings("ignore:Some x values are tied")


@pytest.fixture
def run_chapter(monkeypatch):
    def run(chapter, *arguments):
        script = str(EXAMPLES / f"chapter_{chapter}.py")
        monkeypatch.syspath_prepend(EXAMPLES)
        monkeypatch.setattr(sys, "argv", [script, *arguments])
        return runpy.run_path(script, run_name="__main__")

    return run


@pytest.mark.parametrize("chapter", range(2, 8))
def test_prints_what_r_printed(chapter, run_chapter, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_chapter(chapter)
    recorded = ROOT / "fixtures" / "islr" / f"chapter_{chapter}.out"
    assert capsys.readouterr().out == recorded.read_text(encoding="utf-8")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("chapter", range(2, 8))
def test_saves_its_figures_in_a_given_folder(chapter, run_chapter, tmp_path):
    figures = run_chapter(chapter, str(tmp_path / "figures"))["figures"]
    saved = {path.stem for path in (tmp_path / "figures").glob("*.png")}
    assert saved == {name for name, _ in figures()} != set()
