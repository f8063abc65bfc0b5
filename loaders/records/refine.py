"""The steps, in their order."""

import re
from collections.abc import Sequence

from tiefinder.loaders.lexicon import type_asked
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.records.calls import call_rows, read_calls
from tiefinder.loaders.records.companies import retype_companies
from tiefinder.loaders.records.mail import drop_bodies, mail_rows, read_messages, spread_recipients
from tiefinder.loaders.records.payments import read_payments
from tiefinder.loaders.records.phones import normalise_phones, refuse_rounded, share_country
from tiefinder.loaders.records.placeholders import drop_bearers, drop_placeholders
from tiefinder.loaders.records.roles import respect_roles
from tiefinder.loaders.records.services import drop_services
from tiefinder.loaders.tables import Tables
from tiefinder.loaders.vocabulary import KNOWS, PARTICIPATED_IN, PERSON


def refined(tables: Tables, origin: str, options: ReadOptions) -> Tables:
    if tables.entities.empty:
        return tables
    keep_kind, is_calls = bool(options.tie), bool(call_rows(tables).any())
    refuse_rounded(tables, origin, is_calls)
    normalise_phones(tables, options.country, is_calls)
    is_mail = spread_recipients(tables)
    drop_placeholders(tables)
    drop_bodies(tables, mail_rows(tables) if is_mail else call_rows(tables))
    if is_mail:
        read_messages(tables, keep_kind)
    if (calls := call_rows(tables)).any():
        read_calls(tables, calls, keep_kind)
        if type_asked(options.to_type or "") != PERSON:
            drop_services(tables)
    elif not is_mail:
        read_payments(tables, options.decimal, keep_kind)
    respect_roles(tables)
    if type_asked(options.to_type or "") != PERSON:
        retype_companies(tables)
    _correct_notes(tables)
    return tables


def refine_together(sources: Sequence[Tables]) -> None:
    """What the files of one command say of each other."""
    share_country(sources)
    drop_bearers(sources)


def _correct_notes(tables: Tables) -> None:
    """The reader's own notes speak of the facts and keys as they were."""
    for type_ in (KNOWS, PARTICIPATED_IN):
        if not (tables.relationships["type"] == type_).any():
            tables.notes = [
                re.sub(rf"(?<=\d)(?<! 0) {type_}(?= tie| fact)", "", note) for note in tables.notes
            ]
    if any("@" in id_ for _, id_ in tables.respelled):
        tables.notes = [note for note in tables.notes if not (note.startswith("Kept apart") and "@" in note)]
