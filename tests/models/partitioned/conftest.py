import itertools

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from dask.callbacks import Callback


@pytest.fixture(autouse=True)
def _one_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


@pytest.fixture(scope="session")
def table():
    """Sorted by `x`, so that no partition is like another. Some levels occur only at one end."""
    random, count = np.random.default_rng(1), 240
    x = np.sort(random.gamma(3, 2, count))
    frame = pd.DataFrame(
        {
            "x": x,
            "z": random.normal(size=count),
            "w": random.uniform(0.5, 2, count) * (np.arange(count) % 17 > 0),
            "g": [*random.choice(["b", "C", "d"], count - 12), *["a"] * 12],
            "k": [*[10] * 9, *random.choice([2, 4, 9], count - 9)],
            "f": pd.Categorical(random.choice(["lo", "hi"], count), ["never", "lo", "hi"]),
        },
        index=range(1, count + 1),
    )
    frame["y"] = 20 + 0.3 * x + frame.z * (frame.g == "b") + random.normal(size=count)
    frame["gappy"] = random.normal(size=count)
    frame.loc[(frame.index % 11 == 0) | (frame.index > 225), "gappy"] = np.nan
    frame["hit"] = np.where(random.logistic(size=count) < frame.z + 0.1 * x - 0.5, "yes", "no")
    frame["n"] = random.poisson(np.exp(0.5 + 0.3 * frame.z))
    return frame


@pytest.fixture(scope="session")
def split():
    """A Dask frame of the rows between these bounds. Two partitions are empty, and one has one row."""

    def make(table, bounds=(0, 0, 1, 4, 90, 90, 170, 226, None)):
        parts = [slice(*pair) for pair in itertools.pairwise(bounds)]
        return dd.from_map(table.iloc.__getitem__, parts, meta=table.iloc[:0])

    return make


@pytest.fixture
def passes():
    """A list that gets an entry for each computation."""
    started = []
    with Callback(start=started.append):
        yield started
