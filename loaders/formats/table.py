"""A plain list of ties: two ends first, under a header."""

import io

import numpy as np
import pandas as pd

from tiefinder.errors import InputError
from tiefinder.loaders.content import read_text
from tiefinder.loaders.formats import Format, Request
from tiefinder.loaders.tables import Tables
from tiefinder.loaders.times import parse_times
from tiefinder.loaders.vocabulary import KNOWS, PERSON, kind_name


def read(request: Request) -> Tables:
    path, options = request.path, request.options
    try:
        frame = pd.read_csv(io.StringIO(read_text(path)), dtype=str, sep=None, engine="python")
        codes, ids = pd.factorize(np.concatenate([frame.iloc[:, 0], frame.iloc[:, 1]]))
    except (ValueError, IndexError) as error:
        raise InputError(f"{path}: is not a list of ties: {error}") from error
    kind = frame["kind"].map(kind_name) if "kind" in frame else kind_name(options.tie or KNOWS)
    facts = pd.DataFrame({"from_entity": codes[: len(frame)], "to_entity": codes[len(frame) :]})
    facts = facts.assign(type=kind, row=facts.index + 2)
    if "weight" in frame:
        facts["weight"] = frame["weight"].astype(float)
    for name in frame.columns.intersection(["time", "start", "end"]):
        facts[name] = parse_times(frame[name], options, lambda at: f"{path}, line {at + 2}", name == "end")
    labels = [(PERSON,)] * len(ids)
    entities = pd.DataFrame({"scope": PERSON, "id": ids, "name": None, "labels": labels, "declared": True})
    values = pd.DataFrame(columns=["entity", "name", "value", "datatype"]).astype({"entity": "int64"})
    return Tables(entities, values, facts)


FORMAT = Format(("table", "csv", "tsv"), (".csv", ".tsv", ".txt"), lambda path, head: False, read)
