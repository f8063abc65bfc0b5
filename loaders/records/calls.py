"""Call records: the kind and direction of each call, the subscriber, and the handsets that numbers share."""

import re

import numpy as np
import pandas as pd

from tiefinder.loaders.lexicon import mentions, squeezed, words
from tiefinder.loaders.records import editing
from tiefinder.loaders.records.owners import LEAST_CONTACTS, named_owners, sole_owner
from tiefinder.loaders.records.words import (
    WORDS,
    by_value,
    columns,
    directions,
    headed,
    properties,
    sort_of,
    stated,
)
from tiefinder.loaders.tables import Tables
from tiefinder.loaders.vocabulary import HANDSET, KNOWS, RESOURCE, USED_HANDSET, kind_name


def call_rows(tables: Tables) -> np.ndarray:
    telling = [name for name in properties(tables) if squeezed(name) == "calltype"]
    rows = headed(tables, "calls") | stated(tables, [*telling, *_handset_columns(tables)])
    if not rows.any():
        return rows
    persons, (one, other) = editing.people(tables), editing.ends(tables)
    return rows & persons[one] & persons[other]


def read_calls(tables: Tables, rows: np.ndarray, keep_kind: bool) -> None:
    kinds, called = columns(tables, "call_kind"), editing.ends(tables)[1][rows]
    way = np.where(rows, directions(tables, [*columns(tables, "direction"), *kinds, "type"]), "")
    subscribers = _turn_incoming(tables, rows, way)
    named = named_owners(tables, rows)
    subscribers = np.where(named >= 0, named, subscribers)
    if (subscribers < 0).all():
        subscribers[rows] = sole_owner(tables, rows, np.arange(len(rows)))
    editing.mark_watched(tables, subscribers[subscribers >= 0], "the subscriber")
    handsets = _handsets(tables, rows, subscribers)
    if not keep_kind:
        _name_kinds(tables, rows, kinds)
    if len(handsets):
        tables.relationships = pd.concat([tables.relationships, handsets], ignore_index=True)
    # Such as the access point of a data session.
    if len(unused := np.setdiff1d(called, np.concatenate([*editing.ends(tables), tables.values["entity"]]))):
        editing.drop_entities(tables, unused)


def _turn_incoming(tables: Tables, rows: np.ndarray, way: np.ndarray) -> np.ndarray:
    """Make each call start at its caller, and return the subscriber whose record it is, or -1."""
    one, other = editing.ends(tables)
    incoming, outgoing, listed = way == "in", way == "out", rows & headed(tables, "subscriber", slice(1))
    # Some records put the subscriber first, whoever called: then that column has the fewer numbers.
    first, second = (len(np.union1d(end[incoming], one[outgoing])) for end in (one, other))
    is_first = listed | (first < second)
    editing.turn(tables, incoming & is_first)
    editing.set_property(tables, "directed", incoming | outgoing, True)
    return np.where(listed | outgoing | (incoming & is_first), one, np.where(incoming, other, -1))


def _name_kinds(tables: Tables, rows: np.ndarray, names: list[str]) -> None:
    def kind(text: str) -> str:
        return sort_of(text, "calls") or (
            KNOWS if sort_of(text, "direction") or text.isdigit() else kind_name(text)
        )

    facts = tables.relationships
    usual = {word for listed in WORDS["calls"].values() for word in listed}
    kinds = by_value(
        facts["type"],
        lambda type_: (
            kind(type_) if sort_of(type_, "direction") or {*words(type_)} <= usual | {"message"} else type_
        ),
    )
    for name in names:
        kinds = np.where(kinds == KNOWS, by_value(facts[name], lambda text: kind(text) or KNOWS), kinds)
    editing.set_property(tables, "type", rows, kinds)
    if (data := rows & (kinds == "DATA")).any():
        editing.keep_facts(tables, ~data)
        tables.notes.append(f"Data sessions, which join nobody and were left out: {data.sum():,}.")


def _handset_columns(tables: Tables) -> list[str]:
    return [name for name in properties(tables) if mentions(name, ("imei", "imeisv"))]


def _handsets(tables: Tables, rows: np.ndarray, subscribers: np.ndarray) -> pd.DataFrame:
    """One fact for each number and handset, from its first call to its last."""
    facts, (one, other), uses = tables.relationships, editing.ends(tables), []
    for name in _handset_columns(tables):
        imeis = _imeis(facts[name])
        if (rounded := rows & (imeis == "rounded")).any():
            tables.notes.append(
                f"{name!r} is rounded or void, and names no handset, in rows: {rounded.sum():,}."
            )
        known = rows & (imeis != "") & ~rounded
        if set(words(name)) & set(WORDS["columns"]["second_end"]):
            users = np.where(subscribers == other, one, other) if "other" in words(name) else other
        elif set(words(name)) & set(WORDS["columns"]["first_end"]):
            users = one
        else:
            users = np.where(subscribers >= 0, subscribers, _likely_users(one, other, imeis))
        kept = facts[facts.columns.intersection(["row", "time", "sheet"])]
        uses.append(kept.assign(from_entity=users, imei=imeis)[known])
    if not uses or not len(used := pd.concat(uses)):
        return pd.DataFrame()
    spans = {"start": ("time", "min"), "end": ("time", "max")} if "time" in used else {}
    spans |= {"sheet": ("sheet", "first")} if "sheet" in used else {}
    found = used.groupby(["from_entity", "imei"], sort=False).agg(row=("row", "first"), **spans).reset_index()
    shared = int((found["imei"].value_counts() > 1).sum())
    tables.notes.append(f"Handsets: {found['imei'].nunique():,}. Used by more than one number: {shared:,}.")
    ids = [f"IMEI {imei}" for imei in found.pop("imei")]
    return found.assign(
        to_entity=editing.add_entities(tables, RESOURCE, ids, (HANDSET, RESOURCE)), type=USED_HANDSET
    )


def _likely_users(one: np.ndarray, other: np.ndarray, imeis: np.ndarray) -> np.ndarray:
    """The caller, unless the called is in the handset's calls as its user is: both ways, or with many."""
    calls = pd.DataFrame({"imei": pd.factorize(imeis)[0], "one": one, "other": other})
    both = pd.concat([calls, calls.rename(columns={"one": "other", "other": "one"})], ignore_index=True)
    contacts = both.groupby(["imei", "one"])["other"].transform("nunique").to_numpy()
    of_caller, of_called = np.split(contacts, 2)
    also_calls = pd.MultiIndex.from_frame(calls[["imei", "other"]]).isin(
        pd.MultiIndex.from_frame(calls[["imei", "one"]])
    )
    return np.where((of_called > of_caller) & (also_calls | (of_called > LEAST_CONTACTS)), other, one)


def _imeis(column: pd.Series) -> np.ndarray:
    imeis = by_value(column, _imei)
    distinct = set(imeis)
    return by_value(pd.Series(imeis), lambda imei: whole if (whole := _checked(imei)) in distinct else imei)


def _imei(text: str) -> str:
    digits = re.sub(r"[ ',/-]", "", text)
    if re.search(r"[eE]\+|0{8}$", digits):
        return "rounded"
    return digits if re.fullmatch("[0-9]{14,16}", digits) else ""


def _checked(imei: str) -> str:
    """With its Luhn check digit, which networks leave off, send as 0 or replace by a software version."""
    if not imei.isdigit() or (len(imei) == 15 and imei[-1] != "0"):
        return imei
    total = sum(sum(divmod(int(digit) * (1 + at % 2), 10)) for at, digit in enumerate(imei[:14]))
    return f"{imei[:14]}{-total % 10}"
