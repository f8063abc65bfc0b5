"""Matrix Market, read by SciPy. A square matrix joins people; in any other, the columns are groups."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd

from tiefinder.errors import InputError
from tiefinder.loaders.content import head_text, read_text
from tiefinder.loaders.formats import Format, Request
from tiefinder.loaders.graphs.node_link import NodeLink
from tiefinder.loaders.graphs.node_types import asked_type
from tiefinder.loaders.graphs.vertex_lists import check_vertex_count
from tiefinder.loaders.lines import filled_lines
from tiefinder.loaders.tables import COLUMN, Tables
from tiefinder.loaders.vocabulary import FACT_TO, KNOWS, MEMBER_OF, ORGANIZATION, PERSON, kind_name, scope_of

# Network Repository writes it with one percent sign.
BANNER = re.compile(r"\s*%%?\s*MatrixMarket", re.IGNORECASE)
BEFORE_SIZE = re.compile(r"(?:[ \t]*(?:%.*)?\n|(?!))*+")


def read(request: Request) -> Tables:
    path, options = request.path, request.options
    (height, width), facts, symmetric = _entries(path)
    second = asked_type(options) or (PERSON if height == width else ORGANIZATION)
    if symmetric and second != PERSON:
        raise InputError(f"{path}: is symmetric, so its columns are its rows; leave out --to-type")
    notes = [f"A matrix of {height:,} rows and {width:,} columns, whose numbers are the ids."]
    if second == PERSON:
        entities = _numbered(max(height, width), PERSON)
        facts = facts.assign(type=kind_name(options.tie) if options.tie else KNOWS, directed=not symmetric)
        if (own := facts["from_entity"] == facts["to_entity"]).any():
            notes.append(f"Entries on the diagonal, which are no ties: {own.sum():,}.")
        facts = facts[~own]
    else:
        entities = pd.concat([_numbered(height, PERSON), _numbered(width, second)], ignore_index=True)
        fact = options.relation or FACT_TO.get(scope_of(second), MEMBER_OF)
        facts = facts.assign(type=fact, to_entity=facts["to_entity"] + height)
        notes.append(f"Its columns are of the type {second}; --to-type names another.")
    values = pd.DataFrame(columns=["entity", "name", "value", "datatype"]).astype({"entity": "int64"})
    row_word = "matrix row" if COLUMN in facts else "line"
    return Tables(entities, values, facts.reset_index(drop=True), notes, row_word=row_word)


def _entries(path: Path) -> tuple[tuple[int, int], pd.DataFrame, bool]:
    """The shape, each entry that is not zero as it is stated, and whether it stands for its mirror too."""
    from scipy.io import mminfo, mmread
    from scipy.sparse import coo_array

    text = re.sub(r"\r\n?", "\n", read_text(path)).replace("\0", "").rstrip() + "\n"
    if not (banner := BANNER.match(text)):
        raise InputError(
            f"{path}, line 1: has no %%MatrixMarket line; for a list of ties, give --format table"
        )
    size_line = BEFORE_SIZE.findall(text[:1_000_000])[0].count("\n") + 1
    data = f"%%MatrixMarket{text[banner.end() :]}".encode()
    try:
        height, width, count, layout, field, symmetry = mminfo(io.BytesIO(data))
        check_vertex_count(NodeLink(path), max(height, width), len(data), size_line)
        if count > len(data) or (symmetry != "general" and height != width):
            raise ValueError(f"line {size_line} declares a size that it cannot have")
        if field == "complex" or symmetry not in ("general", "symmetric"):
            raise InputError(f"{path}: is a {field} {symmetry} matrix, which states no ties")
        matrix = coo_array(mmread(io.BytesIO(data)))
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"{path}: the matrix is broken or cut off ({error}); mend it or copy it again"
        ) from error
    facts = pd.DataFrame({"from_entity": matrix.row, "to_entity": matrix.col}, dtype="int64")
    lines = filled_lines(data)
    facts["row"] = np.resize(lines[lines > size_line], len(facts))
    if field != "pattern":
        facts["weight"] = np.where(np.isfinite(matrix.data), matrix.data, np.nan)
    # SciPy puts the mirrored entries after the stated ones.
    stated = (
        facts.index < count
        if layout == "coordinate"
        else (symmetry == "general") | (matrix.row >= matrix.col)
    )
    facts = facts[stated & (matrix.data != 0)]
    if layout != "coordinate":
        facts = facts.assign(row=facts["from_entity"] + 1, **{COLUMN: facts["to_entity"] + 1})
    return (height, width), facts, symmetry != "general"


def _numbered(count: int, type_: str) -> pd.DataFrame:
    scope = scope_of(type_)
    labels = pd.Series([tuple(sorted({scope, type_}))] * count, dtype=object)
    ids = np.arange(1, count + 1).astype(str)
    return pd.DataFrame({"scope": scope, "id": ids, "name": None, "labels": labels, "declared": True})


FORMAT = Format(("matrixmarket", "mtx"), (".mtx",), lambda _, head: bool(BANNER.match(head_text(head))), read)
