"""What was read around a list of subjects, as arrays for the model, and its touches in words."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from tiefinder.graph.browse.directory import Entity
from tiefinder.graph.browse.fact import listed
from tiefinder.jobs.connect.result import Party, Touch
from tiefinder.jobs.connect.vicinity import CROWD, STEP, Vicinity
from tiefinder.model.subjects.surroundings import Surroundings
from tiefinder.model.subjects.touching import Touches

# How many more relationships may be read to see who else is in the subjects' groups.
GROUPS_BUDGET = 10_000
# In a sentence: of the things shared, and of the subjects that share each.
MOST_NAMED = 4
_PLAIN = (1, math.nan, math.nan)


class AroundList:
    """Hostile facts, and parts such as a victim's, are left out: they are no acquaintance."""

    def __init__(self, vicinity: Vicinity, subjects: Sequence[Party]) -> None:
        self.vicinity, self.subjects = vicinity, subjects
        self._people = {each.node for each in subjects if each.is_person}
        for each in subjects:
            vicinity.sample(each.node)
        middles = {
            node
            for each in subjects
            for node, step in vicinity.steps[each.node].items()
            if step == STEP and not (each.is_person and node in vicinity.people)
        }
        vicinity.widen(sorted(middles, key=lambda node: (vicinity.degree(node), node)), GROUPS_BUDGET)
        # Those through which a touch may have been missed.
        self.unread = (middles | {*vicinity.subjects}) - vicinity.expanded
        close = {node for subject in vicinity.subjects for node in (subject, *vicinity.steps[subject])}
        self._details = vicinity.reader.details(close & vicinity.expanded)
        self._entities: dict[int, Entity] = {}
        self.refresh()

    def refresh(self) -> None:
        """Take in what has been read or measured since."""
        vicinity, details = self.vicinity, self._details
        self.nodes = np.array(sorted(vicinity.steps))
        links = [(a, b) for a, near in vicinity.steps.items() for b, step in near.items() if step == STEP]
        columns = np.array([details.get(link, _PLAIN) for link in links], float).reshape(-1, 3)
        self.near = Surroundings(
            subjects=np.searchsorted(self.nodes, vicinity.subjects),
            is_person=np.isin(self.nodes, [*vicinity.people, *self._people]),
            degrees=np.array(
                [max(vicinity.degree(node), CROWD * (node in vicinity.areas)) for node in self.nodes.tolist()]
            ),
            links=np.searchsorted(self.nodes, np.array(links, int).reshape(-1, 2)),
            relations=columns[:, 0],
            spans=columns[:, 1:],
        )

    def parties(self, nodes: Iterable[int]) -> dict[int, Party]:
        """No lock is held, so one that has gone since it was read is left out."""
        nodes = set(nodes)
        if unknown := nodes - self._entities.keys():
            self._entities |= self.vicinity.reader.entities(unknown)
        known = nodes & self._entities.keys()
        return {node: Party.of(self._entities[node], self.vicinity.degree(node)) for node in known}

    def touches(self, touching: Touches, nodes: Sequence[int]) -> dict[int, list[Touch]]:
        ids, subjects = self.nodes.tolist(), {each.node: each.id for each in self.subjects}
        ways = {
            node: [(ids[subject], None if via is None else ids[via]) for subject, via in touching.of(at)]
            for node, at in zip(nodes, np.searchsorted(self.nodes, nodes).tolist(), strict=True)
        }
        shared = self.parties(via for each in ways.values() for _, via in each if via is not None)
        return {
            node: [
                Touch(subject_id=subjects[subject])
                if via is None
                else Touch(
                    subject_id=subjects[subject], through=shared[via], overlap=self._met(node, via, subject)
                )
                for subject, via in each
                if via is None or via in shared
            ]
            for node, each in ways.items()
        }

    def _met(self, node: int, through: int, subject: int) -> bool | None:
        (_, first, last), (_, since, until) = (
            self._details.get((through, each), _PLAIN) for each in (node, subject)
        )
        return None if math.isnan(first) or math.isnan(since) else first <= until and since <= last


def in_words(touches: Sequence[Touch], names: Mapping[str, str]) -> str:
    """`names` are the subjects', by id."""
    by_way: dict[str | None, list[Touch]] = {}
    for touch in touches:
        by_way.setdefault(touch.through.key if touch.through else None, []).append(touch)
    ways = list(by_way.values())
    sentences = [_sentence(same, names) for same in ways[:MOST_NAMED]]
    if rest := sum(map(len, ways[MOST_NAMED:])):
        sentences.append(f"Shares something with {rest:,} more of the list.")
    return " ".join(sentences)


def _sentence(touches: Sequence[Touch], names: Mapping[str, str]) -> str:
    """Of touches that go the same way."""
    met = [names[each.subject_id] for each in touches if each.overlap is not False]
    missed = [names[each.subject_id] for each in touches if each.overlap is False]
    parts = [
        f"{when}with {listed(whom[:MOST_NAMED], len(whom))}"
        for when, whom in (("", met), ("at different times ", missed))
        if whom
    ]
    shared = touches[0].through
    start = f"Shares {shared.name} (which joins {shared.joins:,})" if shared else "Is recorded directly"
    return f"{start} {', and '.join(parts)}."
