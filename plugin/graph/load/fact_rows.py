"""A source's relationships in the form in which they are stored, for Bolt and the bulk importer alike."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tiefinder.graph.schema.keys import hashed
from tiefinder.graph.stored.descriptions import as_property, property_name, token_name
from tiefinder.loaders.tables import COLUMN

# Types that mean "tiefinder made this" to anyone who queries them.
RESERVED_TYPES = ("PREDICTED", "CONFIRMED", "POSSIBLY_SAME")
_MIX = np.uint64(0x9E3779B97F4A7C15)


class FactRows(NamedTuple):
    # Positions among the source's entities.
    starts: np.ndarray
    ends: np.ndarray
    types: pd.Categorical
    # `row`, `_tiefinder` (a hash of all but the row, by which a reload knows the fact) and the rest.
    properties: pd.DataFrame


def fact_rows(relationships: pd.DataFrame, keys: Sequence[str], aliases: Mapping[str, str]) -> FactRows:
    starts, ends = (relationships[end].to_numpy(np.int64) for end in ("from_entity", "to_entity"))
    codes, names = pd.factorize(relationships["type"])
    stored_codes, stored_names = pd.factorize(np.array([type_name(name) for name in names], dtype=object))
    types = pd.Categorical.from_codes(stored_codes[codes], stored_names)
    rest = relationships.drop(columns=["from_entity", "to_entity", "type", "row"])
    properties = pd.DataFrame(
        {_stored_name(str(name)): rest[name] for name in rest if rest[name].notna().any()},
        index=relationships.index,
    ).reset_index(drop=True)

    key_hashes = hashed(keys)
    hashes = (key_hashes[starts] * _MIX + key_hashes[ends]) * _MIX + hashed(stored_names)[types.codes]
    for name, column in properties.items():
        cells = column.map(repr) if column.dtype == object else column
        cell_hashes = pd.util.hash_pandas_object(cells, index=False).to_numpy() ^ hashed([str(name)])
        hashes += np.where(column.notna(), pd.util.hash_array(cell_hashes), np.uint64(0))
    properties["row"] = relationships["row"].to_numpy(np.int64)
    properties["_tiefinder"] = hashes.view(np.int64)

    if aliases:
        # The keys that the source gave, so that the merge can be undone.
        originals = np.array([key if key in aliases else None for key in keys], dtype=object)
        properties["_from"], properties["_to"] = originals[starts], originals[ends]
    return FactRows(starts, ends, types, properties)


def _stored_name(name: str) -> str:
    return name if name == COLUMN else property_name(name, ("source",))


def cells(column: pd.Series) -> list[Any]:
    """Plain Python values, with None for null and times as microseconds since 1970."""
    if column.dtype.kind == "M":
        column = column.dt.as_unit("us").astype("int64").astype(object).where(column.notna())
    elif column.dtype == object and not is_text(column):
        column = pd.Series([_storable(cell) for cell in column], dtype=object)
    return list(column.astype(object).where(column.notna(), None) if column.hasnans else column.tolist())


def is_text(column: pd.Series) -> bool:
    values = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column
    return bool(pd.api.types.infer_dtype(values) == "string")


def _storable(cell: Any) -> Any:
    if isinstance(cell, list | tuple):
        return as_property(cell)
    return str(cell) if isinstance(cell, int) and cell.bit_length() > 63 else cell


def type_name(name: str) -> str:
    return f"STATED_{name}" if name in RESERVED_TYPES else token_name(name)
