"""Set-up shared by the tests and the doctests."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

import rparity as r

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _doctest_names(doctest_namespace):
    doctest_namespace.update(r=r, np=np, pd=pd)


@pytest.fixture(autouse=True)
def _default_options():
    yield
    r.options(
        digits=7, width=80, scipen=0, contrasts=["contr.treatment", "contr.poly"], show_signif_stars=True
    )


@pytest.fixture(scope="session")
def r_values():
    """Load what `fixtures/values/NAME.R` recorded. R's `NA` is `None`."""
    folder = Path(__file__).parent / "fixtures" / "values"
    return lambda name: json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))
