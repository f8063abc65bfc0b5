"""A table that lists people and organizations together. An organization must never become a lead."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tiefinder.errors import InputError
from tiefinder.loaders import lexicon
from tiefinder.loaders.tabular import words
from tiefinder.loaders.tabular.assembly import normalised
from tiefinder.loaders.tabular.grid import TEXT, Sheet
from tiefinder.loaders.vocabulary import ORGANIZATION, PERSON

# A column with more different values than this describes its rows; it does not sort them into types.
MAX_TYPES = 20


def type_column(sheet: Sheet) -> str | None:
    """The column that calls some rows people and others groups."""
    for name, column in sheet.named_columns():
        written = column.drop_null().unique()
        named = lexicon.mentions(name, lexicon.COLUMNS["type"])
        if named or len(written) <= MAX_TYPES:
            texts = written[:MAX_TYPES].to_pylist()
            people = [text for text in texts if _says_person(text)]
            # Under any other heading, "sales person" may be a job.
            plainly = named or any(lexicon.words(text)[1:] == () for text in people)
            if people and plainly and {_type_of(text) for text in texts} - {PERSON, None}:
                return name
    return None


def _says_person(text: str) -> bool:
    return lexicon.mentions(text, lexicon.PEOPLE["plain"]) and not lexicon.mentions(text, ["legal"])


def _type_of(text: str) -> str | None:
    if _says_person(text):
        return PERSON
    corporate = lexicon.mentions(text, lexicon.PEOPLE["plain"] + lexicon.LABELS[ORGANIZATION])
    return lexicon.type_of(text) or words.group_type(text) or (ORGANIZATION if corporate else None)


def row_types(sheet: Sheet, name: str) -> np.ndarray:
    """A blank cell means a person."""
    encoded = sheet.column(name).fill_null(PERSON).dictionary_encode()
    codes, written = encoded.indices.to_numpy(), encoded.dictionary.to_pylist()
    types = [_type_of(text) for text in written]
    if None in types:
        unknown = types.index(None)
        place = sheet.cell_place(name, int(np.argmax(codes == unknown)))
        raise InputError(
            f"{place}: {written[unknown][:60]!r} is no type;"
            " write person, or a group such as company, event or place"
        )
    return np.array(types)[codes]


def types_of(keys: pa.Array, groups: dict[str, str]) -> np.ndarray:
    """What each key names: one of the listed groups, or else a person."""
    at = pc.index_in(normalised(keys), pa.array(list(groups), TEXT)).fill_null(len(groups))
    return np.array([*groups.values(), PERSON])[at.to_numpy()]
