"""A few of a source's facts in words, so that a misreading is seen at once."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from tiefinder.graph.browse.fact_words import role_and_phrase, span_words, times_words
from tiefinder.loaders import vocabulary as ours
from tiefinder.loaders.lexicon import COLUMNS
from tiefinder.loaders.tables import Tables

MOST_FACTS = 5
MOST_VALUES = 3
LONGEST_TEXT = 60

# From the scopes and ids of entities to the names that other sources give them.
Naming = Callable[[Sequence[tuple[str, str]]], Mapping[tuple[str, str], str]]


def examples(tables: Tables, beside: Sequence[Tables], stored_names: Naming) -> list[str]:
    """The first fact of each sort, the commonest sorts first; or else the first entity of each type."""
    facts = tables.relationships.iloc[_varied(tables)].to_dict("records")
    if not facts:
        merges = [f"{_short(alias)} is {_short(same)}" for alias, same in tables.aliases[:2]]
        firsts = np.flatnonzero(~tables.entities["scope"].duplicated())[:MOST_FACTS]
        return merges + [_entity(tables, at) for at in firsts]
    places = sorted({fact[end] for fact in facts for end in ("from_entity", "to_entity")})
    ends = tables.entities.iloc[places]
    keys = list(zip(ends["scope"], ends["id"], strict=True))
    names = dict(stored_names(keys))
    for other in beside if ends["name"].isna().any() else ():
        named = other.entities.loc[other.entities["id"].isin(ends["id"]), ["scope", "id", "name"]].dropna()
        names |= {(scope, id_): name for scope, id_, name in named.to_numpy()}
    shown = {
        at: _called(name if pd.notna(name) else names.get(key), *key)
        for at, key, name in zip(places, keys, ends["name"], strict=True)
    }
    said = (_fact(fact, shown[fact["from_entity"]], shown[fact["to_entity"]]) for fact in facts)
    return list(dict.fromkeys(said))


def _varied(tables: Tables) -> list[int]:
    facts = tables.relationships
    if facts.empty:
        return []
    scopes, known = pd.factorize(tables.entities["scope"])
    sorts = pd.factorize(facts["type"])[0]
    for end in ("from_entity", "to_entity"):
        sorts = sorts * len(known) + scopes[facts[end]]
    counts = pd.Series(sorts).value_counts(sort=False).sort_values(ascending=False, kind="stable")
    chosen = [int(np.argmax(sorts == sort)) for sort in counts.index[:MOST_FACTS]]
    # A source of few sorts shows its middle and its end too.
    return list(dict.fromkeys([*chosen, len(facts) // 2, len(facts) - 1]))[: max(len(chosen), 3)]


def _fact(row: Mapping[Any, Any], one: str, other: str) -> str:
    fact = {name: value for name, value in row.items() if pd.isna(value) is not True}
    role, term = (_short(fact[name]) if name in fact else None for name in ("role", "term"))
    said = [role_and_phrase(_short(fact["type"]), role, term)[1].format(a=one, b=other)]
    # The month is a word, so that a day taken for it shows.
    said.append(span_words(fact.get("start"), fact.get("end")))
    if "time" in fact:
        said.append(times_words(fact["time"], fact["time"]))
    if fact.get("weight", 1) != 1:
        said.append(f"weight {fact['weight']:.4g}")
    if "amount" in fact:
        said.append(_short(f"{fact['amount']} {fact.get('currency', '')}"))
    return ", ".join(filter(None, said))


def _entity(tables: Tables, at: int) -> str:
    entity = tables.entities.iloc[at]
    held = tables.values[tables.values["entity"] == at]
    held = held[~held["name"].str.lower().isin(COLUMNS["type"])][:MOST_VALUES]
    details = [f"{_short(name)} {_short(value)}" for name, value in held[["name", "value"]].to_numpy()]
    name = entity["name"] if pd.notna(entity["name"]) else entity["id"]
    keyed = [f"key {_short(entity['id'])}"] if name != entity["id"] else []
    return ", ".join([f"{_short(name)} ({'/'.join(entity['labels']) or 'untyped'})", *keyed, *details])


def _called(name: str | None, scope: str, id_: str) -> str:
    """A person is shown bare, so a company that was taken for one stands out."""
    is_type = scope != ours.PERSON and scope[:1].isupper()
    return _short(name or id_) + (f" ({scope})" if is_type else "")


def _short(value: object) -> str:
    text = " ".join(str(value).split())
    return text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1]}…"
