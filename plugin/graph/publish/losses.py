"""What has left the graph, and which leads rested on it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import msgspec

from tiefinder.deferred import np
from tiefinder.graph.publish.guess import unpacked
from tiefinder.graph.publish.lead_table import AnyLeads
from tiefinder.graph.stored.descriptions import Description, name_of
from tiefinder.phrases import Phrases, words_in

# Looking for more names than this takes the server longer than handing over every reason.
MOST_SOUGHT = 15


@dataclass
class Losses:
    """What the graph no longer holds, by the key of the person or group that had it."""

    # Those who are gone, or have lost a tie or membership.
    keys: set[str] = field(default_factory=set)
    # The names that no reason may cite: of those who are gone, or have left a group and so its other members.
    names: dict[str, str] = field(default_factory=dict)
    # The properties of which a value is lost.
    fields: dict[str, set[str]] = field(default_factory=dict)
    # Whether a tie may be gone whose ends are not among the `names`. Any chain may have run over it.
    between_others: bool = True

    def __bool__(self) -> bool:
        return bool(self.keys or self.names or self.fields)

    @classmethod
    def of(cls, names: Mapping[str, str]) -> Losses:
        return cls(set(names), dict(names))

    def add(self, key: str, old: Sequence[Description], new: Sequence[Description]) -> None:
        """Note what one node loses when its descriptions change."""
        if not new:
            self.keys.add(key)
            self.names[key] = name_of(key, old)
        elif lost := _values(old) - _values(new):
            self.fields[key] = {name for name, _ in lost}

    def pieces(self) -> list[str]:
        """In lower case. A reason or guess in ASCII that has none of them cites nothing that is lost."""
        from tiefinder.model.explain.wording import CHAIN_PIECES

        if len(self.names) > MOST_SOUGHT:
            return [""]
        words = {max(words, key=len) for name in self.names.values() if (words := words_in(name))}
        groups = (msgspec.json.encode(key).decode().lower() for key in self.names)
        return [*words, *groups, *(CHAIN_PIECES if self.keys else ())]

    def undermine(self, leads: AnyLeads) -> np.ndarray:
        """For each lead, whether its people, its guess, or what its reason cites, are among these."""
        from tiefinder.model.explain.wording import CHAIN, UNNAMED_CHAIN, speaks_of

        named, chain = Phrases.of(self.names.values()), CHAIN if self.between_others else UNNAMED_CHAIN

        def is_hit(a: str, b: str, why: str) -> bool:
            return (
                a in self.keys
                or b in self.keys
                or any(speaks_of(why, lost) for key in (a, b) for lost in self.fields.get(key, ()))
                or bool(self.keys and chain.search(why))
                or named.occur_in(why)
            )

        @cache
        def is_guess_hit(label: str | None, key: str | None) -> bool:
            return bool(label and key and (unpacked(key).group_key in self.names or named.occur_in(label)))

        def hits(test: Callable[..., bool], *names: str) -> np.ndarray:
            return np.fromiter(map(test, *(leads[name].tolist() for name in names)), bool, len(leads))

        hit = hits(is_hit, "a_key", "b_key", "why")
        return hit | hits(is_guess_hit, "guess", "guess_key") if "guess" in leads else hit


def _values(descriptions: Sequence[Description]) -> set[tuple[str, str]]:
    return {(name, str(value)) for each in descriptions for name, value, _, _ in each.values}
