"""A Parquet file as a grid."""

from pathlib import Path
from uuid import UUID

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tiefinder.errors import InputError
from tiefinder.loaders.content import MAX_BYTES, read_bytes
from tiefinder.loaders.tabular.files.dataframe import frame_grid
from tiefinder.loaders.tabular.grid import Grid
from tiefinder.memory import expect_to_take

MAX_CELLS = 200_000_000


def read_parquet(path: Path) -> Grid:
    data = read_bytes(path)
    try:
        # Through pandas, which restores the index that holds a matrix's row labels.
        frame = _bounded_table(path, data).to_pandas(types_mapper=pd.ArrowDtype, use_threads=False)
        return frame_grid(frame, path.name, str(path))
    except (InputError, MemoryError):
        raise
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(
            f"{path}: the Parquet file is damaged or cut off ({error}); write it again"
        ) from error


def _bounded_table(path: Path, data: bytes) -> pa.Table:
    about = pq.read_metadata(pa.BufferReader(data))
    groups = [about.row_group(number) for number in range(about.num_row_groups)]
    chunks = [group.column(number) for group in groups for number in range(group.num_columns)]
    _check(path, sum(chunk.num_values for chunk in chunks), sum(c.total_uncompressed_size for c in chunks))
    # Read as dictionaries, a text that is repeated in many rows can be measured before it is unpacked.
    paths = [about.schema.column(number).path for number in range(about.num_columns)]
    # In nanoseconds, as Spark's old timestamps are read by default, the year 9999 wraps round to 1816.
    table = pq.ParquetFile(
        pa.BufferReader(data), read_dictionary=paths, coerce_int96_timestamp_unit="us"
    ).read(use_threads=False)
    table.validate(full=True)
    _check(path, 0, sum(_text_bytes(chunk) for column in table.columns for chunk in column.chunks))
    for at, name in enumerate(table.column_names):
        if name in paths and about.schema.column(paths.index(name)).logical_type.type == "UUID":
            table = table.set_column(at, name, _uuids(table.column(at)))
    return table


def _uuids(column: pa.ChunkedArray) -> pa.Array:
    encoded = column.cast(pa.binary(16)).combine_chunks().dictionary_encode()
    spelt = [str(UUID(bytes=value)) for value in encoded.dictionary.to_pylist()]
    return pa.array(spelt, pa.large_string()).take(encoded.indices)


def _text_bytes(chunk: pa.Array) -> int:
    if pa.types.is_list(chunk.type) or pa.types.is_large_list(chunk.type):
        return _text_bytes(chunk.values)
    if pa.types.is_struct(chunk.type):
        return sum(map(_text_bytes, chunk.flatten()))
    if not pa.types.is_dictionary(chunk.type) or pa.types.is_primitive(chunk.type.value_type):
        return chunk.nbytes
    return pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0


def _check(path: Path, cells: int, size: int) -> None:
    if cells > MAX_CELLS or size > MAX_BYTES:
        raise InputError(
            f"{path}: unpacks to more than the limit of {MAX_CELLS:,} cells or {MAX_BYTES >> 30} GiB;"
            " leave out columns, or split it into several files"
        )
    expect_to_take(4 * cells + size)
