"""The missing membership that a lead rests on, as it is stored with the lead."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

import msgspec

from tiefinder.deferred import np
from tiefinder.graph.publish.lead_table import AnyLeads
from tiefinder.loaders.vocabulary import LOCATED_AT, MEMBER_OF, USED_FACILITY

# Only these are ever proposed. Any other group may be an event or a crime, in which nobody is said to be.
_PROPOSED = {
    MEMBER_OF: "as a possible member of",
    USED_FACILITY: "as a possible user of",
    LOCATED_AT: "as possibly located at",
}


class Guess(msgspec.Struct, frozen=True, array_like=True):
    # Whether its person is the lead's first. A key would not follow them through a merge.
    is_first: bool
    group_key: str
    group_name: str
    relation: str

    @property
    def is_proposed(self) -> bool:
        """Whether the membership itself is the lead, or only the ties to the group's people are."""
        return self.relation in _PROPOSED

    @property
    def counterpart(self) -> str:
        return self.group_name if self.is_proposed else f"the people of {self.group_name}"

    def label(self, person: str) -> str:
        return f"{person} {_PROPOSED.get(self.relation, 'and')} {self.counterpart}"

    def packed(self) -> str:
        return msgspec.json.encode(self).decode()


@lru_cache(maxsize=1 << 16)
def unpacked(text: str) -> Guess:
    return msgspec.json.decode(text, type=Guess)


def either_way(packed: Iterable[str | None]) -> list[str]:
    """These guesses as any of their pairs has them, be the person its first or its second."""
    guesses = map(unpacked, filter(None, set(packed)))
    return [msgspec.structs.replace(each, is_first=end).packed() for each in guesses for end in (True, False)]


def guessed_pairs(leads: AnyLeads) -> list[tuple[str, str] | None]:
    """For each lead that rests on a guess, the keys of the guess's person and group."""
    columns = (leads[name].tolist() for name in ("a_key", "b_key", "guess_key"))
    return [
        (a if (guess := unpacked(text)).is_first else b, guess.group_key) if text else None
        for a, b, text in zip(*columns, strict=True)
    ]


def guess_numbers(leads: AnyLeads, *apart: str) -> np.ndarray:
    """-1 for a lead that rests on none. Leads that differ in the columns `apart` get different numbers."""
    numbers: dict[object, int] = {}
    marks = zip(guessed_pairs(leads), *(leads[name].tolist() for name in apart if name in leads), strict=True)
    return np.array([numbers.setdefault(mark, len(numbers)) if mark[0] else -1 for mark in marks], int)
