"""Tables as plain sets and dicts, with each id cut down to its last part."""

import re

from tiefinder.loaders.reading import read_source


def load(path, content, **options):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_source(path, **options)


def short_ids(tables):
    return [re.split("[#/]", id_)[-1] for id_ in tables.entities["id"]]


def by_id(tables, column):
    return dict(zip(short_ids(tables), tables.entities[column], strict=True))


def labelled(tables, label):
    return sorted(
        id_
        for id_, labels in zip(short_ids(tables), tables.entities["labels"], strict=True)
        if label in labels
    )


def facts(tables, *columns):
    ids = short_ids(tables)
    rows = tables.relationships[["from_entity", "type", "to_entity", *columns]].to_numpy(object)
    return sorted((ids[first], type_, ids[second], *rest) for first, type_, second, *rest in rows)


def values_of(tables, id_, name):
    values = tables.values
    return values["value"][
        (values["entity"] == short_ids(tables).index(id_)) & (values["name"] == name)
    ].tolist()
