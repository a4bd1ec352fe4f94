"""The cases in cases/AREA.toml."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Case:
    """One job, as code for each side. docs/performance.md explains the fields."""

    area: str
    name: str
    ours: str
    sizes: list[int | None] = field(default_factory=lambda: [None])
    setup: str = ""
    r_setup: str = ""
    r: dict[str, str] = field(default_factory=dict)
    peers: dict[str, str] = field(default_factory=dict)
    target: float = 2
    command: bool = False


def find_cases(filters: list[str]) -> list[Case]:
    """The cases that any filter picks: an area's name, or else part of `area/name`. No filter picks all."""
    files = sorted((ROOT / "benchmarks" / "cases").glob("*.toml"))
    areas = {file.stem for file in files}
    cases = [Case(file.stem, **entry) for file in files for entry in _entries(file)]

    def picks(wanted: str, case: Case) -> bool:
        return wanted == case.area if wanted in areas else wanted in f"{case.area}/{case.name}"

    return [case for case in cases if not filters or any(picks(wanted, case) for wanted in filters)]


def _entries(file: Path) -> list[dict]:
    content = tomllib.loads(file.read_text(encoding="utf-8"))
    return [content.get("defaults", {}) | entry for entry in content["case"]]
