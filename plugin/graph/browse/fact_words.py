"""Facts, their dates and their places in plain words."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

# By type: the role in a word or two, and what stands between the two names.
_TYPES = {
    "KNOWS": ("knows", "knows"),
    "LINKED_TO": ("linked", "is linked to"),
    "UNKNOWN_LINK": ("linked", "is linked to"),
    "COLLEAGUE": ("colleague", "is a colleague of"),
    "FAMILY": ("family", "is family of"),
    "CONTACT": ("contact", "was in contact with"),
    "CONGREGATE": ("same facility", "used the same facility as"),
    "SHARED_LOCATION": ("same place", "was at the same place as"),
    "CO_SUSPECT": ("fellow suspect", "was a suspect in the same incident as"),
    **dict.fromkeys(("FRIEND", "FRIENDS", "FRIENDSHIP"), ("friend", "is a friend of")),
    **dict.fromkeys(("CLASSMATE", "CLASSMATES"), ("classmate", "was a classmate of")),
    **dict.fromkeys(("KIN", "KINSHIP"), ("relative", "is a relative of")),
    "COMMUNICATION": ("communicated", "communicated with"),
    "VOICE": ("called", "called"),
    "CALL": ("called", "called"),
    "CALLS": ("called", "called"),
    "SMS": ("texted", "texted"),
    "MMS": ("picture message", "sent a picture message to"),
    "EMAIL": ("emailed", "emailed"),
    "MASS_MAILED": ("mass mailing", "sent a mass mailing to"),
    "OFFENDED_AGAINST": ("named as offender", "is named as an offender against"),
    "SPOUSE_OF": ("spouse", "is the spouse of"),
    "USED_FACILITY": ("used", "used"),
    "USED_HANDSET": ("used", "used the handset"),
    "LOCATED_AT": ("located", "is recorded at"),
    "REGISTERED_ADDRESS": ("registered address", "has the registered address"),
    "REGISTERED_OFFICE": ("registered office", "has the registered office"),
    "PARTICIPATED_IN": ("took part", "took part in"),
    "IN_FAMILY": ("family member", "belongs to the family"),
    "HAS_RESOURCE": ("has", "has"),
    "HAS_KNOWLEDGE": ("knows about", "knows about"),
    "ASSIGNED_TO": ("assigned", "is assigned to"),
    "NAMED_IN": ("named", "is named in"),
    "WITNESS_IN": ("witness", "is a witness in"),
    "DEBT": ("owes", "owes"),
    "CONTROL": ("controls", "controls"),
    "REPRESENTATION": ("represents", "represents"),
    "SUCCESSION": ("predecessor", "was succeeded by"),
    "OCCUPANCY": ("holds the post", "holds the post"),
    "SAME_AS": ("said to be the same", "is said to be the same as"),
}
# A source's own terms that name a member's part. Others name a table or a property, and say no more.
_TERMS = {
    **dict.fromkeys(("directorship", "director"), "director"),
    **dict.fromkeys(("employment", "employee", "employer", "works for"), "employee"),
    **dict.fromkeys(("leader", "head of"), "leader"),
    "founder": "founder",
    "alumni of": "former student",
}
_VERBS = """knows likes loves follows advises funds pays manages supervises trusts owns employs controls
    directs leads meets met paid called phoned emailed texted messaged contacted married visited attended
    founded directed works worked lives lived reports belongs acted studied studies serves served sits sent
    wrote has holds uses"""
_PREPOSITION = re.compile(r" (of|at|in|to|for|with|by|on|from)$")
_MONTHS = "January February March April May June July August September October November December"
_YEAR, _MONTH, _DAY = 1, 2, 3


def plain(name: str) -> str:
    """`WORKS_AT` and `worksAt` as words. A few titles keep their capitals: `CEO`."""
    parts = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("_", " ").split()
    return " ".join(part if re.fullmatch("C[A-Z]O|VP|MP|LLP", part) else part.lower() for part in parts)


@lru_cache(4096)
def role_and_phrase(type_: str, role: str | None = None, term: str | None = None) -> tuple[str, str]:
    """The role in a few words, and the sentence, in which {a} and {b} stand for the two names."""
    name, said = plain(type_.removeprefix("STATED_")), plain(role or "")
    if name == "member of":
        terms = (_TERMS[each] for each in map(plain, (term or "").split(", ")) if each in _TERMS)
        said = said or next(terms, "member")
    if said and _PREPOSITION.search(name) and re.search("^(member|officer|works|employ)", name):
        name, said = said if _PREPOSITION.search(said) or _is_verb(said) else f"{said} of", ""
    short, between = _TYPES.get(name.upper().replace(" ", "_")) or _guessed(name)
    aside = said if said not in ("", short, name) else "" if between else name
    sentence = f"{{a}} {_escaped(between or 'is linked to')} {{b}}"
    return said or short, sentence + (f" ({_escaped(aside)})" if aside else "")


def _guessed(name: str) -> tuple[str, str]:
    """With nothing between the names where the word may be a noun or a verb."""
    if _is_verb(name):
        return name, f"is {name}" if name.endswith((" by", "married to")) else name
    if not (ending := _PREPOSITION.search(name)):
        return name, ""
    noun = name[: ending.start()].removeprefix("is ")
    if noun in ("occurred", "happened"):
        return noun, name
    if noun.endswith("ed") or ending[1] == "by":
        return noun, f"is {noun}{ending[0]}"
    article = (
        ""
        if re.match(r"(an?|the) |.*[^s]s$", noun)
        else "an "
        if re.match("[aeio]|u(?!ni|s)", noun)
        else "a "
    )
    return noun, f"is {article}{noun}{ending[0]}"


def _is_verb(name: str) -> bool:
    return name.partition(" ")[0] in _VERBS.split()


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def place_words(row_word: str, places: Sequence[Mapping[str, Any]], total: int) -> str:
    """`sheet Boards, rows 14, 15 and 11 more`. With no word for its rows, only the sheets are known."""
    sheets: dict[str | None, dict[str, None]] = {}
    for each in places:
        column = each.get("_column")
        across = (
            f", column “{column}”" if isinstance(column, str) else f", column {column:.0f}" if column else ""
        )
        sheets.setdefault(each.get("sheet"), {})[f"{each.get('row')}{across}"] = None
    parts: list[str] = []
    for sheet, rows in sheets.items():
        more = total - len(places) if len(parts) == len(sheets) - 1 else 0
        numbers = f"{row_word}{'s' * (len(rows) > 1)} {listed([*rows], len(rows) + more)}"
        within = sheet and (sheet if row_word == "line" else f"sheet {sheet}")
        parts.append(", ".join(filter(None, (within, row_word and numbers))))
    return "; ".join(filter(None, parts))


def statement_words(ids: Sequence[str], term: str) -> str:
    """What to search for in a file that has no lines to speak of."""
    return f"the “{term}” statement between {ids[0]} and {ids[1]}"


def listed(shown: Sequence[str], total: int) -> str:
    parts = [*shown, f"{total - len(shown):,} more"] if total > len(shown) else list(shown)
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))


def span_words(start: datetime | None, end: datetime | None) -> str:
    """A year alone was stored as its first or last moment, so such a moment is given as the year."""
    first = start and _date(start, _precision(start))
    last = end and _date(end, _DAY if end.year == 9999 else _precision(end + timedelta(seconds=1)))
    if first and last:
        return first if first == last else f"from {first} to {last}"
    return f"from {first}" if first else f"until {last}" if last else ""


def times_words(first: datetime, last: datetime) -> str:
    """`2 to 19 March 2024`."""
    precision = max(_precision(first), _precision(last))
    one, other = _date(first, precision).split(), _date(last, precision).split()
    while one and one[-1] == other[len(one) - 1]:
        one.pop()
    return " ".join([*one, "to", *other] if one else other)


def _precision(moment: datetime) -> int:
    if (moment.day, moment.hour, moment.minute, moment.second) != (1, 0, 0, 0):
        return _DAY
    return _YEAR if moment.month == 1 else _MONTH


def _date(moment: datetime, precision: int) -> str:
    return " ".join((str(moment.day), _MONTHS.split()[moment.month - 1], str(moment.year))[-precision:])
