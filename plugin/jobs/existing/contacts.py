"""Ties that a graph states only by way of things: calls between people's phones, mail, and payments."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tiefinder.cypher import quoted
from tiefinder.graph.browse.survey import MOST_HOLDERS, Link, Survey, is_line
from tiefinder.loaders.lexicon import HINTS, PREPOSITIONS, group_type_of, is_among, mentions, words
from tiefinder.loaders.records.mail import MOST_RECIPIENTS
from tiefinder.loaders.records.words import WORDS
from tiefinder.loaders.vocabulary import CONTACT
from tiefinder.model.attributes.lexicon import is_hostile

# Not PAID, which `direct = true` could not make a tie.
PAYMENT = "PAYMENT"
# For a route whose names do not say what passes along it.
UNCLEAR = "IN_TOUCH"
_CONTACTS = HINTS[CONTACT] + HINTS["message"]
_COPIES = WORDS["columns"]["copies"]
_SENDING, _RECEIVING = HINTS["sending"], HINTS["receiving"] + _COPIES


class Role(NamedTuple):
    """How an event, or a line, is joined to a party with this label."""

    label: str
    link: Link


@dataclass(frozen=True)
class Route:
    """From the label `start` to the label `end`, by one relationship or by way of an event."""

    kind: str
    start: str
    end: str
    arriving: Sequence[Link]
    event: str = ""
    leaving: Sequence[Link] = ()
    # Of all who take part in the event.
    parts: Sequence[Link] = ()


class Contact(NamedTuple):
    """A kind to propose."""

    # CONTACT, PAYMENT or UNCLEAR.
    sort: str
    name: str
    direct: bool
    query: list[str]  # its lines
    restates: list[str]


class Contacts:
    def __init__(self, survey: Survey, person: str) -> None:
        self._survey, self._person = survey, person
        # By the label of a phone or the like, the types by which people hold one.
        self.held: dict[str, list[str]] = {}
        for link in survey.links(person):
            label = survey.label_of(link, is_line)
            if label and person not in link.labels and self._holds(link.type, label):
                self.held[label] = sorted({*self.held.get(label, ()), link.type})
        # An `Email` that is sent and received is a message, and no address.
        self.held = {label: types for label, types in self.held.items() if not self._is_sent(label)}
        self.routes = [*self._direct(), *self._by_events()]

    def kinds(self, taken: Collection[str | None], is_sparse: bool) -> Iterator[Contact]:
        """One of a name that is `taken` would replace that kind, such as the one that meetings give.

        Payments are only evidence, as in a loaded graph, unless there is hardly another tie to learn from.
        """
        is_sparse = is_sparse and not any(route.kind == CONTACT for route in self.routes)
        for sort in (CONTACT, PAYMENT, UNCLEAR):
            if routes := [route for route in self.routes if route.kind == sort]:
                query = [line for route in routes for line in ("UNION", *self._query(route))][1:]
                name = "COMMUNICATION" if sort in taken else sort
                yield Contact(sort, name, sort != PAYMENT or is_sparse, query, self._restated(routes))

    def _restated(self, routes: Sequence[Route]) -> list[str]:
        """Not a type by which people also belong to something else."""
        used = {
            (link.type, route.event or label)
            for route in routes
            for link in (*route.leaving, *route.arriving)
            for label in (route.start, route.end)
        }
        others = {
            link.type
            for link in self._survey.links(self._person)
            if not any((link.type, label) in used for label in link.labels)
            and self._person not in link.labels
        }
        return sorted({type_ for type_, _ in used} - others)

    def _holds(self, type_: str, label: str) -> bool:
        last = [word for word in words(type_) if word not in PREPOSITIONS][-1:]
        if any(is_among(word, HINTS["not_held"] + HINTS[CONTACT]) for word in last) or _is_no_tie(type_):
            return False
        if _side(type_):
            return False
        # Where its name does not say so, a line is a thing of no known sort that few share.
        return is_line(label) or (
            not group_type_of(label)
            and not _kind(label)
            and self._survey.share_held_by_few(self._person, type_, label) > 0.5
        )

    def _is_sent(self, label: str) -> bool:
        ends = (link.labels for link in self._survey.links(label) if _side(link.type))
        others = {each for labels in ends for each in labels} - {label}
        return is_among(label, HINTS["message"]) and any(
            is_line(each) and not is_among(each, HINTS["message"]) for each in others
        )

    def _roles(self, label: str) -> list[Role]:
        return [
            Role(end, link)
            for link in self._survey.links(label)
            if (end := next((each for each in (self._person, *self.held) if each in link.labels), None))
            and not _is_no_tie(link.type)
        ]

    def _direct(self) -> Iterator[Route]:
        found: dict[tuple[str, str, str], list[Link]] = {}
        for start in (self._person, *self.held):
            for end, link in self._roles(start):
                holding = self.held.get(end if start == self._person else start, ())
                if not link.outgoing or start == end == self._person:
                    continue
                if self._person in (start, end) and link.type in holding:
                    continue
                # HAS_EMAIL and ACCOUNT_OF name what is at one end, and not what passes.
                named = {*words(start), *words(end), "has"} if start != end else set()
                kind = None if named.intersection(words(link.type)) else _kind(link.type)
                if start == end and not kind and is_line(start):
                    kind = _kind_between(start) if _side(link.type) else UNCLEAR
                if kind:
                    found.setdefault((kind, start, end), []).append(link)
        return (Route(*key, links) for key, links in found.items())

    def _by_events(self) -> Iterator[Route]:
        links = (link for each in (self._person, *self.held) for link in self._survey.links(each))
        parties = {self._person, *self.held}
        events = {self._survey.label_of(link, _kind) for link in links if not link.labels & parties}
        for event in sorted(filter(None, events)):
            senders, recipients = self._sides(event, self._roles(event))
            parts = [each.link for each in (*senders, *recipients)]
            for start in dict.fromkeys(each.label for each in senders):
                kind = _kind(event) or _kind(*(each.type for each in parts))
                if not (kind := kind or (UNCLEAR if is_line(start) else None)):
                    continue
                for end in dict.fromkeys(each.label for each in recipients):
                    leaving = [each.link for each in senders if each.label == start]
                    arriving = [each.link for each in recipients if each.label == end]
                    yield Route(kind, start, end, arriving, event, leaving, parts)

    def _sides(self, event: str, roles: list[Role]) -> tuple[list[Role], list[Role]]:
        """The senders and recipients. Two who got one message, or whom it mentions, were not in contact."""
        senders, recipients = ([each for each in roles if _side(each.link.type) == side] for side in (1, -1))
        if senders and recipients:
            return senders, recipients
        lines = [each for each in roles if each.label != self._person]
        if len(lines) == 2 and lines[0].label == lines[1].label:
            others = _COPIES + HINTS["not_held"]
            if not any(mentions(each.link.type, others) for each in lines):
                return lines[:1], lines[1:]
        equals = [each for each in roles if mentions(each.link.type, HINTS["party"])]
        return (equals, equals) if _kind(event) else ([], [])

    def _query(self, route: Route) -> list[str]:
        ends = {"x": ("a", route.start), "y": ("b", route.end)}
        lines = {node: end for node, end in ends.items() if end[1] != self._person}
        x, y = (node if node in lines else person for node, (person, _) in ends.items())
        first, last = f"({x}:{quoted(route.start)})", f"{_arrow(route.arriving)}({y}:{quoted(route.end)})"
        passed, conditions = [*lines], [f"{x} <> {y}"]
        if route.event:
            first += f"{_arrow(route.leaving, backwards=True)}(e:{quoted(route.event)})"
            passed.append("e")
            conditions.append(f"COUNT {{ (e)-[:{_any_of(route.parts)}]-() }} <= {MOST_RECIPIENTS + 1}")
        conditions.append(f"none(n IN [{', '.join(passed)}] WHERE id(n) IN $large)")
        query = [f"MATCH {first}{last}", f"WHERE {' AND '.join(conditions)}"]
        # Pairs of lines are far fewer than calls.
        query += [f"WITH DISTINCT {x}, {y}"] * bool(lines)
        for node, (person, label) in lines.items():
            step, who = f"({node})-[:{'|'.join(map(quoted, self.held[label]))}]-", quoted(self._person)
            query += [
                f"MATCH {step}({person}:{who})",
                # Unlike a count, this stops early at a switchboard.
                f"WHERE NOT EXISTS {{ MATCH {step}(p:{who}) RETURN DISTINCT p SKIP {MOST_HOLDERS} }}",
            ]
        return [*query, "RETURN DISTINCT a, b"]


def _kind(*names: str) -> str | None:
    sorts = ((PAYMENT, HINTS["payment"]), (CONTACT, _CONTACTS))
    return next((kind for kind, listed in sorts if any(mentions(name, listed) for name in names)), None)


def _kind_between(line: str) -> str:
    """Of what is only said to be sent: between accounts it may be money or words."""
    return CONTACT if mentions(line, HINTS["phone"] + HINTS["message"] + ("mailbox",)) else UNCLEAR


def _is_no_tie(type_: str) -> bool:
    return is_hostile(type_) or mentions(type_, HINTS["no_tie"])


def _side(type_: str) -> int:
    """1 for the sender's part, -1 for a recipient's, or else 0. The last word decides, as in SENT_TO."""
    own = words(type_)
    if own[-1:] == ("to",) and len(own) > 1 and not (_side(own[-2]) or _kind(own[-2])):
        return 0  # BELONGS_TO, REPLY_TO
    sides = (is_among(word, _SENDING) - is_among(word, _RECEIVING) for word in reversed(own))
    return next(filter(None, sides), 0)


def _any_of(links: Sequence[Link]) -> str:
    return "|".join(dict.fromkeys(quoted(each.type) for each in links))


def _arrow(links: Sequence[Link], backwards: bool = False) -> str:
    ways = {each.outgoing != backwards for each in links}
    return f"{'<' * (ways == {False})}-[:{_any_of(links)}]-{'>' * (ways == {True})}"
