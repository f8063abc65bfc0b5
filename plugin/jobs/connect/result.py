"""What `connect` answers. `as_dict` gives its JSON."""

from datetime import datetime
from typing import Any, Literal

import msgspec

from tiefinder.graph.browse.directory import Entity
from tiefinder.graph.browse.fact import Fact


class Part(msgspec.Struct, kw_only=True):
    def as_dict(self) -> dict[str, Any]:
        """Plain values. Neo4j's ids are left out, as they do not last."""
        return {name: _plain(getattr(self, name)) for name in self.__struct_fields__ if name != "node"}


class Party(Part, kw_only=True):
    """A person, or an organization or other thing."""

    id: str
    name: str
    key: str
    is_person: bool
    node: int
    # How many others it is recorded with, where that was asked.
    joins: int | None = None

    @classmethod
    def of(cls, entity: Entity, joins: int | None = None) -> "Party":
        return cls(**entity._asdict(), joins=joins)


class Step(Part, kw_only=True):
    """From one party of a chain to the next, by their ids. Only a recorded step has facts."""

    from_id: str
    to_id: str
    basis: Literal["recorded", "lead", "match"] = "recorded"
    facts: list[Fact] = []
    # All its facts are hostile, or a part such as a victim's: it is no acquaintance.
    adverse: bool = False
    # Of a lead or match.
    score: float | None = None
    kind: str | None = None
    why: str = ""


class Chain(Part, kw_only=True):
    # From one subject to another.
    ids: list[str]
    parties: list[Party]
    steps: list[Step]
    # Lower is more telling.
    cost: float
    # No chain of recorded facts between its ends has fewer steps. It is worked out for two subjects.
    shortest: bool = False
    # Whether all steps held at one time. None if a step has no date and the others do not settle it.
    overlap: bool | None = None
    # Sentences to show with it.
    cautions: list[str] = []


class Tie(Party, kw_only=True):
    """Someone or something that the one subject is recorded with."""

    facts: list[Fact]
    adverse: bool = False


class Close(Party, kw_only=True):
    """A person near the one subject."""

    why: str


class Unclear(Part, kw_only=True):
    """An entry that fits several."""

    entry: str
    candidates: list[Party]


class Double(Party, kw_only=True):
    """A record that may be the same as a subject. It has no score until `match` has run."""

    subject_id: str
    score: float | None
    why: str


class Touch(Part, kw_only=True):
    """How someone outside a list touches one of its subjects."""

    subject_id: str
    # What the two share. None where a fact joins them directly.
    through: Party | None = None
    # Whether their times at what they share overlap. None if either is undated.
    overlap: bool | None = None


class GoBetween(Party, kw_only=True):
    """It touches two or more of a list."""

    touches: list[Touch]
    # Sharing one company with three subjects is one separate touch.
    separate: int
    # Roughly how often someone so well connected would touch so many by chance. It is no chance of innocence.
    chance: float
    why: str


class NextPerson(Party, kw_only=True):
    """Someone whom the model would put with a list."""

    basis: Literal["predicted"] = "predicted"
    rank: int
    touches: list[Touch]
    why: str


class Connections(Part, kw_only=True):
    subjects: list[Party]
    not_found: list[str] = []
    ambiguous: list[Unclear] = []
    possibly_same: list[Double] = []
    from_date: datetime | None = None
    to_date: datetime | None = None
    # Of recorded facts alone, the most telling first.
    chains: list[Chain] = []
    # Each has one step that is a lead or a possible match.
    possible_chains: list[Chain] = []
    # The ids of the subjects, in parts that no chain was found to join. Empty if all are joined.
    apart: list[list[str]] = []
    # Whether the search went to the end, so that no chain of any length joins those parts.
    exhaustive: bool = True
    # For a list.
    go_betweens: list[GoBetween] = []
    next_people: list[NextPerson] = []
    # For one subject. Its `joins` says how many ties there are in all.
    ties: list[Tie] = []
    closest: list[Close] = []
    # Rows as `leads` gives them.
    leads: list[dict[str, Any]] = []
    # Sentences on what was left out, or may mislead.
    notes: list[str] = []
    # How many muted entities no chain could pass through.
    muted: int = 0

    @property
    def scope(self) -> str:
        """What a claim that nothing joins two subjects is limited by, to follow those words."""
        return " in this period" * bool(self.from_date or self.to_date) + ", the muted aside" * bool(
            self.muted
        )


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(each) for each in value]
    return value.as_dict() if hasattr(value, "as_dict") else msgspec.to_builtins(value)
