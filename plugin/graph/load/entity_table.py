"""Entities as a table for the bulk importer: what `merged` gives for each, worked out a column at a time."""

import re
from collections.abc import Sequence
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tiefinder.graph.schema.keys import key_parts
from tiefinder.graph.schema.name_terms import TERMS, terms_of
from tiefinder.graph.schema.other_names import holds_names
from tiefinder.graph.stored.descriptions import Description, stored_labels

# Names and JSON never hold this character, so it can part the items of a list.
SEPARATOR = "\x1f"
# Every row has a cell for each, so rarer properties are not worth one.
MOST_COLUMNS = 64
# By a value's form, or else its type.
_IMPORT_TYPES = {str: "string", int: "long", float: "double", bool: "boolean", "date": "date"}
_OFFSET = r"[+-]\d\d:\d\d$"


def fits_header(name: str) -> bool:
    return re.fullmatch(r"[\w -]+", name) is not None


def entity_table(nodes: np.ndarray, descriptions: Sequence[Description]) -> tuple[pa.Table, np.ndarray]:
    """`nodes` has the id of each description's node. They run without a gap, and by source within a node.

    Also a mask of the descriptions whose node is left without values, as it has one that no column can hold.
    """
    rows = nodes - nodes[0]
    starts = np.flatnonzero(np.diff(rows, prepend=-1, append=-1))
    keys = [descriptions[at].key for at in starts[:-1].tolist()]
    ids = [key_parts(key)[1] for key in keys]
    given = np.array([each.name for each in descriptions], dtype=object)
    names, named = np.array(ids, dtype=object), np.flatnonzero(given.astype(bool))[::-1]
    names[rows[named]] = given[named]
    is_alias = pd.notna(given) & (given != names[rows])
    columns, unfinished = _value_columns(rows, descriptions, names)
    unfinished[rows[is_alias | np.array([each.watched for each in descriptions])]] = True
    stated = list(descriptions)
    for at in np.flatnonzero(unfinished[rows]).tolist():
        name = None if is_alias[at] else given[at]
        stated[at] = msgspec.structs.replace(stated[at], name=name, values=[], watched=False)

    def listed(cells: Any) -> pa.Array:
        lists = pa.LargeListArray.from_arrays(starts, pa.array(cells, pa.large_string()))
        return pc.binary_join(lists, pa.scalar(SEPARATOR, pa.large_string()))

    each_labels = {each.labels: each for each in descriptions}
    numbers, samples = {labels: str(at) for at, labels in enumerate(each_labels)}, [*each_labels.values()]
    mixes = listed([numbers[each.labels] for each in descriptions]).dictionary_encode()
    labels = [
        SEPARATOR.join(stored_labels(samples[int(at)] for at in mix.split(SEPARATOR)))
        for mix in mixes.dictionary.to_pylist()
    ]
    table = {
        ":ID": nodes[starts[:-1]],
        ":LABEL": pa.array(labels).take(mixes.indices),
        "_key": keys,
        "id": ids,
        "name": names,
        "_sources:string[]": listed([each.source for each in descriptions]),
        "_stated:string[]": listed(list(map(msgspec.json.Encoder().encode, stated))),
    }
    for header, (owners, cells) in columns.items():
        places = np.full(len(keys), -1)
        places[owners] = np.arange(len(owners))
        table[header] = cells.take(pa.array(places, mask=(places < 0) | unfinished))
    others = [table[header].to_pylist() for header in columns if holds_names(header.rpartition(":")[0])]
    table[TERMS] = [
        terms_of(id_, [str(name) for name in called if name is not None])
        for id_, *called in zip(ids, names, *others, strict=True)
    ]
    return pa.table(table), unfinished[rows]


def _value_columns(
    rows: np.ndarray, descriptions: Sequence[Description], own_names: np.ndarray
) -> tuple[dict[str, tuple[np.ndarray, pa.Array]], np.ndarray]:
    """By header, rows and their cells; and a mask of the rows with a value that is in no column."""
    held = list(map(attrgetter("values"), descriptions))
    values = list(chain.from_iterable(held))
    owners = np.repeat(rows, list(map(len, held)))
    names, cells, forms = (np.fromiter(map(itemgetter(at), values), object, len(values)) for at in range(3))
    codes, fields = pd.factorize(names)
    # RDF states the name as a value too, which the node has already.
    columns, placed = {}, (names == "name") & (cells == own_names[owners])
    for code in np.argsort(-np.bincount(codes), kind="stable")[:MOST_COLUMNS]:
        name, chosen = fields[code], np.flatnonzero(codes == code)
        if not fits_header(name) or name in ("id", "name", "aliases") or not name[0].isalnum():
            continue
        sorts = np.fromiter(map(type, cells[chosen]), object, len(chosen))
        sort_codes, sorts = pd.factorize(np.where(forms[chosen].astype(bool), forms[chosen], sorts))
        usual = np.bincount(sort_codes).argmax()
        chosen = chosen[(sort_codes == usual) & (np.bincount(owners[chosen])[owners[chosen]] == 1)]
        column, type_ = pa.array(cells[chosen]), _IMPORT_TYPES.get(sorts[usual])
        if len(chosen) and sorts[usual] == "datetime":
            zoned = pc.match_substring_regex(column, _OFFSET).unique().to_pylist()
            type_ = None if len(zoned) > 1 else "datetime" if zoned[0] else "localdatetime"
        if len(chosen) and type_:
            columns[f"{name}:{type_}"], placed[chosen] = (owners[chosen], column), True
    unfinished = np.zeros(rows[-1] + 1, bool)
    unfinished[owners[~placed]] = True
    return columns, unfinished
