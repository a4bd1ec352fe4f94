import numpy as np
import pytest

import rparity as r
from rparity.distributions import functions


@pytest.fixture(scope="session")
def run_r_call():
    """Run the text of a simple R call, from a fixture, with our functions."""
    names = {name: getattr(functions, name) for name in functions.__all__}
    names.update(
        sample=r.sample, c=lambda *values: list(values), Inf=np.inf, NA=np.nan, TRUE=True, FALSE=False
    )
    return lambda call: eval(call, names)
