"""A pandas DataFrame, read as the same table in a file would be."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tiefinder.errors import InputError
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.records.refine import refined
from tiefinder.loaders.tables import Tables
from tiefinder.loaders.tabular.grid import TEXT, Grid, check_width, text_column, trimmed
from tiefinder.loaders.tabular.known import NO_KEYS, KnownKeys
from tiefinder.loaders.tabular.source import read_grids


def read_frame(frame: pd.DataFrame, name: str, options: ReadOptions, known: KnownKeys = NO_KEYS) -> Tables:
    try:
        grid = frame_grid(frame, name, name)
    except UnicodeError as error:
        raise InputError(f"{name}: holds text that is not valid Unicode ({error})") from error
    return refined(read_grids(name, [grid], options, known), name, options)


def frame_grid(frame: pd.DataFrame, name: str, origin: str) -> Grid:
    check_width(origin, frame.shape[1])
    header = [None if str(label).startswith("Unnamed: ") else label for label in frame.columns]
    columns = [_texts(column) for _, column in frame.items()]
    numbered = header == list(range(len(header)))
    if _index_holds_keys(frame):
        levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
        header = [*frame.index.names, *header]
        columns = [*(_texts(level.to_series()) for level in levels), *columns]
        numbered = False
    names = None if numbered else text_column(header).to_pylist()
    rows = np.arange(1, len(frame) + 1)
    return Grid(name=name, origin=origin, columns=columns, rows=rows, cited_as="record", header=names)


def _index_holds_keys(frame: pd.DataFrame) -> bool:
    index = frame.index
    if any(index.names) or not pd.api.types.is_integer_dtype(index.dtype):
        return not all(name in frame.columns for name in index.names)
    if len(index) != frame.shape[1] or set(map(str, index)) != set(map(str, frame.columns)):
        return False
    # As many ties as columns, all numbered by default, are no matrix.
    return not isinstance(index, pd.RangeIndex) or not np.diagonal(frame.to_numpy(na_value=0)).any()


def _texts(column: pd.Series) -> pa.Array:
    with suppress(pa.ArrowException, OverflowError, TypeError):
        values = pa.chunked_array(pa.array(column, from_pandas=True))
        return trimmed(_plainest(values).cast(TEXT))
    cells = column.astype(object).where(column.notna(), None)
    return text_column("; ".join(map(str, c)) if isinstance(c, list | np.ndarray) else c for c in cells)


def _plainest(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """Whole numbers without their point, and dates without their midnight."""
    if pa.types.is_floating(values.type):
        values = pc.if_else(pc.is_nan(values), None, values)
        with suppress(pa.ArrowInvalid):
            return values.cast(pa.int64())
    if pa.types.is_timestamp(values.type):
        if values.type.tz:
            return values.cast(pa.timestamp("us", "UTC"), safe=False)
        days = values.cast(pa.date32())
        whole = pc.all(pc.equal(days.cast(values.type), values)).as_py()
        return days if whole else values.cast(pa.timestamp("us"), safe=False)
    return values
