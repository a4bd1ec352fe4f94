"""One table out of each kind of file that the command takes."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import pyarrow as pa

from rparity.base.frames import as_frame, row_numbers
from rparity.errors import InputError, NotFoundError, did_you_mean
from rparity.io.columns import is_text
from rparity.io.excel import read_excel
from rparity.io.rdata import load, readRDS
from rparity.io.source import Source, content_of
from rparity.io.text import read_csv


def _text_table(file: Source, **settings: Any) -> pd.DataFrame:
    frame = read_csv(file, **settings)
    is_unsplit = frame.shape[1] == 1 and is_text(frame.iloc[:, 0]) and "sep" not in settings
    if is_unsplit and frame.iloc[:20, 0].str.contains(r"\s").all():
        if hasattr(file, "seek"):
            file.seek(0)
        return read_csv(file, **{"sep": "", "quote": "\"'", "fill": False, **settings})
    return frame


def _parquet_table(file: Source) -> pd.DataFrame:
    from pyarrow import parquet

    try:
        frame: pd.DataFrame = parquet.ParquetFile(pa.BufferReader(content_of(file))).read().to_pandas()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"The file cannot be read as Parquet: {str(error).rstrip('.')}.") from None
    return frame.set_axis(row_numbers(len(frame))) if isinstance(frame.index, pd.RangeIndex) else frame


def _rds_table(file: Source) -> pd.DataFrame:
    return as_frame(readRDS(file), "DATA")


def _rdata_table(file: Source, name: str | None = None) -> pd.DataFrame:
    frames = {key: value for key, value in load(file).items() if isinstance(value, pd.DataFrame)}
    if name in frames or (name is None and len(frames) == 1):
        return frames[name or next(iter(frames))]
    if not frames:
        raise InputError("The file holds no data frame.")
    hint = did_you_mean(name or "", frames)
    raise NotFoundError(f"The file holds the frames {', '.join(frames)}. Choose one with `--object`.{hint}")


READERS: dict[str, Callable[..., pd.DataFrame]] = {
    "text": _text_table,
    "excel": read_excel,
    "parquet": _parquet_table,
    "rds": _rds_table,
    "rdata": _rdata_table,
}
