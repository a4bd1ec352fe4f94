"""The bundled data sets, stored as Arrow files that `fixtures/export_datasets.py` writes.

docs/data-sets.md credits each to its source.
"""

import functools
from importlib import resources

import pandas as pd
import pyarrow as pa

from rparity.arguments import r_function
from rparity.errors import ArgumentError, NotFoundError, did_you_mean

_TABLES = resources.files(__name__) / "tables"
NAMES = sorted((file.name.removesuffix(".arrow") for file in _TABLES.iterdir()), key=str.lower)


@r_function
def data(name: str) -> pd.DataFrame:
    """A fresh copy of a bundled data set, with R's column types, factor levels and row names.

    R: `utils::data`, but it returns the frame. Not supported: `package`, `envir`, `list`, `lib.loc`,
    `verbose`, `overwrite`.

    >>> r.data("cars").shape
    (50, 2)
    """
    if not isinstance(name, str):
        raise ArgumentError(f"`name` must be the name of a data set, not a {type(name).__name__}.")
    if name not in NAMES:
        hint = did_you_mean(name, NAMES) or f" The bundled ones are {', '.join(NAMES)}."
        raise NotFoundError(f"There is no data set called `{name}`.{hint}")
    return _stored(name).copy()


@functools.cache
def _stored(name: str) -> pd.DataFrame:
    content = (_TABLES / f"{name}.arrow").read_bytes()
    frame: pd.DataFrame = pa.ipc.open_file(content).read_all().to_pandas(use_threads=False)
    return frame
