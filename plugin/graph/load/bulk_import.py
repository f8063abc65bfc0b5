"""The first large load into an empty local database, through Neo4j's own offline importer."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tiefinder.graph.load.entity_table import entity_table, fits_header
from tiefinder.graph.load.fact_rows import FactRows, is_text
from tiefinder.graph.stored.descriptions import Description
from tiefinder.graph.stored.sources import Source

# Below this many facts and entities, restarting the server costs more than the importer saves.
FEWEST_FACTS = 900_000
# A server that has never run must be started either way, so a load this many times smaller gains too.
UNSTARTED_FACTOR = 3
NODES_A_FILE = 100_000
_IMPORT_TYPES = {"i": "long", "f": "double", "b": "boolean", "M": "datetime", "O": "string"}


class Imported(NamedTuple):
    """What one source states."""

    descriptions: Sequence[Description]
    facts: FactRows


class ImportFiles(NamedTuple):
    sources: list[str]
    arguments: list[str]
    # By key, the descriptions of the nodes whose values are left to be filled in over Bolt.
    unfinished: dict[str, list[Description]]


def suits_importer(facts: FactRows) -> bool:
    """Whether each property has one plain type, and a name that a header can hold."""
    return all(
        fits_header(str(name))
        and column.dtype.kind in _IMPORT_TYPES
        and (column.dtype.kind != "O" or is_text(column))
        for name, column in facts.properties.items()
    )


def write_import_files(
    folder: Path, sources: Sequence[Source], imported: Mapping[str, Imported]
) -> ImportFiles:
    """For the `imported` among `sources`, all of which are marked as incomplete."""
    names = sorted(imported)
    descriptions = [each for name in names for each in imported[name].descriptions]
    nodes, keys = pd.factorize(np.array([each.key for each in descriptions], dtype=object))
    unfinished: dict[str, list[Description]] = {}

    def tables() -> Iterator[tuple[str, pa.Table]]:
        order = np.argsort(nodes, kind="stable")
        for part in np.split(
            order, np.searchsorted(nodes[order], range(NODES_A_FILE, len(keys), NODES_A_FILE))
        ):
            described = [descriptions[at] for at in part.tolist()]
            table, left = entity_table(nodes[part], described)
            for each in compress(described, left):
                unfinished.setdefault(each.key, []).append(each)
            yield "--nodes=", table
        yield "--nodes=TiefinderSource=", _source_table(sources, len(keys))
        firsts = np.cumsum([0, *(len(imported[name].descriptions) for name in names)])
        for name, first in zip(names, firsts, strict=False):
            if len((facts := imported[name].facts).starts):
                ends = {"starts": nodes[first + facts.starts], "ends": nodes[first + facts.ends]}
                yield "--relationships=", _fact_table(name, facts._replace(**ends))

    def write(table: pa.Table, path: Path) -> bool:
        pyarrow.csv.write_csv(table, path)
        return any(map(_has_line_break, table.columns))

    files: list[str] = []
    writes: list[Future[bool]] = []
    # Arrow writes one table while Python makes the next.
    with ThreadPoolExecutor(1) as pool:
        for number, (option, table) in enumerate(tables()):
            wait(writes)
            files.append(f"{option}{folder / f'{number}.csv'}")
            writes.append(pool.submit(write, table, folder / f"{number}.csv"))
    multiline = max(each.result() for each in writes)
    options = [
        # Ids are then the nodes' own, which spares the importer half of its work.
        "--id-type=actual",
        "--array-delimiter=U+001F",
        "--legacy-style-quoting=false",
        f"--multiline-fields={str(multiline).lower()}",
    ]
    return ImportFiles(names, [*options, *files], unfinished)


def _source_table(sources: Sequence[Source], first_id: int) -> pa.Table:
    """What a later load needs in order to finish this one in the same way."""
    return pa.table(
        {
            ":ID": first_id + np.arange(len(sources)),
            **{
                name: [getattr(each, name) for each in sources]
                for name in ("name", "path", "digest", "namespace")
            },
            "snapshot:long": [each.snapshot for each in sources],
            "options": [msgspec.json.encode(each.options).decode() for each in sources],
        }
    )


def _fact_table(source: str, facts: FactRows) -> pa.Table:
    columns = {
        ":START_ID": facts.starts,
        ":END_ID": facts.ends,
        ":TYPE": pa.array(facts.types),
        "source": pa.DictionaryArray.from_arrays(np.zeros(len(facts.starts), dtype=np.int8), [source]),
    }
    for name, column in facts.properties.items():
        cells = pa.array(column, from_pandas=True)
        if column.dtype.kind == "M":
            cells = pc.replace_substring(cells.cast(pa.string()), " ", "T")
        elif column.dtype.kind == "f":
            cells = cells.cast(pa.float64())
        columns[f"{name}:{_IMPORT_TYPES[column.dtype.kind]}"] = cells
    # A person's facts then lie together on disk, which makes both linking and later reads quicker.
    return pa.table(columns).take(np.argsort(facts.starts))


def _has_line_break(column: pa.ChunkedArray) -> bool:
    if pa.types.is_dictionary(column.type):
        column = column.chunk(0).dictionary
    has_text = pa.types.is_string(column.type) or pa.types.is_large_string(column.type)
    # Searching all of the cells' bytes at once is many times faster than searching each cell.
    chunks = getattr(column, "chunks", [column]) if has_text else []
    texts = (bytes(chunk.buffers()[2] or b"") for chunk in chunks)
    return any(b"\n" in text or b"\r" in text for text in texts)
