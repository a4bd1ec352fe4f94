"""Each script in `fixtures/printouts` prints, byte for byte, what its twin printed in R."""

import runpy
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "fixtures" / "printouts"


@pytest.mark.filterwarnings("ignore::rparity.RparityWarning")
@pytest.mark.parametrize(
    "script", sorted(FOLDER.rglob("*.R")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_prints_what_r_printed(script, capsys):
    runpy.run_path(str(script.with_suffix(".py")), run_name="__main__")
    assert capsys.readouterr().out == script.with_suffix(".out").read_text(encoding="utf-8")
