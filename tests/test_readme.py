import doctest
import re
from pathlib import Path

import rparity as r

ROOT = Path(__file__).parents[1]


def test_the_readme_shows_what_its_example_prints(capsys):
    # As a doctest, its blank lines would have to read <BLANKLINE>.
    [block] = re.findall(r"```pycon\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)
    exec("\n".join(example.source for example in doctest.DocTestParser().get_examples(block)), {})
    assert capsys.readouterr().out == re.sub(r"(?m)^>>> .*\n", "", block)


def test_the_readmes_study_runs():
    [block] = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)
    exec(block, names := {"r": r})
    assert names["curve"].table.index.tolist() == list(range(1, 11))


def test_links_between_the_pages_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+\.\w+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
