"""Voicemail, short codes and senders such as a bank are in every phone's log, and would join them all."""

import numpy as np

from tiefinder.loaders.records.editing import drop_entities, ends, matching, people
from tiefinder.loaders.records.phones import NUMBER
from tiefinder.loaders.tables import Tables
from tiefinder.phrases import listing

SHORT_CODE = r"^[*#]?[0-9][0-9*#]{1,5}$"
# A network lets a sender's name be this long.
SENDER_NAME = r"^[A-Za-z0-9][A-Za-z0-9 .&_-]{1,10}$"
# With fewer whole numbers than this among the parties, the rest may well be people.
WHOLE_NUMBERS = 0.75


def drop_services(tables: Tables) -> None:
    """An office's extension makes calls, and a contact who is listed by name is called or answered."""
    entities, persons = tables.entities, people(tables)
    numbers = matching(entities["id"], NUMBER, persons)
    if not WHOLE_NUMBERS * persons.sum() <= len(numbers) < persons.sum():
        return
    one, other = ends(tables)
    is_text = tables.relationships["type"].isin(["SMS", "MMS"]).to_numpy()
    silent = persons & ~entities.index.isin([*numbers]) & ~entities.index.isin(one[~is_text])
    silent &= entities["name"].isna().to_numpy() & ~np.asarray(entities.get("watched", False))
    found = matching(entities["id"], SHORT_CODE, silent & entities.index.isin(np.union1d(one, other)))
    senders = entities.index.isin(np.setdiff1d(one, other))
    found |= matching(entities["id"], SENDER_NAME, silent & senders)
    if found:
        drop_entities(tables, found)
        tables.notes.append(
            f"Took {listing([*map(repr, found.values())], 10)} for services, such as voicemail or a bank's"
            f" texts. Facts left out for that: {len(one) - len(tables.relationships):,}."
            " --to-type Person keeps them."
        )
