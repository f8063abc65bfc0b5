"""A party whose name has a company's legal form is not a person."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tiefinder.loaders.lexicon import belongs, is_among, mentions, words
from tiefinder.loaders.records import editing
from tiefinder.loaders.records.words import WORDS, by_value
from tiefinder.loaders.tables import Tables
from tiefinder.loaders.vocabulary import KNOWS, LINKED_TO, MEMBER_OF, ORGANIZATION

INITIALS = r"\pL,? (?:\p{Lu}[.-]{0,2} ?){1,2}$"
SURNAME_AND_INITIALS = r"[^\s,]+,? (?:[A-Z]\.? ?){2}"


def retype_companies(tables: Tables) -> None:
    entities, persons = tables.entities, editing.people(tables)
    headings = [heading for each in tables.headings.values() for heading in each]
    of_people = bool(headings) and all(mentions(name, WORDS["companies"]["people"]) for name in headings)
    found = _companies(entities["id"], persons & entities["name"].isna().to_numpy(), of_people)
    if entities["name"].notna().any():
        found |= _companies(entities["name"], persons, of_people)
    found |= _under_heading(tables, persons)
    for at in _with_personal_details(tables) if found else ():
        found.pop(at, None)
    if not found:
        return
    is_company = entities.index.isin(list(found))
    _retype_facts(tables, is_company, persons & ~is_company)
    entities["labels"] = [
        (ORGANIZATION,) if new else old for new, old in zip(is_company, entities["labels"], strict=True)
    ]
    if "watched" in entities:
        entities["watched"] &= ~is_company
    editing.rekey(tables, entities["id"][is_company].to_dict(), ORGANIZATION)
    tables.notes.append(
        f"Read as organizations, by their legal form or heading: {len(found):,},"
        f" such as {next(iter(found.values()))!r}. --to-type Person keeps them as people."
    )


def registered_companies(names: pa.Array) -> pa.Array:
    """Many of a registry's officers are companies, so there a trade's word is enough."""
    lists = WORDS["companies"]
    trades, short = "|".join(map(re.escape, lists["trades"])), lists["offshore"]
    stopped = "|".join(r"\.".join(form) for form in short)
    wider = rf"(?i:\S\W+(?:{trades})\b|\S (?:trust|(?:{stopped})\.?)$)|\p{{Ll}} (?:{'|'.join(short)})$"
    return pc.match_substring_regex(names, f"{_patterns()[0]}|{wider}").fill_null(False)


def _under_heading(tables: Tables, persons: np.ndarray) -> dict[int, str]:
    """Where companies own companies, `Shareholder` and `Company` share names, as two columns of people do."""
    facts, found = tables.relationships, dict[int, str]()
    for sheet, headings in tables.headings.items():
        rows = (facts["sheet"] == sheet).to_numpy() if "sheet" in facts else slice(None)
        for heading, end in zip(headings, editing.ends(tables), strict=False):
            if _heads_companies(heading):
                among = persons & (np.bincount(end[rows], minlength=len(persons)) > 0)
                found |= editing.matching(tables.entities["id"], r"\pL\pL", among)
    return found


def _heads_companies(heading: str) -> bool:
    """`Company` and `originator_bank_id` do, and `Director of company` does not."""
    said = [word for word in words(heading) if word not in ("id", "name")]
    name = said[1] if len(said) == 2 else heading
    return any(is_among(each, WORDS["companies"]["headings"]) for each in (heading, name))


def _with_personal_details(tables: Tables) -> list[int]:
    names = tables.values["name"]
    personal = [name for name in names.unique() if mentions(name, WORDS["companies"]["personal"])]
    return list(tables.values["entity"][names.isin(personal)].tolist())


def _retype_facts(tables: Tables, is_company: np.ndarray, is_person: np.ndarray) -> None:
    """Only one who is said to belong to a company is a colleague of its other members."""
    one, other = editing.ends(tables)
    types = tables.relationships["type"]
    mixed = (is_company[one] & is_person[other]) | (is_person[one] & is_company[other])
    members = mixed & by_value(types, belongs).astype(bool)
    editing.turn(tables, members & is_company[one])
    if "role" not in tables.relationships:
        editing.set_property(tables, "role", members, types)
    editing.set_property(tables, "type", members, MEMBER_OF)
    editing.set_property(
        tables, "type", (is_company[one] | is_company[other]) & (types == KNOWS).to_numpy(), LINKED_TO
    )


def _companies(names: pd.Series, among: np.ndarray, of_people: bool) -> dict[int, str]:
    sure, doubtful = _patterns()
    found, maybe = editing.matching(names, sure, among), editing.matching(names, doubtful, among)
    if of_people or not maybe:
        return found
    # With no other company beside it, Smith AB is as likely a surname and initials.
    if not found and len(maybe) == 1 and re.fullmatch(SURNAME_AND_INITIALS, min(maybe.values())):
        return found
    # Where others are written as Venmoor O.T. or Lorne T, so may Quarrin S.A. be.
    if 10 * len(editing.matching(names, INITIALS, among).keys() - maybe.keys() - found.keys()) > len(maybe):
        return found
    # MARIA DE SA is a person.
    return found | {at: name for at, name in maybe.items() if not name.isupper() or "." in name[-3:]}


@cache
def _patterns() -> tuple[str, str]:
    from cleanco.clean import get_unique_terms

    lists = WORDS["companies"]
    forms = {re.sub(r"[. ]", "", term) for term in (*get_unique_terms(), *lists["more"])}
    sure = {form for form in forms if len(form) > 3} - {*lists["never"]} | {*lists["short"]}

    def spelled(some: set[str]) -> str:
        # With or without stops. Spaces only after a stop or in a long form, or Ann L T D would match.
        gaps = {word: r"\.? ?" if len(word) > 4 or "&" in word else r"(?:\. ?)?" for word in sorted(some)}
        return "|".join(gap.join(map(re.escape, word)) for word, gap in gaps.items())

    capitals = {form.upper() for form in lists["initials"]} | {"SpA", "Oy", "doo"}
    return (
        rf"\S[ ,]+\(?(?i:{spelled(sure)})\.?\)?$|^(?:{'|'.join(lists['first'])}) \S",
        rf"\S[ ,]+(?:{spelled(capitals)})\.?$",
    )
