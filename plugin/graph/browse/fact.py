"""One fact, as it is told and cited."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal

import msgspec

from tiefinder.graph.browse.fact_words import listed, span_words, times_words

__all__ = ["Basis", "Fact", "listed"]

Basis = Literal["stated", "derived", "confirmed"]


class Fact(msgspec.Struct, frozen=True, kw_only=True):
    """From `a` to `b`, as its source has it. Repeats are one fact, as is one call on two bills."""

    a_key: str
    a_id: str
    a_name: str
    b_key: str
    b_id: str
    b_name: str
    # The relationship's type. Of a confirmed tie, the kind that was confirmed.
    type: str
    basis: Basis
    # In plain words: "director", "called".
    role: str
    # The sentence without its count or dates, with {a} and {b} for the names.
    phrase: str
    # In UTC: the first and last time that it happened, and when it began and ceased to hold.
    time: datetime | None = None
    last_time: datetime | None = None
    start: datetime | None = None
    end: datetime | None = None
    # The source's name, or who confirmed it. None for a derived tie, and in a user's graph that names none.
    source: str | None = None
    # Where the first few occurrences are: "sheet Boards, rows 14, 15, 31 and 11 more". It may be empty.
    place: str = ""
    # Of the first occurrence, where they are known to be true. `row` may be a line.
    sheet: str | None = None
    row: int | None = None
    occurrences: int = 1
    # The source and place of each further record of the same occurrences.
    also: tuple[tuple[str, str], ...] = ()
    # A negative weight: it is no tie.
    hostile: bool = False
    # Of a derived tie: the names of what it came through, and the stated facts behind the smallest few.
    through: tuple[str, ...] = ()
    behind: tuple["Fact", ...] = ()
    # Of a confirmed tie.
    confirmed_at: datetime | None = None
    note: str = ""

    @property
    def span(self) -> tuple[datetime | None, datetime | None]:
        """The first and last moment at which it is known to hold. None is open."""
        return self.start or self.time, self.end or (None if self.start else self.last_time)

    @property
    def dates(self) -> str:
        """Such as `from 3 March 2011 to 2015` or `2 to 19 March 2024`. Empty if it has none."""
        if self.start or self.end or not self.time:
            return span_words(self.start, self.end)
        return times_words(self.time, self.last_time or self.time)

    @property
    def wording(self) -> str:
        """Such as `Orla Venmoor is a director of Quarrin Ltd, from 3 March 2011 to 2015`."""
        text = self.phrase.format(a=self.a_name, b=self.b_name)
        if self.occurrences > 1:
            is_state = self.phrase.startswith(("{a} is ", "{a} has ", "{a} knows ", "{a} owns "))
            # A count must not run on from a phone number.
            text += f"{', recorded' if is_state else ',' * text[-1].isdigit()} {self.occurrences:,} times"
        if self.through:
            text += f", through {listed(self.through[:3], len(self.through))}"
        return ", ".join(filter(None, (text, self.dates, "marked as hostile" * self.hostile)))

    @property
    def cited(self) -> list[tuple[str, str]]:
        """Each source that states it, or the facts behind it, and where."""
        if self.basis == "stated":
            return [(self.source or "the graph", self.place), *self.also]
        return [each for fact in self.behind for each in fact.cited]

    @property
    def citation(self) -> str:
        """Such as `officers.xlsx, sheet Boards, row 14`."""
        return self.citation_with(())

    def citation_with(self, others: Iterable["Fact"]) -> str:
        """One for this and for facts that are told with it."""
        if self.basis == "confirmed":
            when = self.confirmed_at and f" on {self.confirmed_at.day} {self.confirmed_at:%B %Y}"
            return f"confirmed by {self.source or 'an analyst'}{when or ''}"
        places: dict[str, dict[str, None]] = {}
        for source, place in (each for fact in (self, *others) for each in fact.cited):
            places.setdefault(source, {})[place] = None
        cited = "; ".join(_cited(source, "; ".join(filter(None, at))) for source, at in places.items())
        return f"derived from {cited or 'other facts'}" if self.basis == "derived" else cited

    def as_dict(self) -> dict[str, Any]:
        """Plain values for JSON, with its words."""
        fields = msgspec.to_builtins(msgspec.structs.replace(self, behind=()))
        del fields["phrase"]
        words = {"dates": self.dates, "wording": self.wording, "citation": self.citation}
        behind = [each.as_dict() for each in self.behind]
        return {**fields, **words, "through": list(self.through), "behind": behind}


def _cited(source: str, place: str) -> str:
    return f"{source}, {place}" if place else source
